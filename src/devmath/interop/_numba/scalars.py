"""A kernel's numbers: NumPy's and Python's scalars, with Numba's types and the history that contraction needs."""

from typing import Any

import numpy as np

from .._contraction import Term, loaded

FLOAT16, FLOAT32, FLOAT64 = map(np.dtype, (np.float16, np.float32, np.float64))
FLOATS, INTEGERS = (float, np.floating), (int, np.integer, np.bool_)
REALS = (*FLOATS, *INTEGERS)

# Unlike NumPy's own scalars, these take an attribute.
_TRACKED = {dtype: type(dtype.name, (dtype.type,), {}) for dtype in (FLOAT16, FLOAT32, FLOAT64)}


class Constant(int):
    """An integer that the compiler knows. Python's floats always are, because run-time floats are NumPy's."""


def typed(value: Any) -> Any:
    """Python's numbers are 64 bits wide."""
    return value if isinstance(value, np.generic) else np.array(value)[()]


def term(value: Any) -> Term:
    if isinstance(value, Constant) or type(value) is float:
        return Term(typed(value))
    return getattr(value, "term", None) or loaded(typed(value))


def tracked(term: Term) -> Any:
    if term.value.dtype not in _TRACKED:
        return term.value
    scalar = _TRACKED[term.value.dtype](term.value)
    scalar.term = term
    return scalar


def common_float(*values: Any) -> np.dtype:
    """The narrowest floating type that Numba converts them all to. Integers alone make float64."""
    if not all(isinstance(value, REALS) for value in values):
        raise NotImplementedError(f"devmath emulates arithmetic on real scalars, and got {values}")
    dtypes = [typed(value).dtype for value in values]
    if np.uint16 in dtypes or not any(dtype.kind == "f" for dtype in dtypes):
        return FLOAT64
    return np.result_type(*(FLOAT32 if dtype == np.uint8 else dtype for dtype in dtypes))
