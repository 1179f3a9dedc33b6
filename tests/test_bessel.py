"""What the recordings leave out: high orders, mixed orders, and the limit on the order."""

import numpy as np
import pytest

import devmath
from devmath.catalogue._bessel import HIGHEST_ORDER

ANY_ORDER = ["jnf", "ynf", "jn", "yn"]


@pytest.mark.parametrize("name", ANY_ORDER)
def test_orders_past_the_limit_are_refused(name):
    function = getattr(devmath, name)
    assert np.isfinite(function(HIGHEST_ORDER, 2.0 * HIGHEST_ORDER))
    with pytest.raises(ValueError, match=name):
        function([2, HIGHEST_ORDER + 1], 1.0)


@pytest.mark.parametrize("name", ANY_ORDER)
def test_negative_orders_give_nan(name):
    assert np.isnan(getattr(devmath, name)([-1, -7, -(2**31)], 2.5)).all()


@pytest.mark.parametrize("name", ANY_ORDER)
@pytest.mark.parametrize("order", [0, 1])
def test_the_lowest_orders_are_the_named_functions(name, order):
    x = np.linspace(-3, 40, 999)
    named = getattr(devmath, name.replace("n", str(order)))
    assert getattr(devmath, name)(order, x).tobytes() == named(x).tobytes()


@pytest.mark.parametrize("name", ANY_ORDER)
def test_a_neighbour_of_higher_order_changes_nothing(name):
    function, random = getattr(devmath, name), np.random.default_rng(0)
    orders = (2 ** random.uniform(0, 11, 300)).astype(np.int32)
    x = orders * 2 ** random.choice([-120, -30, -3, -0.1, 0.1, 3], orders.size)
    alone = np.array([function(order, value) for order, value in zip(orders, x, strict=True)])
    assert function(orders, x).tobytes() == alone.tobytes()


@pytest.mark.parametrize("order", [100, 5000, HIGHEST_ORDER - 1])
def test_high_orders_satisfy_the_wronskian(order):
    x = order + np.cbrt(order) * np.array([-4.0, -2.0, 2.0, 30.0])  # both sides of the switch to Miller's algorithm
    wronskian = devmath.jn(order + 1, x) * devmath.yn(order, x) - devmath.jn(order, x) * devmath.yn(order + 1, x)
    np.testing.assert_allclose(wronskian, 2 / (np.pi * x), rtol=1e-7)
