"""Turns what users pass into arrays, losing nothing on the way."""

import math
from typing import Any, NamedTuple

import numpy as np

from ._kinds import INTEGERS, PAIRS, PYTHON_NUMBERS, bit_width, dtype_of, kind_of, title
from ._overloads import accepts
from ._plans import accepted, carrier, conversion_plan, conversions, misfit


class Operand(NamedTuple):
    array: np.ndarray
    kind: str
    """For a type that no function takes, its description."""


def overrides_ufuncs(value: object) -> bool:
    return getattr(type(value), "__array_ufunc__", np.ndarray.__array_ufunc__) is not np.ndarray.__array_ufunc__


def _holds_python_numbers(value: Any) -> bool:
    while isinstance(value, (list, tuple, range)):
        if not len(value):
            return True
        value = value[0]
    return isinstance(value, (int, float)) and not isinstance(value, np.generic)


def _integer_kind(low: int, high: int) -> str:
    return "int" if low >= -(1 << 31) and high < 1 << 31 else "long" if high < 1 << 63 else "ulong"


def read(value: Any) -> Operand:
    """Python's numbers, and lists of them, stay objects if no NumPy type holds them exactly."""
    if isinstance(value, Operand):
        return value
    array = np.asanyarray(value)
    kind = kind_of(array.dtype)
    if array is value or not _holds_python_numbers(value):
        return Operand(array, kind or str(array.dtype))
    if array.size == 0 or kind == "bool":
        return Operand(array.astype(np.int64), "int")
    if kind in ("i64", "u64"):
        return Operand(array, _integer_kind(int(array.min()), int(array.max())))
    if kind == "f64" or array.dtype == object:
        numbers = np.array(value, object)
        if all(isinstance(number, int | np.integer) for number in numbers.flat):
            return Operand(numbers, _integer_kind(min(numbers.flat), max(numbers.flat)))
        large = numbers[np.abs(array) >= 2**53] if kind == "f64" else ()  # smaller integers are exact
        if kind == "f64" and not any(isinstance(n, int | np.integer) and float(n) != int(n) for n in large):
            return Operand(array, "float")
        if all(isinstance(number, int | float | np.integer | np.floating) for number in numbers.flat):
            return Operand(numbers, "float")
    return Operand(array, kind or str(array.dtype))


def to_double(number: Any, final: bool) -> float:
    """Rounds an integer or a fraction: to nearest if that is final, or else to odd, to be rounded once more."""
    if isinstance(number, float | np.floating):
        return float(number)
    numerator, denominator = int(number.numerator), number.denominator
    try:
        if final:
            return float(numerator) if denominator == 1 else numerator / denominator
        scale = abs(numerator).bit_length() - denominator.bit_length() - 50
        quotient, rest = divmod(numerator << max(-scale, 0), denominator << max(scale, 0))
        return math.ldexp(quotient | (rest != 0), scale)
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf


def for_parameter(operand: Operand, parameter: str, name: str, limit: range | None = None) -> Operand:
    """The operand in a type that a plan reads. Pairs become the unsigned integers of their size."""
    array, kind = operand
    if kind in PAIRS:
        return Operand(as_words(array, kind), kind)
    if array.dtype != object:
        return operand
    if parameter not in INTEGERS:
        doubles = [to_double(number, parameter == "f64") for number in array.flat]
        return Operand(np.array(doubles, np.float64).reshape(array.shape), "float")
    numbers, values = list(map(int, array.flat)), accepted(parameter, limit)
    for number in numbers:
        if number not in values:
            raise misfit(name, number, parameter, limit)
    words = np.array([number % 2**64 for number in numbers], np.uint64)
    return Operand(words.view(np.int64).reshape(array.shape), "i64")


def is_masked_array(value: object) -> bool:
    """Plain arrays and lists are told without np.ma, which is slow to import."""
    return type(value) is not np.ndarray and isinstance(value, np.ndarray) and np.ma.isMaskedArray(value)


def as_words(pairs: np.ndarray, kind: str) -> np.ndarray:
    """A view, unless the bytes are swapped or padded."""
    if is_masked_array(pairs):
        raise TypeError(f"a masked array of {title(kind)} has a mask per lane: pass its x and y fields instead")
    return np.asarray(pairs).astype(dtype_of(kind), copy=False).view(f"u{bit_width(kind) // 8}")


def to_kind(value: Any, target: str, name: str) -> np.ndarray:
    """The value as a parameter of that kind would receive it. It is the same array where nothing changes."""
    operand = read(value)
    if not accepts(target, operand.kind):
        raise TypeError(f"{name} takes {title(target)}, and got {title(operand.kind)}")
    if target in PAIRS:
        if operand.kind in PYTHON_NUMBERS:
            return np.stack([to_kind(operand, target[:-2], name)] * 2, axis=-1).view(dtype_of(target))[..., 0]
        return operand.array.astype(dtype_of(target), copy=False)
    array, kind = for_parameter(operand, target, name)
    source = carrier(kind, target)
    if not conversions(source, target):
        return array.astype(dtype_of(source), copy=False).view(dtype_of(target))
    converted = np.empty_like(array, dtype_of(target))
    conversion_plan(name, source, target).ufunc(array, converted)
    return converted
