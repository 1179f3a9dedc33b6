"""Arrays for the benchmarks, aligned to cache lines so that every contender gets the same memory."""

import numpy as np
from numpy.typing import DTypeLike

from devmath._kinds import INTEGERS, PAIRS, dtype_of
from devmath.catalogue import Function
from devmath.verification import domains, samples


def aligned(size: int, dtype: DTypeLike) -> np.ndarray:
    raw = np.zeros(size * np.dtype(dtype).itemsize + 64, np.uint8)
    return np.ndarray(size, dtype, raw, -raw.ctypes.data % 64)


def draw(rng: np.random.Generator, span: str, size: int, dtype: DTypeLike) -> np.ndarray:
    array = aligned(size, dtype)
    array[:] = domains.draw(rng, span, size, dtype)
    return array


def ordinary(function: Function, size: int, seed: int = 0) -> list[np.ndarray]:
    """Inputs from the function's declared domain."""
    rng, spans = np.random.default_rng(seed), function.domain.split()
    arrays = []
    for position, kind in enumerate(function.inputs):
        if position < len(spans):
            span = spans[position]
        elif limit := function.limits.get(position):
            span = f"{limit[0]}:{limit[0]}"
        else:
            span = "bits" if kind in INTEGERS else "-9:9"
        lane, count = (kind[:-2], 2 * size) if kind in PAIRS else (kind, size)
        arrays.append(draw(rng, span, count, dtype_of(lane)).view(dtype_of(kind)))
    return arrays


def awkward(function: Function, size: int) -> list[np.ndarray]:
    """The test sample: full of NaNs, infinities, subnormals and huge values."""
    columns = samples.sample(function, 8 * size)
    return [column[::8].copy().view(dtype_of(kind)) for column, kind in zip(columns, function.inputs, strict=True)]


def outputs(function: Function, size: int) -> list[np.ndarray]:
    return [aligned(size, dtype_of(kind)) for kind in function.outputs]
