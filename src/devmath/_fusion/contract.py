"""Fuses products into sums, in two passes as nvcc does.

Either pass fuses a product only if nothing but sums read it, and not across a branch. The first pass takes
additions of float32 and float64. The second takes what is left: subtractions, half types and approximate quotients.
"""

from collections.abc import Iterator, Mapping, Sequence

from .._intrinsics import RECIPROCAL, intrinsic
from .._kinds import FLOATS, PAIRS
from ..catalogue import Mode
from .graph import Graph, Node, Rewrite, reachable, users
from .peephole import AfterSecondPass, BeforeSecondPass, WithoutFusing
from .simplify import OPTIMISED
from .stretches import stretches

SUMS = ("add", "subtract")
PRODUCTS = ("multiply", "scaled")


def unsigned(node: Node) -> tuple[Node, bool]:
    """The node without its negations, and whether there was an odd number of them."""
    negative = False
    while node.op == "negate":
        node, negative = node.operands[0], not negative
    return node, negative


class PreferAddition(Rewrite):
    """`a - b` becomes `a + -b` where a constant or a negation inside b can take the sign."""

    def rebuild(self, node: Node, operands: list[Node]) -> Node:
        if node.op == "subtract" and node.kind in OPTIMISED and (opposite := self.opposite(operands[1])):
            return self.graph.node("add", node.kind, operands[0], opposite)
        return self.graph.like(node, operands)

    def opposite(self, node: Node, levels: int = 7) -> Node | None:
        if node.op in ("negate", "constant"):
            return self.graph.negated(node)
        if node.op in ("multiply", "divide") and self.is_read_once(node) and levels:
            a, b = node.operands
            if opposite := self.opposite(a, levels - 1):
                return self.graph.like(node, [opposite, b])
            if opposite := self.opposite(b, levels - 1):
                return self.graph.like(node, [a, opposite])
        return None


def first_pass(results: Sequence[Node], scalars: frozenset[int]) -> dict[Node, int]:
    """For each sum that is fused, which operand is its product. The last sum chooses first."""
    readers, stretch = users(results), stretches(results, scalars, late=False)
    chosen: dict[Node, int] = {}

    def can_take(reader: Node | None, product: Node) -> bool:
        if not reader or reader.op != "add" or stretch[reader] != stretch[product]:
            return False
        return reader not in chosen or reader.operands[1 - chosen[reader]] is not product

    for node in reversed(reachable(results)):
        if node.op == "add" and node.kind in OPTIMISED:
            for k, term in enumerate(node.operands):
                if term.op in PRODUCTS and all(can_take(reader, term) for reader in readers[term]):
                    chosen.setdefault(node, k)
    return chosen


def second_pass(results: Sequence[Node], scalars: frozenset[int]) -> dict[Node, int]:
    """Products that are read once go first. Any other is fused into all of its readers or into none."""
    readers, stretch = users(results), stretches(results, scalars, late=True)
    chosen: dict[Node, int] = {}

    def final_readers(node: Node) -> Iterator[Node | None]:
        for reader in readers[node]:
            yield from final_readers(reader) if reader and reader.op == "negate" else [reader]

    def terms(node: Node) -> list[Node]:
        return [unsigned(operand)[0] for operand in node.operands]

    sums = [node for node in reachable(results) if node.op in SUMS and node.kind in (*FLOATS, *PAIRS)]
    products = [term for node in sums for term in terms(node) if term.op in PRODUCTS or term.calls("__fdividef")]
    for product in sorted(products, key=lambda product: len(list(final_readers(product))) > 1):
        found = list(final_readers(product))
        takers = {r for r in found if r and r.op in SUMS and r not in chosen and stretch[r] == stretch[product]}
        if len(takers) == len(found):
            chosen |= {taker: terms(taker).index(product) for taker in takers}
    return chosen


class Fuse(Rewrite):
    def __init__(self, chosen: Mapping[Node, int], mode: Mode) -> None:
        super().__init__(mode)
        self.chosen = chosen

    def rebuild(self, node: Node, operands: list[Node]) -> Node:
        graph = self.graph
        if node not in self.chosen:
            return graph.like(node, operands)
        terms = operands if node.op == "add" else [operands[0], graph.negated(operands[1])]
        (product, negative), addend = unsigned(terms[self.chosen[node]]), terms[1 - self.chosen[node]]
        if product.op == "scaled":  # exact, so nothing changes but that the other term stays as it is
            return graph.call(intrinsic(node.op, node.kind), self.mode, *operands)
        a, b = product.operands if product.op == "multiply" else quotient_factors(graph, product)
        return graph.node("fma", node.kind, graph.negated(a) if negative else a, b, addend)


def quotient_factors(graph: Graph, quotient: Node) -> tuple[Node, Node]:
    """An approximate a / b is a times the reciprocal of b, after scaling both if b is subnormal."""
    a, b = quotient.operands
    if quotient.detail[1] == "default":
        limit, large, one = (graph.constant(number, "f32") for number in (2.0**-126, 2.0**24, 1))
        is_subnormal = graph.node("less", "bool", graph.call("fabsf", "default", b), limit)
        scale = graph.node("select", "f32", is_subnormal, large, one)
        a, b = (graph.call("__fmul_rn", "default", operand, scale) for operand in (a, b))
    return a, graph.call(RECIPROCAL, "default", b)


def contract(results: Sequence[Node], mode: Mode, scalars: frozenset[int], fmad: bool) -> list[Node]:
    if not fmad:
        return WithoutFusing(mode).apply(results)
    results = PreferAddition(mode).apply(results)
    results = Fuse(first_pass(results, scalars), mode).apply(results)
    results = BeforeSecondPass(mode).apply(results)
    results = Fuse(second_pass(results, scalars), mode).apply(results)
    return AfterSecondPass(mode).apply(results)
