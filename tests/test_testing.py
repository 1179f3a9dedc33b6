import ml_dtypes
import numpy as np
import pytest

import devmath
from devmath.testing import NAN_DISTANCE, assert_same_bits, ulp_distance

NARROW = [np.float16, *(getattr(ml_dtypes, name) for name in ml_dtypes.__all__ if "float" in name)]


@pytest.mark.parametrize("dtype", NARROW)
def test_distance_counts_the_numbers_between(dtype):
    every = np.arange(2 ** ml_dtypes.finfo(dtype).bits, dtype=f"u{np.dtype(dtype).itemsize}").view(dtype)
    with np.errstate(invalid="ignore"):
        numbers = every[~np.isnan(every)]
    _, places = np.unique(numbers.astype(np.float64), return_inverse=True)
    assert ulp_distance(numbers, numbers[3]).tolist() == abs(places - places[3]).tolist()


@pytest.mark.parametrize(("dtype", "infinity"), [(np.float32, 0x7F800000), (">f8", 0x7FF << 52)])
def test_distance_at_the_edges(dtype, infinity):
    a = np.array([0.0, -np.inf, np.nan, np.nan, np.finfo(dtype).max], dtype)
    assert ulp_distance(a, [-0.0, np.inf, -np.nan, 1, np.inf]).tolist() == [0, 2 * infinity, 0, NAN_DISTANCE, 1]


def test_distance_needs_one_format():
    for a, b in (np.float32(1), np.float64(1)), (np.int32(1), np.int32(1)):
        with pytest.raises(TypeError, match="one floating-point format"):
            ulp_distance(a, b)


def test_same_bits_pass():
    x = np.float32([[np.nan, -0.0], [1, 2]])
    assert_same_bits(x.T, x.astype(">f4").T)
    assert_same_bits(devmath.as_float2(x), devmath.as_float2(x.copy()))
    assert_same_bits(np.float16([0.1, 0.1]), 0.1)
    assert_same_bits(np.uint8([1, 2]), [1, 2])
    assert_same_bits(np.int32([]), [])
    assert_same_bits(np.float32(2**70), 2**70)
    assert_same_bits(devmath.as_half2([[0.1, 2]]), [[0.1, 2]])
    assert_same_bits(devmath.frexpf([12]), ([0.75], [4]))


def test_the_report():
    expected = np.float32([[1, 1, 1], [1, 0, 1]])
    actual = (expected.view(np.uint32) + np.uint32([[0, 1, 1], [7, 2**31, 0]])).view(np.float32)
    with pytest.raises(AssertionError) as failure:
        assert_same_bits(actual, expected, "softmax")
    assert str(failure.value).splitlines() == [
        "softmax",
        "4 of 6 float32 values differ (66.7%)",
        "worst at index (1, 0): 7 ulp apart",
        "  actual   0x3f800007  1.0000008",
        "  expected 0x3f800000  1.0",
        "distances in ulp:",
        "  0 (zero's sign, NaN's bits)  1  ##########",
        "                            1  2  ####################",
        "                         5-16  1  ##########",
    ]


@pytest.mark.parametrize(
    ("actual", "expected", "message"),
    [
        (np.float32(1), np.float64(1), "types differ"),
        (np.ones((1, 2), np.float32), [np.ones(2) + 1e-9], "types differ"),
        ((np.float32(1), np.int64(2**60)), (np.float32(1), np.int64(2**60 + 1)), "item 1"),
        (np.ones(2), np.ones((1, 2)), "shapes differ"),
        (np.float32(np.nan), np.float32(1), "a NaN and a number"),
        (np.float32(np.nan), -np.float32(np.nan), "NaN's bits"),
        (np.int8([-128]), np.int8([127]), "255 apart"),
        (np.array([True]), np.array([False]), "1 of 1 bool"),
        (np.ones(2, ml_dtypes.float8_e4m3fn), 1.25, "2 ulp"),
    ],
)
def test_failures(actual, expected, message):
    with pytest.raises(AssertionError, match=message):
        assert_same_bits(actual, expected)
