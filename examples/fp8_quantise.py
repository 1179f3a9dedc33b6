"""The twin of fp8_quantise.cu. View the codes as `ml_dtypes.float8_e4m3fn` to read them."""

from typing import Any

import numpy as np

import devmath
from devmath import warp


@devmath.kernel
def encode(x: Any, top: Any) -> tuple[Any, ...]:
    scale = devmath.fmaxf(top, 1e-10) / 448.0
    return devmath.__nv_cvt_float_to_fp8(x / scale, devmath.__NV_SATFINITE, devmath.__NV_E4M3), scale


def fp8_quantise(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    codes, scales = encode(x, warp.reduce_xor(devmath.fabsf(x), devmath.fmaxf))
    return codes, scales[..., 0]
