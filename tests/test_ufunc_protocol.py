"""The keywords and methods that every ufunc has."""

import functools
import itertools
import pickle
import sys

import numpy as np
import pytest
from support import bits, floating_point_state

import devmath as dm

VALUES = np.random.default_rng(0).normal(size=(7, 90))


def test_out_where_and_order():
    x, out = VALUES.astype(np.float32), np.full(VALUES.shape, 7, np.float32)
    assert dm.__expf(x, out=out, where=x > 0) is out
    assert bits(out) == bits(np.where(x > 0, dm.__expf(x), np.float32(7)))
    assert dm.__expf(x.T).flags.f_contiguous
    assert dm.__expf(x, order="F").flags.f_contiguous


def test_where_hides_a_bad_value():
    out = np.zeros(2, np.float32)
    assert dm.__int2float_rn(np.array([1, 2**40]), out=out, where=[True, False]).tolist() == [1, 0]


def test_two_outputs():
    sine = np.empty(VALUES.shape, np.float32)
    results = dm.__sincosf(VALUES, out=(sine, None))
    assert results[0] is sine
    assert [bits(result) for result in results] == [bits(dm.__sinf(VALUES)), bits(dm.__cosf(VALUES))]


def test_out_of_another_type_follows_numpy():
    assert dm.asinf([0.5], out=np.empty(1)) == float(dm.asinf(0.5))
    with pytest.raises(TypeError, match="cast"):
        dm.asinf([0.5], out=np.empty(1, int))
    with pytest.raises(ValueError, match="read-only"):
        dm.asinf(np.zeros(2), out=np.frombuffer(bytes(8), np.float32))
    with pytest.raises(ValueError, match="broadcast"):
        dm.asinf(np.zeros(2), out=np.empty(3, np.float32))


def test_dtype_and_signature_pick_a_row():
    assert dm.asinf(VALUES, dtype="f4").dtype == dm.asinf(VALUES, signature="f->f").dtype == np.float32
    assert dm.min(1, 2, dtype=np.dtypes.Float32DType).dtype == np.float32
    with pytest.raises(TypeError, match="it returns float32"):
        dm.asinf(VALUES, dtype="f8")
    with pytest.raises(ValueError, match="has 2 types"):
        dm.asinf(VALUES, signature="ff->f")


def test_numpy_reports_a_miscounted_call():
    with pytest.raises(TypeError, match="positional arguments"):
        dm.__fadd_rn(1)
    with pytest.raises(TypeError, match="colour"):
        dm.asinf(1, colour=2)


def test_types_lists_the_loops():
    assert dm.__float2int_rd.types == ["f->i"]
    assert np.ufunc.reduce(dm.__fadd_rn, np.float32([1, 2, 3])) == 6


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_reduce_and_accumulate_are_left_folds(axis, step, dtype):
    values = VALUES.astype(dtype)[::step, ::step]
    rows = list(np.moveaxis(values, axis, 0).astype(np.float32))
    folds = [functools.reduce(dm.__fsub_ru, rows[: count + 1]) for count in range(len(rows))]
    with floating_point_state("down"):
        reduced, accumulated = dm.__fsub_ru.reduce(values, axis), dm.__fsub_ru.accumulate(values, axis, dtype="f4")
    assert bits(reduced) == bits(folds[-1])
    assert bits(accumulated) == bits(np.stack(folds, axis))


@pytest.mark.parametrize(
    ("ufunc", "dtype"), [(dm.__dsub_rd, "f8"), (dm.__hsub, "f2"), (dm.atan2f, "f4"), (dm.__vsub4, "u4")]
)
def test_a_fold_of_several_blocks_equals_single_calls(ufunc, dtype):
    values = np.random.default_rng(1).uniform(0, 9, 2500).astype(dtype)
    expected = np.array(list(itertools.accumulate(values, ufunc)))
    assert bits(ufunc.reduce(values)) == bits(expected[-1])
    assert bits(ufunc.accumulate(values, out=values)) == bits(expected)


