"""devmath.convert and the narrow conversions, against exact references."""

import math
import pickle
from itertools import product

import numpy as np
import pytest
from exact_rounding import MODES, round_to_bits
from ml_dtypes import (
    bfloat16,
    finfo,
    float4_e2m1fn,
    float6_e2m3fn,
    float6_e3m2fn,
    float8_e4m3fn,
    float8_e4m3fnuz,
    float8_e5m2,
    float8_e8m0fnu,
    int4,
)
from numpy.testing import assert_array_equal
from short_floats import around_boundaries, awkward_integers, codes, doubles, every_value, rounded
from support import bits, run_python

import devmath
from devmath import convert

FP8 = [float8_e4m3fn, float8_e5m2]
FINITE = [float6_e2m3fn, float6_e3m2fn, float4_e2m1fn]
HALVES = [np.float16, bfloat16]
FLOATS = [*HALVES, np.float32, np.float64]
INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]
SIGNED_MINIFLOATS = FP8 + FINITE
MINIFLOATS = [*SIGNED_MINIFLOATS, float8_e8m0fnu]


def inputs(source, target):
    """Numbers of the source type that probe the target's rounding, and their exact values."""
    if source in INTEGERS:
        x = awkward_integers(source)
        return x, x.astype(object)
    x = around_boundaries(target, source) if source in (np.float32, np.float64) else every_value(source)
    x = x[~np.isnan(doubles(x))]
    return x, doubles(x)


@pytest.mark.parametrize("source", FLOATS + INTEGERS + MINIFLOATS)
@pytest.mark.parametrize("target", SIGNED_MINIFLOATS)
def test_to_minifloats(source, target):
    x, values = inputs(source, target)
    for mode, saturate in [("rn", None), ("rn", True), ("rn", False) if target in FP8 else ("rz", None)]:
        result = convert(x, target, mode, saturate)
        assert result.dtype == target
        saturated = saturate is not False and source is not target
        assert_array_equal(codes(result), rounded(values, target, mode, saturated))


def e8m0_code(value, upward, saturate):
    size = abs(value)
    if size == math.inf:
        return 255 - saturate
    exponent = size.bit_length() - 1 if isinstance(size, int) else math.frexp(size)[1] - 1
    return min(max(exponent + (upward and size > 2.0**exponent) + 127, 0), 255 - saturate) if size else 0


