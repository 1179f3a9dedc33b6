# Single operations rounded toward zero or to odd, inside a loop that rounds to nearest.
# Without STATIC_ROUNDING, the exact error of the nearest result tells which way it went.
from lanes cimport *


cdef inline f32 step_toward_zero(f32 nearest, f32 error) noexcept nogil:
    """Truncates nearest + error."""
    return select((as_i32(bits(nearest) ^ bits(error)) < 0) & (error != 0.0), as_f32(bits(nearest) - 1), nearest)


cdef inline f32 add_product_toward_zero(f32 large, f32 a, f32 b) noexcept nogil:
    """large + a * b. The product must be exact, and no greater than `large` unless that is zero."""
    cdef f32 total
    if STATIC_ROUNDING:
        return fma_rounded(a, b, large, ZERO)
    total = large + a * b
    return step_toward_zero(total, a * b - (total - large))


cdef inline f32 multiply_toward_zero(f32 a, f32 b) noexcept nogil:
    """For finite products above 2**-100. Smaller ones may be a unit off."""
    if STATIC_ROUNDING:
        return fma_rounded(a, b, -0.0, ZERO)
    return step_toward_zero(a * b, fma(a, b, -(a * b)))


cdef inline f32 to_f32_toward_zero(i32 x) noexcept nogil:
    """For x >= 0. Shifted by 24, the leading bit clears the one that would round up."""
    return to_f32_truncated(x) if STATIC_ROUNDING else to_f32(x & ~(x >> 24))


cdef inline f32 reciprocal_toward_zero(f32 x) noexcept nogil:
    """For normal results."""
    if STATIC_ROUNDING:
        return divide_truncated(f32(1.0), x)
    cdef f32 nearest = 1.0 / x
    return as_f32(as_i32(nearest) + (as_i32(fma(-x, nearest, 1.0)) >> 31))


cdef inline f32 fma_to_odd(f32 a, f32 b, f32 c) noexcept nogil:
    """Rounding to odd makes a later rounding to 22 bits or fewer correct. The product must be exact."""
    cdef f32 down, total, c_part, error
    if STATIC_ROUNDING:
        down = fma_rounded(a, b, c, DOWN)
        return select(bits(down) & 1 != 0, down, fma_rounded(a, b, c, UP))
    total = a * b + c
    c_part = total - a * b
    error = (a * b - (total - c_part)) + (c - c_part)
    return select((error < 0.0) | (error > 0.0), as_f32(bits(step_toward_zero(total, error)) | 1), total)
