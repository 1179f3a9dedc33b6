"""The `rounded` and `cast` families against exact fractions, in every rounding mode."""

import math
import operator
import random
import re
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from exact_rounding import round_to_bits, round_to_float
from support import assert_bits, bits, typed_sample

import devmath
from devmath import _isa, catalogue
from devmath._kinds import bounds, dtype_of
from devmath._names import ufunc_for

TWO, TINY = Fraction(2), 2.0**-126
TO_WHOLE = {"rn": round, "rz": math.trunc, "ru": math.ceil, "rd": math.floor}


def root(square):
    """Exact, or else strictly between the same two 200-bit numbers as the root, so that it rounds alike."""
    shift = 200 - (square.numerator.bit_length() - square.denominator.bit_length()) // 2
    scaled = square * Fraction(4) ** shift
    whole = math.isqrt(math.floor(scaled))
    return (whole + Fraction(whole * whole != scaled, 2)) / TWO**shift


OPERATIONS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "rcp": lambda a: 1 / a,
    "sqrt": root,
    "rsqrt": lambda a: root(1 / a),
    "fma": lambda a, b, c: a * b + c,
}


def exponents(real):
    """Those of the least subnormal number, the least normal one, and the first power of two that overflows."""
    info = np.finfo(real)
    return info.minexp - info.nmant, info.minexp, info.maxexp


def significand(draw, digits):
    """From 1 to 2: any bits, few bits, or close to an end."""
    fraction, cut = draw.getrandbits(digits), draw.randrange(digits + 1)
    fraction = draw.choice([fraction, fraction >> cut << cut, fraction >> cut, 2**digits - 1 - (fraction >> cut)])
    return draw.choice([1, -1]) * (1 + Fraction(fraction, 2**digits))


@cache
def numbers(real):
    draw, (least, normal, top) = random.Random(1), exponents(real)
    spans = [(least, top), (least, normal + 2), (top - 2, top), (-3, 3), (-3, 66)] * 60
    values = [significand(draw, np.finfo(real).nmant) * TWO ** draw.randrange(*span) for span in spans]
    return [round_to_float(value, real, "rz") for value in values]


@cache
def boundaries(real):
    """Exact results at which some mode's rounding changes: numbers, and ties between them, of every size."""
    (least, normal, top), digits = exponents(real), np.finfo(real).nmant
    edges = [TWO**least * k / 4 for k in range(1, 7)]
    edges += [TWO**power * (1 - Fraction(k, 2 ** (digits + 3))) for power in (normal, 0, top) for k in range(9)]
    ties = [Fraction(a) + TWO ** max(math.frexp(a)[1] - digits - 2, least - 1) for a in numbers(real)[:100]]
    return [*edges * 2, *[-edge for edge in edges] * 2, *ties, *map(Fraction, numbers(real)[100:150])]


def around(value, real):
    """The finite numbers on both sides of a value."""
    if abs(value) > float(np.finfo(real).max):
        return []
    near = real(round_to_float(value, real))
    with np.errstate(over="ignore"):
        return [float(x) for x in (np.nextafter(near, -math.inf), near, np.nextafter(near, math.inf)) if np.isfinite(x)]


