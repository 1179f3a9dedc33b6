"""The types that a kernel declares: in its signature, in its casts, and by the arrays that it stores into."""

import ast
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numba import cuda
from numba.core import sigutils

from .operators import converted
from .rewriting import definition
from .scalars import REALS


def scalar_dtype(kind: Any) -> np.dtype | None:
    """The dtype of a real scalar type of NumPy's or Numba's."""
    if isinstance(kind, type):
        return np.dtype(kind) if issubclass(kind, np.integer | np.floating) else None
    if type(kind).__name__ in ("Float", "Integer") and type(kind).__module__.startswith("numba."):
        return np.dtype(kind.name)
    return None


def as_declared(value: Any, kind: Any) -> Any:
    """A scalar that is passed or returned takes the type in the signature, if there is one."""
    dtype = scalar_dtype(kind)
    return converted(value, dtype) if dtype is not None and isinstance(value, REALS) else value


@lru_cache
def declared_types(kernel: Any) -> tuple[Sequence[Any], Any]:
    """The types of the arguments and the result. For a kernel made before `install`, its decorator is read again."""
    signature = getattr(kernel, "declared_signature", None)
    if signature is None:
        try:
            calls = [node for node in definition(kernel.fn.__code__).decorator_list if isinstance(node, ast.Call)]
            scope = {**kernel.fn.__globals__, "cuda": cuda}
            signature = eval(ast.unparse(calls[-1].args[0]), scope) if calls and calls[-1].args else None
        except (OSError, NameError):
            pass
    if isinstance(signature, list) and len(signature) == 1:
        (signature,) = signature
    return sigutils.normalize_signature(signature) if sigutils.is_signature(signature) else ((), None)


def declared_arguments(kernel: Any, arguments: Sequence[Any]) -> list[Any]:
    kinds, _ = declared_types(kernel)
    return [*map(as_declared, arguments, kinds), *arguments[len(kinds) :]]


def atomic(operation: Callable[..., Any], array: Any, index: Any, *values: Any) -> Any:
    """The values are converted to the array's type first."""
    return operation(array, index, *(as_declared(value, array.dtype.type) for value in values))


class Destination:
    """An array whose stores convert as the GPU does."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __setitem__(self, index: Any, value: Any) -> None:
        dtype = self.array.dtype[index] if isinstance(index, str) else self.array.dtype
        self.array[index] = as_declared(value, dtype.type)
