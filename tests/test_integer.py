"""The integer and SIMD functions against their definitions in Python integers."""

import operator
import random
import re
from itertools import product

import numpy as np
import pytest
from support import assert_bits, typed_sample

import devmath
from devmath import catalogue
from devmath._kinds import bit_width, dtype_of

ROWS = [row for row in catalogue.functions() if row.family in ("integer", "simd")]


def wrap(value, width, signed):
    value %= 1 << width
    return value - (value >> width - 1 << width) if signed else value


def parts(word, width, signed):
    return [wrap(word >> start, width, signed) for start in range(0, 32, width)]


def nth_set(mask, base, offset):
    if offset == -(2**31):
        return 0
    places = range(base, 32) if offset > 0 else range(base, -1, -1) if offset < 0 else [base]
    ones = [place for place in places if mask >> place & 1] if base < 32 else []
    count = max(abs(offset), 1)
    return ones[count - 1] if count <= len(ones) else -1


def joined(low, high):
    return high << 32 | low


def dot(first, second):
    return sum(map(operator.mul, first, second))


def integer_reference(name, width, signed):
    definitions = {
        "l*abs": abs,
        "u?l*min": min,
        "u?l*max": max,
        "brev(ll)?": lambda a: int(f"{a:0{width}b}"[::-1], 2),
        "clz(ll)?": lambda a: width - (a % 2**width).bit_length(),
        "ffs(ll)?": lambda a: next((place + 1 for place in range(width) if a >> place & 1), 0),
        "popc(ll)?": int.bit_count,
        "byte_perm": lambda a, b, c: sum((joined(a, b) >> 8 * (c >> 4 * k & 7) & 255) << 8 * k for k in range(4)),
        "fns": nth_set,
        "funnelshift_l": lambda a, b, c: joined(a, b) << c % 32 >> 32,
        "funnelshift_lc": lambda a, b, c: joined(a, b) << min(c, 32) >> 32,
        "funnelshift_r": lambda a, b, c: joined(a, b) >> c % 32,
        "funnelshift_rc": lambda a, b, c: joined(a, b) >> min(c, 32),
        "u?hadd": lambda a, b: (a + b) // 2,
        "u?rhadd": lambda a, b: (a + b + 1) // 2,
        "u?mul24": lambda a, b: wrap(a, 24, signed) * wrap(b, 24, signed),
        "u?mul(64)?hi": lambda a, b: a * b >> width,
        "u?sad": lambda a, b, c: abs(a - b) + c,
        "dp4a": lambda a, b, c: dot(parts(a, 8, signed), parts(b, 8, signed)) + c,
        "dp2a_lo": lambda a, b, c: dot(parts(a, 16, signed), parts(b, 8, signed)[:2]) + c,
        "dp2a_hi": lambda a, b, c: dot(parts(a, 16, signed), parts(b, 8, signed)[2:]) + c,
    }
    (definition,) = (function for pattern, function in definitions.items() if re.fullmatch(pattern, name))
    return definition


def lane_reference(name):
    """What a SIMD intrinsic does to one lane, with that lane's width and sign, all read from its name."""
    if match := re.fullmatch(r"vi(add)?(min|max)3?_([su])(16|32)(?:x2)?(_relu)?", name):
        adds, extreme, sign, bits, relu = match.groups()

        def choose(*values):
            if adds:
                values = wrap(values[0] + values[1], int(bits), sign == "s"), values[2]
            chosen = min(values) if extreme == "min" else max(values)
            return max(chosen, 0) if relu else chosen

        return choose, int(bits), sign == "s"

    stem, sign, saturates, count = re.fullmatch(r"v(abs|\w+?)([su]?)(s?)([24])", name).groups()
    width, signed = 32 // int(count), sign != "u"
    low = -(2 ** (width - 1)) if signed else 0
    operation = {
        "absdiff": lambda a, b: abs(a - b),
        "sad": lambda a, b: abs(a - b),
        "avg": lambda a, b: (a + b + (a + b > 0)) // 2,
        "hadd": lambda a, b: (a + b) // 2,
        "min": min,
        "max": max,
    }.get(stem) or getattr(operator, stem[3:] if stem[:3] in ("cmp", "set") else stem)

    def lane(*values):
        result = operation(*values) * (-1 if stem.startswith("cmp") else 1)
        return min(max(result, low), low + 2**width - 1) if saturates else result

    return lane, width, signed


def reference(row):
    name = row.name.removeprefix("__")
    if row.family == "integer":
        return integer_reference(name, bit_width(row.inputs[0]), row.inputs[0][0] == "i")
    lane, width, signed = lane_reference(name)

    def whole(*words):
        results = list(map(lane, *(parts(word, width, signed) for word in words)))
        return sum(results) if "sad" in name else sum(r % 2**width << width * k for k, r in enumerate(results))

    return whole


