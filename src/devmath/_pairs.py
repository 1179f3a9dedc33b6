"""CUDA's two-lane types, as structured dtypes with the fields x and y."""

import numpy as np
from numpy.typing import ArrayLike

from ._kinds import dtype_of, kind_of, title
from ._operands import is_masked_array, to_kind


def as_half2(array: ArrayLike) -> np.ndarray:
    """Views float16 of shape (..., 2), or packed uint32 with x in the low bits, as half2."""
    return _as_pair(array, "f16x2")


def as_bfloat162(array: ArrayLike) -> np.ndarray:
    """Views bfloat16 of shape (..., 2), or packed uint32 with x in the low bits, as bfloat162."""
    return _as_pair(array, "bf16x2")


def as_float2(array: ArrayLike) -> np.ndarray:
    """Views float32 of shape (..., 2), or packed uint64 with x in the low bits, as float2."""
    return _as_pair(array, "f32x2")


def _as_pair(given: ArrayLike, pair: str) -> np.ndarray:
    """Copies only what cannot be viewed: other real types, swapped bytes, and lanes that are not adjacent."""
    if is_masked_array(given):
        raise TypeError(f"as_{title(pair)} takes no masked array, because no function of pairs does: fill it first")
    array, dtype, lane = np.asarray(given), dtype_of(pair), pair[:-2]
    if kind_of(array.dtype) == pair:
        return array
    if kind_of(array.dtype) == f"u{8 * dtype.itemsize}" and not isinstance(given, list | tuple):
        return array.astype(f"u{dtype.itemsize}", copy=False).view(dtype)
    if array.shape[-1:] != (2,) or (array.dtype.kind in "iu" and not isinstance(given, list | tuple)):
        raise (ValueError if array.dtype.kind not in "iu" else TypeError)(
            f"as_{title(pair)} takes floats of shape (..., 2) or packed uint{8 * dtype.itemsize}, "
            f"and got {array.dtype} of shape {array.shape}"
        )
    lanes = to_kind(given, lane, f"as_{title(pair)}")
    if lanes.strides[-1] != lanes.itemsize:
        lanes = np.ascontiguousarray(lanes)
    return lanes.view(dtype)[..., 0]
