"""Triton's interpreter against what the same kernels gave on an H100."""

import numpy as np
import pytest
import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice
from triton.language.extra.cuda import libdevice as cuda_libdevice
from triton.runtime import interpreter
from triton.runtime.errors import InterpreterError

import devmath
from devmath.interop._triton import erf

from . import triton_kernels, triton_probes
from .probes import SIZE, define, digest, recorded

VERSION = tuple(map(int, triton.__version__.split(".")[:2]))
STOCK, CUDA_LIBRARY = recorded("triton"), recorded("triton_libdevice")
# Triton 3.9 compiles a few probes differently from 3.6. Nothing was recorded for 3.8, which is between the two.
CHANGED = recorded("triton_3.9")["digests"] if VERSION >= (3, 9) else {}


@pytest.fixture(autouse=True)
def installed():
    with devmath.interop.triton.install():
        yield


@pytest.fixture
def stock_library(monkeypatch):
    """That of Triton 3.6, which made the recording."""
    monkeypatch.setattr(erf, "links_older_library", lambda: True)


def mismatches(probes, digests):
    probes = list(probes)
    batches = [[probe for probe in probes if probe.option == option] for option in {probe.option for probe in probes}]
    return [
        str(probe)
        for batch in batches
        for probe, bits in zip(batch, triton_probes.run(batch), strict=True)
        if digest(probe.comparable(bits)) != digests[str(probe)]
    ]


def evaluate(code, output, *inputs, **options):
    """An expression in x, y and z, on tensors of one shape."""
    names = "xyz"[: len(inputs)]
    lines = [f"def kernel(out, {', '.join(f'{name}s' for name in names)}):"]
    lines += [f"{name} = tl.load({name}s + tl.arange(0, {inputs[0].numel()}))" for name in names]
    lines.append(f"tl.store(out + tl.arange(0, {inputs[0].numel()}), {code})")
    scope = {"tl": tl, "core": tl.core, "libdevice": libdevice, "cuda_libdevice": cuda_libdevice}
    out = torch.zeros(inputs[0].numel(), dtype=output)
    triton.jit(define("\n    ".join(lines) + "\n", scope))[1,](out, *inputs, **options)
    return out.double().tolist()


@pytest.mark.parametrize("group", ["operations", "casts", "contractions", "assembly"])
def test_elementwise_operations_match_stock_triton(group):
    assert mismatches(getattr(triton_probes, group)(), STOCK["digests"] | CHANGED) == []


@pytest.mark.usefixtures("stock_library")
@pytest.mark.parametrize("name", [name for name in triton_kernels.PROGRAMS if name != "asin"])
def test_kernels_match_stock_triton(name):
    assert digest(triton_kernels.run(name)) == STOCK["digests"][name]


@pytest.mark.parametrize("name", [name for name in triton_kernels.PROGRAMS if name in CUDA_LIBRARY["digests"]])
def test_kernels_match_triton_with_cudas_libdevice(name):
    with triton.knobs.nvidia.scope():
        triton.knobs.nvidia.libdevice_path = "libdevice.10.bc"
        assert digest(triton_kernels.run(name)) == CUDA_LIBRARY["digests"][name]


def test_libdevice_matches_triton_with_cudas_libdevice():
    probes = triton_probes.library()
    assert len(probes) == 313
    agreeing = [probe for symbol, probe in probes.items() if symbol not in CUDA_LIBRARY["differences"]]
    assert mismatches(agreeing, CUDA_LIBRARY["digests"]) == []


def test_where_the_gpu_differs_libdevice_is_cudas_with_flushing():
    probes = triton_probes.library()
    for symbol in CUDA_LIBRARY["differences"]:
        probe = probes[symbol]
        inputs = [
            bits.view(f"{kind[0]}{bits.itemsize}") for bits, kind in zip(probe.columns(SIZE), probe.inputs, strict=True)
        ]
        build = devmath.ftz if "f32" in probe.signature else devmath
        assert triton_probes.run([probe])[0].tobytes() == getattr(build, symbol)(*inputs).tobytes(), symbol


@pytest.mark.parametrize(
    ("code", "value", "expected"),
    [
        ("x.to(tl.float8e4nv).to(tl.float32)", 1.97, 2),
        ("x.to(tl.float8e4nv).to(tl.float32)", 500, 448),
        ("x.to(tl.bfloat16)", 1 + 3 * 2**-9, 1 + 2**-7),
        ("x.to(tl.bfloat16) + x.to(tl.bfloat16)", 1, 2),
        ("x.to(tl.float16, fp_downcast_rounding='rtz')", 1e6, 65504),
        ("x.to(tl.int32)", 3e9, 2**31 - 1),
        ("cuda_libdevice.cbrt(x)", -8, -2),
    ],
)
def test_what_the_plain_interpreter_gets_wrong(code, value, expected):
    assert evaluate(code, torch.float64, torch.tensor([float(value)])) == [expected]


def test_a_float_argument_is_float32():
    @triton.jit
    def kernel(out, x, pair, default=0.3):
        tl.store(out, x)
        tl.store(out + 1, pair[1])
        tl.store(out + 2, default)

    out = torch.zeros(3, dtype=torch.float64)
    kernel[1,](out, 0.1, (0.0, 0.2))
    assert out.tolist() == np.float32([0.1, 0.2, 0.3]).tolist()


