"""Warp shuffles, and reductions in the orders that CUDA kernels use. The last axis holds the threads.

A reduction's `op` is any element-wise function of two arrays, such as `devmath.fmaxf` or a `devmath.kernel`.
It defaults to the GPU's `a + b`.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._fusion import cast, kernel
from ._fusion.tracing import Traced

__all__ = [
    "block_reduce",
    "reduce_down",
    "reduce_xor",
    "shfl",
    "shfl_down",
    "shfl_up",
    "shfl_xor",
    "thread_reduce",
    "tree_reduce",
]

WARP_SIZE = 32

Operation = Callable[..., Any]

_add = kernel(operator.add)


def _threads(x: ArrayLike, name: str) -> np.ndarray:
    if isinstance(x, Traced):
        raise TypeError(f"a kernel sees one thread, and {name} needs many: call it on arrays, between two kernels")
    if np.ma.is_masked(x):
        raise TypeError(f"{name} reads every thread, and got masked values: fill them first")
    array = np.asarray(x)
    if array.ndim == 0:
        raise ValueError(f"{name} takes an array whose last axis holds the threads, and got a scalar")
    return array


def _require_power_of_two(count: int, name: str, what: str, most: int) -> None:
    if not 1 <= count <= most or count & (count - 1):
        raise ValueError(f"{name} needs {what} to be a power of two up to {most}, and got {count}")


def _shuffle(name: str, x: ArrayLike, operand: ArrayLike, width: int, source_of: Operation) -> np.ndarray:
    """`source_of(thread, operand, first)` is the thread to read, where `first` starts the reader's group."""
    array, operand = _threads(x, name), np.asarray(operand)
    _require_power_of_two(operator.index(width), name, "the width", WARP_SIZE)
    if array.shape[-1] % width:
        raise ValueError(f"{name} needs whole groups of {width} lanes on the last axis, and got {array.shape[-1]}")
    if operand.dtype.kind not in "iu":
        raise TypeError(f"{name} takes an integer for the lane, and got {operand.dtype}")
    thread = np.arange(array.shape[-1])
    source = source_of(thread, operand.astype(np.intp) % WARP_SIZE, thread & -width)
    if source.ndim == 1:
        return array.take(source, axis=-1)
    array, source = np.broadcast_arrays(array, source)
    return np.take_along_axis(array, source, axis=-1)


def shfl(x: ArrayLike, src_lane: ArrayLike, width: int = WARP_SIZE) -> np.ndarray:
    """`__shfl_sync(~0u, x, src_lane, width)`: each thread reads lane `src_lane % width` of its group."""
    return _shuffle("shfl", x, src_lane, width, lambda _, lane, first: first + lane % width)


def shfl_up(x: ArrayLike, delta: ArrayLike, width: int = WARP_SIZE) -> np.ndarray:
    """`__shfl_up_sync(~0u, x, delta, width)`: a thread reads `delta` lanes below in its group, or else itself."""
    return _shuffle("shfl_up", x, delta, width, lambda t, d, first: np.where(t - d >= first, t - d, t))


def shfl_down(x: ArrayLike, delta: ArrayLike, width: int = WARP_SIZE) -> np.ndarray:
    """`__shfl_down_sync(~0u, x, delta, width)`: a thread reads `delta` lanes above in its group, or else itself."""
    return _shuffle("shfl_down", x, delta, width, lambda t, d, first: np.where(t + d < first + width, t + d, t))


def shfl_xor(x: ArrayLike, lane_mask: ArrayLike, width: int = WARP_SIZE) -> np.ndarray:
    """`__shfl_xor_sync(~0u, x, lane_mask, width)`: a thread reads `lane ^ lane_mask`, unless in a later group."""
    return _shuffle("shfl_xor", x, lane_mask, width, lambda t, m, first: np.where(t ^ m < first + width, t ^ m, t))


