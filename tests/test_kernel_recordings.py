"""The examples and the formulas against what an H100 returned for their CUDA twins."""

import json

import numpy as np
import pytest

import devmath
import examples
from devmath.testing import assert_same_bits
from examples.formulas import FORMULAS, registry

RECORDED = json.loads(registry.RECORDING.read_text())


@pytest.mark.parametrize("name", examples.NAMES)
def test_example(name):
    results = examples.run_twin(name, examples.recorded(name, "input"))
    for ours, theirs in zip(results, examples.recorded(name, "output"), strict=True):
        assert_same_bits(ours, theirs)


@pytest.mark.parametrize("flags", registry.FLAG_SETS)
@pytest.mark.parametrize("name", FORMULAS)
def test_formula(name, flags):
    formula = FORMULAS[name]
    kernel = devmath.kernel(formula.function, **registry.FLAG_SETS[flags])
    ours = registry.checksums(formula, lambda arguments: np.atleast_2d(kernel(*arguments)))
    # Where two float64 NaNs meet, which one survives depends on the compiler's choice of registers.
    compared = 2 if formula.dtype == np.float64 else 3
    assert ours[:compared] == RECORDED[name][flags][:compared]
