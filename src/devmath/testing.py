"""Compares floating-point results by their bits, in any of NumPy's and ml_dtypes' formats."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._kinds import FLOATS, INTEGERS, PAIRS, PYTHON_NUMBERS, kind_of
from ._operands import read, to_kind

__all__ = ["NAN_DISTANCE", "assert_same_bits", "ulp_distance"]

NAN_DISTANCE = 2**64 - 1
"""The distance between a NaN and a number. No two numbers are so far apart."""

_BINS = {
    "1": 1,
    "2": 2,
    "3-4": 4,
    "5-16": 16,
    "17-256": 256,
    "over 256": NAN_DISTANCE - 1,
    "NaN and a number": NAN_DISTANCE,
}
_BAR = 40


def _is_float(dtype: np.dtype) -> bool:
    return "float" in dtype.name and dtype.itemsize <= 8


def _as_array(value: ArrayLike) -> np.ndarray:
    """In native byte order, with a pair's lanes on a last axis."""
    array = np.asarray(value)
    if kind_of(array.dtype) in PAIRS:
        array = np.stack([array["x"], array["y"]], axis=-1)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _adapted(value: ArrayLike, other: ArrayLike) -> np.ndarray:
    """Python's numbers take the other's type, if it is a type for such numbers."""
    given = read(value).kind
    if given not in PYTHON_NUMBERS:
        return _as_array(value)
    dtype = _as_array(other).dtype
    if (kind := kind_of(dtype)) in FLOATS and dtype.itemsize > 1:
        return to_kind(value, kind, "testing")
    return np.asarray(value, dtype if _is_float(dtype) or (kind in INTEGERS and given != "float") else None)


def _bits(array: np.ndarray) -> np.ndarray:
    return array.view(f"u{array.itemsize}")


def _place(array: np.ndarray) -> np.ndarray:
    """Each number's place in the order of its format, with both zeros at 2**63."""
    import ml_dtypes

    limits, bits = ml_dtypes.finfo(array.dtype), _bits(array).astype(np.uint64)
    if float(limits.min) >= 0:  # no sign bit
        return bits
    sign, zero = np.uint64(1 << limits.bits - 1), np.uint64(1 << 63)
    steps = bits & (sign - np.uint64(1))
    return np.where(bits & sign, zero - steps, zero + steps)


def ulp_distance(a: ArrayLike, b: ArrayLike) -> Any:
    """How many steps between neighbouring floats lead from a to b, as uint64.

    The operands broadcast, and must have one format: NumPy's, or any of ml_dtypes'. A pair gives a last axis of two.
    The two zeros are 0 apart, and so are any two NaNs. Infinity is one step beyond the largest number.
    A NaN and a number are `NAN_DISTANCE` apart.

    >>> int(ulp_distance(np.float16(1), np.float16(1.002)))
    2
    """
    a, b = _adapted(a, b), _adapted(b, a)
    if a.dtype != b.dtype or not _is_float(a.dtype):
        raise TypeError(f"ulp_distance takes two arrays of one floating-point format, and got {a.dtype} and {b.dtype}")
    first, second = _place(a), _place(b)
    with np.errstate(invalid="ignore"):
        a_is_nan, b_is_nan = np.isnan(a), np.isnan(b)
    with_nan = (a_is_nan != b_is_nan) * np.uint64(NAN_DISTANCE)
    return np.where(a_is_nan | b_is_nan, with_nan, np.maximum(first, second) - np.minimum(first, second))[()]


def _report(actual: np.ndarray, expected: np.ndarray, differs: np.ndarray) -> Iterator[str]:
    count = np.count_nonzero(differs)
    yield f"{count} of {differs.size} {actual.dtype} values differ ({100 * count / differs.size:.3g}%)"
    got, wanted = actual[differs], expected[differs]
    if _is_float(actual.dtype):
        distances, unit = ulp_distance(got, wanted), " ulp"
    else:
        distances, unit = np.maximum(got, wanted).astype(np.uint64) - np.minimum(got, wanted).astype(np.uint64), ""
    worst = int(distances.argmax())
    index = tuple(map(int, np.unravel_index(np.flatnonzero(differs)[worst], differs.shape)))
    gap = "a NaN and a number" if unit and distances[worst] == NAN_DISTANCE else f"{distances[worst]}{unit} apart"
    yield f"worst at index {index}: {gap}"
    for label, values in ("actual  ", got), ("expected", wanted):
        yield f"  {label} {int(_bits(values)[worst]):#0{2 + 2 * values.itemsize}x}  {values[worst]!s}"

    yield f"distances{unit and ' in ulp'}:"
    bins = {"0 (zero's sign, NaN's bits)": 0, **_BINS} if unit else {**_BINS, "over 256": NAN_DISTANCE}
    counts = np.bincount(np.searchsorted(np.array(list(bins.values()), np.uint64), distances), minlength=len(bins))
    rows = {label: int(number) for label, number in zip(bins, counts, strict=True) if number}
    for label, number in rows.items():
        yield f"  {label:>{max(map(len, rows))}}  {number:>{len(str(count))}}  {'#' * -(-_BAR * number // count)}"


def assert_same_bits(actual: ArrayLike, expected: ArrayLike, message: str = "") -> None:
    """Raises AssertionError unless both have one type, one shape and the same bits, those of zeros and NaNs included.

    The error tells how many values differ, the worst case, and a histogram of the distances.
    Python's numbers take the other operand's type, and a scalar `expected` stands for every element.
    Two tuples, such as the results of `frexpf`, are compared item by item.
    """
    __tracebackhide__ = True
    if isinstance(actual, tuple) and isinstance(expected, tuple) and len(actual) == len(expected):
        for k, pair in enumerate(zip(actual, expected, strict=True)):
            assert_same_bits(*pair, f"{message} (item {k})" if message else f"item {k}")
        return
    actual, expected = _adapted(actual, expected), _adapted(expected, actual)
    if actual.dtype != expected.dtype:
        lines = [f"the types differ: {actual.dtype} and {expected.dtype}"]
    elif expected.ndim and actual.shape != expected.shape:
        lines = [f"the shapes differ: {actual.shape} and {expected.shape}"]
    elif kind_of(actual.dtype) in (None, "longdouble"):
        raise TypeError(f"assert_same_bits takes real numbers of up to 64 bits, and pairs, and got {actual.dtype}")
    elif (differs := np.asarray(_bits(actual) != _bits(expected))).any():
        lines = list(_report(actual, np.broadcast_to(expected, actual.shape), differs))
    else:
        return
    raise AssertionError("\n".join([message, *lines] if message else lines))
