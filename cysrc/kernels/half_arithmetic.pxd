# Half and bfloat16 arithmetic. Each operation gives a float32 that narrows to the correctly rounded result.
# A sum, product or quotient needs no care: float32 has 2p + 2 bits for a format of p, so rounding twice is harmless.
from lanes cimport *
from kernels.directed cimport fma_to_odd
from kernels.formats cimport BFLOAT16, SIGN_16, Format, high_lane, low_lane, make_pair, narrow, widen
from kernels.policy cimport magnitude


cdef inline f32 fma_rescaled(f32 a, f32 b, f32 c) noexcept nogil:
    """For bfloat16 operands whose product leaves the range in which float32 holds it exactly.

    A product up to 2**129 can still cancel to a finite sum: it is formed at a quarter of its size.
    One below 2**-134 cannot move c, and only gives its sign to a zero.
    """
    cdef mask huge = magnitude(a * b) > 2.0**126
    cdef f32 scale = select(huge, f32(0.25), 1.0)
    # An addend that the scaling would lose still has to break a tie.
    cdef f32 addend = select(magnitude(c) < 1.0, c, c * scale)
    cdef f32 total = fma_to_odd(a * scale, b, addend) / scale
    return select((magnitude(a * b) < 2.0**-134) | (total != total), fma(a, b, c), total)


cdef inline f32 fused(f32 a, f32 b, f32 c, Format format) noexcept nogil:
    if format == BFLOAT16 and not STATIC_ROUNDING:
        if any((magnitude(a * b) > 2.0**126) | (magnitude(a * b) < 2.0**-134) & (a != 0.0) & (b != 0.0)):
            return outlined_f32(fma_rescaled, a, b, c)
    return fma_to_odd(a, b, c)


cdef inline f32 half_fma(u16 a, u16 b, u16 c, Format format) noexcept nogil:
    return fused(widen(a, format), widen(b, format), widen(c, format), format)


cdef inline f32 relu(f32 x) noexcept nogil:
    return select(x <= 0.0, 0.0, x)


cdef inline u32 complex_fma(u32 a, u32 b, u32 c, Format format) noexcept nogil:
    """Two rounded steps: c + re(a) * b, and then that + i im(a) * b."""
    cdef u16 re = narrow(half_fma(low_lane(a), low_lane(b), low_lane(c), format), format)
    cdef u16 im = narrow(half_fma(low_lane(a), high_lane(b), high_lane(c), format), format)
    re = narrow(half_fma(high_lane(a) ^ SIGN_16, high_lane(b), re, format), format)
    im = narrow(half_fma(high_lane(a), low_lane(b), im, format), format)
    return make_pair(re, im)
