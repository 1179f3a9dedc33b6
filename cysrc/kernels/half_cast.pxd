# Conversions between the 16-bit floats and other types, in the loop's rounding mode.
from lanes cimport *
from kernels.formats cimport HALF, SIGN_16, Format, double_to_odd, infinity_bits, narrow, widen
from kernels.policy cimport canonical, high_word, quiet


cdef inline f32 to_float(u16 x, Format format) noexcept nogil:
    """A bfloat16 is only shifted, so its NaNs keep their bits."""
    return canonical(widen(x, format)) if format == HALF else widen(x, format)


cdef inline u16 from_double(f64 x, Format format) noexcept nogil:
    """NaN is quieted, and keeps its sign and its leading payload."""
    cdef u16 result = narrow(double_to_odd(x), format)
    cdef u32 high, payload
    if any(x != x):
        high = high_word(quiet(x))
        payload = (high & 0xfffff) >> (10 if format == HALF else 13)
        return select(x != x, to_u16(high >> 16 & SIGN_16 | infinity_bits(format) | payload), result)
    return result


cdef inline i32 round_between(f32 x, float low, float high) noexcept nogil:
    """For integer types narrower than 32 bits. NaN gives 0."""
    return to_i32(rint(select(x != x, 0.0, minimum(maximum(x, low), high))))
