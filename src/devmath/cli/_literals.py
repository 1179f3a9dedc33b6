"""Reads the values on a command line as a C compiler would: rounded once, straight to the parameter's type."""

import math
import re
from fractions import Fraction

import numpy as np

from .._enums import ENUM_NAMES
from .._kinds import INTEGERS, PAIRS, bit_width, dtype_of, title
from .._operands import read, to_double, to_kind
from ._lookup import UsageError

BIT_PATTERN = re.compile(r"0x[0-9a-f]+", re.IGNORECASE)
INTEGER = re.compile(r"[+-]?(0x[0-9a-f]+|0b[01]+|0|[1-9]\d*)", re.IGNORECASE)
DECIMAL = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,4})?)f?", re.IGNORECASE)
HEX_FLOAT = re.compile(r"([+-]?)0x(?=\.?[0-9a-f])([0-9a-f]*)\.?([0-9a-f]*)p([+-]?\d{1,4})f?", re.IGNORECASE)
NOT_FINITE = re.compile(r"[+-]?(inf|infinity|nan)", re.IGNORECASE)


def _integer(text: str) -> int | None:
    if isinstance(member := ENUM_NAMES.get(text), int):
        return int(member)
    return int(text, 0) if INTEGER.fullmatch(text) else None


def _real(text: str) -> Fraction | float:
    if match := DECIMAL.fullmatch(text):
        return Fraction(match[1])
    if match := HEX_FLOAT.fullmatch(text):
        sign, whole, fraction, exponent = match.groups()
        return int(sign + whole + fraction, 16) * Fraction(2) ** (int(exponent) - 4 * len(fraction))
    if NOT_FINITE.fullmatch(text):
        return float(text)
    raise ValueError("write it like 0.5, 5e-1 or 0x1p-1, with an exponent of up to four digits")


def _parse(text: str, kind: str) -> np.ndarray:
    if kind in INTEGERS:
        if (number := _integer(text)) is None:
            raise ValueError("write it like 12, 0xc or 0b1100")
        return to_kind(number, kind, "eval")
    if BIT_PATTERN.fullmatch(text):
        return _parse(text, f"u{bit_width(kind)}").view(dtype_of(kind))
    if kind in PAIRS:
        lanes = text.split(",", 1) if "," in text else [text, text]
        return np.stack([_parse(lane, kind[:-2]) for lane in lanes]).view(dtype_of(kind)).reshape(())
    value = to_double(_real(text), final=kind == "f64")
    return to_kind(math.copysign(value, -1 if text.startswith("-") else 1), kind, "eval")


def parse(text: str, kind: str) -> np.ndarray:
    try:
        return _parse(text, kind)
    except ValueError as error:
        raise UsageError(f"cannot read {text!r} as {title(kind)}: {error}") from error
    except OverflowError as error:
        raise UsageError(f"{text} does not fit {title(kind)}") from error


def suits(text: str, kind: str) -> bool:
    """x,y suits a pair, a bit pattern the types as wide as its digits, and a number anything."""
    if BIT_PATTERN.fullmatch(text):
        return 4 * len(text[2:]) == bit_width(kind)
    return "," not in text or kind in PAIRS


def python_kind(text: str) -> str:
    """The kind of the Python number that would be written so."""
    return "float" if (number := _integer(text)) is None else read(number).kind
