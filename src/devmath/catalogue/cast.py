"""Conversions between float32, float64 and the 32- and 64-bit integers, and reinterpretations of their bits."""

from collections.abc import Iterator
from itertools import product

from ._schema import ROUNDINGS, Function, Group

FLOATS = {"float": "f32", "double": "f64"}
INTEGERS = {"int": "i32", "uint": "u32", "ll": "i64", "ull": "u64"}


def cast(name: str, signature: str, kernel: str, doc: str, rounding: str = "rn", flushes: bool = False) -> Function:
    return Function(
        name=name,
        family="cast",
        signature=signature,
        kernel=kernel,
        doc=doc,
        libdevice=f"__nv_{name.removeprefix('__').removeprefix('nv_')}",
        rounding=rounding,
        flushes=flushes,
    )


def conversions() -> Iterator[Function]:
    for mode, direction in ROUNDINGS.items():
        doc = f"Convert to float32, rounding {direction}. NaN keeps its sign and its leading payload."
        yield cast(f"__double2float_{mode}", "f64->f32", "double_to_float(a, ftz)", doc, mode)
        for (real, real_type), (integer, integer_type) in product(FLOATS.items(), INTEGERS.items()):
            nan = "0" if real_type == "f32" and "32" in integer_type else "the top bit alone"
            doc = f"Convert to an integer, rounding {direction} and saturating. NaN gives {nan}."
            # Flushing matters only where a subnormal rounds away from zero.
            flushes = real_type == "f32" and (mode == "ru" or (mode == "rd" and integer_type[0] == "i"))
            signature = f"{real_type}->{integer_type}"
            yield cast(f"__{real}2{integer}_{mode}", signature, f"round_to_{integer_type}(a)", doc, mode, flushes)
            if mode == "rn" or real_type == "f32" or "64" in integer_type:
                kernel = f"magnitude(to_{real_type}(a))" if integer_type[0] == "u" else f"to_{real_type}(a)"
                doc = f"Convert an integer to floating point, rounding {direction}."
                yield cast(f"__{integer}2{real}_{mode}", f"{integer_type}->{real_type}", kernel, doc, mode)


SAME_BITS = "The same bits as another type."

GROUP = Group(
    sources=["policy", "cast", "formats"],
    functions=[
        *conversions(),
        cast("__double2hiint", "f64->i32", "as_i32(high_word(a))", "The high 32 bits of a float64."),
        cast("__double2loint", "f64->i32", "as_i32(low_word(a))", "The low 32 bits of a float64."),
        cast("__hiloint2double", "i32 i32->f64", "from_words(as_u32(a), as_u32(b))", "The float64 with words a:b."),
        cast("__double_as_longlong", "f64->i64", "as_i64(a)", SAME_BITS),
        cast("__longlong_as_double", "i64->f64", "as_f64(a)", SAME_BITS),
        cast("__float_as_int", "f32->i32", "as_i32(a)", SAME_BITS),
        cast("__float_as_uint", "f32->u32", "as_u32(a)", SAME_BITS),
        cast("__int_as_float", "i32->f32", "as_f32(a)", SAME_BITS),
        cast("__uint_as_float", "u32->f32", "as_f32(a)", SAME_BITS),
        cast("__nv_float2half_rn", "f32->u16", "narrow(a, HALF)", "The bits of the nearest half. NaN gives 0x7fff."),
        cast("__nv_half2float", "u16->f32", "canonical(widen(a, HALF))", "The value of the half with these bits."),
    ],
)
