"""Kernels on Dask arrays. Dask is never imported here unless the caller has passed one of its arrays."""

import sys
from collections.abc import Callable, Sequence
from operator import getitem
from typing import Any

import numpy as np

from .._kinds import dtype_of
from .programs import Body


def is_dask_array(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("dask.array"), "Array", ()))


def map_blocks(run: Callable[..., Any], values: Sequence[Any], body: Body) -> Any:
    from dask.array.core import elemwise

    dtypes = [dtype_of(result.kind) for result in body.results]
    if not body.pack:
        return elemwise(run, *values, dtype=dtypes[0])
    tuples = elemwise(run, *values, dtype=object)
    empty = (0,) * tuples.ndim
    return body.pack([tuples.map_blocks(getitem, k, meta=np.empty(empty, dtype)) for k, dtype in enumerate(dtypes)])
