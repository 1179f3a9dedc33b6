"""Where the compiled code branches. A product is fused only into sums in its own stretch of straight code."""

from collections.abc import Hashable, Sequence

from .._kinds import FLOATS, PAIRS
from . import library
from .graph import Node, reachable, users
from .simplify import OPTIMISED

Readers = dict[Node, list[Node | None]]


def _has_slow_path(node: Node) -> bool:
    """Such an operation is one instruction to the first pass, and gets its branch before the second."""
    if node.calls("sqrtf") and node.detail[1] == "fast_math":
        return False
    return node.calls(*library.LATE_BARRIERS) or (node.op == "divide" and node.kind in (*FLOATS, *PAIRS))


def _arm(select: Node, side: int, readers: Readers) -> set[Node]:
    """What was written after the condition, for this side alone."""
    start, arm = select.operands[0].order, set[Node]()
    for node in reversed(reachable([select.operands[side]], through=lambda node: node.order > start)):
        if node.order > start and node.operands and all(reader is select or reader in arm for reader in readers[node]):
            arm.add(node)
    return arm


def _is_half_arithmetic(node: Node) -> bool:
    return "f16" in node.kind and node.op != "select"


def _needs_branch(node: Node) -> bool:
    return node.op in ("call", "divide") or _is_half_arithmetic(node)


def _sinks(product: Node, reader: Node, readers: Readers, scalars: frozenset[int]) -> bool:
    """The compiler moves a product down to its reader, past branches, if that keeps no more values in registers."""
    held = {
        operand
        for operand in product.operands
        if operand.op != "constant"
        and not (operand.op == "input" and operand.detail.position in scalars)
        and not any(other is None or other.order >= reader.order for other in readers[operand])
    }
    return len(held) <= 1


def stretches(results: Sequence[Node], scalars: frozenset[int], late: bool) -> dict[Node, Hashable]:
    """A label for each node, as the first pass of `contract` sees the code, or with `late` the second."""
    nodes, readers = reachable(results), users(results)
    arms: dict[Node, Hashable] = {}
    late_barriers = set(filter(_has_slow_path, nodes))
    for select in (node for node in reversed(nodes) if node.op == "select"):
        sides = [_arm(select, side, readers) for side in (1, 2)]
        if any(map(_needs_branch, sides[0] | sides[1])):
            arms |= {node: (select, side) for side, arm in enumerate(sides) for node in arm}
        if any(map(_is_half_arithmetic, sides[0] | sides[1])):
            late_barriers.add(select)

    early: dict[Node, Hashable] = {}
    labels: dict[Node, Hashable] = {}
    branches = slow_paths = 0
    for node in nodes:
        branches += node not in arms and node.calls(*library.BARRIERS)
        slow_paths += late and node in late_barriers
        early[node] = branches, arms.get(node)
        labels[node] = early[node], slow_paths

    for node in reversed(nodes):
        first = readers[node][0]
        if node.op in ("multiply", "negate") and first and all(r and labels[r] == labels[first] for r in readers[node]):
            # Only a product with a constant moves past nothing but slow paths.
            may_move = early[node] != early[first] or node.operands[-1].op == "constant"
            enters_arm = first in arms and node not in arms and len(readers[node]) == 1
            if node.kind in OPTIMISED and (enters_arm or (may_move and _sinks(node, first, readers, scalars))):
                early[node], labels[node] = early[first], labels[first]
    return labels
