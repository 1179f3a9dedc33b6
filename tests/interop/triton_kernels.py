"""Kernels as people write them. Each entry of PROGRAMS runs one on a device and returns its outputs."""

from functools import partial

import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice
from triton.language.extra.libdevice import tanh

from .probes import ordinary

ROWS, WIDTH = 16, 256


@triton.jit
def asin_kernel(x_ptr, y_ptr, count, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < count
    tl.store(y_ptr + offsets, libdevice.asin(tl.load(x_ptr + offsets, mask=inside)), mask=inside)


@triton.jit
def gelu_kernel(x_ptr, y_ptr, FORM: tl.constexpr, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(x_ptr + offsets).to(tl.float32)
    inner = 0.7978845608028654 * (x + 0.044715 * x * x * x)
    if FORM == "tanh":
        y = 0.5 * x * (1 + tanh(inner))
    elif FORM == "sigmoid":
        y = 0.5 * x * (1 + (2 * tl.sigmoid(2 * inner) - 1))
    elif FORM == "assembly":
        y = 0.5 * x * (1 + tl.inline_asm_elementwise("tanh.approx.f32 $0, $1;", "=f,f", [inner], tl.float32, True, 1))
    else:
        y = 0.5 * x * (1 + tl.erf(x * 0.7071067811865476))
    tl.store(y_ptr + offsets, y)


@triton.jit
def silu(x):
    return x * tl.sigmoid(x)


@triton.jit
def swiglu_kernel(gate_ptr, up_ptr, y_ptr, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    gate, up = tl.load(gate_ptr + offsets).to(tl.float32), tl.load(up_ptr + offsets)
    tl.store(y_ptr + offsets, silu(gate).to(up.dtype) * up)


@triton.jit
def rope_kernel(x_ptr, y_ptr, first_position, log2_base, HALF: tl.constexpr):
    row, pair = tl.program_id(0), tl.arange(0, HALF)
    angle = (first_position + row) * tl.exp2(-log2_base * pair / HALF)
    offsets = row * 2 * HALF + pair
    first, second = tl.load(x_ptr + offsets), tl.load(x_ptr + offsets + HALF)
    cos, sin = tl.cos(angle).to(first.dtype), tl.sin(angle).to(first.dtype)
    tl.store(y_ptr + offsets, first * cos - second * sin)
    tl.store(y_ptr + offsets + HALF, second * cos + first * sin)


@triton.jit
def cached_rope_kernel(x_ptr, cos_ptr, sin_ptr, y_ptr, HEADS: tl.constexpr, HALF: tl.constexpr):
    token, pair = tl.program_id(0), tl.arange(0, HALF)
    cos, sin = tl.load(cos_ptr + token * HALF + pair), tl.load(sin_ptr + token * HALF + pair)
    offsets = (token * HEADS + tl.arange(0, HEADS)[:, None]) * 2 * HALF + pair[None, :]
    first, second = tl.load(x_ptr + offsets), tl.load(x_ptr + offsets + HALF)
    tl.store(y_ptr + offsets, first * cos - second * sin)
    tl.store(y_ptr + offsets + HALF, second * cos + first * sin)


@triton.jit
def quantise_kernel(x_ptr, y_ptr, scale_ptr, least, largest, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(x_ptr + offsets).to(tl.float32)
    scale = tl.maximum(tl.max(tl.abs(x)), least) / largest
    tl.store(y_ptr + offsets, tl.clamp(x / scale, -largest, largest).to(y_ptr.dtype.element_ty))
    tl.store(scale_ptr + tl.program_id(0), scale)


@triton.jit
def scalar_kernel(x_ptr, y_ptr, a, b, wide: tl.float64, BLOCK: tl.constexpr):
    offsets = tl.arange(0, BLOCK)
    x = tl.load(x_ptr + offsets)
    tl.store(y_ptr + offsets, x * a)
    tl.store(y_ptr + BLOCK + offsets, x * (a / b))
    tl.store(y_ptr + 2 * BLOCK + offsets, x * wide)
    tl.store(y_ptr + 3 * BLOCK + offsets, x + a * b)


@triton.jit
def loop_kernel(x_ptr, y_ptr, rows, BLOCK: tl.constexpr):
    offsets = tl.arange(0, BLOCK)
    x = tl.load(x_ptr + offsets)
    total, polynomial, invariant, shifted, counted = x, x, x * 0.3, x, x
    for row in range(1, rows):
        term = tl.load(x_ptr + row * BLOCK + offsets)
        total += term * term
        polynomial = polynomial * 0.3 + term
        shifted = term + invariant
        counted += term * (row * 0.1)
    tl.store(y_ptr + offsets, total)
    tl.store(y_ptr + BLOCK + offsets, polynomial)
    tl.store(y_ptr + 2 * BLOCK + offsets, shifted)
    tl.store(y_ptr + 3 * BLOCK + offsets, counted)


@triton.jit
def extremes_kernel(x_ptr, y_ptr, BLOCK: tl.constexpr):
    x = tl.load(x_ptr + tl.program_id(0) * BLOCK + tl.arange(0, BLOCK))
    tl.store(y_ptr + 2 * tl.program_id(0), tl.max(x))
    tl.store(y_ptr + 2 * tl.program_id(0) + 1, tl.min(x))


def matrix(device, dtype, position=0):
    return torch.from_numpy(ordinary("f32", position, ROWS * WIDTH).view("f4")).view(ROWS, WIDTH).to(dtype).to(device)


def asin(device):
    x = matrix(device, torch.float32).abs().flatten()[:4000] / 4
    y = torch.zeros_like(x)
    asin_kernel[triton.cdiv(x.numel(), 1024),](x, y, x.numel(), BLOCK=1024)
    return [y]


def gelu(form, dtype, device):
    x = matrix(device, dtype)
    y = torch.zeros_like(x)
    gelu_kernel[ROWS,](x, y, form, WIDTH)
    return [y]


def swiglu(dtype, device):
    gate, up = matrix(device, dtype), matrix(device, dtype, 1)
    y = torch.zeros_like(gate)
    swiglu_kernel[ROWS,](gate, up, y, WIDTH)
    return [y]


def rope(dtype, device):
    x = matrix(device, dtype)
    y = torch.zeros_like(x)
    rope_kernel[ROWS,](x, y, 1000, 13.287712379549449, WIDTH // 2)
    return [y]


def cached_rope(dtype, device):
    x, cos, sin = (matrix(device, dtype, position) for position in range(3))
    y = torch.zeros_like(x)
    cached_rope_kernel[ROWS,](x, cos, sin, y, 4, WIDTH // 8)
    return [y]


def quantise(dtype, fp8, device):
    x = matrix(device, dtype)
    y, scales = torch.zeros_like(x, dtype=torch.uint8), torch.zeros(ROWS, device=device)
    quantise_kernel[ROWS,](x, y.view(fp8), scales, 1e-10, torch.finfo(fp8).max, WIDTH)
    return [y, scales]


def scalars(dtype, device):
    y = torch.zeros((4, WIDTH), dtype=torch.float64, device=device)
    scalar_kernel[1,](matrix(device, dtype), y, 0.1, 0.7, 0.1, WIDTH)
    return [y]


def loop(device):
    y = torch.zeros((4, WIDTH), device=device)
    loop_kernel[1,](matrix(device, torch.float32), y, ROWS - 1, WIDTH)
    return [y]


def extremes(dtype, device):
    x, y = matrix(device, dtype), torch.zeros(2 * ROWS, device=device)
    x[0, 5] = torch.nan
    extremes_kernel[ROWS,](x, y, WIDTH)
    return [y]


PROGRAMS = {"asin": asin, "loop": loop, "scalars float64": partial(scalars, torch.float64)}
for name in ("float32", "float16", "bfloat16"):
    dtype = getattr(torch, name)
    PROGRAMS |= {f"gelu {form} {name}": partial(gelu, form, dtype) for form in ("tanh", "sigmoid", "assembly", "erf")}
    PROGRAMS |= {f"{f.__name__} {name}": partial(f, dtype) for f in (swiglu, rope, cached_rope, scalars, extremes)}
    PROGRAMS[f"quantise {name} to e4m3"] = partial(quantise, dtype, torch.float8_e4m3fn)
    PROGRAMS[f"quantise {name} to e5m2"] = partial(quantise, dtype, torch.float8_e5m2)


def run(name, device="cpu"):
    return torch.cat([output.cpu().flatten().view(torch.uint8) for output in PROGRAMS[name](device)]).numpy()
