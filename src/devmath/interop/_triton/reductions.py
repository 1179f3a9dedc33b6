"""Corrects the interpreter's shortcuts for common reductions and scans. Their order stays NumPy's."""

from collections.abc import Callable
from typing import Any

import numpy as np
import triton.language as tl
from triton.runtime.interpreter import ReduceOps, ScanOps

from .._instructions import cast
from .handles import handle_of, numpy_type, values


def converted(tensor: Any, dtype: tl.dtype) -> Any:
    shaped = tl.block_type(dtype, tensor.type.shape) if tensor.type.is_block() else dtype
    return tl.tensor(handle_of(cast(values(tensor.handle), numpy_type(dtype)), dtype), shaped)


def on_numbers(shortcut: Callable[..., Any]) -> Callable[..., Any]:
    """The interpreter would compute with the bit patterns of bfloat16 values, so they go through float32."""

    def narrowed(result: Any) -> Any:
        if isinstance(result, tuple | list):
            return [narrowed(item) for item in result]
        return converted(result, tl.bfloat16) if result.dtype.is_fp32() else result

    def method(self: Any, tensor: Any, *arguments: Any, **keywords: Any) -> Any:
        if not tensor.dtype.is_bf16():
            return shortcut(self, tensor, *arguments, **keywords)
        return narrowed(shortcut(self, converted(tensor, tl.float32), *arguments, **keywords))

    return method


class DeviceReductions(ReduceOps):  # type: ignore[misc]
    sum = on_numbers(ReduceOps.sum)

    @on_numbers
    def min_max(self, tensor: Any, val_reduce_op: Any, idx_reduce_op: Any = None) -> Any:
        """The GPU passes over NaNs, which some versions of the interpreter return and others warn of."""
        ignoring_nan = np.fmax if val_reduce_op in (np.max, np.nanmax) else np.fmin
        return super().min_max(tensor, ignoring_nan.reduce, idx_reduce_op)


class DeviceScans(ScanOps):  # type: ignore[misc]
    cumsum, cumprod = on_numbers(ScanOps.cumsum), on_numbers(ScanOps.cumprod)
