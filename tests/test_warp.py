"""devmath.warp against its CUDA loops, run thread by thread."""

import numpy as np
import pytest

import devmath
from devmath import warp
from devmath.testing import assert_same_bits


def values(*shape):
    return np.random.default_rng(0).standard_normal(shape).astype(np.float32)


def lopsided(a, b):
    """Neither commutative nor associative, so that any other order shows."""
    return a * np.float32(0.75) + b


def down_loop(lanes):
    for offset in 16, 8, 4, 2, 1:
        lanes = [lopsided(lanes[t], lanes[t + offset if t + offset < 32 else t]) for t in range(32)]
    return lanes[0]


def test_shuffles():
    lanes = np.arange(8)
    assert warp.shfl(lanes, 6, width=4).tolist() == [2, 2, 2, 2, 6, 6, 6, 6]
    assert warp.shfl(lanes, lanes - 1, width=8).tolist() == [7, 0, 1, 2, 3, 4, 5, 6]
    assert warp.shfl_up(lanes, 1, width=4).tolist() == [0, 0, 1, 2, 4, 4, 5, 6]
    assert warp.shfl_down(lanes, 3, width=4).tolist() == [3, 1, 2, 3, 7, 5, 6, 7]
    assert warp.shfl_xor(lanes, 5, width=4).tolist() == [0, 1, 2, 3, 1, 0, 3, 2]
    assert warp.shfl_xor(np.arange(64), 16)[[0, 32, 63]].tolist() == [16, 48, 47]
    assert warp.shfl(np.arange(4).reshape(2, 2), [[1], [0]], width=2).tolist() == [[1, 1], [2, 2]]


def test_reduce_down():
    x = values(3, 32)
    assert_same_bits(warp.reduce_down(x, lopsided), np.array([down_loop(row) for row in x]))


@pytest.mark.parametrize("ascending", [False, True])
def test_reduce_xor(ascending):
    lanes = x = values(32)
    for mask in sorted([1, 2, 4, 8, 16], reverse=not ascending):
        lanes = [lopsided(lanes[t], lanes[t ^ mask]) for t in range(32)]
    assert_same_bits(warp.reduce_xor(x, lopsided, ascending), np.array(lanes))


@pytest.mark.parametrize("warps", [1, 3, 32])
def test_block_reduce(warps):
    x = values(warps, 32)
    partial = [down_loop(row) for row in x] + [np.float32(2)] * (32 - warps)
    assert_same_bits(warp.block_reduce(x.ravel(), lopsided, identity=2), down_loop(partial))


def test_tree_reduce():
    x = values(128)
    shared = list(x)
    for stride in 64, 32, 16, 8, 4, 2, 1:
        for t in range(stride):
            shared[t] = lopsided(shared[t], shared[t + stride])
    assert_same_bits(warp.tree_reduce(x, lopsided), shared[0])


@pytest.mark.parametrize("size", [0, 5, 8, 21])
def test_thread_reduce(size):
    x, y = values(2, size)
    totals = np.ones(8, np.float32)
    for i in range(size):
        totals[i % 8] = devmath.fmaf(x[i], y[i], totals[i % 8])
    assert_same_bits(warp.thread_reduce((x, y), 8, devmath.kernel(lambda s, a, b: s + a * b), initial=1), totals)


def test_sums_are_the_gpus():
    assert warp.reduce_down(np.float32([np.inf, -np.inf])).view(np.uint32) == 0x7FFFFFFF
    assert warp.thread_reduce(np.ones(3000, np.float16), 1) == 2048
    assert warp.thread_reduce(np.ones(3000, np.float16), 1, initial=np.float32(0)) == 3000


@pytest.mark.parametrize(
    "call",
    [
        lambda: warp.shfl(values(32), 0, width=3),
        lambda: warp.shfl_up(values(20), 1),
        lambda: warp.reduce_down(values(64)),
        lambda: warp.reduce_xor(1.0),
        lambda: warp.block_reduce(values(48)),
        lambda: warp.tree_reduce(values(0)),
        lambda: warp.thread_reduce(values(4), 0),
    ],
)
def test_impossible_shapes(call):
    with pytest.raises(ValueError, match=r"needs|takes"):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: warp.block_reduce(-np.ones(64), devmath.fmax), "identity"),
        (lambda: warp.thread_reduce((values(4), values(4)), 2), "the total and 2 elements"),
        (lambda: warp.reduce_down(np.ma.masked_less(values(32), 0)), "masked"),
        (lambda: warp.shfl(values(32), 1.0), "an integer"),
    ],
)
def test_what_would_be_a_guess_is_refused(call, message):
    with pytest.raises(TypeError, match=message):
        call()
