"""C's conditional operator and its casts, for traced values and for arrays."""

from functools import cache, partial, update_wrapper
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .kernels import Kernel, kernel
from .tracing import Traced, node_of


def where(condition: Any, a: Any, b: Any) -> Any:
    """C's `condition ? a : b`, inside a kernel or on arrays. Both sides are computed.

    Python numbers take the type of the other side, and other types meet by C's rules.
    """
    for value in condition, a, b:
        if isinstance(value, Traced):
            graph = value.graph
            return Traced(graph, graph.select(*(node_of(operand, graph) for operand in (condition, a, b))))
    return _where(condition, a, b)


def cast(x: Any, dtype: DTypeLike) -> Any:
    """C's `(type)x` as the GPU computes it, inside a kernel or on arrays.

    A float rounds to the nearest even float. Into a 32- or 64-bit integer it is truncated, and saturates.
    Integers wrap around. A half type also casts to its pair, and fills both lanes.
    """
    return x.astype(dtype) if isinstance(x, Traced) else _cast_to(np.dtype(dtype))(x)


_where = kernel(where)


@cache
def _cast_to(dtype: np.dtype) -> Kernel:
    return kernel(update_wrapper(partial(cast, dtype=dtype), cast))
