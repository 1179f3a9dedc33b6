"""The compiler puts the operands of each sum in order of rank, and then prefers to fuse the first.

Scalar parameters rank lowest, then loads and calls as they come, and an operator ranks one above its operands.
So of `a * b + c * d`, the product whose factors were ready first is fused, on whichever side it was written.
"""

from collections.abc import Sequence

from .._kinds import FLOATS, INTEGERS
from . import library
from .graph import Node, Rewrite

BLOCK = 1 << 16  # what follows a branch starts at the next multiple


def _is_a_call(cast: Node) -> bool:
    source = cast.operands[0].kind
    return "f16" in source or (source in FLOATS and cast.kind in INTEGERS)


class OrderSums(Rewrite):
    def __init__(self, scalars: frozenset[int]) -> None:
        super().__init__("default")
        self.scalars, self.latest = scalars, BLOCK
        self.ranks: dict[Node, int] = {}

    def rank(self, node: Node) -> int:
        if node not in self.ranks:
            self.ranks[node] = self._new_rank(node)
        return self.ranks[node]

    def _new_rank(self, node: Node) -> int:
        following = max((self.rank(operand) + (node.op != "negate") for operand in node.operands), default=0)
        if node.op == "input" and node.detail.position in self.scalars:
            return int(node.detail.position) + 1
        if node.op == "input" or "f16" in node.kind or (node.op == "cast" and _is_a_call(node)):
            self.latest += 1
        elif node.op != "call":
            return following
        elif depth := library.depth(node):
            self.latest += depth
        else:
            self.latest += BLOCK - self.latest % BLOCK + 1
        return max(self.latest, following) if node.calls(*library.FOLLOW_OPERANDS) else self.latest

    def rebuild(self, node: Node, operands: list[Node]) -> Node:
        op = node.op
        if op in ("add", "subtract") and node.kind in ("f32", "f64"):
            op, operands = self.with_positive_factor(op, operands)
            if op == "add" and operands[1].op != "constant":
                operands.sort(key=self.rank)
        rebuilt = self.graph.node(op, node.kind, *operands, detail=node.detail)
        self.rank(rebuilt)
        return rebuilt

    def with_positive_factor(self, op: str, terms: list[Node]) -> tuple[str, list[Node]]:
        """`x * -2.5 + y` becomes `y - x * 2.5`."""
        for k in sorted((0, 1) if op == "add" else (1,), key=lambda k: terms[k].order):
            term = terms[k]
            if term.op == "multiply" and self.is_read_once(term) and (term.operands[1].value or 0) < 0:
                positive = self.graph.like(term, [term.operands[0], self.graph.negated(term.operands[1])])
                return "subtract" if op == "add" else "add", [terms[1 - k], positive]
        return op, terms


def order_sums(results: Sequence[Node], scalars: frozenset[int]) -> list[Node]:
    return OrderSums(scalars).apply(results)