def operands(row):
    """The edges crossed with each other, then words of random length and words made of extreme bytes."""
    draw, width = random.Random(1), bit_width(row.inputs[0])
    edges = [0, 1, -1, 31, 32, 2 ** (width - 1), 2 ** (width - 1) - 1]

    def word():
        extremes = int.from_bytes(bytes(draw.choices([0, 1, 0x7F, 0x80, 0x81, 0xFF], k=width // 8)))
        short = draw.getrandbits(draw.randint(1, width))
        return draw.choice([draw.getrandbits(width), extremes, short, -short, short << draw.randrange(width)])

    cases = [*product(edges, repeat=len(row.inputs)), *([word() for _ in row.inputs] for _ in range(400))]
    if row.name == "__fns":
        cases += [(word(), base, offset) for base in range(34) for offset in range(-34, 35)]
    return [
        [wrap(value, width, kind[0] == "i") for value, kind in zip(case, row.inputs, strict=True)] for case in cases
    ]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.key)
def test_definition(row):
    cases, (output,), define = operands(row), row.outputs, reference(row)
    assert_bits(row.name, "default", row.inputs, cases, [define(*case) % 2 ** bit_width(output) for case in cases])
    assert getattr(devmath, row.name)(*typed_sample(row, 8)).dtype == dtype_of(output)


def one(dtype, value=1):
    return np.array([value], dtype)


@pytest.mark.parametrize("name", ["min", "max"])
@pytest.mark.parametrize(
    ("first", "second", "common"),
    [
        ("?", "?", "i4"),
        ("i1", "u1", "i4"),
        ("u2", "u2", "i4"),
        ("i2", "u4", "u4"),
        ("i4", "u4", "u4"),
        ("u4", "i8", "i8"),
        ("i4", "u8", "u8"),
        ("i8", "u8", "u8"),
        ("i8", "f4", "f4"),
        ("f2", "f2", "f4"),
        ("f4", "f8", "f8"),
        ("u8", "f8", "f8"),
    ],
)
def test_mixed_operands_follow_the_usual_conversions(name, first, second, common):
    function = getattr(devmath, name)
    assert function(one(first), one(second)).dtype == function(one(second), one(first)).dtype == common


def test_a_negative_int_beside_an_unsigned_is_large_as_in_c():
    assert devmath.min(one("i4", -1), one("u4", 5)) == 5
    assert devmath.max(one("i1", -1), one("u4", 5)) == 2**32 - 1
    assert devmath.max(one("i4", -1), one("u8", 5)) == 2**64 - 1
    assert devmath.min(one("i8", -1), one("u4", 5)) == -1


@pytest.mark.parametrize("dtype", ["i4", "u4", "i8", "u8", "f4", "f8"])
def test_python_integers_adapt_to_the_array(dtype):
    for result in devmath.max(one(dtype), 3), devmath.min(3, one(dtype, 7)):
        assert (result.dtype, result.tolist()) == (dtype, [3])


def test_python_numbers_alone_are_c_literals():
    results = devmath.min(1, 2), devmath.max(1, 2**40), devmath.max(1, 2**63), devmath.min(1, 2.5), devmath.abs(-3)
    assert [result.dtype for result in results] == ["i4", "i8", "u8", "f8", "i4"]
    assert results == (1, 2**40, 2**63, 1, 3)


def test_a_python_float_is_not_truncated_beside_integers():
    assert devmath.max(one("i4"), 2.5) == 2.5


def test_abs_keeps_values_that_its_rows_can_hold():
    assert devmath.abs(one("i1", -128)) == 128
    assert devmath.abs(one("u4", 2**32 - 1)) == 2**32 - 1
    assert devmath.abs(one("i4", -(2**31))) == -(2**31)
    assert devmath.abs(one("f4", -0.5)).dtype == "f4"


def test_hadd_averages_integers_and_adds_halves():
    assert devmath.__hadd(7, 9) == devmath.__hadd(one("u1", 7), one("i8", 9)) == 8
    for result in devmath.__hadd(one("f2", 7), 9), devmath.__hadd(7.0, 9), devmath.__hadd(one("i4", 7), one("f2", 9)):
        assert (result.dtype, result) == ("f2", 16)


@pytest.mark.parametrize("name", ["__nv_min", "__nv_max", "__nv_hadd"])
def test_libdevice_names_are_not_overloaded(name):
    function = getattr(devmath, name)
    assert function(one("u8"), one("i8")).dtype == "i4"
    with pytest.raises(TypeError):
        function(one("f2"), one("f2"))
    with pytest.raises(OverflowError):
        function(one("i8", 2**40), 1)


@pytest.mark.parametrize(("name", "terms"), [("__dp4a", 4), ("__dp2a_lo", 2), ("__dp2a_hi", 2)])
def test_dot_products_take_their_sign_from_a_32_bit_operand(name, terms):
    function = getattr(devmath, name)
    ones = 0x01010101 if terms == 4 else 0x00010001
    assert function(one("i4", ones), -1, 0) == function(ones, 0xFFFFFFFF, np.int32(0)) == -terms
    assert function(one("u4", ones), -1, 0) == function(one("i8", ones), one("u4", 2**32 - 1), 0) == 255 * terms
    for undecided in 1, [1], one("i8"), one("i1"):
        with pytest.raises(TypeError, match="int32 or uint32"):
            function(undecided, 1, 0)


def test_integer_parameters_take_either_sign_but_no_more_bits():
    assert devmath.__popc(-1) == devmath.__popc(2**32 - 1) == 32
    assert devmath.__clzll(2**64 - 1) == 0
    for too_wide in 2**32, -(2**31) - 1, one("u8", 2**32):
        with pytest.raises(OverflowError):
            devmath.__popc(too_wide)
    with pytest.raises(TypeError):
        devmath.__popc(1.0)
