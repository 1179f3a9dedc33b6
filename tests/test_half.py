"""Half and bfloat16 against exact arithmetic, on every instruction set."""

import operator

import mpmath
import numpy as np
import pytest
from exact_rounding import MODES
from ml_dtypes import bfloat16, finfo
from numpy.testing import assert_array_equal
from short_floats import around_boundaries, awkward_integers, codes, doubles, every_value, exactly, ladder, rounded

import devmath
from devmath._isa import AVAILABLE
from devmath._names import ufunc_for

NAMES = {np.float16: "half", bfloat16: "bfloat16"}
INTEGERS = {"short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "ll": "i8", "ull": "u8"}
WHOLE = {"rn": np.rint, "rz": np.trunc, "ru": np.ceil, "rd": np.floor}
NAN = 0x7FFF

pytestmark = pytest.mark.parametrize("dtype", NAMES, ids=NAMES.values())


@pytest.fixture(autouse=True)
def quiet_references():
    with np.errstate(all="ignore"):
        yield


def check(name, operands, expected, mode="default"):
    for isa in AVAILABLE:
        result = ufunc_for(name, mode, isa)(*operands)
        assert_array_equal(codes(result), expected, f"{name} on {isa}")


def nearest(values, dtype):
    return np.where(np.isnan(values), NAN, rounded(values, dtype))


def as_floats(patterns, dtype):
    return np.asarray(patterns).astype(np.uint16).view(dtype)


def pairs(x, y):
    return (devmath.as_half2 if x.dtype == np.float16 else devmath.as_bfloat162)(np.stack([x, y], axis=-1))


def packed(x, y):
    return np.asarray(x, np.uint32) | np.asarray(y, np.uint32) << 16


def crossed_operands(dtype):
    """Special values against each other, then random bits."""
    one, infinity = codes(np.array([1, np.inf], dtype)).tolist()
    sizes = [0, 1, one - 1, one, one + 1, infinity - 1, infinity, infinity + 1, NAN]
    special = np.meshgrid(*[sizes + [size | 0x8000 for size in sizes]] * 2)
    random = np.random.default_rng(1).integers(0, 1 << 16, (2, 20_000))
    return [as_floats(np.append(grid, more), dtype) for grid, more in zip(special, random, strict=True)]


def hard_triples(dtype, count=1500):
    """Finite operands of fma: cancellation, and products on ties with a tiny addend, at every scale."""
    random = np.random.default_rng(2)
    a, b, noise = random.integers(0, 1 << 16, (3, count))
    short_a, short_b = (x & -1 << finfo(dtype).nmant // 2 - 1 for x in (a, b))
    product = doubles(as_floats(a, dtype)) * doubles(as_floats(b, dtype))
    cancelling = rounded(-product, dtype, saturate=True) ^ noise & 1
    columns = ([a, a, short_a, short_a], [b, b, short_b, short_b], [noise, cancelling, noise & 0x8001, noise & 0x8FFF])
    operands = [as_floats(np.concatenate(column), dtype) for column in columns]
    finite = np.isfinite(doubles(operands)).all(axis=0)
    return [operand[finite] for operand in operands]


def exact_fma(a, b, c):
    """An exact zero takes its sign from float64."""
    total = exactly(a) * exactly(b) + exactly(c)
    plain = doubles(a) * doubles(b) + doubles(c)
    return np.where(total == 0, rounded(plain, a.dtype.type), rounded(total, a.dtype.type))


@pytest.mark.parametrize("stem", ["add", "sub", "mul", "div"])
def test_arithmetic_rounds_once(dtype, stem):
    # Float64 has more than twice the bits, so its own rounding cannot change the result.
    a, b = crossed_operands(dtype)
    value = getattr(operator, stem.replace("div", "truediv"))(doubles(a), doubles(b))
    expected = nearest(value, dtype)
    check(f"__h{stem}", [a, b], expected)
    paired = "__h2div" if stem == "div" else f"__h{stem}2"
    check(paired, [pairs(a, a[::-1]), pairs(b, b[::-1])], packed(expected, expected[::-1]))
    if stem != "div":
        check(f"__h{stem}_rn", [a, b], expected)
        check(f"__h{stem}_sat", [a, b], rounded(np.where(value > 0, np.minimum(value, 1), 0), dtype))


def test_fma_rounds_once(dtype):
    a, b, c = operands = hard_triples(dtype)
    expected = exact_fma(a, b, c)
    through_float32 = rounded(doubles((doubles(a) * doubles(b) + doubles(c)).astype(np.float32)), dtype)
    assert (through_float32 != expected).sum() >= 10, "the sample has lost its double-rounding traps"
    check("__hfma", operands, expected)
    positive = np.where(expected < 0x8000, expected, 0)
    check("__hfma_relu", operands, positive)
    check("__hfma_sat", operands, np.minimum(positive, codes(dtype(1))))


def test_fma_at_the_ends_of_the_range(dtype):
    top, least = ladder(dtype)[[-2, 1]]
    sizes = [0, least, 3 * least, 2.0**-9, 0.5, 0.75, 1, 1.5, 2, top / 2, top]
    a, b, c = (grid.ravel().astype(dtype) for grid in np.meshgrid(sizes, *[[*sizes, *np.negative(sizes)]] * 2))
    check("__hfma", [a, b, c], exact_fma(a, b, c))


def test_fma_of_infinities_and_nans(dtype):
    values = [0, 1, -1, ladder(dtype)[-2], np.inf, -np.inf, np.nan]
    a, b, c = (grid.ravel() for grid in np.meshgrid(values, values, values[-3:]))
    check("__hfma", [x.astype(dtype) for x in (a, b, c)], nearest(a * b + c, dtype))


def test_complex_multiply_add_is_two_fused_steps(dtype):
    ax, ay, bx, by, cx, cy = np.random.default_rng(3).uniform(-4, 4, (6, 500)).astype(dtype)
    real = exact_fma(-ay, by, as_floats(exact_fma(ax, bx, cx), dtype))
    imaginary = exact_fma(ay, bx, as_floats(exact_fma(ax, by, cy), dtype))
    check("__hcmadd", [pairs(ax, ay), pairs(bx, by), pairs(cx, cy)], packed(real, imaginary))


@pytest.mark.parametrize("unordered", ["", "u"])
@pytest.mark.parametrize("relation", ["eq", "ne", "lt", "le", "gt", "ge"])
def test_comparisons(dtype, relation, unordered):
    a, b = crossed_operands(dtype)
    x, y = doubles(a), doubles(b)
    holds = np.where(np.isnan(x) | np.isnan(y), bool(unordered), getattr(operator, relation)(x, y))
    name, other = relation + unordered, np.roll(holds, 19)
    operands = [pairs(a, np.roll(a, 19)), pairs(b, np.roll(b, 19))]
    check(f"__h{name}", [a, b], holds)
    check(f"__hb{name}2", operands, holds & other)
    check(f"__h{name}2", operands, packed(holds, other) * codes(dtype(1)))
    check(f"__h{name}2_mask", operands, packed(holds, other) * 0xFFFF)


@pytest.mark.parametrize(
    ("stem", "choose", "sign_of_zeros"), [("max", np.fmax, np.logical_and), ("min", np.fmin, np.logical_or)]
)
def test_extrema(dtype, stem, choose, sign_of_zeros):
    a, b = crossed_operands(dtype)
    x, y = (np.where(np.isnan(doubles(v)), np.nan, doubles(v)) for v in (a, b))
    zeros = sign_of_zeros(np.signbit(x), np.signbit(y)) * 0x8000
    expected = np.where((x == 0) & (y == 0), zeros, nearest(choose(x, y), dtype))
    check(f"__h{stem}", [a, b], expected)
    check(f"__h{stem}_nan", [a, b], np.where(np.isnan(x) | np.isnan(y), NAN, expected))


def test_classification(dtype):
    a = every_value(dtype)
    check("__hisnan", [a], np.isnan(doubles(a)))
    check("__hisinf", [a], codes(np.where(np.isinf(doubles(a)), np.sign(doubles(a)), 0).astype(np.int32)))


UNARY = {
    "hsqrt": (np.sqrt, mpmath.sqrt),
    "hrsqrt": (lambda x: 1 / np.sqrt(x), lambda x: 1 / mpmath.sqrt(x)),
    "hrcp": (np.reciprocal, lambda x: 1 / x),
    "hexp": (np.exp, mpmath.exp),
    "hexp2": (np.exp2, lambda x: 2**x),
    "hexp10": (lambda x: 10**x, lambda x: 10**x),
    "hlog": (np.log, mpmath.log),
    "hlog2": (np.log2, lambda x: mpmath.log(x, 2)),
    "hlog10": (np.log10, mpmath.log10),
    "hsin": (np.sin, mpmath.sin),
    "hcos": (np.cos, mpmath.cos),
    "htanh": (np.tanh, mpmath.tanh),
    "hrint": (np.rint, None),
    "htrunc": (np.trunc, None),
    "hceil": (np.ceil, None),
    "hfloor": (np.floor, None),
    "__habs": (np.abs, None),
    "__hneg": (np.negative, None),
}


@pytest.mark.parametrize("name", UNARY)
def test_every_input_is_correctly_rounded(dtype, name):
    quick, precise = UNARY[name]
    a = every_value(dtype)
    values = quick(doubles(a))
    for i in np.flatnonzero(nearest(values * (1 - 1e-12), dtype) != nearest(values * (1 + 1e-12), dtype)):
        with mpmath.workprec(200):  # too near a tie to trust NumPy: only true ties are
            values[i] = tie = precise(mpmath.mpf(float(a[i])))
            assert values[i] == tie
    expected = nearest(values, dtype)
    check(name, [a], expected)
    # A NaN in the other lane sends every input down the path for special values.
    paired = f"{name}2" if name.startswith("__") else f"h2{name[1:]}"
    check(paired, [pairs(a, np.full_like(a, np.nan))], packed(expected, NAN))


def test_fast_math_changes_three_functions(dtype):
    a = every_value(dtype)
    x = a.astype(np.float32)
    for stem in "sin", "cos", "tanh":
        if (stem == "tanh") == (dtype is np.float16):
            fast = doubles(getattr(devmath, f"__{stem}f")(x))
            expected = nearest(np.where((abs(x) < 2.0**-126) & (stem == "sin"), x, fast), dtype)
        else:
            expected = codes(getattr(devmath, f"h{stem}")(a))
        check(f"h{stem}", [a], expected, "fast_math")


@pytest.mark.parametrize("mode", MODES)
def test_from_float32(dtype, mode):
    x = around_boundaries(dtype, np.float32)
    check(f"__float2{NAMES[dtype]}_{mode}", [x], rounded(doubles(x), dtype, mode))
    check(f"__float2{NAMES[dtype]}_{mode}", [np.uint32([0x7F800001, 0xFFFFFFFF]).view(np.float32)], NAN)


def test_from_float64_rounds_once(dtype):
    x = around_boundaries(dtype, np.float64)
    check(f"__double2{NAMES[dtype]}", [x], rounded(x, dtype))
    nans = np.uint64([0x7FF0000000000001, 0xFFF5000000000000]).view(np.float64)
    check(f"__double2{NAMES[dtype]}", [nans], [0x7E00, 0xFF40] if dtype is np.float16 else [0x7FC0, 0xFFE8])


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("integer", INTEGERS)
def test_from_integers_rounds_once(dtype, integer, mode):
    x = awkward_integers(INTEGERS[integer])
    check(f"__{integer}2{NAMES[dtype]}_{mode}", [x], rounded(x.astype(object), dtype, mode))


@pytest.mark.parametrize(
    ("integer", "kind", "mode"),
    [*((*entry, mode) for entry in INTEGERS.items() for mode in MODES), ("char", "i1", "rz"), ("uchar", "u1", "rz")],
)
def test_to_integers_saturates(dtype, integer, kind, mode):
    a, limits = every_value(dtype), np.iinfo(kind)
    whole = np.maximum(WHOLE[mode](doubles(a)), limits.min)
    expected = codes(np.where(whole >= limits.max, limits.max, whole.astype(kind)))
    expected[np.isnan(whole)] = 1 << 63 if limits.bits == 64 else 0
    check(f"__{NAMES[dtype]}2{integer}_{mode}", [a], expected)


def test_movement_keeps_every_bit(dtype):
    w, x, y, z = np.random.default_rng(4).permutation(1 << 16).reshape(4, -1)
    single = as_floats(w, dtype)
    a, b = pairs(single, as_floats(x, dtype)), pairs(as_floats(y, dtype), as_floats(z, dtype))
    for name, operands, expected in [
        ("make_{}2", [single, as_floats(z, dtype)], packed(w, z)),
        ("__{0}2{0}2", [single], packed(w, w)),
        ("__low2{}", [a], w),
        ("__high2{}", [a], x),
        ("__low2{}2", [a], packed(w, w)),
        ("__high2{}2", [a], packed(x, x)),
        ("__lows2{}2", [a, b], packed(w, y)),
        ("__highs2{}2", [a, b], packed(x, z)),
        ("__lowhigh2highlow", [a], packed(x, w)),
        ("__{}_as_short", [single], w),
        ("__ushort_as_{}", [codes(single)], w),
    ]:
        check(name.format(NAMES[dtype]), operands, expected)
