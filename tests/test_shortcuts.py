"""A shortcut gives the bits of the slow path, which one rare lane forces on its neighbours."""

import numpy as np
import pytest

import devmath


def assert_unmoved_by(neighbour, function, x):
    beside = np.column_stack([x, np.full_like(x, neighbour)])
    np.testing.assert_array_equal(function(beside)[:, 0], function(x))


@pytest.mark.parametrize("name", ["log", "log1p"])
def test_a_division_stands_in_for_the_reciprocals_table(name):
    assert_unmoved_by(np.nan, getattr(devmath, name), np.random.default_rng(0).uniform(0.5, 2, 1 << 22))


def test_tanh_chooses_its_power_of_two_as_float32_does():
    random, step = np.random.default_rng(0), np.log(2) / 2
    ties = (random.integers(2, 56, 1 << 20) + 0.5) * step
    offsets = random.choice([-1, 1], ties.size) * 2 ** random.uniform(-24, -14, ties.size)
    # Sorted, so that the arguments that are close to a tie do not send all the others down the slow path.
    assert_unmoved_by(2.5 * step, devmath.tanh, (ties + offsets)[np.argsort(abs(offsets))])
