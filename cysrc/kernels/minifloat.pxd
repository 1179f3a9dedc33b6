# The 8-, 6- and 4-bit floats, and the e8m0 scale. Their codes travel in u32 lanes.
#
# CUDA's enums are operands, so they can differ between lanes. An interpretation of 1 gives one
# fraction bit to the exponent: e4m3 becomes e5m2, and e2m3 becomes e3m2.
from lanes cimport *
from kernels.formats cimport HALF, double_to_odd, narrow
from kernels.policy cimport INFINITY_32, high_word, magnitude, nan_f32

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


cdef inline int exponent_bias(Minifloat format) noexcept nogil:
    return (1 << (format >> 4) - 1) - 1


cdef inline int sign_position(Minifloat format) noexcept nogil:
    return (format >> 4) + fraction_bits(format)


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
    cdef u32 nan = high_word(x) >> 24 & 0x80 | select(interpretation != 0, high_word(x) >> 18 & 1 | 0x7e, 0x7f)
    return select(x != x, nan, to_fp8(double_to_odd(x), saturation, interpretation))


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


cdef inline f32 decode(u32 code, mask second, Minifloat one, Minifloat other) noexcept nogil:
    """Lines the fields up with a half's, and corrects the bias. Bits above the sign are ignored."""
    cdef u32 fields = code & (1 << sign_position(one)) - 1
    cdef u32 aligned = select(second, fields << 10 - fraction_bits(other), fields << 10 - fraction_bits(one))
    cdef f32 scale = select(second, f32(1 << 15 - exponent_bias(other)), 1 << 15 - exponent_bias(one))
    return from_half(to_u16(aligned | code << 15 - sign_position(one) & 0x8000)) * scale


cdef inline u16 from_fp8(u32 code, i32 interpretation) noexcept nogil:
    return narrow(select(code & 0x7f == 0x7f, nan_f32(), decode(code, interpretation != 0, E4M3, E5M2)), HALF)


cdef inline u16 from_fp6(u32 code, i32 interpretation) noexcept nogil:
    return to_half(decode(code, interpretation != 0, E2M3, E3M2))


cdef inline u16 from_fp4(u32 code, i32 interpretation) noexcept nogil:
    return to_half(decode(code, interpretation != 0, E2M1, E2M1))


cdef inline u16 from_e8m0(u32 code) noexcept nogil:
    """A bfloat16."""
    code = code & 0xff
    return to_u16(select(code == 0xff, 0x7fff, maximum(code << 7, 0x40)))
