"""Puts a lowered graph into a plan, in as few slots as it can, so that a block's values stay in cache."""

from collections.abc import Sequence
from itertools import count

from .. import _isa
from .._driver import Plan
from .._kinds import bit_width, dtype_of
from .._plans import add_call, add_check, conversions
from .graph import UNTYPED, Node, reachable, users
from .lower import operator

# Values that are the same for every element are computed once, while they have a slot to themselves.
MAX_KEPT = 40


class Schedule:
    def __init__(self, plan: Plan, name: str, inputs: int, results: Sequence[Node], scalars: frozenset[int]) -> None:
        self.plan, self.name, self.scalars = plan, name, scalars
        self.readers = users(results)
        self.unread = {node: len(readers) for node, readers in self.readers.items()}
        self.slots: dict[Node, int] = {}
        self.fresh = count(inputs + len(results))
        self.free: list[int] = []
        self.reusable: set[int] = set()
        self.kept: dict[Node, int] = {}  # each with a scalar input that it follows, or -1

        nodes = reachable(results)
        # An output may be one of the inputs' arrays, so none is written while an input is still to be read.
        self.last_read = max((n.order for n in nodes if any(a.op == "input" for a in (n, *n.operands))), default=-1)
        self.outputs = {result: slot for slot, result in enumerate(results, inputs)}
        for node in nodes:
            if node.op == "call":
                self.add_call(node)
        pending = [(slot, result) for slot, result in enumerate(results, inputs) if self.slot_of(result) != slot]
        sources = [self.slots[result] for _, result in pending]
        for k, (_, result) in enumerate(pending):
            if sources[k] < inputs and len(pending) > 1:
                sources[k] = self.copy(result.kind, sources[k], next(self.fresh))
        for source, (slot, result) in zip(sources, pending, strict=True):
            self.copy(result.kind, source, slot)

    def copy(self, kind: str, source: int, target: int) -> int:
        add_call(self.plan, operator("copy", kind), [source, target], "default", _isa.CHOSEN)
        return target

    def new_slot(self, node: Node, invariant: bool, follows: int = -1) -> int:
        if invariant and len(self.kept) < MAX_KEPT:
            self.kept[node] = follows
            slot = next(self.fresh)
        else:
            slot = self.free.pop() if self.free else next(self.fresh)
            self.reusable.add(slot)
        self.slots[node] = slot
        return slot

    def slot_of(self, node: Node) -> int:
        """Constants, and Python floats among the arguments, are brought in when they are first needed."""
        if node in self.slots:
            return self.slots[node]
        if node.op == "constant":
            self.plan.add_constant(self.new_slot(node, True), bit_width(node.kind) // 8, node.detail, node in self.kept)
            return self.slots[node]
        slot = self.slots[node] = node.detail.position
        follows = slot if slot in self.scalars else -1
        if follows >= 0:
            self.kept[node] = follows
        for row in conversions("f64", node.kind) if node.detail.untyped else ():
            source, slot = slot, next(self.fresh)
            self.slots[node] = slot
            add_call(self.plan, row, [source, slot], "default", _isa.CHOSEN, follows)
        return self.slots[node]

    def release(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            self.unread[node] -= 1
            if not self.unread[node] and self.slots[node] in self.reusable:
                self.free.append(self.slots[node])

    def add_call(self, node: Node) -> None:
        row, mode = node.detail
        sources = [self.slot_of(operand) for operand in node.operands]
        for k, limit in row.limits.items():
            if node.operands[k].op != "constant":
                add_check(self.plan, row.name, sources[k], row.inputs[k], row.inputs[k], limit)

        if len(row.outputs) > 1:
            read = {reader.detail: reader for reader in self.readers[node] if reader}
            targets = [self.new_slot(read.get(k, node), False) for k in range(len(row.outputs))]
            add_call(self.plan, row, [*sources, *targets], mode, _isa.CHOSEN)
            self.free += [slot for k, slot in enumerate(targets) if k not in read]
            self.release(node.operands)
            return

        # A result may overwrite an operand of its own size, which then ends here.
        self.release([operand for operand in node.operands if bit_width(operand.kind) == bit_width(node.kind)])
        follows = max(self.kept.get(operand, -1) for operand in node.operands)
        if node in self.outputs and node.order >= self.last_read and not self.copies_inputs:
            self.slots[node] = self.outputs[node]
        else:
            self.new_slot(node, follows >= 0 and all(operand in self.kept for operand in node.operands), follows)
        add_call(self.plan, row, [*sources, self.slots[node]], mode, _isa.CHOSEN, self.kept.get(node, -1))
        self.release([operand for operand in node.operands if bit_width(operand.kind) != bit_width(node.kind)])

    @property
    def copies_inputs(self) -> bool:
        return any(result.op == "input" for result in self.outputs)


def schedule(
    name: str, inputs: Sequence[str], outputs: Sequence[str], results: Sequence[Node], scalars: frozenset[int]
) -> Plan:
    """`scalars` are the positions of the inputs that have one value."""
    plan = Plan(name, [dtype_of("f64" if kind == UNTYPED else kind) for kind in inputs], list(map(dtype_of, outputs)))
    Schedule(plan, name, len(inputs), results, scalars)
    return plan
