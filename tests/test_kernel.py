"""devmath.kernel: C's rules, the calling conventions, and the errors. test_kernel_recordings.py has the GPU's word."""

import copy
import itertools
import math
import operator
import pickle
import tracemalloc
from collections import namedtuple
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from support import STATES, floating_point_state, run_python

import devmath
from devmath import cast, kernel, where
from devmath._kinds import dtype_of
from devmath.testing import assert_same_bits
from devmath.verification import samples

INTEGERS = ["i32", "u32", "i64", "u64"]
F16, BF16, F32, F64 = np.float16, ml_dtypes.bfloat16, np.float32, np.float64


def uniform(dtype, *shape):
    return np.random.default_rng(0).uniform(0.5, 2, shape).astype(dtype)


def explained(capsys, function, *types, **flags):
    kernel(function, **flags).explain(*types)
    return capsys.readouterr().out.splitlines()


@kernel
def axpy(a, x, y):
    """Scale and add."""
    return a * x + y


@pytest.mark.parametrize(("dtype", "fma"), [(F32, "fmaf"), (F64, "fma"), (F16, "__hfma"), (BF16, "__hfma")])
def test_products_are_fused_unless_fmad_is_off(dtype, fma):
    a, x, y = uniform(dtype, 3, 999)
    assert_same_bits(axpy(a, x, y), getattr(devmath, fma)(a, x, y))
    assert_same_bits(kernel(lambda a, x, y: y - a * x)(a, x, y), getattr(devmath, fma)(-a, x, y))
    assert_same_bits(kernel(axpy, fmad=False)(a, x, y), a * x + y)
    assert (axpy(a, x, y) != a * x + y).any()


def test_intrinsics_are_never_fused():
    a, x, y = uniform(F32, 3, 999)
    assert_same_bits(kernel(lambda a, x, y: devmath.__fmul_rn(a, x) + y)(a, x, y), a * x + y)
    assert_same_bits(kernel(lambda a, x, y: devmath.__fadd_rn(a * x, y))(a, x, y), a * x + y)


def test_flags_reach_operators_and_functions():
    x, tiny = uniform(F32, 99), F32(1e-40)
    assert kernel(operator.add)(tiny, tiny) > 0
    assert kernel(operator.add, ftz=True)(tiny, tiny) == 0
    assert not kernel(ftz=True)(lambda x: x > 0)(tiny)
    assert_same_bits(kernel(devmath.sinf, fast_math=True)(x), devmath.__sinf(x))
    assert_same_bits(kernel(devmath.ftz.logf, fast_math=True)(x), devmath.ftz.logf(x))
    assert_same_bits(kernel(devmath.fast_math.expf)(x), devmath.fast_math.expf(x))
    assert_same_bits(kernel(operator.truediv, fast_math=True)(x, x[::-1]), devmath.fast_math.__fdividef(x, x[::-1]))


@pytest.mark.parametrize(
    ("function", "inputs", "output"),
    [
        (lambda x: x * 0.1 + 1, [F16], F16),
        (lambda x: F64(0.1) * x, [F32], F64),
        (lambda x: x + 1, [np.uint8], np.int32),
        (lambda x: -x, [bool], np.int32),
        (lambda x: x * 2654435761, [np.uint32], np.uint32),
        (lambda x: x & 0x80000000, [np.int32], np.uint32),
        (lambda x: x + 2**31, [np.int32], np.int64),
        (lambda x: x * 0.5, [np.int32], F64),
        (lambda x, i: x + i * 0.5, [F32, np.int32], F32),
        (lambda x: where(x > 0, 1.0, 0), [F32], F32),
        (lambda x: (x > 0) & ~(x > 1), [F32], bool),
        (operator.add, [np.int32, np.uint32], np.uint32),
        (operator.add, [np.uint32, np.int64], np.int64),
        (operator.add, [np.int64, F32], F32),
        (operator.add, [F16, F32], F32),
        (operator.lshift, [np.int16, np.int64], np.int32),
        (abs, [BF16], BF16),
        (devmath.expf, [F64], F32),
    ],
)
def test_result_types_follow_c(function, inputs, output):
    assert kernel(function)(*(np.ones(3, dtype) for dtype in inputs)).dtype == output


