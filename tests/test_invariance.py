"""Layout, neighbours, threads and the caller's floating-point state change no bit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import STATES, as_tuple, bits, environment, floating_point_state, typed_sample

import devmath
from devmath import _isa, catalogue
from devmath._kinds import dtype_of
from devmath._names import ufunc_for

FUNCTIONS = catalogue.functions()
functions = st.sampled_from(FUNCTIONS)
LAYOUTS = ["plain", "stepped", "reversed", "unaligned", "swapped", "column"]


def laid_out(array, layout):
    """The same values in other memory."""
    if layout == "swapped" and "bfloat16" not in str(array.dtype):
        return array.astype(array.dtype.newbyteorder())
    if layout == "unaligned":
        copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype)
    else:
        step = {"stepped": 2, "reversed": -1, "column": 3}.get(layout, 1)
        copy = np.zeros(abs(step) * array.size, array.dtype)[::step]
    copy[...] = array
    return copy


def call(ufunc, *arguments, **keywords):
    return [bits(result) for result in as_tuple(ufunc(*arguments, **keywords))]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.key)
def test_neighbours_change_no_bit(function):
    """In a block of its own, an ordinary value takes none of the rare paths that a mixed block takes."""
    ufunc = ufunc_for(function.name)
    inputs = [column[::8] for column in typed_sample(function, 4096)]
    together = as_tuple(ufunc(*inputs))
    alone = as_tuple(ufunc(*(np.repeat(column, 64) for column in inputs)))
    assert [bits(result[::64]) for result in alone] == [bits(result) for result in together]


@given(functions, st.integers(0, 2500), st.data())
def test_layout_changes_no_bit(function, size, data):
    ufunc = ufunc_for(function.name, isa=data.draw(st.sampled_from(_isa.AVAILABLE)))
    inputs = [column[4096 - size :] for column in typed_sample(function, 4096)]
    outputs = [np.zeros(size, dtype_of(kind)) for kind in function.outputs]
    moved = [laid_out(array, data.draw(st.sampled_from(LAYOUTS))) for array in inputs + outputs]
    before = [array.tobytes() for array in moved[: len(inputs)]]
    ufunc(*moved)
    results = [bits(array.astype(plain.dtype)) for array, plain in zip(moved[len(inputs) :], outputs, strict=True)]
    assert results == call(ufunc_for(function.name), *inputs)
    assert before == [array.tobytes() for array in moved[: len(inputs)]]


@given(functions, st.data())
def test_broadcasting_changes_no_bit(function, data):
    shapes = st.sampled_from([(), (1,), (70,), (5, 1), (5, 70), (3, 1, 1)])
    inputs = []
    for column in typed_sample(function, 4096):
        shape = data.draw(shapes)
        array = column[-int(np.prod(shape)) :].reshape(shape)
        inputs.append(np.array(array, order=data.draw(st.sampled_from("CF"))))
    ufunc = ufunc_for(function.name)
    assert call(ufunc, *inputs) == call(ufunc, *(array.copy() for array in np.broadcast_arrays(*inputs)))


@given(functions, st.sampled_from(list(STATES)), st.sampled_from(["default", "ftz"]))
def test_floating_point_state_changes_no_bit_and_is_kept(function, state, mode):
    ufunc, inputs = ufunc_for(function.name, mode), typed_sample(function, 4096)
    expected = call(ufunc, *inputs)
    with floating_point_state(state), np.errstate(all="raise"):
        before = list(environment())
        results = ufunc(*inputs)
        after = list(environment())
    assert [bits(result) for result in as_tuple(results)] == expected
    assert after == before


@given(st.integers(0, 3000), st.tuples(*[st.tuples(st.integers(0, 70), st.sampled_from([1, 1, 2, -1, -2]))] * 3))
def test_overlapping_operands_act_as_copies(size, placements):
    memory = np.random.default_rng(size).random(6200, np.float32)
    a, b, out = (memory[start:][::step][:size] for start, step in placements)
    expected = devmath.__fsub_rz(a.copy(), b.copy())
    assert devmath.__fsub_rz(a, b, out=out) is out
    assert bits(out) == bits(expected)


def test_an_output_may_overlap_an_input_of_another_width():
    doubles = np.random.default_rng(0).random(5000)
    expected = devmath.__double2float_rd(doubles)
    assert bits(devmath.__double2float_rd(doubles, out=doubles.view(np.float32)[:5000])) == bits(expected)
    widened = devmath.__float2ll_ru(expected)
    assert bits(devmath.__float2ll_ru(doubles.view(np.float32)[:5000], out=doubles.view(np.int64))) == bits(widened)


@pytest.mark.parametrize("name", ["asinf", "__fmaf_rd", "__sincosf", "__hfma2", "__double2ll_ru"])
@pytest.mark.parametrize("step", [1, -3])
def test_threads_change_no_bit(name, step, four_threads):
    function = next(function for function in FUNCTIONS if function.name == name)
    inputs = [np.tile(column, 1000 * abs(step))[::step][7:] for column in typed_sample(function, 4096)]
    with floating_point_state("up"):
        threaded = as_tuple(ufunc_for(name)(*inputs))
    devmath.set_num_threads(1)
    assert [r.tobytes() for r in threaded] == [r.tobytes() for r in as_tuple(ufunc_for(name)(*inputs))]


@pytest.mark.parametrize("columns", [3, 1000, 20_000])
@pytest.mark.parametrize("layout", ["sliced", "transposed", "row", "column", "narrow", "swapped", "overlapping"])
def test_threads_share_a_matrix_of_any_layout(columns, layout, four_threads):
    memory = np.random.default_rng(0).uniform(1, 9, (1_200_000 // columns, columns + 1)).astype(np.float32)
    a = memory[:, :-1]
    b = {
        "sliced": memory.copy()[::-1, 1:],
        "transposed": np.asfortranarray(a[::-1]),
        "row": a[1].copy(),
        "column": a[:, 1:2].copy(),
        "narrow": a.astype(np.uint8),
        "swapped": a.astype(">f8"),
        "overlapping": memory[::-1, 1:],
    }[layout]
    expected = devmath.powf(a.ravel(), np.broadcast_to(b, a.shape).astype(np.float32).ravel()).tobytes()
    assert devmath.powf(a, b).tobytes() == expected
    assert devmath.powf(a, b, out=a) is a
    assert a.tobytes() == expected
