"""The generalised ufuncs norm and rnorm, which the catalogue's element-wise tests leave out."""

import json
import math
import pickle

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from record_norms import DIGESTS, MODES, SIZES, components, digest
from support import STATES, bits, floating_point_state

import devmath
from devmath import _isa, catalogue
from devmath._names import ufunc_for

ROWS = catalogue.generalised_functions()
CASES = [(row.name, row.outputs[0], mode) for row in ROWS for mode in MODES[row.outputs[0]]]
VECTORS = np.random.default_rng(0).normal(size=(7, 45, 5))


@pytest.mark.parametrize("isa", _isa.AVAILABLE)
@pytest.mark.parametrize(("name", "kind", "mode"), CASES)
def test_the_bits_are_the_gpus(name, kind, mode, isa):
    array = components(kind).view(np.float32 if kind == "f32" else np.float64)
    results = [ufunc_for(name, mode, isa)(sliding_window_view(array, size)) for size in SIZES]
    assert digest(results) == json.loads(DIGESTS.read_text())[f"{name} {mode}"]


@pytest.mark.parametrize(("name", "dtype", "scale"), [("normf", np.float32, 1e30), ("norm", np.float64, 1e300)])
def test_squares_neither_overflow_nor_underflow(name, dtype, scale):
    vectors = np.concatenate([VECTORS[0] * scale, VECTORS[1] / scale]).astype(dtype)
    exact, tolerance = np.array([math.hypot(*vector) for vector in vectors.tolist()]), 3 * np.finfo(dtype).eps
    np.testing.assert_allclose(getattr(devmath, name)(vectors), exact, rtol=tolerance)
    np.testing.assert_allclose(getattr(devmath, f"r{name}")(vectors), 1 / exact, rtol=tolerance)


def test_any_axis_and_layout():
    expected = devmath.norm(VECTORS)
    assert expected.shape == (7, 45)
    assert bits(devmath.norm(np.moveaxis(VECTORS, 2, 0).copy(), axis=0)) == bits(expected)
    assert bits(devmath.norm(VECTORS[::-1, :, ::-1].copy()[::-1, :, ::-1])) == bits(expected)
    assert bits(devmath.norm(VECTORS.astype(">f8"), keepdims=True)) == bits(expected[..., None])
    assert bits(devmath.norm(VECTORS[3, 4])) == bits(expected[3, 4])


def test_the_output_may_be_a_component():
    vectors = VECTORS.copy()
    devmath.norm(vectors, out=vectors[::-1, :, 0])
    assert bits(vectors[::-1, :, 0]) == bits(devmath.norm(VECTORS))


def test_many_vectors_on_several_threads(four_threads):
    many = devmath.rnormf(np.tile(VECTORS[0], (7000, 1)))
    assert np.array_equal(many, np.tile(devmath.rnormf(VECTORS[0]), 7000))


def test_arguments_are_converted_as_in_c():
    assert devmath.normf([3, 4]).dtype == np.float32
    assert devmath.normf([1e300, 1]) == np.inf
    assert bits(devmath.normf([2**60 + 2**36 + 1])) == 0x5D800001
    assert bits(devmath.normf(VECTORS)) == bits(devmath.normf(VECTORS.astype(np.float32)))


@pytest.mark.parametrize("state", STATES)
def test_the_callers_floating_point_state_changes_nothing(state):
    tiny = VECTORS * 1e-39
    expected = devmath.normf(tiny)
    with floating_point_state(state):
        result = devmath.normf(tiny)
    assert bits(result) == bits(expected)


def test_refusals():
    with pytest.raises(ValueError, match="at least one component"):
        devmath.norm(np.ones((2, 0)))
    with pytest.raises(ValueError, match="dimensions"):
        devmath.norm(3.0)
    with pytest.raises(TypeError, match="rnormf takes float32, and got complex128"):
        devmath.rnormf([1j])
    assert devmath.norm(np.ones((0, 3))).shape == (0,)


def test_names():
    assert devmath.normf.signature == "(n)->()"
    assert devmath.__nv_rnorm is devmath.fast_math.rnorm is devmath.rnorm
    assert pickle.loads(pickle.dumps(devmath.ftz.normf)) is devmath.ftz.normf is not devmath.normf


def test_a_masked_array_is_refused():
    with pytest.raises(TypeError, match="normf reads whole vectors, and got a masked array"):
        devmath.normf(np.ma.masked_less([[1.0, 2.0]], 2))
