"""Numba's simulator against what the same kernels gave on an H100. It is numba-cuda's where that is installed."""

import importlib.util
import math
from collections import defaultdict

import numba
import numpy as np
import pytest
from numba import cuda
from numba.cuda import libdevice
from numba.cuda.simulator import kernelapi
from support import run_python

import devmath

from . import numba_kernels, numba_probes
from .numba_probes import SIZE, STEP
from .probes import define, digest, recorded

DIGESTS = recorded("numba")["digests"]


@pytest.fixture(autouse=True)
def installed():
    with devmath.interop.numba.install():
        yield


def evaluate(code, *inputs, fastmath=False):
    """An expression in x, y and z."""
    source = f"def kernel(out, {', '.join('xyz'[: len(inputs)])}):\n    out[0] = {code}\n"
    out = np.zeros(1)
    scope = {"cuda": cuda, "libdevice": libdevice, "math": math, "np": np}
    cuda.jit(fastmath=fastmath)(define(source, scope))[1, 1](out, *inputs)
    return out[0]


@pytest.mark.parametrize("group", ["library", "math_module", "intrinsics", "operators", "contractions"])
def test_device_functions_match_the_gpu(group):
    batches = defaultdict(list)
    for probe in numba_probes.in_both_modes(getattr(numba_probes, group)()):
        batches[*probe.inputs, probe.output, probe.option].append(probe)
    mismatches = [
        str(probe)
        for batch in batches.values()
        for probe, bits in zip(batch, numba_probes.run(batch, SIZE, STEP), strict=True)
        if digest(probe.comparable(bits, STEP)) != DIGESTS[str(probe)]
    ]
    assert mismatches == []


@pytest.mark.parametrize("name", numba_kernels.PROGRAMS)
def test_kernels_match_the_gpu(name):
    assert digest(numba_kernels.run(name)) == DIGESTS[name]


@pytest.mark.parametrize(
    ("code", "inputs", "expected"),
    [
        ("libdevice.sqrtf(x)", [4.0], 2),
        ("cuda.fp16.hfloor(x)", np.float16([1.5]), 1),
        ("cuda.popc(x)", np.int32([-1]), 32),
        ("cuda.popc(-1)", [0], 64),
        ("cuda.cbrt(x)", [-8.0], -2),
        ("cuda.fp16.hmax(x, y)", np.float16([np.nan, 1]), 1),
        ("cuda.brev(x)", np.int32([-2]), 2**31 - 1),
        ("cuda.fma(x, x, y)", np.float32([1 + 2**-12, -1]), 2**-11 + 2**-24),
        ("cuda.fp16.hfma(x, y, z)", np.float16([320, 128.25, 2**-24]), 41056),
        ("math.exp(x)", np.float32([1]), devmath.expf(1)),
        ("math.log(x)", [0.0], -np.inf),
        ("1 / x", [0.0], np.inf),
        ("round(x, ndigits=1)", [0.15], 0.2),
    ],
)
def test_what_the_plain_simulator_gets_wrong(code, inputs, expected):
    assert evaluate(code, *inputs) == float(expected)


def test_fastmath_is_honoured():
    x = np.float32(100.5)
    assert evaluate("math.sin(x)", x, fastmath=True) == devmath.fast_sinf(x) != devmath.sinf(x)
    assert evaluate("math.sin(x)", x, fastmath={"afn"}) == devmath.fast_sinf(x)

    def kernel(out, x):
        out[0] = math.sin(x)

    out = np.zeros(1, np.float32)
    cuda.jit(kernel, fastmath=True)[1, 1](out, x)
    assert out[0] == devmath.fast_sinf(x)


def test_closures_helpers_and_records():
    scale = np.float32(0.3)

    @numba.njit
    def helper(x, *, factor=scale):
        return math.exp(x) * factor

    def kernel(records, counter):
        def twice(x):
            return x + x

        records[0].value += twice(helper(records[0].value))
        counter[cuda.atomic.add(counter, 0, 1) + 1] += 300

    records, counter = np.ones(1, [("value", "f4")]), np.zeros(3, np.int32)
    cuda.jit(kernel)[1, 1](records, counter)
    product = devmath.expf(1) * scale
    assert records["value"] == 1 + devmath.fmaf(devmath.expf(1), scale, product)
    assert counter.tolist() == [1, 300, 0]


def test_a_signature_types_scalar_arguments():
    def kernel(out, x):
        out[0] = x

    out = np.zeros(1)
    cuda.jit("void(float64[:], float32)")(kernel)[1, 1](out, 0.1)
    assert out[0] == float(np.float32(0.1))


def test_tracebacks_point_into_the_kernel():
    @cuda.jit
    def kernel(out):
        out[0] = 1
        out[5] = 2 * out[0]

    with pytest.raises(IndexError) as failure:
        kernel[1, 1](np.zeros(1))
    assert [str(entry.statement).strip() for entry in failure.traceback if entry.name == "kernel"] == [
        "out[5] = 2 * out[0]"
    ]


def test_a_kernel_without_source_warns_and_keeps_its_calls():
    scope = {"cuda": cuda, "math": math, "erff": libdevice.erff}
    calls = "math.log(x), erff(x), cuda.cbrt(x), cuda.fp16.hfloor(x), cuda.threadIdx.x"
    exec(f"def kernel(out, x): out[:] = {calls}", scope)
    out, x = np.ones(5, np.float32), np.float32(1.7)
    with pytest.warns(RuntimeWarning, match="kernel has no source"):
        cuda.jit(scope["kernel"])[1, 1](out, x)
    assert out.tolist() == [devmath.logf(x), devmath.erff(x), devmath.cbrtf(x), 1, 0]


@pytest.mark.parametrize("code", ["math.dist((x,), (x,))", "math.log(x, 3)", "np.exp(x)", "(x * 1j).real"])
def test_what_is_not_emulated_raises(code):
    with pytest.raises(NotImplementedError, match="devmath"):
        evaluate(code, 2.0)


def test_it_can_be_undone():
    devmath.interop.numba.uninstall()
    assert evaluate("cuda.popc(x)", -1) == 1


def test_a_version_without_the_hooks_is_refused(monkeypatch):
    devmath.interop.numba.uninstall()
    monkeypatch.delattr(kernelapi, "FakeCUDAFp16")
    with pytest.raises(RuntimeError, match=r"does not support numba .* lacks .*FakeCUDAFp16"):
        devmath.interop.numba.install()


@pytest.mark.skipif(not importlib.util.find_spec("numba_cuda"), reason="the tests above use Numba's own simulator")
def test_numbas_own_simulator():
    result = run_python(f"""
import sys
sys.meta_path = [finder for finder in sys.meta_path if "NumbaCuda" not in type(finder).__name__]
import numba.cuda, pytest
assert "numba_cuda" not in numba.cuda.__file__
quick = "not (own_simulator or device_functions or f64)"
sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", {__file__!r}, "-k", quick]))
""")
    assert result.returncode == 0, result.stdout + result.stderr
