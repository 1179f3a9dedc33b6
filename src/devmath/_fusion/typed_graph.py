"""Builds a kernel's graph by C's rules for types: literals, promotions, conversions and operators."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._kinds import FLOATS, INTEGER_RANKS, INTEGERS, LITERAL_TYPES, PAIRS, bit_width, bounds, kind_of, title
from .._plans import misfit
from ..catalogue import Function, Mode
from . import advice
from .graph import UNTYPED, Argument, Graph, Node, reachable

WHOLE = ("bool", *INTEGERS)
DEVICE_TYPES = LITERAL_TYPES | {"longdouble": "f64"}  # for the kinds that a GPU lacks
LOGIC = ("and", "or", "xor")
RELATIONS = ("less", "less_equal", "equal", "not_equal")
SYMBOLS = {
    **{"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "remainder": "%"},
    **{"and": "&", "or": "|", "xor": "^", "shift_left": "<<", "shift_right": ">>"},
    **{"less": "<", "less_equal": "<=", "equal": "==", "not_equal": "!="},
}


def promoted(kind: str) -> str:
    return "i32" if kind in WHOLE and bit_width(kind) < 32 else kind


class TypedGraph(Graph):
    """What one run of a kernel's function records, for arguments of these kinds."""

    def __init__(self, kinds: Sequence[str], mode: Mode) -> None:
        super().__init__()
        self.mode = mode
        self.inputs = [self.node("input", kind, detail=Argument(k, kind == UNTYPED)) for k, kind in enumerate(kinds)]
        lanes = {kind.removesuffix("x2") for kind in kinds} & set(FLOATS)
        # For Python floats that meet no floating type.
        self.default_float = "f32" if lanes and "f64" not in lanes else "f64"

    def literal(self, value: Any, as_bits: bool = False) -> Node:
        """An integer has the type of its C literal: a hexadecimal one if `as_bits`, and else a decimal one."""
        if isinstance(value, np.generic | np.ndarray) and value.ndim == 0 and (kind := kind_of(value.dtype)):
            return self.constant(value, DEVICE_TYPES.get(kind, kind))
        if isinstance(value, float):
            return self.constant(value, UNTYPED)
        if isinstance(value, bool):
            return self.constant(value, "bool")
        if isinstance(value, int):
            holds = (kind for kind in INTEGER_RANKS if bounds(kind)[0] <= value <= bounds(kind)[1])
            return self.constant(value, next((kind for kind in holds if as_bits or kind != "u32"), UNTYPED))
        raise advice.unusable_operand(value)

    def converted(self, node: Node, kind: str) -> Node:
        """A C cast."""
        if node.kind == kind:
            return node
        if node.kind == UNTYPED:
            floating = kind if kind in FLOATS or kind in PAIRS else self.default_float
            typed = self._typed(node, "f64" if kind in WHOLE and node.op == "constant" else floating)
            return self.converted(typed, kind)
        if node.op == "constant" and node.kind in WHOLE:
            return self.constant(node.value, kind)
        if node.kind in PAIRS or (kind in PAIRS and node.kind not in (kind[:-2], *WHOLE)) or kind == "f32x2":
            raise advice.pair_cast(node.kind, kind)
        if kind == "bool":
            return self.binary("not_equal", node, self.constant(0, node.kind))
        return self.node("cast", kind, self.converted(node, kind[:-2]) if kind in PAIRS else node)

    def _typed(self, untyped: Node, kind: str) -> Node:
        """An expression of Python floats, as if all of them had been declared with this type."""
        typed: dict[Node, Node] = {}
        for node in reachable([untyped], through=lambda node: node.kind == UNTYPED):
            if node.kind != UNTYPED:
                typed[node] = node
            elif node.op == "constant":
                typed[node] = self.constant(node.value, kind)
            elif node.op == "cast":
                typed[node] = self.converted(node.operands[0], kind)
            else:
                typed[node] = self.node(node.op, kind, *map(typed.__getitem__, node.operands), detail=node.detail)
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
            return self._untyped(a), self._untyped(b)
        else:
            kind = max(map(promoted, kinds), key=INTEGER_RANKS.index)
        return self.converted(a, kind), self.converted(b, kind)

    def _untyped(self, node: Node) -> Node:
        if node.kind == UNTYPED:
            return node
        return self.constant(node.value, UNTYPED) if node.op == "constant" else self.node("cast", UNTYPED, node)

    def binary(self, op: str, a: Node, b: Node) -> Node:
        if "f32x2" in (a.kind, b.kind):
            raise TypeError("float2 has no operators: use .x and .y")
        if op in ("remainder", "shift_left", "shift_right", *LOGIC) and not (a.kind in WHOLE and b.kind in WHOLE):
            raise advice.needs_integers(SYMBOLS[op])
        if op.startswith("shift"):
            return self.node(op, promoted(a.kind), self.converted(a, promoted(a.kind)), self.converted(b, "u32"))
        if not (op in LOGIC and a.kind == b.kind == "bool"):
            a, b = self.balanced(a, b)
        if op in RELATIONS:
            return self.node(op, "bool", self.settled(a), self.settled(b))
        # The compiler does not see that two products of half values are equal.
        return (self.distinct if op == "multiply" and "f16" in a.kind else self.node)(op, a.kind, a, b)

    def select(self, condition: Node, a: Node, b: Node) -> Node:
        a, b = (a, b) if a.kind == b.kind else self.balanced(a, b)
        return self.node("select", a.kind, self.converted(condition, "bool"), a, b)

    def results_of(self, row: Function, mode: Mode, arguments: Sequence[Node]) -> list[Node]:
        """A call as C makes it, with a node for each result."""
        for k, limit in row.limits.items():
            if arguments[k].op == "constant" and arguments[k].value not in limit:
                raise misfit(row.name, arguments[k].value, row.inputs[k], limit)
        operands = map(self.converted, arguments, row.inputs)
        if len(row.outputs) == 1:
            return [self.call(row, mode, *operands)]
        call = self.call(row, mode, *operands, kind="several")
        return [self.node("result", kind, call, detail=k) for k, kind in enumerate(row.outputs)]
