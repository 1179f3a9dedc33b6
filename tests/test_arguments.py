"""What a function takes, how it converts it, and how it refuses the rest."""

import array
import enum

import ml_dtypes
import numpy as np
import pytest
from support import STATES, bits, floating_point_state

import devmath as dm

BF16 = ml_dtypes.bfloat16
TWICE_ROUNDED = 2**60 + 2**36 + 1  # through float64 it becomes a tie, and then rounds down


def halves(*values, dtype=np.float16):
    return np.array(values, dtype)


@pytest.mark.parametrize(
    "given",
    [
        [0, 1, 3],
        (0.0, 1, 3.0),
        [False, True, 3],
        array.array("d", [0, 1, 3]),
        *(np.array([0, 1, 3], code) for code in "bBhHiIlLqQefdg"),
        np.array([0, 1, 3], ">f8"),
        np.array([0, 1, 3], BF16),
        np.array([0, 1, 3], ml_dtypes.float8_e4m3fn),
    ],
    ids=repr,
)
def test_a_float_parameter_takes_any_real_input(given):
    result = dm.__expf(given)
    assert result.dtype == np.float32
    assert bits(result) == bits(dm.__expf(np.float32([0, 1, 3])))


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (TWICE_ROUNDED, 0x5D800001),
        ([TWICE_ROUNDED], 0x5D800001),
        ([TWICE_ROUNDED, 0.5], 0x5D800001),
        (np.array([TWICE_ROUNDED]), 0x5D800001),
        (np.uint64(TWICE_ROUNDED), 0x5D800001),
        (TWICE_ROUNDED << 40, 0x71800001),
        (-(TWICE_ROUNDED << 40), 0xF1800001),
        ([2**63 + 2**39 + 1, -1], 0x5F000001),
        (10**400, 0x7F800000),
        (np.array([2**24 + 1], np.int32), 0x4B800000),
        (2**24 + 1, 0x4B800000),
        (1e300, 0x7F800000),
        (np.array([2.0**-149]), 1),
        ([2.0**-149], 1),
        (np.array([0.1]), 0x3DCCCCCD),
        (halves(2.0**-24), 0x33800000),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_arguments_are_rounded_once_to_nearest(given, expected, state):
    with floating_point_state(state):
        result = dm.__float_as_uint(given)
    assert np.ravel(result)[0] == expected


def test_narrow_parameters_are_rounded_once():
    assert dm.__hadd2(1 + 2.0**-11 + 2.0**-40, halves(0)) == 1 + 2.0**-10
    assert dm.__hadd2(2**40 + 2**32 + 1, halves(0, dtype=BF16)).astype(float) == 2**40 + 2**33
    assert dm.__dadd_rn(2**53 + 1, 0) == 2**53
    assert dm.__dadd_rn(2**80 + 2**27 + 1, 0) == 2**80 + 2**28


def test_conversion_ignores_the_functions_own_rounding_mode():
    assert dm.__fadd_rz(np.array([0.1]), 0) == np.float32(0.1)


def test_scalars_and_empty_inputs():
    assert type(dm.asinf(0.5)) is type(dm.asinf(np.array(0.5))) is np.float32
    assert dm.asinf([]).dtype == np.float32
    assert dm.__int2float_rn([]).shape == (0,)
    assert dm.__fadd_rn(np.zeros((0, 3)), [1, 2, 3]).shape == (0, 3)


def test_integers_pass_by_bit_pattern():
    assert dm.__uint2float_rz(-1) == 2**32 - 256
    assert dm.__int2float_rn(2**32 - 1) == -1
    assert dm.__int2float_rn(np.array([-1], np.int8)) == -1
    assert dm.__int2float_rn(enum.IntEnum("Count", "ONE").ONE) == 1
    assert dm.__ll2double_rn([2**64 - 1, -2]).tolist() == [-1, -2]
    assert dm.__ull2double_rn(np.array([-(2**11)], np.int32)) == 2**64 - 2**11
    assert dm.__nv_half2float(np.int16(-0x4400)) == -1