@pytest.mark.parametrize("source", [*FLOATS, np.int32, np.int64, np.uint64, float8_e5m2])
def test_to_e8m0(source):
    x, values = inputs(source, bfloat16)
    chosen = slice(None, None, 1 + x.size // 4000 | 1)
    for mode, saturate in product(["rz", "ru"], [True, False]):
        expected = [e8m0_code(value, mode == "ru", saturate) for value in values[chosen].tolist()]
        # Toward zero, no finite number overflows.
        expected = np.where((mode == "rz") & np.isfinite(doubles(x[chosen])), np.minimum(expected, 254), expected)
        assert_array_equal(codes(convert(x[chosen], float8_e8m0fnu, mode, saturate)), expected)


@pytest.mark.parametrize("source", [*HALVES, np.float32, *INTEGERS, *MINIFLOATS])
@pytest.mark.parametrize("target", HALVES)
def test_to_halves(source, target):
    x, values = inputs(source, target)
    for mode in MODES:
        assert_array_equal(codes(convert(x, target, mode)), rounded(values, target, mode))


@pytest.mark.parametrize("source", [np.int32, np.uint64, np.int64, np.float64])
@pytest.mark.parametrize("target", [np.float32, np.float64])
def test_to_wide_floats(source, target):
    x = awkward_integers(source)[::7] if source in INTEGERS else 1.37 ** np.arange(-350, 300) * (-1) ** np.arange(650)
    for mode in MODES:
        assert bits(convert(x, target, mode)) == [round_to_bits(value, target, mode) for value in x.tolist()]


@pytest.mark.parametrize("source", MINIFLOATS + HALVES)
@pytest.mark.parametrize("target", [np.float32, np.float64])
def test_widening_is_exact(source, target):
    x = every_value(source)
    result, expected = doubles(convert(x, target)), doubles(x)
    assert_array_equal(result, expected)
    assert_array_equal(np.signbit(result[result == 0]), np.signbit(expected[result == 0]))


@pytest.mark.parametrize(
    ("x", "dtype", "expected"),
    [
        (1 + 2**-24, "f4", [1, 1, 1 + 2**-23, 1]),
        (-(2**24) - 3, "f4", [-(2**24) - 4, -(2**24) - 2, -(2**24) - 2, -(2**24) - 4]),
        (2**53 + 1, "f8", [2**53, 2**53, 2**53 + 2, 2**53]),
        (np.uint32(2**32 - 1), "f8", [2**32 - 1] * 4),
        (-2.5, "i4", [-2, -2, -2, -3]),
        (np.float32(-1), "u8", [0] * 4),
        (np.float16(65504), "i2", [32767] * 4),
        (float8_e4m3fn(1.5), "i8", [2, 1, 2, 1]),
        (True, "f2", [1] * 4),
        (257, "u1", [1] * 4),
    ],
)
def test_each_rounding(x, dtype, expected):
    results = [convert(x, dtype, mode) for mode in MODES]
    assert [result.item() for result in results] == expected
    assert {type(result) for result in results} == {np.dtype(dtype).type}


def test_saturation_and_nans():
    assert doubles(convert([464, 465, -np.inf], float8_e4m3fn)).tolist() == [448, 448, -448]
    assert bits(convert([464, 465, -465], float8_e4m3fn, saturate=False)) == [0x7E, 0x7F, 0xFF]
    assert convert([2**60, 0.5, 1e300], np.float16).tolist() == [np.inf, 0.5, np.inf]
    assert convert(65520.0, np.float16) == np.inf
    nan = np.float32([np.nan, -np.nan])
    for target in SIGNED_MINIFLOATS:
        assert bits(convert(nan, target)) == [(1 << finfo(target).bits - 1) - 1] * 2
    assert bits(convert(nan, float8_e8m0fnu, "rz")) == [0xFF, 0xFF]
    nan = np.uint64([0x7FF8 << 48, 0xFFF8 << 48, 0x7FF4 << 48]).view(np.float64)
    assert bits(convert(nan, float8_e5m2)) == [0x7E, 0xFE, 0x7F]


@pytest.mark.parametrize(
    ("x", "arguments", "error", "message"),
    [
        (1.0, [float8_e4m3fn, "rz"], ValueError, "takes a rounding of 'rn', and got 'rz'"),
        (1.0, [float4_e2m1fn, "ru"], ValueError, "'rn' or 'rz'"),
        (1.0, [float8_e8m0fnu], ValueError, "'ru' or 'rz', and got 'rn'"),
        (1.0, [np.float16, "rd"], ValueError, "from float64 to float16 takes a rounding of 'rn'"),
        (np.float16(1), [np.int8], ValueError, "takes a rounding of 'rz'"),
        (1.0, [np.float32, "up"], ValueError, "got 'up'"),
        (1.0, [float6_e2m3fn, "rn", False], ValueError, "always saturates"),
        (1.0, [np.int32, "rn", False], ValueError, "always saturates"),
        (1.0, [np.float16, "rn", True], ValueError, "never saturates"),
        (300, [np.int8, "rn", True], ValueError, "never saturates"),
        (1.0, [float8_e5m2, "rn", "yes"], TypeError, "saturate"),
        (np.float32(1), [np.int8], TypeError, "no conversion from float32 to int8"),
        (1.0, [float8_e4m3fnuz], TypeError, "float8_e4m3fnuz"),
        (float8_e4m3fnuz(1), [np.float32], TypeError, "float8_e4m3fnuz"),
        (1, [int4], TypeError, "int4"),
        (1j, [np.float32], TypeError, "complex128"),
        ("1", [np.float32], TypeError, "U1"),
        (2**70, [np.float32], TypeError, "object"),
        ([2**60 + 1, 0.5], [np.float32], TypeError, "would round these integers"),
        (1.0, [bool], TypeError, "cannot return bool"),
        (1.0, [">f4"], TypeError, "cannot return >f4"),
        (1.0, [np.float32, "rn", None, np.empty(())], TypeError, "returns float32, and out is float64"),
    ],
)
def test_refusals(x, arguments, error, message):
    with pytest.raises(error, match=message):
        convert(x, *arguments)


@pytest.mark.parametrize("target", [float8_e4m3fn, np.float32])
def test_layouts_and_out(target):
    x = np.random.default_rng(0).uniform(-500, 500, (70, 90)).astype(np.float32)
    expected = codes(convert(x, target))
    assert_array_equal(codes(convert(x.T[::-2], target)), expected.T[::-2])
    assert_array_equal(codes(convert(x.astype(">f4"), target)), expected)
    assert convert(x[:0], target).shape == (0, 90)
    out = np.empty((2, 70, 180), target)[..., ::2]
    assert convert(x, target, out=out) is out
    assert_array_equal(codes(out), [expected, expected])
    assert not np.shares_memory(convert(x, target), x)


def test_ml_dtypes_is_imported_only_for_its_types():
    result = run_python(
        "import sys, devmath; devmath.convert(1.5, 'f2'); assert 'ml_dtypes' not in sys.modules;"
        "print(devmath.convert(465, 'float8_e4m3fn'))"
    )
    assert result.stdout == "448\n", result.stderr


def test_enum_spellings():
    assert devmath.__nv_saturation_t is devmath.saturation_t
    assert devmath.__NV_SATFINITE is devmath.SATFINITE is devmath.saturation_t(1)
    assert [devmath.E4M3, devmath.E5M2, devmath.E2M3, devmath.E3M2, devmath.E2M1] == [0, 1, 0, 1, 0]
    assert pickle.loads(pickle.dumps(devmath.cudaRoundPosInf)) is devmath.cudaRoundMode(2)
    assert devmath.cvt_float_to_fp8(465.0, devmath.SATFINITE, devmath.E4M3) == 0x7E


def test_enums_may_differ_between_elements():
    x = around_boundaries(float8_e5m2, np.float32)
    saturation, interpretation = np.random.default_rng(1).integers(0, 2, (2, x.size))
    each = [rounded(doubles(x), target, "rn", saturate) for target in FP8 for saturate in (False, True)]
    expected = np.choose(2 * interpretation + saturation, each)
    assert_array_equal(devmath.cvt_float_to_fp8(x, saturation, interpretation), expected)


@pytest.mark.parametrize(
    ("name", "enums"),
    [
        ("fp8", (2, 0)),
        ("fp8", (0, -1)),
        ("fp8", (2**32, 0)),
        ("fp8", (2**70, 0)),
        ("fp8", (0, [0, -(2**70)])),
        ("fp6", (0, 2)),
        ("fp4", (1, 0)),
        ("fp4", (0, 3)),
        ("e8m0", (0, 0)),
        ("e8m0", (0, 3)),
    ],
)
def test_enums_that_the_device_rejects(name, enums):
    with pytest.raises(ValueError, match=r"got -?\d+ for a parameter that runs from \d to \d"):
        getattr(devmath, f"cvt_float_to_{name}")(1.0, *enums)


def test_pairs_put_x_in_the_low_bits():
    pair = devmath.as_float2([1.0, -6.0])
    assert devmath.cvt_float2_to_fp8x2(pair, devmath.NOSAT, devmath.E4M3) == 0xCC38
    assert devmath.cvt_float2_to_fp6x2(pair, devmath.E2M3, devmath.cudaRoundZero) == 0x3C08
    assert devmath.cvt_float2_to_fp4x2(pair, devmath.E2M1, devmath.cudaRoundNearest) == 0xF2
    assert devmath.cvt_float2_to_e8m0x2(pair, devmath.NOSAT, devmath.cudaRoundPosInf) == 0x827F
    assert devmath.cvt_fp8x2_to_halfraw2(0xCC38, devmath.E4M3).item() == (1, -6)
    assert devmath.cvt_fp6x2_to_halfraw2(0x3C08, devmath.E2M3).item() == (1, -6)
    assert devmath.cvt_fp4x2_to_halfraw2(0xF2, devmath.E2M1).item() == (1, -6)
    assert devmath.cvt_e8m0x2_to_bf162raw(0x827F).item() == (1, 8)
