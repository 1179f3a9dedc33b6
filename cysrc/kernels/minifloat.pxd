# The 8-, 6- and 4-bit floats, and the e8m0 scale.
#
# CUDA's enums are operands, so they can differ between lanes. An interpretation of 1 gives one
# fraction bit to the exponent: e4m3 becomes e5m2, and e2m3 becomes e3m2.
from lanes cimport *
from kernels.formats cimport NAN_16, SIGN_16, double_to_odd
from kernels.policy cimport INFINITY, INFINITY_32, high_word, magnitude

cdef enum:
    ROUND_ZERO = 1

cdef enum Minifloat:  # the exponent and fraction bits, as two hexadecimal digits
    E4M3 = 0x43
    E5M2 = 0x52
    E2M3 = 0x23
    E3M2 = 0x32
    E2M1 = 0x21


cdef inline int fraction_bits(Minifloat format) noexcept nogil:
    return format & 15


cdef inline int exponent_bits(Minifloat format) noexcept nogil:
    return format >> 4


cdef inline int exponent_bias(Minifloat format) noexcept nogil:
    return (1 << exponent_bits(format) - 1) - 1


cdef inline int sign_position(Minifloat format) noexcept nogil:
    return exponent_bits(format) + fraction_bits(format)


cdef inline u32 encode_magnitude(f32 x, mask truncate, mask second, Minifloat one, Minifloat other) noexcept nogil:
    """The code of |x| in `other` where `second`, and else in `one`, as if the exponent had no upper end.

    Adding a power of two whose ULP is the format's spacing near x rounds x, and leaves the
    significand in the low bits. A carry out of it lands in the exponent, as it should.
    """
    cdef f32 size = minimum(magnitude(x), 2.0**17)
    cdef i32 least = select(second, i32(128 - exponent_bias(other) << 23), 128 - exponent_bias(one) << 23)
    cdef i32 binade = maximum(as_i32(bits(size) & INFINITY_32), least)
    cdef i32 dropped = select(second, i32(23 - fraction_bits(other) << 23), 23 - fraction_bits(one) << 23)
    cdef f32 shifter = as_f32(binade + dropped)
    cdef f32 shifted = size + shifter
    cdef u32 above = as_u32(binade - least)
    cdef u32 code = select(second, above >> 23 - fraction_bits(other), above >> 23 - fraction_bits(one))
    code = code + (bits(shifted) - bits(shifter))
    return select(truncate & (shifted - shifter > size), code - 1, code)


cdef inline u32 with_sign(u32 code, f32 x, Minifloat format) noexcept nogil:
    return code | bits(x) >> 31 - sign_position(format) & 1 << sign_position(format)


cdef inline u32 to_fp8(f32 x, i32 saturation, i32 interpretation) noexcept nogil:
    """The code after the greatest finite one is NaN in e4m3, and infinity in e5m2."""
    cdef mask second = interpretation != 0
    cdef u32 limit = select(second, u32(0x7c), 0x7f) - as_u32(saturation)
    cdef u32 code = minimum(encode_magnitude(x, i32(0) != 0, second, E4M3, E5M2), limit)
    return select(x != x, 0x7f, with_sign(code, x, E4M3))


cdef inline u32 double_to_fp8(f64 x, i32 saturation, i32 interpretation) noexcept nogil:
    """Unlike the other sources, a float64 NaN keeps its sign, and in e5m2 one bit of its payload."""
    cdef u32 nan, code = to_fp8(double_to_odd(x), saturation, interpretation)
    if any(x != x):
        nan = high_word(x) >> 24 & 0x80 | select(interpretation != 0, high_word(x) >> 18 & 1 | 0x7e, 0x7f)
        return select(x != x, nan, code)
    return code


cdef inline u32 to_finite(f32 x, i32 interpretation, i32 rounding, Minifloat one, Minifloat other) noexcept nogil:
    """For formats that have neither infinity nor NaN."""
    cdef uint32_t greatest = (1 << sign_position(one)) - 1
    cdef u32 code = minimum(encode_magnitude(x, rounding == ROUND_ZERO, interpretation != 0, one, other), greatest)
    return select(x != x, greatest, with_sign(code, x, one))


cdef inline u32 to_fp6(f32 x, i32 interpretation, i32 rounding) noexcept nogil:
    return to_finite(x, interpretation, rounding, E2M3, E3M2)


cdef inline u32 to_fp4(f32 x, i32 interpretation, i32 rounding) noexcept nogil:
    return to_finite(x, interpretation, rounding, E2M1, E2M1)


cdef inline u32 to_e8m0(f32 x, i32 saturation, i32 rounding) noexcept nogil:
    """The code is float32's exponent field. Code 0 stands for 2**-127, which is subnormal there."""
    cdef f32 size = magnitude(x)
    cdef mask upward = (rounding != ROUND_ZERO) & (size > 2.0**-127)
    cdef u32 code = select(upward, bits(size) + 0x7fffff, bits(size)) >> 23
    return select(x != x, 0xff, minimum(code, 0xff - as_u32(saturation)))


cdef inline u32 double_to_e8m0(f64 x, i32 saturation, i32 rounding) noexcept nogil:
    """Toward zero, a finite value never overflows."""
    cdef f32 size = magnitude(double_to_odd(x))
    return to_e8m0(select(magnitude(x) < INFINITY, minimum(size, 1.5 * 2.0**127), size), saturation, rounding)


cdef inline u16 decode(u16 code, Minifloat format) noexcept nogil:
    """Lines the fields up with a half's, and corrects the bias. Bits above the sign are ignored."""
    cdef i16 signed_fields = as_i16(code << 15 - sign_position(format)) >> 5 - exponent_bits(format)
    cdef u16 half = as_u16(signed_fields) & (SIGN_16 | (1 << 10 + exponent_bits(format)) - 1)
    return half if format == E5M2 else to_half(from_half(half) * (1 << 15 - exponent_bias(format)))


cdef inline u16 from_fp8(u16 code, i32 interpretation) noexcept nogil:
    cdef u16 second = to_u16(interpretation) != 0
    cdef u16 is_nan = code & 0x7f > select(second, u16(0x7c), 0x7e)
    return select(is_nan, NAN_16, select(second, decode(code, E5M2), decode(code, E4M3)))


cdef inline u16 from_fp6(u16 code, i32 interpretation) noexcept nogil:
    return select(to_u16(interpretation) != 0, decode(code, E3M2), decode(code, E2M3))


cdef inline u16 from_fp4(u16 code, i32 interpretation) noexcept nogil:
    return decode(code, E2M1)


cdef inline u16 from_e8m0(u16 code) noexcept nogil:
    """A bfloat16."""
    code = code & 0xff
    return select(code == 0xff, NAN_16, maximum(code << 7, 0x40))
