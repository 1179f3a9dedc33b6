"""Which names exist, and which catalogue rows each stands for. The build reads this too, to write the stubs."""

import dataclasses
from collections import defaultdict
from functools import cache

from . import catalogue
from ._enums import ENUM_NAMES
from .catalogue import Function, Mode

Rows = tuple[Function, ...]

SUBMODULES = ["ftz", "fast_math", "ptx", "interop", "warp", "testing"]
PAIR_NAMES = {"half2": "f16x2", "bfloat162": "bf16x2", "float2": "f32x2"}

# What devmath offers besides the catalogue, and the module that defines it.
EXTRAS = {
    "as_half2": "_pairs",
    "as_bfloat162": "_pairs",
    "as_float2": "_pairs",
    "get_num_threads": "_threads",
    "set_num_threads": "_threads",
    "instruction_set": "_isa",
    "convert": "_convert",
    **dict.fromkeys(["kernel", "where", "cast"], "_fusion"),
    **dict.fromkeys(ENUM_NAMES, "_enums"),
    **dict.fromkeys(["nan", "nanf", "__nv_nan", "__nv_nanf"], "_tagged_nan"),
}


def _plain_form(row: Function) -> list[Function]:
    """A lane-wise pair function also works element by element on plain arrays."""
    if row.lanewise and all(kind.endswith("x2") for kind in row.inputs + row.outputs):
        return [dataclasses.replace(row, signature=row.signature.replace("x2", ""), lanewise=False, in_cuda=False)]
    return []


@cache
def rows_by_name() -> dict[str, Rows]:
    """Every spelling of every function. Where two share their rows, the CUDA name comes first."""
    rows: defaultdict[str, Rows] = defaultdict(tuple)
    callable_rows = catalogue.public_functions()
    for row in callable_rows:
        rows[row.name] += (row, *_plain_form(row))
    names = dict(rows)
    for row in callable_rows:
        if row.libdevice:
            names.setdefault(row.libdevice, (row,))
    # Sorted so that float2half_rn is __float2half_rn rather than __nv_float2half_rn.
    for name in sorted((name for name in rows if name.startswith("__")), key=lambda name: name.startswith("__nv_")):
        stem = name.removeprefix("__").removeprefix("nv_")
        names.setdefault(f"fast_{stem}" if rows[name][0].family == "fast" else stem, rows[name])
    return names


@cache
def first_names() -> dict[Rows, str]:
    return {rows: name for name, rows in reversed(rows_by_name().items())}


def compiled(name: str, mode: Mode) -> tuple[tuple[Function, Mode], ...]:
    """The rows that a name stands for under a mode's flags, each with the plainest mode that gives its results."""
    rows = rows_by_name()[name]
    if mode == "fast_math" and not name.startswith("__nv_"):
        rows = tuple(rows_by_name()[row.fast_math][0] if row.fast_math else row for row in rows)
    return tuple((row, row.effective_mode(mode)) for row in rows)
