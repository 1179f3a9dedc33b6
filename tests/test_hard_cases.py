"""Float64 results that hang on the last bits of a polynomial's highest coefficients.

hard_cases.npz has a row for each argument, and then one of an H100's results. tools/sieve.py and
tools/deep_comparison.py found the arguments: with slightly different coefficients, these results are wrong.
"""

from pathlib import Path

import numpy as np
import pytest
from pin import bounds_of, pin
from sieve import evaluate, polynomials

from devmath._isa import AVAILABLE
from devmath._names import ufunc_for

CASES = dict(np.load(Path(__file__).with_name("hard_cases.npz")))


@pytest.mark.parametrize("name", CASES)
def test_hard_cases(name):
    *arguments, expected = CASES[name]
    for isa in AVAILABLE:
        np.testing.assert_array_equal(ufunc_for(name, isa=isa)(*arguments), expected)


def test_pin_recovers_last_bits():
    true = dict(polynomials())["inverse_trig.atan_series.1"]
    start = true + np.spacing(true) * [*[0] * (len(true) - 3), 2, -7, 11]
    t = np.random.default_rng(0).uniform(0.5, 1, 1 << 20)
    nudge = 16 * np.spacing(true) * (np.arange(len(true)) == len(true) - 3)
    one, other = evaluate(start - nudge, t), evaluate(start + nudge, t)
    threshold = np.maximum(one, other)
    bounds = bounds_of(np.column_stack([t, t, threshold, evaluate(true, t) >= threshold])[one != other])
    assert bounds.misses(start) > 50
    found, misses = pin(bounds, start)
    assert misses == 0 and found.tolist() == true.tolist()
