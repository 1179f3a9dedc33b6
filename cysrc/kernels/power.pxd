# What the powers of both precisions share: C's special cases, and repeated squaring.
from lanes cimport *
from kernels.arithmetic cimport multiply_f32
from kernels.policy cimport INFINITY, flip_sign, like, magnitude


cdef inline real saturated_power(real a, real y) noexcept nogil:
    """a**y for a >= 0, where that is 0 or infinite."""
    return select((a < 1.0) ^ (y < 0.0), like(a, 0.0), like(a, INFINITY))


cdef inline real signed_power(real x, real y, real of_magnitude, real nan) noexcept nogil:
    """x**y, given |x|**y wherever |x| is not 1."""
    cdef real result = select(magnitude(x) == 1.0, like(x, 1.0), of_magnitude)
    cdef mask whole = rint(y) == y
    cdef mask odd = whole & (rint(y * 0.5) != y * 0.5)
    cdef mask invalid = (x != x) | (y != y) | (x < 0.0) & (x > -INFINITY) & ~whole
    result = select(invalid, nan, select(odd, flip_sign(result, x), result))
    return select((x == 1.0) | (y == 0.0), like(x, 1.0), result)


cdef inline real flushed_product(real a, real b, bint ftz) noexcept nogil:
    if real is f32:
        return multiply_f32(a, b, ftz)
    else:
        return a * b


cdef inline real power_by_squaring(real x, i32 n, bint ftz) noexcept nogil:
    """x**|n|, from the lowest bit of |n| upward."""
    cdef u32 left = select(n < 0, -as_u32(n), as_u32(n))
    cdef real result = select(left & 1 != 0, x, like(x, 1.0))
    while not all(left <= 1):
        left = left >> 1
        x = flushed_product(x, x, ftz)
        result = select(left & 1 != 0, flushed_product(result, x, ftz), result)
    return result