def test_python_arguments_take_the_type_that_they_meet():
    decay = kernel(lambda x, beta: (1 - beta) * x)
    for dtype in F16, F32, F64:
        x = uniform(dtype, 99)
        assert_same_bits(decay(x, 0.999), (dtype(1) - dtype(0.999)) * x)
    assert_same_bits(decay(F32(1), F64(0.999)), F64(1 - 0.999))


def test_python_bools_are_bools():
    unless = kernel(lambda flag, x: where(~flag, x, 0))
    assert unless(True, F32([1, 2])).tolist() == [0, 0]
    assert unless([True, False], F32([1, 2])).tolist() == [0, 2]
    assert where(F32([0, 1]), True, False).dtype == bool


def test_a_repeated_call_gives_what_a_first_call_gives():
    def function(a, b, x):
        return a * x + b * x

    x, reused = uniform(F32, 9), kernel(function)
    numbers = [3, -(2**31), 2**31, 2**63, True, 0.1, 1e300, F32(0.1), F64(0.1), BF16(3), np.int8(3), np.array(0.1)]
    for a in [*numbers, x, x.astype(">f4"), x.tolist(), x[0], np.ma.masked_less(x, 1)] * 2:
        assert_same_bits(reused(a, 0.7, x), kernel(function)(a, 0.7, x))
        assert_same_bits(reused(b=a, a=0.7, x=x[0]), kernel(function)(b=a, a=0.7, x=x[0]))


def truncated(a, b):
    return math.trunc(Fraction(a, b))


@pytest.mark.parametrize("kind", INTEGERS)
def test_integer_operators_against_python(kind):
    dtype, width = dtype_of(kind), int(kind[1:])
    words = samples.random_words(np, 40, 1) >> samples.random_words(np, 40, 2) % 64
    values = np.concatenate([np.array(samples.specials(kind), np.uint64), words]).astype(dtype)
    a, b = (grid.ravel() for grid in np.meshgrid(values, values[values != 0]))
    references = {
        **{op: op for op in (operator.add, operator.sub, operator.mul, operator.and_, operator.or_, operator.xor)},
        **{op: op for op in (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne)},
        operator.truediv: truncated,
        operator.floordiv: truncated,
        operator.mod: lambda a, b: a - b * truncated(a, b),
        (lambda a, b: a << (b & width - 1)): lambda a, b: a << b % width,
        (lambda a, b: a >> (b & width - 1)): lambda a, b: a >> b % width,
        (lambda a, b: ~a * -b * -1): lambda a, b: ~a * b,
    }
    for function, reference in references.items():
        got = [int(value) % 2**width for value in kernel(function)(a, b).tolist()]
        assert got == [reference(x, y) % 2**width for x, y in zip(a.tolist(), b.tolist(), strict=True)], function


@pytest.mark.parametrize("dtype", [F16, BF16, F32, F64])
def test_comparisons_with_nan(dtype):
    a, b = np.meshgrid(*[np.array([-1, -0.0, 0, 2, np.inf, np.nan])] * 2)
    for relation in operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne:
        assert_same_bits(kernel(relation)(a.astype(dtype), b.astype(dtype)), relation(a, b))


def test_every_cast_keeps_small_numbers():
    types = [bool, "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", F16, BF16, F32, F64]
    for source, target in itertools.product(types, types):
        x = np.array([0, 1, 7, 100]).astype(source)
        assert_same_bits(cast(x, target), x.astype(target))


def test_casts_truncate_saturate_and_wrap():
    assert cast(F32([-1.9, 1.9, 1e20, np.nan]), np.int32).tolist() == [-1, 1, 2**31 - 1, 0]
    assert cast(np.int32([-1, 256]), np.uint8).tolist() == [255, 0]
    assert cast(np.int8([-1]), np.uint64).tolist() == [2**64 - 1]
    assert cast(1 + 2.0**-11 + 2.0**-40, F16) == 1 + 2.0**-10


def test_where_on_arrays():
    assert_same_bits(where([True, False], F16([1, 2]), 0.1), F16([1, 0.1]))
    assert where(F32([0, np.nan, 256]), 1, 2).tolist() == [2, 1, 1]


