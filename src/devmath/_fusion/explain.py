"""Writes out a lowered graph, one operation to a line."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np

from .._docstrings import C_TYPES
from .._intrinsics import intrinsic
from ..catalogue.operators import SIGNED_FMAS
from .graph import Node, reachable
from .typed_graph import SYMBOLS

SPELLINGS = {
    "select": "{} ? {} : {}",
    "negate": "-{}",
    "unfused_pow": "pow({}, {})",
    "scaled_product": "{} * {} * {}, rounded once",
}


def parameter_names(function: Callable[..., Any], positional: int) -> list[str]:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # some functions that are written in C
        parameters = []
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)][:positional]
    return [*names, *(f"arg{k}" for k in range(len(names), positional))]


def literal(constant: Node) -> str:
    shortest = {"f16": np.float16, "bf16": np.float32, "f32": np.float32}.get(constant.kind.removesuffix("x2"))
    return str(shortest(constant.value) if shortest else constant.value)


def spelling(node: Node) -> str:
    """The call as CUDA would have it, with {} for each operand."""
    row = node.detail[0]
    if row.family not in ("operators", "arguments"):
        return f"{row.name}({', '.join(['{}'] * len(node.operands))})"
    if row.name in SIGNED_FMAS:
        a, c = SIGNED_FMAS[row.name]
        return f"{intrinsic('fma', node.kind)}({a[:-1]}{{}}, {{}}, {c[:-1]}{{}})"
    if row.name in SYMBOLS:
        return f"{{}} {SYMBOLS[row.name]} {{}}"
    return SPELLINGS.get(row.name) or f"({C_TYPES[node.kind]}){{}}"


def listing(results: Sequence[Node], parameters: Sequence[str]) -> Iterator[str]:
    names: dict[Node, str] = {}
    several: dict[Node, list[str]] = {}
    fresh = (name for k in count(1) if (name := f"t{k}") not in parameters)
    for node in reachable(results):
        if node.op == "input":
            names[node] = parameters[node.detail.position]
        elif node.op == "constant":
            names[node] = literal(node)
        elif node.op == "result":
            names[node] = several[node.operands[0]][node.detail]
        else:
            several[node] = [next(fresh) for _ in node.detail[0].outputs]
            names[node] = ", ".join(several[node])
            mode, call = node.detail[1], spelling(node).format(*map(names.__getitem__, node.operands))
            yield f"{names[node]} = {call}" + f"  [{mode}]" * (mode != "default")
    yield f"return {', '.join(names[result] for result in results)}"
