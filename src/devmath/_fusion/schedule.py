"""Puts a lowered graph into a plan, in as few slots as it can, so that a block's values stay in cache."""

import math
from collections.abc import Sequence
from itertools import count

from .. import _isa
from .._driver import Plan
from .._kinds import bit_width
from .._plans import add_call, add_check, conversions
from .graph import Node, reachable, users
from .lower import operator

# Values that are the same for every element are computed once, while they have a slot to themselves.
MAX_KEPT = 40


class Schedule:
    def __init__(self, plan: Plan, inputs: int, results: Sequence[Node], scalars: frozenset[int]) -> None:
        self.plan, self.inputs, self.results, self.scalars = plan, inputs, results, scalars
        self.readers = users(results)
        self.unread = {node: len(readers) for node, readers in self.readers.items()}
        self.slots: dict[Node, int] = {}
        self.fresh = count(inputs + len(results))
        self.free: list[int] = []
        self.reusable: set[int] = set()
        self.kept: dict[Node, int] = {}  # each with a scalar input that it follows, or -1

        # An output may be one of the inputs' arrays, so none is written while an input is still to be read.
        reads = [reader for node in self.readers if node.op == "input" for reader in self.readers[node]]
        last_read = max((reader.order if reader else math.inf for reader in reads), default=-1)
        self.written_directly = {node: slot for slot, node in enumerate(results, inputs) if node.order >= last_read}

    def add_steps(self) -> None:
        for node in reachable(self.results):
            if node.op == "call":
                self.add_call(node)
        pending = {slot: node for slot, node in enumerate(self.results, self.inputs) if self.slot_of(node) != slot}
        sources = {slot: self.slots[node] for slot, node in pending.items()}
        for slot, node in pending.items():
            if sources[slot] < self.inputs and len(pending) > 1:  # another copy may overwrite this input
                sources[slot] = self.copy(node.kind, sources[slot], next(self.fresh))
        for slot, node in pending.items():
            self.copy(node.kind, sources[slot], slot)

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
        if node in self.written_directly:
            self.slots[node] = self.written_directly[node]
        else:
            self.new_slot(node, follows >= 0 and all(operand in self.kept for operand in node.operands), follows)
        add_call(self.plan, row, [*sources, self.slots[node]], mode, _isa.CHOSEN, self.kept.get(node, -1))
        self.release([operand for operand in node.operands if bit_width(operand.kind) != bit_width(node.kind)])


def schedule(plan: Plan, inputs: int, results: Sequence[Node], scalars: frozenset[int]) -> None:
    """Adds the steps to an empty plan. `scalars` are the positions of the inputs that have one value."""
    Schedule(plan, inputs, results, scalars).add_steps()
