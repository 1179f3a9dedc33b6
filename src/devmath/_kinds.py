"""Kinds: the short names of types that the catalogue uses ("f32", "bf16x2"), and their dtypes."""

from functools import cache, lru_cache

import numpy as np

from . import _driver

INTEGERS: tuple[str, ...] = ("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64")
FLOATS: tuple[str, ...] = ("f16", "bf16", "f32", "f64")
PAIRS = ("f16x2", "bf16x2", "f32x2")

# Python's numbers, named after the C literals that would hold them. They adapt to the arrays beside them.
PYTHON_INTEGERS: tuple[str, ...] = ("int", "long", "ulong")
PYTHON_NUMBERS = (*PYTHON_INTEGERS, "float")
LITERAL_TYPES = {"int": "i32", "long": "i64", "ulong": "u64"}
INTEGER_RANKS = ("i32", "u32", "i64", "u64")  # C's usual conversions go to the later one

_TITLES = {"bf16": "bfloat16", "f16x2": "half2", "bf16x2": "bfloat162", "f32x2": "float2", "float": "Python float"}


@cache
def bit_width(kind: str) -> int:
    if kind in PAIRS:
        return 2 * bit_width(kind[:-2])
    return 8 if kind == "bool" else int(kind.lstrip("bfiu"))


def bounds(kind: str) -> tuple[int, int]:
    """The least and the greatest value of an integer kind."""
    low = -(1 << bit_width(kind) - 1) if kind[0] == "i" else 0
    return low, low + (1 << bit_width(kind)) - 1


def dtype_of(kind: str) -> np.dtype:
    """A pair's dtype is new each time, because assigning to its field names would change it for everyone."""
    if kind in PAIRS:
        return np.dtype([("x", dtype_of(kind[:-2])), ("y", dtype_of(kind[:-2]))])
    if kind == "bf16":
        return _bfloat16()
    return np.dtype(kind if kind == "bool" else f"{kind[0]}{bit_width(kind) // 8}")


@cache
def _bfloat16() -> np.dtype:
    import ml_dtypes  # slow to import, so only what needs it does

    dtype = np.dtype(ml_dtypes.bfloat16)
    _driver.recognise(dtype, "bf16")
    return dtype


@lru_cache
def _scalar_kind(dtype: np.dtype) -> str | None:
    if dtype.type.__module__.startswith("ml_dtypes"):
        if dtype.name == "bfloat16":
            return "bf16"
        return "f32" if "float" in dtype.name else "i32" if "int" in dtype.name else None  # NumPy widens these exactly
    if dtype.kind == "f" and dtype.itemsize > 8:
        return "longdouble"
    return "bool" if dtype.kind == "b" else f"{dtype.kind}{8 * dtype.itemsize}" if dtype.kind in "iuf" else None


def kind_of(dtype: np.dtype) -> str | None:
    """The kind of a dtype in either byte order, or None if no function takes it."""
    if dtype.names is None:
        return _scalar_kind(dtype)
    if dtype.names == ("x", "y") and dtype["x"].type is dtype["y"].type and dtype["x"].names is None:
        pair = f"{kind_of(dtype['x'])}x2"
        if pair in PAIRS and bit_width(pair) == 16 * dtype["x"].itemsize:
            return pair
    return None


@lru_cache
def title(kind: str) -> str:
    """What users call the kind."""
    if kind in PYTHON_INTEGERS:
        return "Python int"
    return _TITLES.get(kind) or (dtype_of(kind).name if kind in INTEGERS or kind in FLOATS else kind)


for _code in "?bhilqBHILQefd":
    _driver.recognise(np.dtype(_code), kind_of(np.dtype(_code)))