def aimed_at(target, operation, real, draw):
    """Operands whose exact result is the target, or misses it by very little."""
    digits, least = np.finfo(real).nmant, exponents(real)[0]
    size = target.numerator.bit_length() - target.denominator.bit_length()
    b = significand(draw, digits) * (scale := TWO ** (size // 2))
    rest = target - (c := Fraction(round_to_float(target, real, "rz")))
    if operation in ("add", "sub"):
        return [(float(c), x if operation == "add" else -x) for x in around(rest, real)]
    if operation == "mul":
        return [(a, float(b)) for a in around(target / b, real)]
    if operation == "div":
        return [(a, float(d)) for d in (b / scale**2, 1 / scale) for a in around(target * d, real)]
    if operation == "fma":
        # The product is the rest times 1 - e**2, or 1 + e**3: an error that a wider format would lose.
        e = TWO ** -(digits // 2)
        factors = [(1 + TWO**-digits, 1 - TWO**-digits), (1 + e, 1 - e + e * e), (1, 1)]
        cases = [(rest / scale * p, scale * q, c) for p, q in factors]
        cases += [(a, b, addend) for addend in (0, 2 * c) for a in around((target - addend) / b, real)]
        cases += [(TWO**least, sign * TWO**least, c) for sign in (1, -1)]
        cases += [(a, b, addend) for a in around(target / b, real) for addend in (TWO**least, -(TWO**least))]
        return [tuple(round_to_float(x, real, "rz") for x in case) for case in cases]
    inverse = {"rcp": 1 / target, "sqrt": target**2, "rsqrt": target**-2}[operation]
    return [(a,) for a in around(inverse, real)]


@cache
def operands(operation, real):
    draw, pool = random.Random(2), numbers(real)
    cases = [case for target in boundaries(real) if target for case in aimed_at(target, operation, real, draw)]
    cases += [tuple(draw.choices(pool, k=len(cases[0]))) for _ in pool]
    if operation in ("add", "sub"):  # cancellation
        cases += [(a, sign * b) for a in pool[:60] for b in around(Fraction(a), real) for sign in (1, -1)]
    if operation == "fma":
        pairs = zip(pool[:100], pool[103:], strict=False)
        cases += [(a, b, c) for a, b in pairs for c in around(-Fraction(a) * Fraction(b), real)]
    cases += product([0.0, -0.0, 1.0, -1.0], repeat=len(cases[0]))
    return [tuple(map(abs, case)) for case in cases] if "sqrt" in operation else cases


def flushed(x, ftz):
    return math.copysign(0.0, x) if ftz and abs(x) < TINY else x


def result_bits(exact, real, rounding, ftz):
    """A result is flushed if it is below 2**-126 once rounded to 24 bits, as it is when scaled up."""
    if ftz and abs(exact) < TINY and abs(round_to_float(exact / Fraction(TINY), real, rounding)) < 1:
        return (exact < 0) << 31
    return round_to_bits(exact, real, rounding)


def zero_is_negative(operation, case, rounding):
    """An exact zero has the sign of its terms if they agree. Otherwise, only rounding down gives -0."""
    a, *others = (math.copysign(1, x) < 0 for x in case)
    if operation in ("mul", "div", "fma"):
        a ^= others.pop(0)
    terms = [a, *(negative ^ (operation == "sub") for negative in others)]
    return any(terms) if rounding == "rd" else all(terms)


def assert_gives(row, mode, cases, expected):
    assert_bits(row.name, mode, row.inputs, cases, expected)


def rows(family, pattern):
    chosen = [row for row in catalogue.functions() if row.family == family and re.search(pattern, row.name)]
    cases = [(row, mode) for row in chosen for mode in ["default", "ftz"][: 1 + ("f32" in row.signature)]]
    return pytest.mark.parametrize(("row", "mode"), cases, ids=[f"{row.name}-{mode}" for row, mode in cases])


@rows("rounded", "")
def test_arithmetic(row, mode):
    operation, rounding = re.search("|".join(OPERATIONS), row.name)[0], row.name[-2:]
    real, ftz = dtype_of(row.outputs[0]).type, mode == "ftz" and "ieee" not in row.name
    cases, expected = [], []
    for case in operands(operation, real):
        seen = [flushed(x, ftz) for x in case]
        if seen[-1] == 0 and operation in ("div", "rcp", "rsqrt"):
            continue
        exact = OPERATIONS[operation](*map(Fraction, seen))
        zero = bits(real(-0.0)) * zero_is_negative(operation, seen, rounding)
        cases.append(case)
        expected.append(result_bits(exact, real, rounding, ftz) if exact else zero)
    assert_gives(row, mode, cases, expected)


FLOAT, INTEGER = "(float|double)", "(u?int|u?ll)"
NARROWING, TO_INTEGER, FROM_INTEGER = "double2float", f"{FLOAT}2{INTEGER}_", f"__{INTEGER}2{FLOAT}_"


@rows("cast", NARROWING)
def test_float64_to_float32(row, mode):
    values = [a for target in boundaries(np.float32) for a in around(target, np.float64) if a] + numbers(np.float64)
    expected = [result_bits(Fraction(a), np.float32, row.name[-2:], mode == "ftz") for a in values]
    assert_gives(row, mode, [(a,) for a in values], expected)


@rows("cast", TO_INTEGER)
def test_floats_to_integers(row, mode):
    real, (low, high) = dtype_of(row.inputs[0]).type, bounds(row.outputs[0])
    sizes = 0, 1, 2, 3, *(2**k for k in (22, 23, 24, 31, 32, 51, 52, 53, 63, 64))
    wholes = [sign * size for size in sizes for sign in (1, -1)]
    values = [a for whole in wholes for half in range(-3, 4) for a in around(whole + Fraction(half, 2), real)]
    values += numbers(real)
    seen = [flushed(a, mode == "ftz") for a in values]
    expected = [min(max(TO_WHOLE[row.name[-2:]](Fraction(a)), low), high) for a in seen] + [low, high]
    assert_gives(row, mode, [(a,) for a in (*values, -math.inf, math.inf)], [n % (high - low + 1) for n in expected])


@rows("cast", FROM_INTEGER)
def test_integers_to_floats(row, mode):
    real, (low, high), draw = dtype_of(row.outputs[0]).type, bounds(row.inputs[0]), random.Random(3)
    digits = np.finfo(real).nmant + 1  # with one bit more than the format has, half of the values are ties
    near = [int(significand(draw, digits) * 2**power) for power in [*range(64)] * 8] + [low, high, 0]
    values = [n + step for n in near for step in (-1, 0, 1) if low <= n + step <= high]
    assert_gives(row, mode, [(n,) for n in values], [round_to_bits(n, real, row.name[-2:]) for n in values])


@rows("cast", "nv_float2half")
def test_float32_to_the_bits_of_a_half(row, mode):
    values = [a for target in boundaries(np.float16) for a in around(target, np.float32) if a] + numbers(np.float32)
    assert_gives(row, mode, [(a,) for a in values], [round_to_bits(a, np.float16) for a in values])


@rows("cast", "nv_half2float")
def test_the_bits_of_a_half_to_float32(row, mode):
    values = numbers(np.float16)
    assert_gives(row, mode, [(round_to_bits(a, np.float16),) for a in values], bits(np.float32(values)))


@rows("cast", "_as_")
def test_reinterpretations_keep_every_bit(row, mode):
    (column,) = typed_sample(row, 1000)
    for isa in _isa.AVAILABLE:
        assert bits(ufunc_for(row.name, mode, isa)(column)) == bits(column)


def test_the_words_of_a_float64():
    values = np.array(numbers(np.float64))
    high, low = devmath.__double2hiint(values), devmath.__double2loint(values)
    assert list(zip(bits(high), bits(low), strict=True)) == [divmod(pattern, 2**32) for pattern in bits(values)]
    assert bits(devmath.__hiloint2double(high, low)) == bits(values)
