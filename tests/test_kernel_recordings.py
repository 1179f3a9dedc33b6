"""The examples and the formulas against what an H100 returned for their CUDA twins."""

import json

import numpy as np
import pytest

import devmath
import examples
from devmath.testing import assert_same_bits
from examples.formulas import FORMULAS, PATTERNS, registry

RECORDED = json.loads(registry.RECORDING.read_text())


@pytest.mark.parametrize("name", examples.NAMES)
def test_example(name):
    assert_same_bits(examples.run_twin(name), examples.recorded(name, "output"))


@pytest.mark.parametrize("flags", registry.FLAG_SETS)
@pytest.mark.parametrize("name", FORMULAS | PATTERNS)
def test_formula(name, flags):
    formula = (FORMULAS | PATTERNS)[name]
    kernel = devmath.kernel(formula.function, **registry.FLAG_SETS[flags])
    ours = registry.checksums(formula, lambda arguments: np.atleast_2d(kernel(*arguments)))
    # Where two float64 NaNs meet, which one survives depends on the compiler's choice of registers.
    compared = 2 if formula.dtype == np.float64 else 3
    assert ours[:compared] == RECORDED[name][flags][:compared]


def test_pow_without_fmad():
    """It differs from the default build for about one input in 100,000. These results are an H100's."""
    x, y = (
        [85.43907697627517, 0.01021319552552192, 1.4809408373691295],
        [4.864857978383032, 4.484406587709753, -3.637295630700261],
    )
    unfused = devmath.kernel(devmath.pow, fmad=False)(x, y)
    assert unfused.tolist() == [2495943605.8656363, 1.1810583967449212e-09, 0.23971981611309096]
    assert (unfused != devmath.pow(x, y)).all()


@pytest.mark.parametrize(
    ("name", "count"), {"log": 31, "log2": 31, "log10": 31, "erfcinv": 31, "normcdfinv": 15}.items()
)
def test_ftz_reaches_the_float64_logarithm(name, count):
    function, x = getattr(devmath, name), -5e-324 * np.array([1, count, count + 1])
    assert np.isnan(function(x)).all()
    assert_same_bits(devmath.kernel(function, ftz=True)(x), function([0.0, 0.0, x[-1]]))
