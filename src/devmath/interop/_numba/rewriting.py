"""Recompiles a kernel so that its operators, calls and stores go through a device.

Python's own rules differ from Numba's at every step: `0.5 * x` is float64 on the GPU, `1 / 0.0` is infinite, and a
product fuses with the sum that takes it. File names and line numbers stay, for tracebacks and debuggers.
"""

import ast
import inspect
from functools import cache
from types import CellType, CodeType, FunctionType
from typing import Any

from .._uses import later_uses

DEVICE = "_device_"


def hook(name: str, *arguments: Any) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(DEVICE, ast.Load()), name, ast.Load()), list(arguments), [])


def operator_name(node: ast.BinOp | ast.AugAssign) -> ast.Constant:
    return ast.Constant(type(node.op).__name__)


class Rounded(ast.UAdd):
    """Marks a value whose factors no sum may take."""


class Rewriter(ast.NodeTransformer):
    def __init__(self, function: ast.FunctionDef) -> None:
        nodes = list(ast.walk(function))
        self.variables = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        self.variables |= {node.arg for node in nodes if isinstance(node, ast.arg)}

    def visit(self, node: ast.AST) -> Any:
        return ast.copy_location(super().visit(node), node)

    def operand(self, node: ast.expr) -> Any:
        """Numba freezes globals and closures, so they are constants as much as literals are."""
        is_constant = isinstance(node, ast.Constant) or (isinstance(node, ast.Name) and node.id not in self.variables)
        return hook("constant", node) if is_constant else self.visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return hook("binary", operator_name(node), self.operand(node.left), self.operand(node.right))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.op, ast.USub):
            return hook("negative", self.operand(node.operand))
        return hook("rounded", self.visit(node.operand)) if isinstance(node.op, Rounded) else self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if any(isinstance(operator, ast.Is | ast.IsNot) for operator in node.ops):
            return self.generic_visit(node)
        left, *others = (hook("comparable", self.visit(operand)) for operand in (node.left, *node.comparators))
        return ast.Compare(left, node.ops, list(others))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        keywords = [self.visit(keyword) for keyword in node.keywords]
        return ast.Call(hook("function", self.visit(node.func)), [*map(self.operand, node.args)], keywords)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            node.value = hook("destination", node.value)
        return hook("load", node) if isinstance(node.ctx, ast.Load) else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        target, value = node.target, self.operand(node.value)
        if isinstance(target, ast.Subscript):
            index = ast.Subscript(hook("indexer"), self.visit(target.slice), ast.Load())
            return ast.Expr(hook("update", operator_name(node), self.visit(target.value), index, value))
        current = type(target)(**{**dict(ast.iter_fields(target)), "ctx": ast.Load()})
        return ast.Assign([target], hook("binary", operator_name(node), current, value))


def definition(code: CodeType) -> ast.FunctionDef:
    """Raises OSError for a function without source."""
    lines, first = inspect.getsourcelines(code)
    source = "".join(lines)
    indented = source[0].isspace()
    tree = ast.increment_lineno(ast.parse("if True:\n" * indented + source), first - 1 - indented)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            return node
    raise OSError(f"{code.co_name} is not written with def")


@cache
def rewritten_code(code: CodeType, filename: str) -> CodeType:
    """Code objects from different files can be equal, so the file is part of the cache's key."""
    function = definition(code)
    function.decorator_list = []
    for assignment, uses in later_uses(function).items():
        if not uses.only_in_sums:  # NVVM fuses a product only if all its uses can
            assignment.value = ast.copy_location(ast.UnaryOp(Rounded(), assignment.value), assignment.value)
    function.body = list(map(Rewriter(function).visit, function.body))
    function.name = "kernel_"  # its own name must stay a global in its body
    # The parameters of an enclosing function make the free variables free again.
    module = ast.parse(f"def enclosing({', '.join([DEVICE, *code.co_freevars])}): pass")
    module.body[0].body = [function]  # type: ignore[attr-defined]
    compiled = compile(ast.fix_missing_locations(module), filename, "exec")
    for name in "enclosing", function.name:
        compiled = next(item for item in compiled.co_consts if isinstance(item, CodeType) and item.co_name == name)
    return compiled.replace(co_name=code.co_name, co_qualname=code.co_qualname)


def rewritten(function: FunctionType, device: object) -> FunctionType:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    cells[DEVICE] = CellType(device)
    code = rewritten_code(function.__code__, function.__code__.co_filename)
    closure = tuple(cells[name] for name in code.co_freevars)
    twin = FunctionType(code, function.__globals__, function.__name__, function.__defaults__, closure)
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin
