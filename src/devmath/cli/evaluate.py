"""Print a function's value and its bits."""

import argparse
import math
import re
from fractions import Fraction
from typing import Any

import numpy as np

from .._kinds import FLOATS, INTEGERS, PAIRS, bit_width, dtype_of, kind_of, title
from .._names import ufunc_for
from .._operands import to_double, to_kind
from .._overloads import choose
from .._spellings import rows_by_name
from ._lookup import UsageError, find

BIT_PATTERN = re.compile(r"0x[0-9a-f]+", re.IGNORECASE)
HEX_FLOAT = re.compile(r"([+-]?)0x([0-9a-f]*)\.?([0-9a-f]*)(?:p([+-]?\d+))?", re.IGNORECASE)
LARGEST_EXPONENT = 9999


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="such as asinf, __hfma2, ftz.expf or ptx.ex2_approx_f32")
    parser.add_argument(
        "values",
        nargs=argparse.REMAINDER,
        help="a decimal (0.5), a hexadecimal float (0x1p-1) or a bit pattern (0x3f000000) for each input; "
        "x,y for a pair; and a type before a colon to pick an overload (bf16:0.5)",
    )


def _exact(text: str) -> Fraction | float:
    if re.search(rf"[ep][+-]?0*[1-9]\d{{{len(str(LARGEST_EXPONENT))}}}", text, re.IGNORECASE):
        raise ValueError(f"its exponent is beyond {LARGEST_EXPONENT}")
    if match := HEX_FLOAT.fullmatch(text):
        sign, whole, fraction, exponent = match.groups()
        return int(sign + whole + fraction, 16) * Fraction(2) ** (int(exponent or 0) - 4 * len(fraction))
    return float(text) if text.lower().lstrip("+-") in ("inf", "infinity", "nan") else Fraction(text)


def _parse(text: str, kind: str, name: str) -> np.ndarray:
    """Decimals are rounded once, straight to the parameter's type, as a C literal is."""
    if kind in INTEGERS:
        return to_kind(int(text, 16 if "x" in text.lower() else 10), kind, name)
    if BIT_PATTERN.fullmatch(text):
        return to_kind(int(text, 16), f"u{bit_width(kind)}", name).view(dtype_of(kind))
    if kind in PAIRS:
        x, _, y = text.partition(",")
        return np.stack([_parse(lane, kind[:-2], name) for lane in (x, y or x)]).view(dtype_of(kind)).reshape(())
    value = to_double(_exact(text), final=kind == "f64")
    return to_kind(math.copysign(value, -1 if text.startswith("-") else 1), kind, name)


def _apparent_kind(text: str) -> str:
    if "," in text:
        return "f16x2"
    if BIT_PATTERN.fullmatch(text) or re.fullmatch(r"[+-]?\d+", text):
        return "int" if -(2**31) <= int(text, 16 if "x" in text.lower() else 10) < 2**31 else "long"
    return "float"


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
    known = {kind for row in rows for kind in row.inputs}
    if unknown := set(stated) - known - {""}:
        raise UsageError(f"{name} takes the types {', '.join(sorted(known))}, not {', '.join(unknown)}")
    try:
        kinds = [kind or _apparent_kind(text) for kind, text in zip(stated, texts, strict=True)]
        if (
            rows[0].inputs[0] in FLOATS and rows[0].strict
        ):  # a number here is a value or a bit pattern, never an integer
            kinds = [kind or "float" for kind in stated]
        row = rows[0] if len(rows) == 1 else choose(name, rows, kinds)
    except TypeError as error:
        raise UsageError(f"{error}. Name a type, as in {rows[0].inputs[0]}:{texts[0]}") from error

    operands = []
    for text, kind in zip(texts, row.inputs, strict=True):
        try:
            operands.append(_parse(text, kind, name))
        except (ValueError, OverflowError, ZeroDivisionError) as error:
            raise UsageError(f"cannot read {text!r} as {title(kind)}: {error}") from error
    try:
        results = ufunc_for(name, mode or "default")(*operands)
    except ValueError as error:
        raise UsageError(str(error)) from error
    for result in results if isinstance(results, tuple) else (results,):
        print(_show(result))
    return 0
