"""Test inputs, as bit patterns. The same code makes them with NumPy or, on a GPU, with CuPy.

The recorded checksums depend on every detail here: record again after any change.
"""

import re
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from .._kinds import PAIRS, bit_width
from ..catalogue import Function

Array = Any  # NumPy's or CuPy's

U64 = np.uint64
FORMATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}  # exponent and fraction bits
SPECIAL_COUNT = 30


def bits_type(kind: str) -> str:
    """The unsigned dtype that holds a kind's bit patterns."""
    return f"u{bit_width(kind) // 8}"


def random_words(xp: ModuleType, size: int, *stream: int) -> Array:
    """SplitMix64, whose outputs can be computed independently of each other."""
    start = sum(part * 0xD1342543DE82EF95**place for place, part in enumerate(stream, 1)) % 2**64
    z = xp.arange(size, dtype=U64) * U64(0x9E3779B97F4A7C15) + U64(start)
    z = (z ^ z >> U64(30)) * U64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> U64(27)) * U64(0x94D049BB133111EB)
    return z ^ z >> U64(31)


def _pick(xp: ModuleType, index: Array, choices: list[Array]) -> Array:
    chosen = choices[0]
    for number, choice in enumerate(choices[1:], 1):
        chosen = xp.where(index == number, choice, chosen)
    return chosen


def specials(kind: str) -> list[int]:
    """Zeros, subnormals, small whole and half numbers, the extremes and NaNs, in both signs."""
    width = bit_width(kind)
    if kind not in FORMATS:
        edges = [0, 1, 2, 7, 31, 32, 33, 255, 256, 65535, 2**24 + 1, 2**32, 2**53 + 1, 2 ** (width - 1) - 1]
        return [sign * value % 2**width for value in [*edges, 2 ** (width - 1)] for sign in (1, -1)]
    exponent, fraction = FORMATS[kind]
    unit, half = 1 << fraction, 1 << fraction - 1
    one, infinity = (2 ** (exponent - 1) - 1) * unit, (2**exponent - 1) * unit
    values = [0, 1, unit - 1, unit, one - unit, one - 1, one, one + 1, one + half, one + unit, one + unit + half]
    values += [infinity - 1, infinity, infinity + half + 5, infinity + 3]
    return values + [value | 1 << width - 1 for value in values]


def _floats(xp: ModuleType, kind: str, raw: list[Array], style: Array) -> Array:
    exponent_bits, fraction_bits = FORMATS[kind]
    bias, top = 2 ** (exponent_bits - 1) - 1, 2**exponent_bits - 1
    draw = (raw[1] >> U64(33)).astype(np.int64)
    fine = draw >> 2
    wanted = _pick(
        xp,
        style,
        [
            draw % (top + 1),
            # Where exponentials overflow, and at the limits of the narrower formats.
            bias + _pick(xp, draw % 4, [4 + fine % 7, 9 + fine % 8, -152 + fine % 28, 125 + fine % 4]),
            bias - 26 + draw % 36,
            bias - 3 + draw % 3,  # inside (-1, 1)
            bias - 3 + draw % 8,
            bias - 2 + draw % 68,  # across the integer types' limits
            draw % 3,  # subnormal and just above
            bias - 3 + draw % 28,  # with a short fraction: ties and integers
        ],
    )
    exponent = xp.where((wanted < 0) | (wanted > top), (draw >> 8) % top, wanted).astype(U64)
    all_ones = U64(2**fraction_bits - 1)
    fraction, cut = raw[0] & all_ones, (raw[2] >> U64(8)) % U64(fraction_bits + 1)
    shape = xp.where(style == 7, 1, (raw[2] & U64(31)).astype(np.int64))
    # Some fractions end in zeros, and some lie just above or just below a power of two.
    fraction = _pick(xp, shape, [fraction, fraction >> cut << cut, fraction >> cut, fraction >> cut ^ all_ones])
    return raw[0] >> U64(63) << U64(exponent_bits + fraction_bits) | exponent << U64(fraction_bits) | fraction


def _integers(xp: ModuleType, width: int, raw: list[Array], style: Array) -> Array:
    value, shift, cut = raw[0] >> U64(64 - width), raw[1] % U64(width), raw[2] % U64(width)
    byte_edges = value & U64(0x8181818181818181) ^ U64(0x7F007F007F007F00)
    choices = [value, value >> shift, ~(value >> shift), value >> cut << cut, value >> shift >> cut << cut, byte_edges]
    return _pick(xp, style, choices)


def _values(xp: ModuleType, spec: str, position: int, seed: int, size: int) -> Array:
    kind = spec.partition("[")[0]
    width = bit_width(kind)
    if kind in PAIRS:
        x, y = (_values(xp, kind[:-2], position, seed + lane * 10**6, size) for lane in (0, 1))
        return x | y[::-1] << U64(width // 2)

    raw = [random_words(xp, size, seed, position, part) for part in range(4)]
    # Most rows draw all their arguments in one style, so that the magnitudes interact.
    style = (xp.where(raw[3] >> U64(62) == 0, raw[3], random_words(xp, size, seed, 99)) & U64(7)).astype(np.int64)
    values = _floats(xp, kind, raw, style) if kind in FORMATS else _integers(xp, width, raw, style)
    if span := re.search(r"\[(-?\d+)\.\.(-?\d+)\]", spec):
        low, high = map(int, span.groups())
        inside = raw[0] % U64(high - low + 1) + U64(low % 2**64)
        is_exponent = low == -high < 0  # some exponents leave the usual range
        return xp.where(xp.arange(size) % 32 == 0, values, inside) if is_exponent else inside

    if position:  # one row in eight equals the first argument, negates it, or is next to it
        sign = 1 << width - 1
        change = xp.asarray(np.array([0, 0, 0, sign, 1, 1 | sign, 2, 0], U64))[raw[3] >> U64(8) & U64(7)]
        values = xp.where(raw[3] >> U64(16) & U64(7) == 0, _values(xp, kind, 0, seed, size) ^ change, values)
    rows = np.arange(min(SPECIAL_COUNT**3, size // 2))
    index = rows // SPECIAL_COUNT**position if position < 3 else rows * 7 + rows // SPECIAL_COUNT
    values[: rows.size] = xp.asarray(np.array(specials(kind), U64)[index % SPECIAL_COUNT])
    return values


def column(spec: str, position: int, seed: int, size: int, xp: ModuleType = np) -> Array:
    """One argument. The first rows cross the special values of the first three arguments."""
    return _values(xp, spec, position, seed, size).astype(bits_type(spec.partition("[")[0]))


_cached_column = lru_cache(maxsize=64)(column)


def sample(function: Function, size: int, seed: int = 1) -> list[np.ndarray]:
    """The arrays are shared between callers."""
    return [_cached_column(spec, position, seed, size) for position, spec in enumerate(function.input_specs)]


def sweep_size(function: Function) -> int:
    """How many inputs the function has, or 0 if they are too many to try."""
    width = sum(map(bit_width, function.inputs))
    return 2**width if width <= 32 and "[" not in function.signature else 0


def sweep(function: Function, start: int, size: int, xp: ModuleType = np) -> list[Array]:
    """A run of all possible inputs, with the first argument in the highest bits of the count."""
    count = xp.arange(size, dtype=np.uint32) + np.uint32(start)
    parts = [count] if len(function.inputs) == 1 else [count >> np.uint32(16), count]
    return [part.astype(bits_type(kind), copy=False) for part, kind in zip(parts, function.inputs, strict=True)]