def test_a_long_fold_stays_in_order(four_threads):
    assert dm.__fadd_rz.reduce(np.full(300_000, 1, np.float32), initial=2**24) == 2**24
    assert dm.__fadd_rn.accumulate(np.ones(300_000))[-1] == 300_000


def test_folds_have_no_identity():
    with pytest.raises(ValueError, match="no identity"):
        dm.__fadd_rn.reduce([])
    with pytest.raises(ValueError, match="not reorderable"):
        dm.__fadd_rn.reduce(VALUES, axis=None)
    with pytest.raises(TypeError, match="returns the type of both"):
        dm.__hiloint2double.reduce([1, 2])
    with pytest.raises(ValueError, match="binary"):
        dm.asinf.reduce([1, 2])


def test_reduceat_outer_and_at():
    assert dm.__fadd_rn.reduceat(np.arange(6.0), [0, 2, 5]).tolist() == [1, 9, 5]
    assert dm.__fmul_rd.outer([1, 2], np.array([[1.0, 10.0]])).tolist() == [[[1, 10]], [[2, 20]]]
    for dtype in "f4", "f8":
        target = np.zeros(3, dtype)
        dm.__fadd_rn.at(target, [0, 0, 2], [1, 2, 4])
        dm.__fsqrt_rn.at(target, [2])
        assert target.tolist() == [3, 0, 2]


def test_outer_reads_its_operands_as_a_call_does():
    assert dm.__fadd_rn.outer([], [1, 2]).shape == (0, 2)
    assert dm.min.outer(range(2), [1]).dtype == np.int32
    assert dm.min.outer([np.float32(1)], 2).dtype == np.float32


def test_methods_pickle():
    assert pickle.loads(pickle.dumps(dm.__fadd_rz.reduce))([1, 2]) == 3


def test_methods_refuse_what_calls_refuse():
    for attempt in (
        lambda: dm.__fadd_rn.reduce(["1", "2"]),
        lambda: dm.__fadd_rn.accumulate([1j, 2j]),
        lambda: dm.__fadd_rn.outer(["1"], [2]),
        lambda: dm.__fadd_rn.at(np.zeros(1, "f4"), [0], "1"),
        lambda: dm.__fadd_rn.at(np.zeros(1, int), [0], 0.5),
        lambda: dm.__nv_min.reduce([1.5, 2.5]),
        lambda: dm.__nv_min.at(np.zeros(1, "i4"), [0], 0.5),
    ):
        with pytest.raises(TypeError, match=r"__fadd_rn|__nv_min"):
            attempt()


def test_overrides_see_the_public_ufunc():
    class Spy:
        def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
            return ufunc, method

    assert dm.__fadd_rn(1, Spy()) == dm.__fadd_rn(1, 2, out=Spy()) == (dm.__fadd_rn, "__call__")
    assert dm.__int2float_rn(0.5, out=(Spy(),)) == dm.__int2float_rn([1], where=Spy())
    assert dm.__fadd_rn.reduce(Spy()) == (dm.__fadd_rn, "reduce")


def test_subclasses_are_kept():
    result = dm.__fadd_rn(np.ma.array([1.0, 2.0], mask=[True, False]), 1)
    assert result.dtype == np.float32 and result.tolist() == [None, 3]


def test_calls_leak_no_references():
    x, out, text = np.zeros(3), np.zeros(3, np.float32), np.array(["1"])
    watched = [x, out, text, out.dtype, x.dtype, type(out.dtype), type(text.dtype), dm.asinf]

    def exercise():
        for _ in range(100):
            dm.asinf(x), dm.asinf(x, out=out), dm.asinf(x[0]), dm.asinf(x[None].T), dm.asinf(x, out, where=True)
            dm.__fadd_rn(x, [1], out=out), dm.__fadd_rn(x[::-1], 1, out=x.view(out.dtype)[:3])
            for bad in (lambda: dm.asinf(text)), (lambda: dm.__int2float_rn(x)):
                with pytest.raises(TypeError):
                    bad()
        return [sys.getrefcount(item) for item in watched]

    assert all(later - earlier < 50 for earlier, later in zip(exercise(), exercise(), strict=True))
