"""The interpreter's values as typed NumPy arrays. It keeps bfloat16 and fp8 as unsigned integers."""

from typing import Any

import ml_dtypes
import numpy as np
import triton.language as tl
from triton.runtime.interpreter import TensorHandle, _get_np_dtype

import devmath

Handle = Any

NARROW = {"bf16": ml_dtypes.bfloat16, "fp8e4nv": ml_dtypes.float8_e4m3fn, "fp8e5": ml_dtypes.float8_e5m2}


def numpy_type(dtype: tl.dtype) -> np.dtype:
    dtype = dtype.scalar
    if dtype.is_fp8() and dtype.name not in NARROW:
        raise NotImplementedError(f"devmath does not emulate {dtype}, which an H100 has no instructions for")
    return np.dtype(NARROW.get(dtype.name) or _get_np_dtype(dtype))


def values(handle: Handle) -> np.ndarray:
    data, dtype = np.asarray(handle.data), numpy_type(handle.dtype)
    return data.view(dtype) if data.itemsize == dtype.itemsize else data.astype(dtype)


def handle_of(array: np.ndarray, dtype: tl.dtype) -> Handle:
    return TensorHandle(np.asarray(array).view(_get_np_dtype(dtype.scalar)), dtype.scalar)


def widened(array: np.ndarray) -> np.ndarray:
    """Floats that NumPy cannot compute with, as float32."""
    return devmath.convert(array, np.float32) if array.dtype.type in NARROW.values() else array
