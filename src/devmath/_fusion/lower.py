"""Replaces each operator by the catalogue's loop for it, so that only inputs, constants and calls remain."""

from collections.abc import Sequence
from functools import cache

from .. import catalogue
from .._convert import WORDS
from .._intrinsics import intrinsic
from .._kinds import INTEGERS, PAIRS, bit_width
from .._plans import conversions
from .._spellings import rows_by_name
from ..catalogue import Function, Mode
from .graph import Node, Rewrite

FIELDS = {
    "f16x2": ("__low2half", "__high2half"),
    "bf16x2": ("__low2bfloat16", "__high2bfloat16"),
    "f32x2": ("__double2loint", "__double2hiint"),
}


def _row(name: str, kind: str) -> Function:
    """The row of a public name that takes this kind first."""
    return next(row for row in rows_by_name()[name] if row.inputs[0] == kind)


@cache
def _operators() -> dict[tuple[str, str], Function]:
    return {(row.name, row.inputs[row.name == "select"]): row for row in catalogue.groups()["operators"].functions}


def operator(op: str, kind: str) -> Function:
    if name := intrinsic(op, kind):
        return _row(name, kind)
    return _operators().get((op, kind)) or _operators()[op, f"u{bit_width(kind)}"]


def _direct_cast(source: str, target: str) -> Function | None:
    """A C cast rounds to nearest, but toward zero into an integer."""
    if (source, target) == ("f32", "f64"):
        return operator("cast", source)
    stem = f"__{WORDS[source]}2{WORDS.get(target)}"
    names = stem + ("_rz" if target in INTEGERS else "_rn"), stem
    return next((_row(name, source) for name in names if name in rows_by_name()), None)


def casts(source: str, target: str) -> list[Function]:
    source = "u8" if source == "bool" else source
    if source == target or (source in INTEGERS and target in INTEGERS and bit_width(source) == bit_width(target)):
        return []
    if row := _direct_cast(source, target):
        return [row]
    if source in INTEGERS and bit_width(source) < 32:
        return [operator("cast", source), *casts("i32", target)]
    if target in PAIRS or source in INTEGERS:
        return conversions(source, target)
    between = "f32" if target not in INTEGERS else f"{target[0]}32"
    return [*casts(source, between), *casts(between, target)]


class Lower(Rewrite):
    def rebuild(self, node: Node, operands: list[Node]) -> Node:
        if node.op in ("input", "constant", "call", "result"):
            return self.graph.like(node, operands)
        if node.op == "scaled":
            return operands[0]
        source = node.operands[-1].kind if node.op == "select" else node.operands[0].kind
        if node.op == "cast":
            (value,) = operands
            for row in casts(source, node.kind):
                value = self.graph.call(row, self.mode, value)
            return value
        op = node.op
        if op == "fma" and node.kind in ("f32", "f64"):  # these have loops that negate an operand on the way
            signs = ["-" * (k != 1 and operand.op == "negate") for k, operand in enumerate(node.operands)]
            operands = [operand.operands[0] if sign else operand for operand, sign in zip(operands, signs, strict=True)]
            op = "fma({}a, {}b, {}c)".format(*signs) if any(signs) else op
        function = FIELDS[source][node.detail] if op == "field" else operator(op, source)
        return self.graph.call(function, self.mode, *operands, kind=node.kind)


def lower(results: Sequence[Node], mode: Mode) -> list[Node]:
    return Lower(mode).apply(results)
