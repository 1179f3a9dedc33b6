# Saturating conversions to integers, in the loop's rounding mode, and float64 to float32.
from lanes cimport *
from kernels.policy cimport SIGN_32, SIGN_64, MIN_NORMAL_32, flush, magnitude


cdef inline i32 round_to_i32(real x) noexcept nogil:
    cdef real whole = rint(x)
    # maximum turns NaN into the lower limit, which is what float64 asks for.
    cdef i32 result = select(whole >= 2.0**31, 0x7fffffff, to_i32(maximum(whole, -2.0**31)))
    if real is f32:
        return select(x != x, 0, result)
    else:
        return result


cdef inline u32 round_to_u32(real x) noexcept nogil:
    cdef real whole = rint(x)
    cdef u32 result = select(whole >= 2.0**32, 0xffffffffU, to_u32(maximum(whole, 0.0)))
    if real is f32:
        return result
    else:
        return select(x != x, SIGN_32, result)


cdef inline i64 round_to_i64(real x) noexcept nogil:
    cdef real whole = rint(x)
    return select(whole >= 2.0**63, 0x7fffffffffffffffLL, to_i64(maximum(whole, -2.0**63)))


cdef inline u64 round_to_u64(real x) noexcept nogil:
    cdef real whole = rint(x)
    return select(x != x, SIGN_64, select(whole >= 2.0**64, 0xffffffffffffffffULL, to_u64(maximum(whole, 0.0))))


cdef inline f32 double_to_float(f64 x, bint ftz) noexcept nogil:
    cdef f32 result = to_f32(x)
    if ftz:
        # As in arithmetic.pxd, the result is judged before it loses bits to the subnormal range.
        return select(magnitude(to_f32(x + x)) < 2 * MIN_NORMAL_32, flush(result * 0.25, True), result)
    return result