def test_fusion_follows_the_option_and_then_the_variable(monkeypatch):
    x = torch.tensor([1 + 2**-12])
    monkeypatch.setenv("TRITON_DEFAULT_FP_FUSION", "0")
    assert evaluate("x * x - 1", torch.float32, x) == [2**-11]
    assert evaluate("x * x - 1", torch.float32, x, enable_fp_fusion=True) == [2**-11 + 2**-24]


def test_sums_of_bfloat16_add_numbers():
    x = torch.arange(256).remainder(3).to(torch.bfloat16)
    assert evaluate("tl.sum(x)", torch.float32, x)[0] == 255
    square = x.float().view(16, 16)
    product = evaluate("tl.dot(x.reshape(16, 16), x.reshape(16, 16)).reshape(256)", torch.float32, x)
    assert product == (square @ square).flatten().tolist()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("tl.cumsum(x)", [1.5, -0.5, 2.5, 6.5]),
        ("tl.cumprod(x, reverse=True)", [-36, -24, 12, 4]),
        ("tl.argmax(x, 0)", [3] * 4),
        ("tl.min(x, 0, return_indices=True)[0]", [-2] * 4),
    ],
)
def test_scans_and_extremes_of_bfloat16_see_numbers(code, expected):
    assert evaluate(code, torch.float32, torch.tensor([1.5, -2, 3, 4], dtype=torch.bfloat16)) == expected


def test_whole_kernels_still_run():
    """Autotuning, loops, reductions, matrix products, random numbers and atomics."""

    @triton.autotune([triton.Config({"BLOCK": 16}, num_warps=2)], key=[])
    @triton.jit
    def attention(q_ptr, k_ptr, out_ptr, noise_ptr, length, scale, BLOCK: tl.constexpr):
        square = tl.arange(0, BLOCK)[:, None] * BLOCK + tl.arange(0, BLOCK)[None, :]
        q, out = tl.load(q_ptr + square), tl.zeros((BLOCK, BLOCK), tl.float32)
        highest, total = tl.full((BLOCK,), -float("inf"), tl.float32), tl.zeros((BLOCK,), tl.float32)
        for start in tl.range(length, step=BLOCK, num_stages=2):
            k = tl.load(k_ptr + start * BLOCK + square)
            scores = tl.dot(q, tl.trans(k)) * scale
            higher = tl.maximum(highest, tl.max(scores, 1))
            weights, decay = tl.exp(scores - higher[:, None]), tl.exp(highest - higher)
            highest, total = higher, total * decay + tl.sum(weights, 1)
            out = tl.dot(weights.to(k.dtype), k, out * decay[:, None])
        tl.atomic_add(out_ptr + square, out / total[:, None])
        tl.store(noise_ptr + square, tl.randn(1, square))

    q, k = (triton_kernels.matrix("cpu", torch.bfloat16, position).view(-1, 16)[:48] for position in (0, 1))
    out, noise = torch.zeros(2, 16, 16)
    attention[1,](q, k, out, noise, 48, 0.25)
    expected = torch.softmax(q[:16].float() @ k.float().T * 0.25, 1) @ k.float()
    torch.testing.assert_close(out, expected, atol=0.02, rtol=0)
    assert 0.8 < noise.std() < 1.2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("tl.inline_asm_elementwise('mov.b32 $0, $1;', '=r,r', [x], x.dtype, True, 1)", "one instruction"),
        (
            "tl.inline_asm_elementwise('ex2.approx.f32 $0, $1; ex2.approx.f32 $0, $0;', '=f,f', [x], x.dtype, True, 1)",
            "one instruction",
        ),
        ("tl.inline_asm_elementwise('ex2.approx.f32 $0, $1;', '=f,f', [x], tl.float16, True, 1)", "do not fit"),
        ("tl.inline_asm_elementwise('ex2.approx.f32 $0, $2;', '=f,f', [x], x.dtype, True, 1)", "do not fit"),
        ("core.extern_elementwise('', '', [x], {(x.dtype,): ('__nv_mine', x.dtype)}, True)", "function __nv_mine"),
        ("x.to(tl.float8e4b15)", "does not emulate fp8e4b15"),
        ("x.to(tl.float8e4nv, fp_downcast_rounding='rtz')", "toward zero"),
    ],
)
def test_what_is_not_emulated_raises(code, message):
    with pytest.raises(InterpreterError, match=message):
        evaluate(code, torch.float32, torch.ones(4))


def test_it_can_be_undone_and_nested():
    def third():
        return evaluate("x / y", torch.float32, torch.tensor([5.0]), torch.tensor([3.0]))[0]

    with devmath.interop.triton.install():
        pass
    assert third() == devmath.ptx.div_full_f32(5, 3)
    devmath.interop.triton.uninstall()
    assert third() == np.float32(5 / 3) != devmath.ptx.div_full_f32(5, 3)
    assert libdevice.asin(0.5) is None


def test_a_version_without_the_hooks_is_refused(monkeypatch):
    devmath.interop.triton.uninstall()
    monkeypatch.delattr(interpreter.InterpreterBuilder, "create_fdiv")
    with pytest.raises(RuntimeError, match=r"does not support triton .* lacks .*create_fdiv"):
        devmath.interop.triton.install()
    assert type(interpreter.interpreter_builder) is interpreter.InterpreterBuilder
