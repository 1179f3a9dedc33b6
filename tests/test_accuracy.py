"""Every approximate function against mpmath, within CUDA's documented bound."""

import mpmath
import numpy as np
import pytest
import worst_errors
from support import bits

import devmath
from devmath.verification import accuracy, domains, references
from devmath.verification.accuracy import Errors
from devmath.verification.bounds import BOUNDS, bounds_of

FUNCTIONS = {function.name: function for function in accuracy.approximate_functions()}
NARROW = [name for name, function in FUNCTIONS.items() if function.outputs[0] != "f64"]
SAVED = worst_errors.saved()


def assert_within_bounds(name, found):
    for bound in BOUNDS[name]:
        worst = found[bound.instead or bound]
        assert worst.share <= 1, f"{bound.instead or bound}: {worst}"


def test_every_function_has_a_reference_a_bound_and_a_saved_search():
    assert [name for name, function in FUNCTIONS.items() if not references.reference_name(function)] == []
    assert set(BOUNDS) == set(FUNCTIONS) == set(SAVED)
    assert [name for name in FUNCTIONS if set(SAVED[name]["worst"]) != set(map(str, bounds_of(name)))] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_against_mpmath(name):
    """On fresh inputs, and on the worst ones that a long search found."""
    varied = np.transpose(domains.varied_inputs(FUNCTIONS[name], 2000, seed=1)).tolist()
    hard = [accuracy.Worst(*worst).arguments for worst in SAVED[name]["worst"].values()]
    found = accuracy.worst_among(FUNCTIONS[name], varied + hard)
    assert_within_bounds(name, found)
    assert all(found[bound].share > 1 for bound in BOUNDS[name] if bound.instead), "the documented bound holds"


@pytest.mark.parametrize("name", NARROW)
def test_against_the_float64_function(name):
    function = FUNCTIONS[name]
    columns = domains.varied_inputs(function, 1 << 16, seed=2)
    assert_within_bounds(name, accuracy.worst_errors(function, columns, accuracy.against_float64(function, columns)))


def test_the_fast_pair_has_the_tighter_bound_of_its_sine():
    x = np.linspace(-np.pi, np.pi, 9999)
    assert bits(devmath.__sincosf(x)) == bits([devmath.__sinf(x), devmath.__cosf(x)])


def test_errors_are_measured_as_cuda_does():
    largest, step = float(np.finfo(np.float32).max), 2.0**-23
    cases = [  # the result, the exact value, and the distance from its rounding
        (1 + 2 * step, 1 + 0.6 * step, 1),
        (1 - step, 1 + 0.4 * step, 2),
        (-(2.0**-149), 2.0**-148, 3),
        (np.inf, 1e39, 0),
        (np.inf, largest, 1),
        (np.nan, 1.0, np.inf),
    ]
    results, exact, distances = np.transpose(cases).copy()
    errors = Errors(results.astype(np.float32), exact)
    assert errors.size("ulp").tolist() == distances.tolist()
    np.testing.assert_allclose(errors.in_ulps()[:3], [1.4, -1.4, -3], rtol=1e-6)


def test_the_references_that_mpmath_lacks_or_loses_in_the_tails():
    with mpmath.workprec(references.PRECISION):
        for y in map(mpmath.mpf, [5e-324, 1e-100, 0.3, 0.9, 1.999999]):
            assert mpmath.almosteq(mpmath.erfc(references.erfcinv(y)) / y, 1, 1e-22)
        for x in map(mpmath.mpf, [3, 2**50, 2**51]):
            assert mpmath.almosteq(
                references.erfcx(x) * mpmath.sqrt(mpmath.pi) / mpmath.hyperu(0.5, 0.5, x * x), 1, 1e-22
            )
