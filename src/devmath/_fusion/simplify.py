"""The compiler's rewrites ahead of fusing. Most keep every value, but decide which products can be fused."""

import math
from collections.abc import Sequence

from .._intrinsics import LOGARITHM_FACTORS, intrinsic
from .._names import ufunc_for
from ..catalogue import Mode
from . import library
from .graph import Graph, Node, Rewrite
from .ordering import order_sums

# The compiler cannot see into half arithmetic until its last pass.
OPTIMISED = ("f32", "f64")
ARITHMETIC = ("add", "subtract", "multiply", "divide")
HALF_OPERATORS = {
    f"__h{stem}{lanes}": op
    for stem, op in {"add": "add", "sub": "subtract", "mul": "multiply", "neg": "negate"}.items()
    for lanes in ("", "2")
}


def is_power_of_two(number: float | None) -> bool:
    return number is not None and abs(math.frexp(number)[0]) == 0.5


def is_negative_zero(node: Node) -> bool:
    return bool(node.value == 0 and math.copysign(1, node.value) < 0)


def folded(graph: Graph, op: str, a: Node, b: Node) -> Node:
    return graph.constant(ufunc_for(intrinsic(op, a.kind))(a.value, b.value), a.kind)


class Inline(Rewrite):
    """Opens the functions that end in a product, and applies --use_fast_math to division."""

    def rebuild(self, node: Node, operands: list[Node]) -> Node:
        graph = self.graph
        if node.op == "divide" and node.kind == "f32" and self.mode == "fast_math":
            a, b = operands
            if a.value == 1 and b.calls("sqrtf"):
                return graph.call("rsqrtf", "ftz", *b.operands)
            return graph.call("__fdividef", "ftz", a, b)
        if node.op != "call":
            return graph.like(node, operands)
        row, mode = node.detail
        if row.name in HALF_OPERATORS and "f16" in node.kind:
            return graph.distinct(HALF_OPERATORS[row.name], node.kind, *operands)
        if row.libdevice in LOGARITHM_FACTORS and (mode == "default") == (self.mode == "default"):
            factor = graph.constant(LOGARITHM_FACTORS[row.libdevice], "f32")
            return graph.node("multiply", "f32", graph.call("__log2f", mode, *operands), factor)
        if row.name == "__tanf":
            sine, cosine = (graph.call(name, mode, *operands) for name in ("__sinf", "__cosf"))
            return graph.call("__fdividef", mode, sine, cosine)
        if row.name in library.END_IN_SCALING:
            return graph.node("scaled", node.kind, graph.like(node, operands))
        return graph.like(node, operands)


class Combine(Rewrite):
    """Drops identities, moves signs outward, and takes what both sides share out of a selection."""

    def rebuild(self, node: Node, operands: list[Node]) -> Node:
        if node.kind in OPTIMISED:
            if node.op in ARITHMETIC and (distributed := self.distributed(node.op, operands)):
                return distributed
            if node.op in (*ARITHMETIC, "negate"):
                return getattr(self, node.op)(*operands)
            if node.op == "select":
                return self.select(*operands)
            if node.op == "cast" and (node.kind, operands[0].kind) == ("f32", "f64"):
                return self.narrowed(operands[0]) or self.graph.like(node, operands)
            if node.calls("fabsf") and operands[0].op == "multiply" and len(set(operands[0].operands)) == 1:
                return operands[0]
        return self.graph.like(node, operands)

    def plain(self, op: str, a: Node, b: Node) -> Node:
        if a.op == b.op == "constant":
            return folded(self.graph, op, a, b)
        commuted = op in ("add", "multiply") and self.graph.find(op, a.kind, b, a)
        return commuted or self.graph.node(op, a.kind, a, b)

    def negate(self, a: Node) -> Node:
        return self.graph.negated(a)

    def add(self, a: Node, b: Node) -> Node:
        a, b = (b, a) if a.op == "constant" else (a, b)
        if is_negative_zero(b):
            return a
        if a.op == "negate":
            return self.subtract(b, a.operands[0])
        return self.subtract(a, b.operands[0]) if b.op == "negate" else self.plain("add", a, b)

    def subtract(self, a: Node, b: Node) -> Node:
        if is_negative_zero(a):
            return self.negate(b)
        return self.add(a, self.negate(b)) if b.op in ("constant", "negate") else self.plain("subtract", a, b)

    def multiply(self, a: Node, b: Node) -> Node:
        a, b = (b, a) if a.op == "constant" else (a, b)
        if b.value in (1, -1):
            return a if b.value == 1 else self.negate(a)
        if a.op == "negate" and b.op in ("constant", "negate"):
            return self.multiply(a.operands[0], self.negate(b))
        for negated, other in (a, b), (b, a):
            if negated.op == "negate":
                return self.negate(self.multiply(negated.operands[0], other))
        return self.plain("multiply", a, b)

    def divide(self, a: Node, b: Node) -> Node:
        if is_power_of_two(b.value) and 2.0**-126 <= abs(b.value) <= 2.0**126:
            return self.multiply(a, self.graph.constant(1 / b.value, b.kind))
        if {a.op, b.op} in ({"negate"}, {"negate", "constant"}):
            return self.divide(self.negate(a), self.negate(b))
        return self.plain("divide", a, b)

    def distributed(self, op: str, operands: list[Node]) -> Node | None:
        """An operation with a constant moves into a selection that has a constant on one side."""
        for k, selection in enumerate(operands):
            if selection.op == "select" and operands[1 - k].op == "constant" and self.is_read_once(selection):
                condition, *sides = selection.operands
                if any(side.op == "constant" for side in sides):
                    a, b = (getattr(self, op)(*operands[:k], side, *operands[k + 1 :]) for side in sides)
                    return self.graph.node("select", a.kind, condition, a, b)
        return None

    def select(self, condition: Node, a: Node, b: Node) -> Node:
        if a is b:
            return a
        if {a.op, b.op} == {"add", "subtract"} and self.is_read_once(a) and self.is_read_once(b):
            (x, y), terms = (a.operands, b.operands) if a.op == "subtract" else (b.operands, a.operands)
            if x in terms:
                sides = self.negate(y), terms[terms[0] is x]
                return self.plain("add", x, self.select(condition, *(sides if a.op == "subtract" else sides[::-1])))
        if a.op == b.op and a.op in ARITHMETIC and self.is_read_once(a) and self.is_read_once(b):
            for i, j in [(0, 0), (1, 1), *[(0, 1), (1, 0)] * (a.op in ("add", "multiply"))]:
                if (shared := a.operands[i]) is b.operands[j]:
                    chosen = self.select(condition, a.operands[1 - i], b.operands[1 - j])
                    return self.plain(a.op, *((chosen, shared) if i else (shared, chosen)))
        return self.graph.node("select", a.kind, condition, a, b)

    def narrowed(self, wide: Node) -> Node | None:
        """One float64 operation on float32 values, rounded back, is the float32 operation."""

        def original(node: Node) -> Node | None:
            if node.op == "constant":
                narrow = self.graph.constant(node.value, "f32")
                return narrow if narrow.value == node.value else None
            return node.operands[0] if node.op == "cast" and node.operands[0].kind == "f32" else None

        if wide.op in ARITHMETIC and self.is_read_once(wide):
            a, b = map(original, wide.operands)
            return a and b and self.plain(wide.op, a, b)
        return original(wide)


def simplify(results: Sequence[Node], mode: Mode, scalars: frozenset[int]) -> list[Node]:
    results = Inline(mode).apply(results)
    for _ in range(2):
        results = order_sums(Combine(mode).apply(Combine(mode).apply(results)), scalars)
    return results
