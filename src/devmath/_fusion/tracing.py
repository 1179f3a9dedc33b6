"""The stand-ins that a kernel's function receives. They record each operation, typed by C's rules."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from .._kinds import FLOATS, INTEGERS, PAIRS, bit_width, bounds, dtype_of, kind_of, title
from .._names import DISTINCT_PREFIX
from .._operands import read
from .._overloads import choose
from .._spellings import compiled
from ..catalogue import Mode
from . import advice
from .graph import UNTYPED, Argument, Graph, Node, reachable

WHOLE = ("bool", *INTEGERS)
INTEGER_RANKS = ["i32", "u32", "i64", "u64"]
LITERAL_TYPES = {"int": "i32", "long": "i64", "ulong": "u64", "longdouble": "f64"}
LOGIC = ("and", "or", "xor")
RELATIONS = ("less", "less_equal", "equal", "not_equal")
SYMBOLS = {
    **{"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "remainder": "%"},
    **{"and": "&", "or": "|", "xor": "^", "shift_left": "<<", "shift_right": ">>"},
    **{"less": "<", "less_equal": "<=", "equal": "==", "not_equal": "!="},
}


def promoted(kind: str) -> str:
    return "i32" if kind in WHOLE and bit_width(kind) < 32 else kind


class Trace:
    """One run of a kernel's function."""

    def __init__(self, kinds: Sequence[str], mode: Mode) -> None:
        self.graph, self.mode = Graph(), mode
        self.inputs = [
            self.graph.node("input", kind, detail=Argument(k, kind == UNTYPED)) for k, kind in enumerate(kinds)
        ]
        lanes = {kind.removesuffix("x2") for kind in kinds} & set(FLOATS)
        # For Python floats that meet no floating type.
        self.default_float = "f32" if lanes and "f64" not in lanes else "f64"

    def read(self, value: Any, as_bits: bool = False) -> Node:
        """An integer has the type of its C literal: a hexadecimal one if `as_bits`, and else a decimal one."""
        if isinstance(value, Traced):
            if value.trace is not self:
                raise TypeError("this value belongs to another run of a kernel: pass it as an argument instead")
            return value.node
        if isinstance(value, np.generic | np.ndarray) and value.ndim == 0 and (kind := kind_of(value.dtype)):
            return self.graph.constant(value, LITERAL_TYPES.get(kind, kind))
        if isinstance(value, float):
            return self.graph.constant(value, UNTYPED)
        if isinstance(value, bool):
            return self.graph.constant(value, "bool")
        if isinstance(value, int):
            holds = (kind for kind in INTEGER_RANKS if bounds(kind)[0] <= value <= bounds(kind)[1])
            return self.graph.constant(value, next((kind for kind in holds if as_bits or kind != "u32"), UNTYPED))
        raise advice.unusable_operand(value)

    def converted(self, node: Node, kind: str) -> Node:
        """A C cast."""
        if node.kind == kind:
            return node
        if node.kind == UNTYPED:
            floating = kind if kind in FLOATS or kind in PAIRS else self.default_float
            return self.converted(
                self._typed(node, "f64" if kind in WHOLE and node.op == "constant" else floating), kind
            )
        if node.op == "constant" and node.kind in WHOLE:
            return self.graph.constant(node.value, kind)
        if node.kind in PAIRS or (kind in PAIRS and node.kind not in (kind[:-2], *WHOLE)) or kind == "f32x2":
            raise TypeError(
                f"{title(node.kind)} cannot be cast to {title(kind)}: use .x and .y, or a function for pairs"
            )
        if kind == "bool":
            return self.binary("not_equal", node, self.graph.constant(0, node.kind))
        return self.graph.node("cast", kind, self.converted(node, kind[:-2]) if kind in PAIRS else node)

    def _typed(self, untyped: Node, kind: str) -> Node:
        """An expression of Python floats, as if all of them had been declared with this type."""
        typed: dict[Node, Node] = {}
        for node in reachable([untyped], through=lambda node: node.kind == UNTYPED):
            if node.kind != UNTYPED:
                typed[node] = node
            elif node.op == "constant":
                typed[node] = self.graph.constant(node.value, kind)
            elif node.op == "cast":
                typed[node] = self.converted(node.operands[0], kind)
            else:
                typed[node] = self.graph.node(node.op, kind, *map(typed.__getitem__, node.operands), detail=node.detail)
        return typed[untyped]

    def settled(self, node: Node) -> Node:
        return self.converted(node, self.default_float) if node.kind == UNTYPED else node

    def balanced(self, a: Node, b: Node) -> tuple[Node, Node]:
        """C's usual arithmetic conversions."""
        kinds = {a.kind, b.kind}
        floats = kinds - {UNTYPED, *WHOLE}
        if len(floats) == 2 and (floats == {"f16", "bf16"} or floats & set(PAIRS)):
            raise TypeError(f"{title(a.kind)} and {title(b.kind)} do not mix: convert one of them")
        if floats:
            kind = max(floats, key=bit_width)
        elif UNTYPED in kinds:
            a, b = (self._untyped(node) for node in (a, b))
            return a, b
        else:
            kind = max(map(promoted, kinds), key=INTEGER_RANKS.index)
        return self.converted(a, kind), self.converted(b, kind)

    def _untyped(self, node: Node) -> Node:
        if node.kind == UNTYPED:
            return node
        return (
            self.graph.constant(node.value, UNTYPED)
            if node.op == "constant"
            else self.graph.node("cast", UNTYPED, node)
        )

    def binary(self, op: str, a: Node, b: Node) -> Node:
        if "f32x2" in (a.kind, b.kind):
            raise TypeError("float2 has no operators: use .x and .y")
        if op in ("remainder", "shift_left", "shift_right", *LOGIC) and not (a.kind in WHOLE and b.kind in WHOLE):
            raise advice.needs_integers(SYMBOLS[op])
        if op.startswith("shift"):
            return self.graph.node(op, promoted(a.kind), self.converted(a, promoted(a.kind)), self.converted(b, "u32"))
        if not (op in LOGIC and a.kind == b.kind == "bool"):
            a, b = self.balanced(a, b)
        if op in RELATIONS:
            return self.graph.node(op, "bool", self.settled(a), self.settled(b))
        # The compiler does not see that two products of half values are equal.
        return (self.graph.distinct if op == "multiply" and "f16" in a.kind else self.graph.node)(op, a.kind, a, b)

    def select(self, condition: Node, a: Node, b: Node) -> Node:
        a, b = (a, b) if a.kind == b.kind else self.balanced(a, b)
        return self.graph.node("select", a.kind, self.converted(condition, "bool"), a, b)

    def call(self, name: str, mode: Mode, arguments: Sequence[Any]) -> Any:
        """A devmath function. One from `devmath.ftz` or `devmath.fast_math` keeps its flags."""
        nodes = [self.read(argument) for argument in arguments]
        modes = dict(compiled(name, self.mode if mode == "default" else mode))
        kinds = [_literal_kind(value) or node.kind for value, node in zip(arguments, nodes, strict=True)]
        if any(row.generalised for row in modes):
            raise TypeError(f"{name} works along an axis, and a kernel sees one element: call it outside the kernel")
        row = choose(name, list(modes), kinds)
        for k, limit in row.limits.items():
            if nodes[k].op == "constant" and nodes[k].value not in limit:
                raise ValueError(f"{name} takes a value from {limit[0]} to {limit[-1]} there, and got {nodes[k].value}")
        operands = map(self.converted, nodes, row.inputs)
        if len(row.outputs) == 1:
            return Traced(self, self.graph.node("call", row.outputs[0], *operands, detail=(row, modes[row])))
        call = self.graph.node("call", "several", *operands, detail=(row, modes[row]))
        return tuple(
            Traced(self, self.graph.node("result", kind, call, detail=k)) for k, kind in enumerate(row.outputs)
        )


