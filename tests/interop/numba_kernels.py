"""Kernels as people write them. Each entry of PROGRAMS runs one and returns its output."""

import math
from functools import partial
from math import exp

import numpy as np
from numba import cuda, float32
from numba.cuda import libdevice
from numba.cuda.libdevice import tanhf

from .probes import ordinary

ROWS, WIDTH = 4, 32


def asin(x, y, out):
    row, i = cuda.blockIdx.x, cuda.threadIdx.x
    out[row, i] = libdevice.asinf(x[row, i] * float32(0.25))


def gelu(x, y, out):
    row, i = cuda.blockIdx.x, cuda.threadIdx.x
    value = x[row, i]
    out[row, i] = 0.5 * value * (1 + math.tanh(math.sqrt(2 / math.pi) * (value + 0.044715 * value**3)))


def single_gelu(x, y, out):
    row, i = cuda.blockIdx.x, cuda.threadIdx.x
    value = float32(x[row, i])
    inner = float32(0.7978845608028654) * (value + float32(0.044715) * value * value * value)
    out[row, i] = float32(0.5) * value * (float32(1) + tanhf(inner))


@cuda.jit(device=True)
def silu(x):
    return x / (float32(1) + exp(-x))


def swiglu(gate, up, out):
    row, i = cuda.blockIdx.x, cuda.threadIdx.x
    out[row, i] = silu(float32(gate[row, i])) * up[row, i]


def rope(x, y, out):
    row, pair = cuda.blockIdx.x, cuda.threadIdx.x
    half = x.shape[1] // 2
    if pair < half:
        angle = float32(1000 + row) * math.pow(float32(10000), -float32(pair) / float32(half))
        cos, sin = math.cos(angle), math.sin(angle)
        first, second = x[row, pair], x[row, pair + half]
        out[row, pair] = first * cos - second * sin
        out[row, pair + half] = second * cos + first * sin


def quantise(x, y, out):
    """Numba has no fp8 type, so this scales each row to int8 and back."""
    row, i = cuda.blockIdx.x, cuda.threadIdx.x
    levels = cuda.shared.array(WIDTH, np.int8)
    largest = float32(1e-10)
    for j in range(WIDTH):
        largest = max(largest, abs(float32(x[row, j])))
    scale = largest / float32(127)
    levels[i] = libdevice.rintf(x[row, i] / scale)
    cuda.syncthreads()
    out[row, i] = levels[i] * scale


def dot(x, y, out):
    row, i = cuda.blockIdx.x, cuda.threadIdx.x
    total = float32(0)
    for j in range(x.shape[0]):
        total += x[j, i] * y[row, j]
    out[row, i] = total
    out[row, i] -= x[row, i] * y[row, i]


def widening_sum(x, y, out):
    """The sum is float64, because it starts from a Python float."""
    row, i = cuda.blockIdx.x, cuda.threadIdx.x
    total = 0.0
    for j in range(x.shape[0]):
        total += x[j, i] * y[row, j]
    out[row, i] = total


@cuda.jit("float32(float32, float32)", device=True, fastmath=True)
def fast_ratio(x, y):
    return math.exp(x) / y


def declared(x, y, out):
    row, i = cuda.blockIdx.x, cuda.threadIdx.x
    out[row, i] = fast_ratio(x[row, i], 0.3) * y[row, i]


def launch(function, kind, fastmath):
    x, y = (
        ordinary(kind, position, ROWS * WIDTH).view(f"f{int(kind[1:]) // 8}").reshape(ROWS, WIDTH)
        for position in (0, 1)
    )
    out = cuda.to_device(np.zeros_like(x))
    cuda.jit(fastmath=fastmath)(function)[ROWS, WIDTH](cuda.to_device(x), cuda.to_device(y), out)
    return out.copy_to_host()


PROGRAMS = {
    f"{function.__name__} {kind}{' fastmath' * fastmath}": partial(launch, function, kind, fastmath)
    for function in (asin, gelu, single_gelu, swiglu, rope, quantise, dot, widening_sum, declared)
    for kind, fastmath in [("f32", False), ("f32", True), ("f16", False), ("f64", False)]
    if (function, kind) not in [(asin, "f64"), (gelu, "f16")]
}


def run(name):
    return PROGRAMS[name]().ravel()
