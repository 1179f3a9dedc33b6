"""The corners of argument reduction, which random samples do not reach."""

import mpmath
import numpy as np
import pytest

import devmath

precisions = pytest.mark.parametrize(("dtype", "suffix"), [(np.float32, "f"), (np.float64, "")])


def assert_within_two_ulps(results, reference, x):
    with mpmath.workprec(1200):
        expected = np.array([float(reference(mpmath.mpf(float(value)))) for value in x], x.dtype)
    np.testing.assert_array_max_ulp(results, expected, 2)


def nearest_to_right_angles(digits, exponent):
    """The m * 2**exponent with m < 2**digits that is closest to a multiple of pi/2, by continued fractions."""
    with mpmath.workprec(1400):
        rest, previous, m = mpmath.ldexp(2 / mpmath.pi, exponent), 0, 1
        while m < 2**digits:
            rest = 1 / mpmath.frac(rest)
            previous, m = m, int(rest) * m + previous
    return previous * 2.0**exponent


@precisions
def test_huge_angles_next_to_multiples_of_a_right_angle(dtype, suffix):
    info = np.finfo(dtype)
    digits = info.nmant + 1
    x = np.array([nearest_to_right_angles(digits, e) for e in range(info.maxexp - digits + 1)], dtype)
    x[::2] *= -1
    sine, cosine = getattr(devmath, f"sincos{suffix}")(x)
    assert_within_two_ulps(sine, mpmath.sin, x)
    assert_within_two_ulps(cosine, mpmath.cos, x)


@precisions
def test_half_turns_keep_their_quadrant_around_every_power_of_two(dtype, suffix):
    powers = np.ldexp(dtype(1), np.arange(np.finfo(dtype).nmant + 4))
    for power in np.concatenate([powers, -powers]):
        # One call per power: a huge neighbour would send every lane down the slow path.
        x = power + np.spacing(power) * np.arange(-8, 1, dtype=dtype) / 2
        for part in x[:-1], x[-1:]:
            sine, cosine = getattr(devmath, f"sincospi{suffix}")(part)
            assert_within_two_ulps(sine, mpmath.sinpi, part)
            assert_within_two_ulps(cosine, mpmath.cospi, part)