def test_pairs():
    lanes = uniform(F16, 3, 99, 2)
    a, x, y = devmath.as_half2(lanes)
    assert_same_bits(axpy(a, x, y), devmath.__hfma2(a, x, y))
    assert_same_bits(axpy(0.3, x, y, out=np.empty_like(x)), devmath.__hfma2(0.3, x, y))
    assert_same_bits(axpy(a[0], x[0], y[::-1]), devmath.__hfma2(a[0], x[0], y[::-1]))
    weights = devmath.make_half2(1, 3)
    assert_same_bits(kernel(lambda v: v * weights)(x), devmath.__hmul2(x, weights))
    assert_same_bits(kernel(lambda v: v.x - v.y)(x), x["x"] - x["y"])
    assert_same_bits(kernel(lambda v: v.x / v.y)(devmath.as_float2(lanes[0])), F32(a["x"]) / F32(a["y"]))


def test_helpers_loops_and_several_results():
    @kernel
    def polynomial_and_parts(x, degree=3):
        total = x
        for k in range(degree):
            total = axpy(total, x, k)
        return total, *devmath.frexpf(x), devmath.sincosf(x)[1], x, 7

    x = uniform(F32, 5000)
    total = devmath.fmaf(devmath.fmaf(x * x, x, 1), x, 2)
    expected = total, *devmath.frexpf(x), devmath.cosf(x), x, np.full(5000, 7, np.int32)
    assert_same_bits(polynomial_and_parts(x), expected)


def test_results_keep_their_container():
    Span = namedtuple("Span", "low high")
    for _ in range(2):
        assert kernel(lambda x: Span(x - 1, x + 1))(2).high == 3
        assert kernel(lambda x: (x,))(2) == (2,)


def test_more_operations_and_constants_than_slots():
    def series(x, scale, step=lambda total, x, c: total * x + c):
        total = x
        for k in range(1500):
            total = step(total, x, scale * F32(1 / (k + 1)) if k % 2 else F32(k))
        return total

    x = uniform(F32, 3000) / 2
    assert_same_bits(kernel(series, fmad=False)(x, F32(0.3)), series(x, F32(0.3)))


def test_many_live_values():
    def spread(count):
        return lambda x: sum(reversed([x + k for k in range(count)]))

    x = uniform(F64, 300)
    assert_same_bits(kernel(spread(60))(x), spread(60)(x))
    with pytest.raises(ValueError, match="values at once"):
        kernel(spread(500))(x)


def test_traced_once_per_types():
    traced = []
    double = kernel(lambda x: traced.append(x.dtype) or x + x)
    for x in F32([1, 2]), F32(3), F32([[4]]), F64([5]), F32([]):
        assert_same_bits(double(x), x + x)
    assert traced == [F32, F64]


def test_layouts_keywords_and_threads(four_threads):
    x, y = uniform(F32, 2, 400, 1001)
    expected = devmath.fmaf(0.3, x, y[0])
    assert_same_bits(axpy(0.3, y=y[0], x=x), expected)
    assert_same_bits(axpy(0.3, np.asfortranarray(x), y[:1].astype(">f4")), expected)
    assert_same_bits(axpy(0.3, x[::-1, ::3], y[0, ::3]), expected[::-1, ::3])
    assert_same_bits(axpy(0.3, x[5, 7], y[0, 7]), expected[5, 7])


@pytest.mark.parametrize("size", [5, 5000])
@pytest.mark.parametrize(
    "function", [lambda a, b: (b, a), lambda a, b: (a + b, a - b), lambda a, b: (a + b, a), lambda a, b: (a * b,) * 2]
)
def test_results_may_overwrite_the_arguments(function, size):
    a, b = uniform(F32, 2, size)
    expected = function(a.copy(), b.copy())
    results = kernel(function)(a, b, out=(a, b))
    assert results[0] is a
    assert results[1] is b
    assert_same_bits(np.array(results), np.array(expected))


@pytest.mark.parametrize("state", STATES)
def test_the_callers_floating_point_state_is_ignored(state):
    def function(x, a):
        return a * x / 3 + 0.1, x * 1e-40, x / 1.7e38

    x = uniform(F32, 99)
    for flags in {}, {"fast_math": True}:
        with floating_point_state(state):
            got = kernel(function, **flags)(x, 0.7)
        assert_same_bits(np.array(got), np.array(kernel(function, **flags)(x, 0.7)))