def _halve(values: np.ndarray, op: Operation) -> Any:
    while (half := values.shape[-1] // 2) > 0:
        values = op(values[..., :half], values[..., half:])
    return values[..., 0].copy()[()]


def reduce_down(x: ArrayLike, op: Operation = _add) -> Any:
    """What lane 0 holds after this loop. The last axis has `lanes` entries: 32, or a smaller power of two.

    for (int offset = lanes / 2; offset > 0; offset /= 2)
        x = op(x, __shfl_down_sync(~0u, x, offset));
    """
    lanes = _threads(x, "reduce_down")
    _require_power_of_two(lanes.shape[-1], "reduce_down", "the last axis", WARP_SIZE)
    return _halve(lanes, op)


def reduce_xor(x: ArrayLike, op: Operation = _add, ascending: bool = False) -> np.ndarray:
    """What every lane holds after this loop. The last axis has `lanes` entries: 32, or a smaller power of two.

    for (int mask = lanes / 2; mask > 0; mask /= 2)    // ascending: mask = 1; mask < lanes; mask *= 2
        x = op(x, __shfl_xor_sync(~0u, x, mask));
    """
    lanes = _threads(x, "reduce_xor").copy()
    width = lanes.shape[-1]
    _require_power_of_two(width, "reduce_xor", "the last axis", WARP_SIZE)
    masks = [1 << k for k in range(width.bit_length() - 1)]
    for mask in masks if ascending else reversed(masks):
        lanes = op(lanes, shfl_xor(lanes, mask, width))
    return lanes


def block_reduce(x: ArrayLike, op: Operation = _add, identity: float | None = None) -> Any:
    """What thread 0 holds after two rounds of `reduce_down`. The last axis has up to 32 whole warps.

        x = reduce_down(x);
        if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = x;
        __syncthreads();
        x = threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : identity;
        if (threadIdx.x < 32) x = reduce_down(x);

    Both rounds may use `__shfl_xor_sync` with falling masks instead: lane 0 gets the same result.
    `identity` is 0 for the default sum. Any other `op` needs its own, such as `-np.inf` for `devmath.fmaxf`.
    """
    if identity is None and op is not _add:
        raise TypeError("block_reduce needs the identity of its `op`, such as identity=-np.inf for a maximum")
    block = _threads(x, "block_reduce")
    warps, rest = divmod(block.shape[-1], WARP_SIZE)
    if rest or not 1 <= warps <= WARP_SIZE:
        raise ValueError(f"block_reduce needs a multiple of 32 threads up to 1024, and got {block.shape[-1]}")
    partial = _halve(block.reshape(*block.shape[:-1], warps, WARP_SIZE), op)
    filler = cast(0 if identity is None else identity, partial.dtype)
    padding = np.full((*partial.shape[:-1], WARP_SIZE - warps), filler)
    return _halve(np.concatenate([partial, padding], axis=-1), op)


def tree_reduce(x: ArrayLike, op: Operation = _add) -> Any:
    """`shared[0]` after this loop. The last axis has `blockDim.x` entries, a power of two.

    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (threadIdx.x < stride) shared[threadIdx.x] = op(shared[threadIdx.x], shared[threadIdx.x + stride]);
        __syncthreads();
    }
    """
    shared = _threads(x, "tree_reduce")
    _require_power_of_two(shared.shape[-1], "tree_reduce", "the last axis", WARP_SIZE**2)
    return _halve(shared, op)


def thread_reduce(
    x: ArrayLike | tuple[ArrayLike, ...], threads: int, op: Operation = _add, initial: Any = 0
) -> np.ndarray:
    """Each thread's `total` after this loop over a last axis of any length n. The result's last axis is the threads.

        auto total = initial;
        for (int i = threadIdx.x; i < n; i += threads)
            total = op(total, x[i]);

    For a tuple of arrays, `op` takes the total and one element of each. The total has the type that `op` returns,
    so `initial=np.float32(0)` sums half values in float32.
    """
    rows = np.broadcast_arrays(*(_threads(row, "thread_reduce") for row in (x if isinstance(x, tuple) else [x])))
    if op is _add and len(rows) > 1:
        raise TypeError(f"thread_reduce needs an `op` that takes the total and {len(rows)} elements")
    if operator.index(threads) < 1:
        raise ValueError(f"thread_reduce needs at least one thread, and got {threads}")
    dtype = op(initial, *(row[..., :0] for row in rows)).dtype
    totals = np.full((*rows[0].shape[:-1], threads), cast(initial, dtype))
    for start in range(0, rows[0].shape[-1], threads):
        items = [row[..., start : start + threads] for row in rows]
        active = totals[..., : items[0].shape[-1]]
        active[...] = op(active, *items)
    return totals
