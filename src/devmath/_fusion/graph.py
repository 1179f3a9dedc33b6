"""A kernel as a graph of typed operations, in which equal expressions are one node."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._kinds import INTEGERS, PAIRS, bit_width, dtype_of
from .._operands import to_kind
from .._spellings import rows_by_name
from ..catalogue import Function, Mode

# The kind of a Python float, and of what is computed from those alone, until it meets a type.
UNTYPED = "float"


class Argument(NamedTuple):
    position: int
    untyped: bool
    """It arrives as a Python float, and is converted to the node's kind."""


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    op: str
    kind: str
    operands: tuple["Node", ...]
    detail: Any
    """An input's Argument, a constant's bits, a call's row and mode, or which of a call's results this is."""
    order: int
    """Nodes are numbered as they are made, so operands come first."""

    @property
    def value(self) -> Any:
        """A constant's number, and None for any other node. A pair of different numbers is a tuple."""
        if self.op != "constant":
            return None
        if self.kind == UNTYPED:
            return float.fromhex(self.detail) if isinstance(self.detail, str) else self.detail
        number = np.array(self.detail, f"u{bit_width(self.kind) // 8}").view(dtype_of(self.kind))
        if self.kind in PAIRS:
            x, y = number["x"].item(), number["y"].item()
            return x if x == y else (x, y)
        return number.item()

    def calls(self, *names: str) -> bool:
        return self.op == "call" and self.detail[0].name in names


def reachable(results: Iterable[Node], through: Callable[[Node], bool] = bool) -> list[Node]:
    """The results and all that they need, in the order in which it was written."""
    seen, pending = set(), list(results)
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            pending += node.operands if through(node) else ()
    return sorted(seen, key=lambda node: node.order)


def users(results: Sequence[Node]) -> dict[Node, list[Node | None]]:
    """Who reads each node, once per operand. None stands for the store of a result."""
    readers: dict[Node, list[Node | None]] = defaultdict(list)
    for node in reachable(results):
        for operand in node.operands:
            readers[operand].append(node)
    for result in results:
        readers[result].append(None)
    return readers


class Graph:
    def __init__(self) -> None:
        self._nodes: dict[tuple[Any, ...], Node] = {}

    def node(self, op: str, kind: str, *operands: Node, detail: Any = None) -> Node:
        key = op, kind, operands, detail
        if key not in self._nodes:
            self._nodes[key] = Node(*key, order=len(self._nodes))
        return self._nodes[key]

    def find(self, op: str, kind: str, *operands: Node) -> Node | None:
        return self._nodes.get((op, kind, operands, None))

    def distinct(self, op: str, kind: str, *operands: Node) -> Node:
        """A node that is never merged with an equal one."""
        return self.node(op, kind, *operands, detail=len(self._nodes))

    def constant(self, number: Any, kind: str) -> Node:
        """The number, converted as C converts a literal."""
        if kind == UNTYPED:  # as text, because 0.0 == -0.0
            return self.node("constant", kind, detail=number.hex() if isinstance(number, float) else number)
        if kind == "bool":
            bits = int(bool(number))
        elif kind in INTEGERS:
            bits = int(number) % (1 << bit_width(kind))
        else:
            bits = int.from_bytes(to_kind(number, kind, "kernel").tobytes(), "little")
        return self.node("constant", kind, detail=bits)

    def call(self, function: Function | str, mode: Mode, *operands: Node, kind: str = "") -> Node:
        """A name stands for its first row."""
        row = rows_by_name()[function][0] if isinstance(function, str) else function
        return self.node("call", kind or row.outputs[0], *operands, detail=(row, row.effective_mode(mode)))

    def negated(self, node: Node) -> Node:
        if node.op == "constant" and node.kind not in PAIRS:
            return self.node("constant", node.kind, detail=node.detail ^ 1 << bit_width(node.kind) - 1)
        return node.operands[0] if node.op == "negate" else self.node("negate", node.kind, node)

    def like(self, node: Node, operands: Iterable[Node]) -> Node:
        return self.node(node.op, node.kind, *operands, detail=node.detail)


class Rewrite:
    """One pass over a graph, which builds a new one."""

    def __init__(self, mode: Mode) -> None:
        self.graph, self.mode = Graph(), mode
        self._reads: dict[Node, int] = {}

    def rebuild(self, node: Node, operands: list[Node]) -> Node:
        """What stands for the node in the new graph, given what stands for its operands."""
        raise NotImplementedError

    def is_read_once(self, rebuilt: Node) -> bool:
        return self._reads.get(rebuilt, 1) == 1

    def apply(self, results: Sequence[Node]) -> list[Node]:
        readers, rebuilt = users(results), dict[Node, Node]()
        for node in reachable(results):
            new = rebuilt[node] = self.rebuild(node, [rebuilt[operand] for operand in node.operands])
            passed_through = sum(rebuilt[operand] is new for operand in node.operands)
            self._reads[new] = self._reads.get(new, 0) + len(readers[node]) - passed_through
        return [rebuilt[result] for result in results]
