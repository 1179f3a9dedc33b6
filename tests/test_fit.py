"""The fitting tool finds a function's constants again, with devmath standing in for the GPU."""

import numpy as np
import pytest
from fit import Formula, Recording, polish, recover, refine

import devmath


def odd_series(terms):
    return Formula(f"real s = x * x; return fma(horner(s, c, {terms}) * s, x, x);")


def record(function, dtype, count, seed):
    x = np.random.default_rng(seed).uniform(0.01, 0.99, count).astype(dtype)
    return Recording.of([x], function(x))


def fitted(formula, terms, sample):
    return recover(formula, sample.inputs, sample.outputs, [0.1] * terms, rounds=8)


@pytest.mark.parametrize(("name", "dtype", "terms"), [("sinhf", "f4", 4), ("atanf", "f4", 8), ("sinh", "f8", 7)])
def test_the_right_form_misses_nothing(name, dtype, terms):
    formula, sample = odd_series(terms), record(getattr(devmath, name), dtype, 100_000, 0)
    result = fitted(formula, terms, sample)
    assert result.misses == 0
    assert formula(sample.inputs, result.constants).tobytes() == sample.outputs.tobytes()


def test_a_misplaced_rounding_cannot_be_fitted_away():
    formula = Formula("real s = x * x; return fma(horner(s, c, 7), s * x, x);")
    assert fitted(formula, 7, record(devmath.sinh, "f8", 20_000, 0)).misses > 100


def test_disagreements_improve_the_constants():
    formula, sample = odd_series(7), record(devmath.sinh, "f8", 5_000, 0)
    rough = fitted(formula, 7, sample).constants
    compared, unseen = (record(devmath.sinh, "f8", 1_000_000, seed) for seed in (1, 2))
    wrong = compared[compared.misses(formula, rough)]
    refined = refine(formula, rough, sample, wrong, len(compared))
    assert unseen.misses(formula, refined).sum() < unseen.misses(formula, rough).sum() / 2

    hard = compared[compared.misses(formula, rough) | compared.misses(formula, refined)]
    left = hard.misses(formula, refined).sum()
    assert polish(formula, refined, sample, hard, left / len(compared)).misses < left / 2


def test_special_values_are_refused():
    with pytest.raises(ValueError, match="finite"):
        recover(odd_series(1), [np.ones(1)], np.array([np.inf]), [0.1])