@pytest.mark.parametrize(
    "given", [2**32, -(2**31) - 1, 2**64, [0, 2**70], np.array([1, 2**32]), np.uint64(2**63), np.array([[2**40]]).T]
)
def test_an_integer_that_does_not_fit_is_refused(given):
    with pytest.raises(OverflowError, match=r"__int2float_rn takes int32, and -?\d+ does not fit"):
        dm.__int2float_rn(given)


@pytest.mark.parametrize("columns", [1024, 1000])
def test_an_overflow_is_found_by_any_thread(columns, four_threads):
    values = np.zeros((8192, 1024), np.int64)[:, :columns]
    values[-1, -5] = 2**40
    with pytest.raises(OverflowError, match=str(2**40)):
        dm.__int2float_rn(values)


@pytest.mark.parametrize(
    ("given", "described"),
    [
        (1.0, "Python float"),
        ([1, 2.0], "Python float"),
        (np.float32([1]), "float32"),
        (1j, "complex128"),
        ("1", "U1"),
        ([1, "2"], "U"),
        (None, "object"),
        (np.array([1], object), "object"),
        (np.array([1], "m8[s]"), "timedelta"),
        (np.zeros(1, dm.half2), "half2"),
        (np.zeros(1, "i2,i2"), "f0"),
    ],
)
def test_a_wrong_type_is_named(given, described):
    with pytest.raises(TypeError, match=rf"__int2float_rn takes \(int32\), and got \(.*{described}"):
        dm.__int2float_rn(given)


def test_overloads_follow_the_arrays():
    i32, u32, i64, f32, f64 = (np.ones(1, code) for code in ("i4", "u4", "i8", "f4", "f8"))
    for a, b, expected in [
        (1, 2, "i4"),
        (1, 2**40, "i8"),
        (1, 2.0, "f8"),
        ([1, True], 2, "i4"),
        ([1, 2**40], 2, "i8"),
        ((1, 2.0), 2, "f8"),
        (f32, 2.0, "f4"),
        (f32, [2.0], "f4"),
        (f32, i64, "f4"),
        (f32, f64, "f8"),
        (i32, 2.0, "f8"),
        (i32, u32, "u4"),
        (u32, i64, "i8"),
        (u32, 2, "u4"),
        (np.ones(1, "u1"), np.ones(1, "u2"), "i4"),
        (halves(1), halves(1), "f4"),
    ]:
        assert dm.min(a, b).dtype == dm.min(b, a).dtype == expected
    assert dm.__nv_min(i64, i64).dtype == np.int32


def test_half_is_the_default_and_does_not_mix_with_bfloat16():
    assert dm.__hadd(7, 9) == 8
    assert dm.__hadd(7.0, 9).dtype == dm.__hadd(np.ones(1), 9).dtype == np.float16
    assert dm.__hadd(halves(7, dtype=BF16), 9).dtype == BF16
    with pytest.raises(TypeError, match="do not mix"):
        dm.__hadd(halves(1), halves(1, dtype=BF16))
    with pytest.raises(TypeError, match="half2, bfloat162"):
        dm.__hadd2(np.zeros(1, dm.half2), np.zeros(1, dm.bfloat162))


def test_half_bits():
    assert dm.__float2half_rn(1).dtype == np.float16
    assert dm.__nv_float2half_rn(1) == np.uint16(0x3C00)
    assert dm.__half2float(np.uint16(0x3C00)) == dm.__half2float(halves(1)) == dm.__half2float(1.0) == 1
    for other in 0x3C00, [0x3C00], np.int16(0x3C00), np.array([0x3C00]):
        with pytest.raises(TypeError, match="uint16"):
            dm.__half2float(other)


def test_a_list_of_mixed_integers_stays_whole():
    assert dm.__popc([-1, np.uint64(3)]).tolist() == [32, 2]
