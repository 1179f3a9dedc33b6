"""The instructions and library calls that Triton and Numba compile to. Operands are NumPy arrays or scalars."""

from functools import cache
from typing import Any

import numpy as np

import devmath

from .._intrinsics import intrinsic
from .._kinds import kind_of
from .._names import ufunc_for
from .._spellings import rows_by_name

# Triton, and Numba under fastmath, ask libdevice to flush subnormals and to approximate square roots. Unlike nvcc,
# they then keep the subnormals in its plain operators. These symbols agree with another build than -ftz=true.
_UNFLUSHED = {"expf", "exp10f", "logf", "log2f", "log10f", "erfinvf", "modff"}
_APPROXIMATE_ROOT = {"sqrtf", "hypotf", "norm3df", "norm4df"}

function = cache(ufunc_for)


@cache
def libdevice(symbol: str, flushing: bool) -> np.ufunc:
    name = symbol.removeprefix("__nv_")
    if name == symbol or symbol not in rows_by_name():
        raise NotImplementedError(f"devmath does not emulate the external function {symbol}")
    if not flushing or name in _UNFLUSHED or "f32" not in rows_by_name()[symbol][0].signature:
        return function(symbol)
    return function(symbol, "fast_math" if name in _APPROXIMATE_ROOT else "ftz")


def compute(instruction: str, *operands: Any) -> Any:
    """The operands have one floating type."""
    return function(intrinsic(instruction, kind_of(operands[0].dtype)))(*operands)


def negated(x: Any) -> Any:
    return compute("subtract", x.dtype.type(-0.0), x)


def remainder(x: Any, y: Any) -> Any:
    """LLVM's frem, x - trunc(x / y) * y. Unlike fmod it is not exact."""
    return compute("fma", compute("trunc", compute("divide", x, y)), -y, x)


def cast(x: Any, dtype: np.dtype, rounding: Any = None) -> Any:
    """By default to the nearest float, or toward zero for an integer.

    Integers saturate at 16 bits or more, and 8-bit types get the low half.
    """
    if dtype.kind not in "iu" or x.dtype.kind in "iub":
        return devmath.convert(x, dtype, rounding or "rn")
    wide = devmath.convert(x, np.float32) if x.itemsize == 2 else x
    whole = devmath.convert(wide, f"{dtype.kind}{max(dtype.itemsize, 4)}", rounding or "rz")
    if dtype.itemsize < 4:
        limits = np.iinfo(f"{dtype.kind}2")
        whole = np.clip(whole, limits.min, limits.max)
        if x.dtype == np.float64:
            whole = np.where(x != x, np.uint16(0x8000), whole)[()]
    return whole.astype(dtype)