def _origin(ufunc: np.ufunc) -> tuple[str, Mode] | None:
    """The CUDA name of a devmath function, and the flags of its namespace."""
    package, _, namespace = (getattr(ufunc, "__module__", None) or "").partition(".")
    if package != "devmath":
        return None
    name = ufunc.__name__.removeprefix(DISTINCT_PREFIX)
    modes: dict[str, Mode] = {"ftz": "ftz", "fast_math": "fast_math"}
    return f"ptx.{name}" if namespace == "ptx" else name, modes.get(namespace, "default")


def _literal_kind(value: Any) -> str | None:
    return read(value).kind if type(value) is int else None


def _operator(op: str, swapped: bool = False) -> Callable[["Traced", Any], "Traced"]:
    def method(self: "Traced", other: Any) -> "Traced":
        operands = self.node, self.trace.read(other, as_bits=op in LOGIC or self.node.kind == "u32")
        return Traced(self.trace, self.trace.binary(op, *(operands[::-1] if swapped else operands)))

    return method


def _refusal(error: Callable[[], Exception]) -> Callable[..., NoReturn]:
    def method(*_: Any, **__: Any) -> NoReturn:
        raise error()

    return method


class Traced:
    """One thread's value of a variable."""

    __slots__ = ("node", "trace")

    def __init__(self, trace: Trace, node: Node) -> None:
        self.trace, self.node = trace, node

    def __repr__(self) -> str:
        return f"<traced {title(self.node.kind)}>"

    __add__, __radd__ = _operator("add"), _operator("add", swapped=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", swapped=True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", swapped=True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", swapped=True)
    __mod__, __rmod__ = _operator("remainder"), _operator("remainder", swapped=True)
    __and__, __rand__ = _operator("and"), _operator("and", swapped=True)
    __or__, __ror__ = _operator("or"), _operator("or", swapped=True)
    __xor__, __rxor__ = _operator("xor"), _operator("xor", swapped=True)
    __lshift__, __rlshift__ = _operator("shift_left"), _operator("shift_left", swapped=True)
    __rshift__, __rrshift__ = _operator("shift_right"), _operator("shift_right", swapped=True)
    __lt__, __gt__ = _operator("less"), _operator("less", swapped=True)
    __le__, __ge__ = _operator("less_equal"), _operator("less_equal", swapped=True)
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")  # type: ignore[assignment]

    __bool__ = _refusal(advice.branch)
    __pow__ = __rpow__ = _refusal(advice.power)
    __float__ = __int__ = __index__ = __round__ = __trunc__ = __array__ = _refusal(advice.concrete_value)
    __getitem__ = __len__ = _refusal(advice.indexing)

    def __floordiv__(self, other: Any) -> "Traced":
        return self._whole(self / other)

    def __rfloordiv__(self, other: Any) -> "Traced":
        return self._whole(self.__rtruediv__(other))

    @staticmethod
    def _whole(quotient: "Traced") -> "Traced":
        if quotient.node.kind not in WHOLE:
            raise advice.needs_integers("//")
        return quotient

    def __pos__(self) -> "Traced":
        return Traced(self.trace, self.trace.converted(self.node, promoted(self.node.kind)))

    def __neg__(self) -> "Traced":
        if self.node.kind in (*WHOLE, "f32x2"):
            return 0 - self
        return Traced(self.trace, self.trace.graph.node("negate", self.node.kind, self.node))

    def __invert__(self) -> "Traced":
        """Of a bool, this is C's `!`."""
        return self ^ (True if self.node.kind == "bool" else -1)

    def __abs__(self) -> Any:
        kind = self.trace.settled(self.node).kind
        name = "__habs2" if kind in PAIRS else "__habs" if kind in ("f16", "bf16") else "abs"
        return +self if kind[0] == "u" else self.trace.call(name, "default", [self.astype(dtype_of(kind))])

    @property
    def dtype(self) -> np.dtype:
        return dtype_of(self.trace.settled(self.node).kind)

    def astype(self, dtype: Any) -> "Traced":
        """The same as `devmath.cast(self, dtype)`."""
        kind = kind_of(np.dtype(dtype))
        if kind in (None, "longdouble") or dtype_of(kind).itemsize != np.dtype(dtype).itemsize:
            raise TypeError(f"a kernel cannot cast to {np.dtype(dtype)}. For fp8, write devmath.cvt_float_to_fp8")
        return Traced(self.trace, self.trace.converted(self.node, kind))

    def _field(self, position: int) -> "Traced":
        if self.node.kind not in PAIRS:
            raise AttributeError(f"{title(self.node.kind)} has no fields: only pairs have x and y")
        return Traced(self.trace, self.trace.graph.node("field", self.node.kind[:-2], self.node, detail=position))

    @property
    def x(self) -> "Traced":
        return self._field(0)

    @property
    def y(self) -> "Traced":
        return self._field(1)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        origin = _origin(ufunc)
        if origin and (method != "__call__" or keywords):
            raise TypeError(f"inside a kernel, {ufunc.__name__} takes its operands only, and has no methods")
        if origin:
            return self.trace.call(*origin, inputs)
        # NumPy turns `np.float32(2) * x` into a call of np.multiply.
        if ufunc in _REFLECTED and method == "__call__" and isinstance(inputs[0], np.generic | np.ndarray):
            return getattr(self, _REFLECTED[ufunc])(inputs[0])
        raise advice.numpy_function(ufunc.__name__, self.node.kind)

    def __array_function__(self, function: Callable[..., Any], *_: Any) -> NoReturn:
        raise advice.numpy_function(function.__name__, self.node.kind)


_REFLECTED: dict[np.ufunc, str] = {
    **{np.add: "__radd__", np.subtract: "__rsub__", np.multiply: "__rmul__", np.divide: "__rtruediv__"},
    **{np.floor_divide: "__rfloordiv__", np.remainder: "__rmod__", np.power: "__rpow__"},
    **{np.bitwise_and: "__rand__", np.bitwise_or: "__ror__", np.bitwise_xor: "__rxor__"},
    **{np.left_shift: "__rlshift__", np.right_shift: "__rrshift__"},
    **{np.less: "__gt__", np.less_equal: "__ge__", np.greater: "__lt__", np.greater_equal: "__le__"},
    **{np.equal: "__eq__", np.not_equal: "__ne__"},
}
