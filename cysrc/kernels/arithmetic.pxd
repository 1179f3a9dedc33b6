# IEEE arithmetic in the loop's rounding mode, with the GPU's flushing and its float64 NaNs.
#
# Under ftz a result is flushed if it is below the smallest normal number once rounded to 24 bits.
# Rounding into the subnormal range can instead lift it to exactly that number: such lanes are
# computed again at twice the scale.
from lanes cimport *
from kernels.policy cimport MIN_NORMAL_32, copy_sign, flush, magnitude, propagate


cdef inline mask is_borderline(f32 result) noexcept nogil:
    return magnitude(result) == MIN_NORMAL_32


cdef inline f32 flush_if_lifted(f32 result, f32 doubled) noexcept nogil:
    cdef mask lifted = is_borderline(result) & (magnitude(doubled) < 2 * MIN_NORMAL_32)
    return select(lifted, copy_sign(f32(0.0), result), result)


cdef inline f32 fma_f32(f32 a, f32 b, f32 c, bint ftz) noexcept nogil:
    cdef f32 result = fma(flush(a, ftz), flush(b, ftz), flush(c, ftz))
    cdef mask a_is_smaller
    if ftz and any(is_borderline(result)):
        a_is_smaller = magnitude(a) < magnitude(b)
        result = flush_if_lifted(
            result, fma(flush(select(a_is_smaller, a, b), True) * 2.0, select(a_is_smaller, b, a), flush(c, True) * 2.0)
        )
    return flush(result, ftz)


cdef inline f32 multiply_f32(f32 a, f32 b, bint ftz) noexcept nogil:
    cdef f32 result = flush(a, ftz) * flush(b, ftz)
    if ftz and any(is_borderline(result)):
        result = flush_if_lifted(result, a * 2.0 * b)
    return flush(result, ftz)


cdef inline f32 divide_f32(f32 a, f32 b, bint ftz) noexcept nogil:
    cdef f32 result = flush(a, ftz) / flush(b, ftz)
    if ftz and any(is_borderline(result)):
        result = flush_if_lifted(result, a * 2.0 / b)
    return flush(result, ftz)


cdef inline f32 nearest_rsqrt(f32 x) noexcept nogil:
    # No float32 has a reciprocal root close enough to a tie for float64's two roundings to matter.
    return to_f32(1.0 / sqrt(to_f64(x)))


cdef inline f64 add_f64(f64 a, f64 b) noexcept nogil:
    return propagate(a + b, a, b, b)


cdef inline f64 subtract_f64(f64 a, f64 b) noexcept nogil:
    return propagate(a - b, a, b, b)


cdef inline f64 multiply_f64(f64 a, f64 b) noexcept nogil:
    return propagate(a * b, a, b, b)


cdef inline f64 divide_f64(f64 a, f64 b) noexcept nogil:
    return propagate(a / b, a, b, b)


cdef inline f64 sqrt_f64(f64 a) noexcept nogil:
    return propagate(sqrt(a), a, a, a)


cdef inline f64 fma_f64(f64 a, f64 b, f64 c) noexcept nogil:
    return propagate(fma(a, b, c), a, c, b)
