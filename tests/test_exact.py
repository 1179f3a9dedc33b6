"""The exactly defined floating-point functions against their definitions in fractions."""

import math
import random
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from exact_rounding import exponent, round_to_float
from support import assert_bits, bits

import devmath
from devmath import _isa
from devmath._kinds import dtype_of
from devmath._names import ufunc_for
from devmath._spellings import rows_by_name

precisions = pytest.mark.parametrize("real", [np.float32, np.float64])
HALF, TWO = Fraction(1, 2), Fraction(2)
NAN, INF = math.nan, math.inf


@cache
def numbers(real):
    """Finite and nonzero: the limits, the neighbours of ties, and short and long fractions of every size."""
    draw, info = random.Random(1), np.finfo(real)
    lowest = info.minexp - info.nmant
    edges = real([info.tiny, 0.5, 1, 1.5, 2.5, 2.0 ** (info.nmant - 1) + 0.5, 2.0**info.nmant + 1, 2.0**63])
    values = [info.smallest_subnormal, info.max, *edges, *np.nextafter(edges, 0), *np.nextafter(edges, INF)]
    for low, high in [(lowest, info.maxexp), (lowest, info.minexp + 3), (-3, 66), (-3, 8)] * 150:
        length = draw.choice([info.nmant, draw.randrange(info.nmant)])
        fraction = 1 + Fraction(draw.getrandbits(length), 2**length)
        values.append(round_to_float(fraction * TWO ** draw.randrange(low, high), real))
    return [float(value) * draw.choice([1, -1]) for value in values]


@cache
def pairs(real):
    """Unrelated numbers, and quotients of every length that are whole, or ties, or next to those."""
    draw = random.Random(2)
    cases = [*product(numbers(real)[:12], repeat=2), *zip(numbers(real), reversed(numbers(real)), strict=True)]
    for b in numbers(real):
        halves = draw.getrandbits(draw.randint(1, np.finfo(real).nmant + 8))
        a = round_to_float(Fraction(b) * halves / 2, real)
        if 0 < abs(a) < float(np.finfo(real).max):
            cases += [(a, b), (-float(np.nextafter(real(a), real(draw.choice([0, INF])))), b)]
    return [(a, b) for a, b in cases if a]


def assert_gives(real, stem, cases, expected, mode="default"):
    """`expected` has a value for each case, or a pair of values where there are two outputs."""
    (row,) = rows_by_name()[stem + "f" * (real is np.float32)]
    outputs = zip(np.array(expected, object).reshape(len(cases), -1).T, row.outputs, strict=True)
    patterns = [bits(np.array(list(values), dtype_of(kind))) for values, kind in outputs]
    assert_bits(row.name, mode, row.inputs, cases, *patterns)


def half_away(value):
    return math.floor(abs(value) + HALF) * (-1 if value < 0 else 1)


ROUNDERS = {"ceil": math.ceil, "floor": math.floor, "trunc": math.trunc, "rint": round, "nearbyint": round}
ROUNDERS["round"] = half_away


@precisions
@pytest.mark.parametrize("stem", ROUNDERS)
def test_rounding_to_whole_numbers(real, stem):
    values = [*numbers(real), *(-a for a in numbers(real))]
    cases, wholes = [(a,) for a in values], [ROUNDERS[stem](Fraction(a)) for a in values]
    assert_gives(real, stem, cases, [math.copysign(whole, a) for whole, a in zip(wholes, values, strict=True)])
    if stem in ("rint", "round"):
        saturated = [min(max(whole, -(2**63)), 2**63 - 1) for whole in wholes]
        for prefix in "l", "ll":
            assert_gives(real, prefix + stem, [*cases, (INF,), (NAN,)], [*saturated, 2**63 - 1, -(2**63)])