def test_memory_does_not_grow_with_the_arrays():
    x, y, out = np.ones((2048, 1), F16), np.ones(4096, ">f4")[::2], np.empty((2048, 2048), F32)
    mixed = kernel(lambda x, y: devmath.tanhf(x * y) / (cast(x, F64) + 1))
    mixed(x[:1], y[:1])
    tracemalloc.start()
    mixed(x, y, out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**20 < out.nbytes / 10


def test_pickling():
    assert pickle.loads(pickle.dumps(axpy)) is axpy
    assert axpy.__doc__ == "Scale and add."
    a, x, y = uniform(F32, 3, 99)
    for clone in pickle.loads(pickle.dumps(kernel(axpy, fmad=False))), copy.deepcopy(kernel(axpy, fmad=False)):
        assert_same_bits(clone(a, x, y), a * x + y)
    script = "import devmath, pickle\n@devmath.kernel\ndef f(x): return x + 1\nprint(pickle.loads(pickle.dumps(f))(2))"
    assert run_python(script).stdout == "3\n"


def test_dask():
    da = pytest.importorskip("dask.array")
    x, y = uniform(F32, 2, 50, 8)
    both = kernel(lambda a, x, y: (a * x + y, x > y))
    lazy = both(0.3, da.from_array(x, chunks=(16, 4)), y=y[0])
    for got, wanted in zip(lazy, both(0.3, x, y[0]), strict=True):
        assert isinstance(got, da.Array)
        assert got.dtype == wanted.dtype
        assert_same_bits(got.compute(), wanted)
    for a in 0.3, uniform(F64, 8).tolist():
        assert_same_bits(axpy(a, da.from_array(x, chunks=7), y).compute(), axpy(a, x, y))


def test_explain(capsys):
    assert explained(capsys, lambda x, y: where(x > 0, 2.5 - x * y, devmath.expf(y)), F32, F32) == [
        "t1 = 0.0 < x",
        "t2 = __fmaf_rn(-x, y, 2.5)",
        "t3 = expf(y)",
        "t4 = t1 ? t2 : t3",
        "return t4",
    ]
    assert explained(capsys, lambda x, k: x * k + 1, F16, int, fmad=False)[-2] == "t3 = __hadd_rn(t2, 1.0)"


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda x: x if x > 0 else 0, "devmath.where"),
        (lambda x: max(x, 0), "devmath.max"),
        (lambda x: 0 < x < 1, "write &"),
        (lambda x: np.exp(x), "devmath.expf"),
        (lambda x: np.arctan2(1, x), "devmath.atan2f"),
        (lambda x: np.where(x > 0, x, 0), "devmath.where"),
        (lambda x: np.float32(x), "devmath.cast"),
        (lambda x: math.exp(x), "devmath.expf"),
        (lambda x: x**2, r"x \* x"),
        (lambda x: x % 2, "devmath.fmodf"),
        (lambda x: x // 2, "devmath.floorf"),
        (lambda x: x > 0 & x, "parenthesise"),
        (lambda x: x[0], "one element"),
        (lambda x: np.ones(3) * x, "pass it as an argument"),
        (lambda x: devmath.warp.shfl_down(x, 1), "between two kernels"),
        (lambda x: devmath.__popc(x), "__popc takes"),
        (lambda x: cast(x, F16) + cast(x, BF16), "do not mix"),
        (lambda x: cast(x, complex), "cannot cast"),
        (lambda x: None, "returns nothing"),
    ],
)
def test_errors_say_what_to_write(function, advice):
    with pytest.raises(TypeError, match=advice):
        kernel(function)(F32([1]))


def test_bad_calls():
    with pytest.raises(TypeError, match="real numbers and pairs, and got str"):
        axpy("a", 1, 1)
    with pytest.raises(ValueError, match="1 results"):
        axpy(1, 1, 1, out=(None, None))
    with pytest.raises(ValueError, match="from 0 to 1"):
        kernel(lambda x: devmath.cvt_float_to_fp8(x, 2, 0))(F32([1]))
    with pytest.raises(ValueError, match="from 0 to 1"):
        kernel(lambda x, k: devmath.cvt_float_to_fp8(x, k + 1, 0))(F32([1]), 1)
