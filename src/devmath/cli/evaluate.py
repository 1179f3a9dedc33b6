"""Print a function's value and its bits."""

import argparse
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._kinds import FLOATS, PAIRS, kind_of, title
from .._names import ufunc_for
from .._overloads import choose
from .._spellings import rows_by_name
from ..catalogue import Function
from ._literals import parse, python_kind, suits
from ._lookup import UsageError, find


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as asinf, __hfma2, ftz.expf or ptx.ex2_approx_f32")
    parser.add_argument(
        "values",
        nargs="*",
        default=[],
        metavar="VALUE",
        help="a decimal (0.5), a hexadecimal float (0x1p-1), a bit pattern (0x3f000000) or an enum (E4M3) for each "
        "input; x,y for a pair; and a type before a colon to pick an overload (bf16:0.5)",
    )


def _is_called(stated: str, kind: str) -> bool:
    """A pair also goes by the type of its lanes."""
    return stated in ("", kind, title(kind)) or (kind in PAIRS and _is_called(stated, kind[:-2]))


def _overload(name: str, rows: Sequence[Function], stated: Sequence[str], texts: Sequence[str]) -> Function:
    """Stated types decide first, then the form of the values, and then the rules of a call from Python."""
    named = [row for row in rows if all(map(_is_called, stated, row.inputs))]
    if not named:
        takes = " or ".join(f"({', '.join(map(title, row.inputs))})" for row in rows)
        raise UsageError(f"{name} takes {takes}, not {' with '.join(filter(None, stated))}")
    first, *others = suited = [row for row in named if all(map(suits, texts, row.inputs))] or named
    if not others or (first.strict and first.inputs[0] in FLOATS):  # __half2float 1 means the value, not the bits
        return first
    try:
        return choose(name, suited, list(map(python_kind, texts)))
    except TypeError as error:
        raise UsageError(f"{error}. Name a type, as in {first.inputs[0]}:{texts[0]}") from error


def _show(result: Any) -> str:
    array = np.asarray(result)
    kind = kind_of(array.dtype) or ""
    value = f"({array['x']}, {array['y']})" if kind in PAIRS else str(result)
    return f"{value}  {int(array.view(f'u{array.itemsize}')):#0{2 + 2 * array.itemsize}x}  {title(kind)}"


def run(options: argparse.Namespace) -> int:
    name, mode = find(options.name)
    rows = rows_by_name()[name]
    if rows[0].generalised:
        raise UsageError(f"{name} takes a vector: call it from Python")
    if len(options.values) != len(rows[0].inputs):
        raise UsageError(f"{name} takes {len(rows[0].inputs)} value(s), and got {len(options.values)}")
    stated, _, texts = zip(*(value.rpartition(":") for value in options.values), strict=True)
    ufunc = ufunc_for(name, mode or "default")
    try:
        results = ufunc(*map(parse, texts, _overload(name, rows, stated, texts).inputs))
    except ValueError as error:
        raise UsageError(str(error)) from error
    for result in results if ufunc.nout > 1 else [results]:
        print(_show(result))
    return 0
