"""The stand-ins that a kernel's function receives. They record each operation in a graph."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from .._intrinsics import intrinsic
from .._kinds import PAIRS, dtype_of, kind_of, title
from .._names import DISTINCT_PREFIX
from .._operands import read
from .._overloads import choose
from .._spellings import compiled
from ..catalogue import Mode
from . import advice
from .graph import Node
from .typed_graph import LOGIC, WHOLE, TypedGraph, promoted


def node_of(value: Any, graph: TypedGraph, as_bits: bool = False) -> Node:
    if not isinstance(value, Traced):
        return graph.literal(value, as_bits)
    if value.graph is not graph:
        raise TypeError("this value belongs to another run of a kernel: pass it as an argument instead")
    return value.node


def _origin(ufunc: np.ufunc) -> tuple[str, Mode] | None:
    """The CUDA name of a devmath function, and the flags of its namespace."""
    package, _, namespace = (getattr(ufunc, "__module__", None) or "").partition(".")
    if package != "devmath":
        return None
    name = ufunc.__name__.removeprefix(DISTINCT_PREFIX)
    modes: dict[str, Mode] = {"ftz": "ftz", "fast_math": "fast_math"}
    return f"ptx.{name}" if namespace == "ptx" else name, modes.get(namespace, "default")


def _call(graph: TypedGraph, name: str, mode: Mode, arguments: Sequence[Any]) -> Any:
    """A devmath function. One from `devmath.ftz` or `devmath.fast_math` keeps its flags."""
    nodes = [node_of(argument, graph) for argument in arguments]
    modes = dict(compiled(name, graph.mode if mode == "default" else mode))
    if any(row.generalised for row in modes):
        raise TypeError(f"{name} works along an axis, and a kernel sees one element: call it outside the kernel")
    kinds = [
        read(value).kind if type(value) is int else node.kind for value, node in zip(arguments, nodes, strict=True)
    ]
    row = choose(name, list(modes), kinds)
    results = tuple(Traced(graph, node) for node in graph.results_of(row, modes[row], nodes))
    return results if len(results) > 1 else results[0]


def _operator(op: str, swapped: bool = False) -> Callable[["Traced", Any], "Traced"]:
    def method(self: "Traced", other: Any) -> "Traced":
        operands = self.node, node_of(other, self.graph, as_bits=op in LOGIC or self.node.kind == "u32")
        return Traced(self.graph, self.graph.binary(op, *(operands[::-1] if swapped else operands)))

    return method


def _refusal(error: Callable[[], Exception]) -> Callable[..., NoReturn]:
    def method(*_: Any, **__: Any) -> NoReturn:
        raise error()

    return method


class Traced:
    """One thread's value of a variable."""

    __slots__ = ("graph", "node")

    def __init__(self, graph: TypedGraph, node: Node) -> None:
        self.graph, self.node = graph, node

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
        return Traced(self.graph, self.graph.converted(self.node, promoted(self.node.kind)))

    def __neg__(self) -> "Traced":
        if self.node.kind in (*WHOLE, "f32x2"):
            return 0 - self
        return Traced(self.graph, self.graph.node("negate", self.node.kind, self.node))

    def __invert__(self) -> "Traced":
        """Of a bool, this is C's `!`."""
        return self ^ (True if self.node.kind == "bool" else -1)

    def __abs__(self) -> Any:
        kind = self.graph.settled(self.node).kind
        name = intrinsic("abs", kind) if "f16" in kind else "abs"
        return +self if kind[0] == "u" else _call(self.graph, name, "default", [self.astype(dtype_of(kind))])

    @property
    def dtype(self) -> np.dtype:
        return dtype_of(self.graph.settled(self.node).kind)

    def astype(self, dtype: Any) -> "Traced":
        """The same as `devmath.cast(self, dtype)`."""
        kind = kind_of(np.dtype(dtype))
        if kind in (None, "longdouble") or dtype_of(kind).itemsize != np.dtype(dtype).itemsize:
            raise TypeError(f"a kernel cannot cast to {np.dtype(dtype)}. For fp8, write devmath.cvt_float_to_fp8")
        return Traced(self.graph, self.graph.converted(self.node, kind))

    def _field(self, position: int) -> "Traced":
        if self.node.kind not in PAIRS:
            raise AttributeError(f"{title(self.node.kind)} has no fields: only pairs have x and y")
        return Traced(self.graph, self.graph.node("field", self.node.kind[:-2], self.node, detail=position))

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
            return _call(self.graph, *origin, inputs)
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
