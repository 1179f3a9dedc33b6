"""The twin of rms_norm.cu: half values, summed in float32 by a block of four warps."""

from typing import Any

import numpy as np

import devmath
from devmath import cast, warp


@devmath.kernel
def add_square(total: Any, x: Any) -> Any:
    return total + cast(x, np.float32) * cast(x, np.float32)


@devmath.kernel
def inverse_rms(total: Any, n: Any) -> Any:
    return devmath.rsqrtf(total / n + 1e-6)


@devmath.kernel
def rescale(x: Any, scale: Any, weight: Any) -> Any:
    return cast(cast(x, np.float32) * scale, np.float16) * weight


def rms_norm(x: np.ndarray, weight: np.ndarray) -> np.ndarray:
    total = warp.block_reduce(warp.thread_reduce(x, 128, add_square))
    return rescale(x, inverse_rms(total, x.shape[-1])[..., None], weight)
