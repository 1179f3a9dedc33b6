"""Describes a function from its catalogue rows."""

import textwrap
from collections.abc import Sequence

from .catalogue import Function

C_TYPES = {
    "bool": "bool",
    "i8": "signed char",
    "u8": "unsigned char",
    "i16": "short",
    "u16": "unsigned short",
    "i32": "int",
    "u32": "unsigned int",
    "i64": "long long",
    "u64": "unsigned long long",
    "f16": "__half",
    "bf16": "__nv_bfloat16",
    "f32": "float",
    "f64": "double",
    "f16x2": "__half2",
    "bf16x2": "__nv_bfloat162",
    "f32x2": "float2",
}


def prototype(row: Function) -> str:
    """The row's C prototype. CUDA returns a second result, and both of sincos's, through pointers."""
    if row.generalised:
        return f"{C_TYPES[row.outputs[0]]} {row.name}(int dim, const {C_TYPES[row.outputs[0]]} *p)"
    parameters = [f"{C_TYPES[kind]} {name}" for kind, name in zip(row.inputs, "abcd", strict=False)]
    pointers = [f"{C_TYPES[kind]} *{name}" for kind, name in zip(row.outputs, "rs", strict=False)]
    if "&r" in row.cuda and len(pointers) > 1:
        return f"void {row.name}({', '.join(parameters + pointers)})"
    return f"{C_TYPES[row.outputs[0]]} {row.name}({', '.join(parameters + pointers[1:])})"


def exactness(rows: Sequence[Function]) -> str:
    rates = [row.match_rate for row in rows if row.match_rate is not None]
    if rates:
        return f"Not bit-exact: {100 * min(rates):.12g}% of the measured results have the bits of an H100 (CUDA 13.0)."
    return "Bit-exact with an H100 (CUDA 13.0)."


def describe(rows: Sequence[Function]) -> str:
    meanings = (row.doc if row.in_cuda else "It also takes plain arrays, element by element." for row in rows)
    paragraphs = [*dict.fromkeys(meanings), exactness(rows)]
    prototypes = "\n".join(f"    {line}" for line in dict.fromkeys(prototype(row) for row in rows if row.in_cuda))
    return "\n\n".join([*(textwrap.fill(paragraph, 76) for paragraph in paragraphs), f"In CUDA:\n{prototypes}"])
