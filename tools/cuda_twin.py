"""Translates a formula's Python source into CUDA, line for line. It shares nothing with devmath.kernel's tracer."""

import ast
import inspect
from collections.abc import Callable, Iterator, Sequence
from types import FunctionType
from typing import Any

C_TYPES = {"float16": "__half", "bfloat16": "__nv_bfloat16", "float32": "float", "float64": "double"}
C_TYPES |= {"int32": "int", "uint32": "unsigned", "int64": "long long", "uint64": "unsigned long long"}
SYMBOLS = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.USub: "-"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.LShift: "<<", ast.RShift: ">>"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}


class Translator:
    def __init__(self, function: Callable[..., Any], literal_type: str) -> None:
        self.function, self.literal_type = function, literal_type
        self.definition: Any = ast.parse(inspect.getsource(function)).body[0]
        self.parameters = [parameter.arg for parameter in self.definition.args.args]
        self.declared = set(self.parameters)
        self.helpers: dict[str, str] = {}

    def expression(self, node: ast.expr) -> str:
        c = self.expression
        match node:
            case ast.Name(name):
                return name
            case ast.Constant(float(number)):
                return {"float": f"{number}f", "double": f"{number}"}.get(
                    self.literal_type, f"{self.literal_type}({number})"
                )
            case ast.Constant(int(number)):
                return str(number)
            case ast.UnaryOp(op, operand):
                return f"({SYMBOLS[type(op)]}{c(operand)})"
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return f"({c(left)} {SYMBOLS[type(op)]} {c(right)})"
            case ast.Call(ast.Name("where"), [condition, a, b]):
                return f"({c(condition)} ? {c(a)} : {c(b)})"
            case ast.Call(ast.Name("cast"), [value, ast.Attribute(_, dtype) | ast.Name(dtype)]):
                return f"(({C_TYPES[dtype]}){c(value)})"
            case ast.Call(ast.Name(name), arguments):
                if isinstance(helper := self.function.__globals__[name], FunctionType):
                    self.helpers[name] = Translator(helper, self.literal_type).device_function()
                return f"{name}({', '.join(map(c, arguments))})"
        raise NotImplementedError(ast.unparse(node))

    def statements(self, body: Sequence[ast.stmt], give: Callable[[int, str], str]) -> Iterator[str]:
        """`give(k, expression)` is the statement that returns a result."""
        for node in body:
            match node:
                case ast.Expr(ast.Constant(str())):
                    pass
                case ast.Assign([ast.Name(name)], value):
                    yield f"{'auto ' * (name not in self.declared)}{name} = {self.expression(value)};"
                    self.declared.add(name)
                case ast.Assign([ast.Tuple([ast.Name(first), ast.Name(second)])], ast.Call(ast.Name(name), [angle])):
                    yield f"{self.literal_type} {first}, {second};"
                    yield f"{name}({self.expression(angle)}, &{first}, &{second});"
                case ast.AugAssign(ast.Name(name), op, value):
                    yield f"{name} {SYMBOLS[type(op)]}= {self.expression(value)};"
                case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [ast.Constant(count)]), inner):
                    yield f"for (int {name} = 0; {name} < {count}; {name}++) {{"
                    yield from self.statements(inner, give)
                    yield "}"
                case ast.Return(ast.expr() as value):
                    results = value.elts if isinstance(value, ast.Tuple) else [value]
                    yield from (give(k, self.expression(result)) for k, result in enumerate(results))
                case _:
                    raise NotImplementedError(ast.unparse(node))

    def result_count(self) -> int:
        returned = self.definition.body[-1].value
        return len(returned.elts) if isinstance(returned, ast.Tuple) else 1

    def device_function(self) -> str:
        body = list(self.statements(self.definition.body, lambda _, value: f"return {value};"))
        parameters = ", ".join(f"{self.literal_type} {name}" for name in self.parameters)
        return "\n".join(
            [*self.helpers.values(), f"__device__ auto {self.definition.name}({parameters}) {{", *body, "}"]
        )

    def kernel(self, array_type: str, is_array: Sequence[bool]) -> str:
        """It takes the arguments, and then one array that holds the results one after the other."""
        named = list(zip(self.parameters, is_array, strict=True))
        parameters = [
            f"const {array_type} *{name}_array" if array else f"{self.literal_type} {name}" for name, array in named
        ]
        store = "results[{} * gridDim.x * blockDim.x + thread] = {};".format
        body = [
            "int thread = blockIdx.x * blockDim.x + threadIdx.x;",
            *(f"{array_type} {name} = {name}_array[thread];" for name, array in named if array),
            *self.statements(self.definition.body, store),
        ]
        name = self.definition.name
        head = f'extern "C" __global__ void {name}_kernel({", ".join(parameters)}, {array_type} *results) {{'
        return "\n".join([f"namespace {name} {{", *self.helpers.values(), head, *body, "}}"])
