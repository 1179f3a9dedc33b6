"""The twin of softmax.cu: element-wise kernels between the warp's reductions."""

from typing import Any

import numpy as np

import devmath
from devmath import warp


@devmath.kernel
def add_exponential(total: Any, x: Any, top: Any) -> Any:
    return total + devmath.expf(x - top)


@devmath.kernel
def normalise(x: Any, top: Any, total: Any) -> Any:
    return devmath.expf(x - top) / total


def softmax(x: np.ndarray) -> np.ndarray:
    top = warp.thread_reduce(x, 32, devmath.fmaxf, initial=-np.inf)
    top = warp.reduce_xor(top, devmath.fmaxf)[..., :1]  # every lane has the same value

    total = warp.thread_reduce((x, top), 32, add_exponential)
    total = warp.reduce_xor(total)[..., :1]

    return normalise(x, top, total)
