"""The compiler's late rewrites of single operations. Several of them change results."""

from .._intrinsics import RECIPROCAL
from .._kinds import INTEGERS
from .graph import Node, Rewrite
from .lower import operator
from .simplify import OPTIMISED, folded

# A float32 multiplication can apply one of these before it rounds.
FREE_SCALES = (0.125, 0.25, 0.5, 4.0, 8.0)


def _beside(node: Node, *values: float) -> Node | None:
    """The operand beside a constant that has one of the values."""
    a, b = node.operands
    return a if b.value in values else b if a.value in values else None


class BeforeSecondPass(Rewrite):
    def rebuild(self, node: Node, operands: list[Node]) -> Node:
        graph = self.graph
        rebuilt = graph.like(node, operands)
        if node.op == "negate":
            return graph.negated(*operands)
        if node.op == "multiply" and node.kind not in INTEGERS:
            return self.product(rebuilt)
        if node.calls("__fdividef") and self.mode != "default":
            return self.approximate_quotient(*operands)
        if node.calls("fmaxf", "fmax", "max") and node.kind in OPTIMISED:
            return self.saturation(rebuilt) or rebuilt
        if node.op == "select" and node.kind == "f32":
            return self.extremum(*operands) or rebuilt
        return rebuilt

    def product(self, node: Node) -> Node:
        if node.kind in OPTIMISED and (doubled := _beside(node, 2)):
            return self.graph.node("add", node.kind, doubled, doubled)
        if negated := _beside(node, -1):
            return self.graph.negated(negated)
        return _beside(node, 1) or node

    def approximate_quotient(self, a: Node, b: Node) -> Node:
        """A product with the reciprocal, which is folded for a constant, a reciprocal and an exponential."""
        graph = self.graph
        if b.op == "constant" and 2.0**-126 <= abs(b.value) <= 2.0**126:
            inverse = folded(graph, "divide", graph.constant(1, "f32"), b)
        elif b.calls(RECIPROCAL):
            inverse = b.operands[0]
        elif b.calls("__expf", "__exp10f", "exp2f", "__powf") and b.detail[1] != "default" and self.is_read_once(b):
            inverse = graph.like(b, [*b.operands[:-1], graph.negated(b.operands[-1])])
        else:
            inverse = graph.call(RECIPROCAL, "default", b)
        if a.value in (1, -1):
            return inverse if a.value == 1 else graph.negated(inverse)
        return graph.node("multiply", "f32", a, inverse)

    def saturation(self, maximum: Node) -> Node | None:
        """max(min(x, 1), 0) becomes a saturation, which is min(max(x, 0), 1): NaN then gives 0 rather than 1."""
        minimum = _beside(maximum, 0)
        if not (minimum and minimum.calls("fminf", "fmin", "min") and (x := _beside(minimum, 1))):
            return None
        zero, one = (self.graph.constant(limit, x.kind) for limit in (0, 1))
        return self.graph.like(minimum, [self.graph.like(maximum, [x, zero]), one])

    def extremum(self, condition: Node, x: Node, limit: Node) -> Node | None:
        """`x < 2 ? x : 2` becomes fminf(x, 2), which flushes under ftz, and puts -0 below +0."""
        if condition.op in ("less", "less_equal") and condition.operands == (x, limit) and limit.op == "constant":
            return self.graph.call("fminf", self.mode, x, limit)
        return None


class WithoutFusing(BeforeSecondPass):
    """-fmad=false also reaches into pow."""

    def rebuild(self, node: Node, operands: list[Node]) -> Node:
        if node.calls("pow"):
            return self.graph.call(operator("unfused_pow", "f64"), self.mode, *operands)
        return super().rebuild(node, operands)


class AfterSecondPass(Rewrite):
    def rebuild(self, node: Node, operands: list[Node]) -> Node:
        if node.op == "multiply" and node.kind == "f32":
            product, scale = operands
            if scale.value in FREE_SCALES and product.op == "multiply" and self.is_read_once(product):
                return self.graph.call(operator("scaled_product", "f32"), self.mode, *product.operands, scale)
        return self.graph.like(node, operands)
