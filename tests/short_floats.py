"""An exact reference for formats of at most 16 bits: list every value, and find whole arrays among them."""

from fractions import Fraction
from functools import cache

import ml_dtypes
import numpy as np


def codes(array):
    array = np.asarray(array)
    return array.view(f"u{array.itemsize}")


def every_value(dtype):
    return np.arange(1 << ml_dtypes.finfo(dtype).bits, dtype=f"u{np.dtype(dtype).itemsize}").view(dtype)


def doubles(array):
    with np.errstate(invalid="ignore"):
        return np.asarray(array).astype(np.float64)


def exactly(array):
    return np.array([Fraction(value) for value in doubles(array).tolist()], object)


@cache
def ladder(dtype):
    """The finite values from zero up, indexed by code, and then the one that would come next."""
    values = doubles(every_value(dtype))
    values = values[np.isfinite(values) & ~np.signbit(values)]
    return np.append(values, 2 * values[-1] - values[-2])


def rounded(values, dtype, mode="rn", saturate=False):
    """The codes of float64s, or of an object array of integers and Fractions. Overflow is the next code."""
    rungs, sizes = ladder(dtype), abs(values)
    negative = values < 0 if values.dtype == object else np.signbit(values)
    overflow = len(rungs) - 1
    below = np.minimum(np.searchsorted(rungs, sizes, "right") - 1, overflow - 1)
    middle = (rungs[below] + rungs[below + 1]) / 2
    if mode == "rn":
        away = (sizes > middle) | (sizes == middle) & (below % 2 == 1)
    else:
        away = (sizes > rungs[below]) & (mode != "rz") & (negative == (mode == "rd")) | (sizes == np.inf)
    return np.minimum(below + away, overflow - saturate) | negative << ml_dtypes.finfo(dtype).bits - 1


def around_boundaries(dtype, source):
    """Every value and every tie of `dtype`, with their neighbours in `source`, in both signs."""
    rungs = ladder(dtype)
    with np.errstate(over="ignore"):
        points = np.concatenate([rungs, (rungs[:-1] + rungs[1:]) / 2, [4 * rungs[-1], np.inf]]).astype(source)
    sizes = np.concatenate([points, (codes(points[points > 0]) - 1).view(source), (codes(points) + 1).view(source)])
    sizes = sizes[~np.isnan(doubles(sizes))]
    return np.concatenate([sizes, -sizes])


def awkward_integers(dtype, seed=0):
    """Short significands at every scale, which include ties, each with its two neighbours."""
    limits, random = np.iinfo(dtype), np.random.default_rng(seed)
    tops = [1, 3, 257, 259, 2049, 2051, 4095, *random.integers(1, 4096, 6).tolist()]
    values = {s * (top << shift) + d for top in tops for shift in range(64) for d in (-1, 0, 1) for s in (1, -1)}
    return np.array(sorted(v for v in {*values, limits.min, limits.max} if limits.min <= v <= limits.max), dtype)
