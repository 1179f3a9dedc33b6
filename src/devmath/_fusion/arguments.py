"""Reads a kernel's arguments: which program they call for, and the arrays that it takes."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._kinds import PAIRS, PYTHON_NUMBERS, dtype_of
from .._operands import Operand, for_parameter, overrides_ufuncs, read
from .._overloads import REAL
from .graph import UNTYPED
from .typed_graph import DEVICE_TYPES


class Signature(NamedTuple):
    kinds: tuple[str, ...]
    keywords: tuple[str, ...]
    """The last of the arguments are passed by these."""
    scalars: frozenset[int]
    """The arguments that CUDA would pass by value. The threads load the others."""


def _operand(value: Any) -> Operand:
    if overrides_ufuncs(value) and isinstance(getattr(value, "dtype", None), np.dtype):
        return read(np.empty((0,) * value.ndim, value.dtype))  # another library's array may be lazy
    operand = read(value)
    # To a function, True is 1. A kernel needs the bool, because ~1 is true too.
    return read(array) if operand.kind == "int" and (array := np.asarray(value)).dtype == bool else operand


def held_as(kind: str) -> str:
    """The type in which an argument reaches the plan."""
    return "f64" if kind == UNTYPED else kind


def _prepared(name: str, value: Any, operand: Operand, kind: str) -> Any:
    if is_ready(value) or overrides_ufuncs(value):
        return value
    if operand.kind not in PYTHON_NUMBERS:
        return operand.array
    return for_parameter(operand, held_as(kind), name).array.astype(dtype_of(held_as(kind)), copy=False)


def read_arguments(name: str, values: Sequence[Any], keywords: Iterable[str]) -> tuple[Signature, list[Any]]:
    if not values:
        raise TypeError(f"{name} needs at least one argument")
    operands = [_operand(value) for value in values]
    for value, (array, kind) in zip(values, operands, strict=True):
        if kind not in (*REAL, *PAIRS):
            got = kind if array.ndim else type(value).__name__
            raise TypeError(f"{name} takes real numbers and pairs, and got {got}")
    # Without any array, NumPy's scalars stand for elements of arrays.
    has_array = any(array.ndim for array, _ in operands)
    scalars = (
        k for k, (array, kind) in enumerate(operands) if not array.ndim and (has_array or kind in PYTHON_NUMBERS)
    )
    kinds = tuple(DEVICE_TYPES.get(kind, kind) for _, kind in operands)
    arrays = [_prepared(name, *argument) for argument in zip(values, operands, kinds, strict=True)]
    return Signature(kinds, tuple(keywords), frozenset(scalars)), arrays


def form(value: Any) -> object:
    """Quick to find, and for a value that `is_ready`, all that a signature depends on."""
    if type(value) is np.ndarray:
        return value.dtype, not value.ndim
    return None if type(value) is int and not -(2**31) <= value < 2**31 else type(value)


def is_ready(value: Any) -> bool:
    """Whether a program takes every value of this form as it is."""
    if isinstance(value, np.generic):
        return not isinstance(value, np.void)
    return type(value) is np.ndarray or form(value) in (bool, int, float)


def example(value: Any) -> Any:
    """A type stands for an array of it, but `float` and `int` for Python's numbers."""
    if value is float or value is int:
        return value()
    return np.empty(0, value) if isinstance(value, type | str | np.dtype) else value
