"""The peeling tool finds a long polynomial again, with devmath standing in for the GPU."""

import numpy as np
import pytest
from peel import Bounds, peel

import devmath

pytestmark = pytest.mark.skipif(np.finfo(np.longdouble).nmant <= 52, reason="needs a wide long double")


def about_second_zero_of_y0(count):
    x = np.random.default_rng(0).uniform(1.93, 5.52, count).astype(np.float32)
    return x - np.float32(3.9576783) - np.float32(1.0129118e-07), devmath.y0f(x)


def test_the_right_form_misses_nothing():
    t, outputs = about_second_zero_of_y0(30_000)
    coefficients, misses = peel(Bounds.behind(lambda p: p * t, t, outputs), 10)
    values = np.full_like(t, coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        values = devmath.fmaf(values, t, coefficient)
    assert misses == 0
    assert (values * t).tobytes() == outputs.tobytes()


def test_a_wrong_form_is_refuted_without_a_fit():
    t, outputs = about_second_zero_of_y0(1000)
    with pytest.raises(ValueError, match="cannot come from this form"):
        peel(Bounds.behind(lambda p: p * (t + 1), t, outputs), 10)