@precisions
def test_splitting(real):
    cases = [(a,) for a in [*numbers(real), 0.0, -0.0, INF, -INF]]
    assert_gives(real, "frexp", cases, [math.frexp(a) for (a,) in cases])
    assert_gives(real, "modf", cases, [math.modf(a) for (a,) in cases])
    exponents = [exponent(Fraction(a)) for a in numbers(real)]
    assert_gives(real, "logb", cases, [*exponents, -INF, -INF, INF, INF])
    assert_gives(real, "ilogb", cases, [*exponents, -(2**31), -(2**31), 2**31 - 1, 2**31 - 1])


@precisions
@pytest.mark.parametrize(("stem", "integer"), [("ldexp", np.int32), ("scalbn", np.int32), ("scalbln", np.int64)])
def test_scaling_rounds_once(real, stem, integer):
    draw, info, limits = random.Random(3), np.finfo(real), np.iinfo(integer)
    cases = []
    for a in numbers(real):
        own = exponent(Fraction(a))
        subnormal, overflowing = info.minexp - draw.randrange(info.nmant + 4), info.maxexp - draw.randrange(2)
        huge = draw.choice([limits.min, limits.max, limits.max // 2 + 1])
        cases += [(a, subnormal - own), (a, draw.choice([overflowing - own, draw.randint(-40, 40), huge]))]
    expected = [round_to_float(Fraction(a) * TWO ** min(max(b, -2200), 2200), real) for a, b in cases]
    assert_gives(real, stem, cases, expected)


@precisions
def test_remainders(real):
    cases = pairs(real)
    truncated, balanced, low_bits = [], [], []
    for a, b in cases:
        quotient = Fraction(a) / Fraction(b)
        truncated.append(round_to_float((quotient - math.trunc(quotient)) * Fraction(b), real) or math.copysign(0, a))
        balanced.append(round_to_float((quotient - round(quotient)) * Fraction(b), real) or math.copysign(0, a))
        low_bits.append(abs(round(quotient)) % 8 * (-1 if quotient < 0 else 1))
    assert_gives(real, "fmod", cases, truncated)
    assert_gives(real, "remainder", cases, balanced)
    assert_gives(real, "remquo", cases, list(zip(balanced, low_bits, strict=True)))


@precisions
def test_arithmetic(real):
    cases = pairs(real)
    exact = [(Fraction(a), Fraction(b)) for a, b in cases]
    assert_gives(real, "fdivide", cases, [round_to_float(a / b, real) for a, b in exact])
    assert_gives(real, "fdim", cases, [round_to_float(max(a - b, 0), real) for a, b in exact])
    # The addend cancels the rounded product, which leaves its error.
    triples = [(a, b, c) for a, b in exact if math.isfinite(c := -round_to_float(a * b, real))]
    assert_gives(real, "fma", triples, [round_to_float(a * b + Fraction(c), real) for a, b, c in triples])

    # No root is within 2**-1200 of a tie, so truncating it there does not change how it rounds.
    roots = [Fraction(math.isqrt(int(abs(Fraction(a)) * 4**1200)), 2**1200) for a in numbers(real)]
    assert_gives(real, "sqrt", [(abs(a),) for a in numbers(real)], [round_to_float(root, real) for root in roots])


@precisions
def test_signs_and_order(real):
    cases = [*pairs(real), *product([0.0, -0.0, 1.0, -INF, INF], repeat=2)]
    for stem, choose in ("fmin", min), ("fmax", max):
        assert_gives(real, stem, cases, [choose(pair, key=lambda x: (x, math.copysign(1, x))) for pair in cases])
        assert_gives(real, stem, [(NAN, -0.0), (2.0, NAN)], [-0.0, 2.0])
    assert_gives(real, "copysign", cases, [math.copysign(a, b) for a, b in cases])
    assert_gives(real, "fabs", [(a,) for a, _ in cases], [abs(a) for a, _ in cases])
    with np.errstate(over="ignore"):
        assert_gives(real, "nextafter", cases, [b if a == b else np.nextafter(real(a), real(b)) for a, b in cases])


def test_saturation():
    values = [*numbers(np.float32), INF, -INF, -0.0, NAN]
    assert_gives(np.float32, "__saturate", [(a,) for a in values], [min(a, 1.0) if a > 0 else 0.0 for a in values])


@precisions
@pytest.mark.parametrize(
    ("name", "single", "double", "holds"),
    [
        ("isnan", "__nv_isnanf", "__nv_isnand", math.isnan),
        ("isinf", "__nv_isinff", "__nv_isinfd", math.isinf),
        ("isfinite", "__nv_finitef", "__nv_isfinited", math.isfinite),
        ("signbit", "__nv_signbitf", "__nv_signbitd", lambda a: math.copysign(1, a) < 0),
    ],
)
def test_classification(real, name, single, double, holds):
    values = [0.0, -0.0, INF, -INF, NAN, -NAN, *numbers(real)]
    spellings = (name, "?"), (single if real is np.float32 else double, "i4")
    for isa, (spelling, dtype) in product(_isa.AVAILABLE, spellings):
        result = ufunc_for(spelling, isa=isa)(real(values))
        assert (result.dtype, result.tolist()) == (dtype, [holds(a) for a in values])


@pytest.mark.parametrize("stem", ["fmod", "remainder"])
def test_undefined_remainders_give_the_new_nan_of_their_precision(stem):
    cases = [(INF, 1.0), (-INF, INF), (1.0, 0.0), (-0.0, -0.0)]
    for real, nan in (np.float32, devmath.nanf("0x3fffff")), (np.float64, -devmath.nan("")):
        assert_gives(real, stem, [*cases, (-3.0, INF), (-0.0, 1.0)], [*[nan] * len(cases), -3.0, -0.0])


TINY = 2.0**-126


@pytest.mark.parametrize(
    ("stem", "operands", "default", "flushed"),
    [
        ("ceil", [TINY / 2], 1.0, 0.0),
        ("floor", [-TINY / 2], -1.0, -0.0),
        ("logb", [TINY / 2], -127.0, -INF),
        ("fmod", [-2.5 * TINY, TINY], -TINY / 2, -0.0),
        ("nextafter", [0.0, -1.0], -(2.0**-149), -TINY),
        ("copysign", [TINY / 2, -1.0], -TINY / 2, -TINY / 2),
        # Just below the smallest normal number: only rounding as a subnormal lifts it.
        ("ldexp", [1 - 2.0**-24, -126], TINY, 0.0),
        ("ldexp", [0.25 - 2.0**-26, -124], TINY, 0.0),
    ],
)
def test_flush_to_zero(stem, operands, default, flushed):
    for mode, expected in ("default", default), ("ftz", flushed), ("fast_math", flushed):
        assert_gives(np.float32, stem, [operands], [expected], mode)


def test_fast_math_approximates_roots_and_quotients():
    x = np.abs(np.float32(numbers(np.float32)))
    assert devmath.fast_math.sqrtf(x).tobytes() == devmath.ptx.sqrt_approx_ftz_f32(x).tobytes()
    assert devmath.fast_math.fdividef(x, x[::-1]).tobytes() == devmath.ptx.div_approx_ftz_f32(x, x[::-1]).tobytes()


@pytest.mark.parametrize(
    ("tags", "payload"),
    [
        (["123", "0x7b", "0X7B", "0173", b"123", "123\0 ends here"], 123),
        (["", "0", "08", "0x", "abc", "12abc", "-1", "+1", " 1", "1\n", "1_0", "0b1", "\N{ARABIC-INDIC DIGIT ONE}"], 0),
        ([str(2**63 + 2**51 + 2**22 + 5)], 2**22 + 5),
        ([str(2**64), hex(2**64 + 1), "1" + "0" * 5000], 2**64 - 1),
    ],
)
def test_nan_tags(tags, payload):
    for tag in tags:
        for single, double in (devmath.nanf(tag), devmath.nan(tag)), (devmath.__nv_nanf(tag), devmath.__nv_nan(tag)):
            assert single.view("u4") == 0x7FC00000 + payload % 2**22
            assert double.view("u8") == 0x7FF8000000000000 + payload % 2**51


def test_a_nan_tag_is_a_string():
    with pytest.raises(TypeError, match="nanf takes a string, and got int"):
        devmath.nanf(1)
