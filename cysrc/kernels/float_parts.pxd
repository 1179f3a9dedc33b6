# The sign, exponent, whole part and neighbours of a floating-point number, and the order among them.
from lanes cimport *
from kernels.arithmetic cimport multiply_f32
from kernels.policy cimport *


cdef inline real by_precision(real x, float single, double full) noexcept nogil:
    return like(x, single if real is f32 else full)


cdef inline real with_device_nan(real result, real first, real second) noexcept nogil:
    """Gives a NaN result the bits that the GPU's arithmetic on these operands would."""
    if real is f32:
        return canonical(result)
    else:
        return propagate(result, first, second, second)


cdef inline real absolute_value(real x) noexcept nogil:
    return with_device_nan(magnitude(x), x, x)


cdef inline real round_half_away(real x) noexcept nogil:
    # Adding a whole half would carry the number just below 0.5 up to 1.
    return trunc(x + copy_sign(by_precision(x, 0.5 - 2.0**-25, 0.5 - 2.0**-54), x))


cdef inline real split_whole(real x, real &whole) noexcept nogil:
    whole = with_device_nan(trunc(x), x, x)
    return with_device_nan(copy_sign(select(magnitude(x) == INFINITY, 0.0, x - trunc(x)), x), x, x)


cdef inline real positive_difference(real a, real b) noexcept nogil:
    return with_device_nan(select(a <= b, 0.0, a - b), a, b)


cdef inline real ignoring_nan(real result, real a, real b) noexcept nogil:
    if any((a != a) | (b != b)):
        return with_device_nan(select(a != a, b, select(b != b, a, result)), a, b)
    return result


# The two orders of the operands differ only between zeros, where -0 counts as the smaller.
cdef inline real smaller(real a, real b) noexcept nogil:
    return ignoring_nan(from_bits(bits(minimum(a, b)) | bits(minimum(b, a))), a, b)


cdef inline real larger(real a, real b) noexcept nogil:
    return ignoring_nan(from_bits(bits(maximum(a, b)) & bits(maximum(b, a))), a, b)


cdef inline real next_after(real x, real target, bint ftz) noexcept nogil:
    """Under ftz, the neighbours of zero are the smallest normal numbers."""
    cdef real least = by_precision(x, MIN_NORMAL_32 if ftz else 2.0**-149, 5e-324)
    cdef real result = from_bits(select((x < target) ^ (x < 0.0), bits(x) + 1, bits(x) - 1))
    result = select(x == target, target, select(x == 0.0, copy_sign(least, target), result))
    return with_device_nan(select((x != x) | (target != target), x + target, result), x, target)


cdef inline mask has_exponent(real x) noexcept nogil:
    return (magnitude(x) > 0.0) & (magnitude(x) < INFINITY)


cdef inline real split_normal(real x, i32 &exponent) noexcept nogil:
    if real is f32:
        exponent = as_i32(bits(x) >> 23 & 0xff) - 126
        return from_bits(bits(x) & ~INFINITY_32 | bits(f32(0.5)))
    else:
        exponent = as_i32(high_word(x) >> 20 & 0x7ff) - 1022
        return from_bits(bits(x) & ~INFINITY_64 | bits(f64(0.5)))


cdef inline real split_exponent(real x, i32 &exponent) noexcept nogil:
    """x = fraction * 2**exponent, with the fraction in [0.5, 1). Zeros, infinities and NaNs have exponent 0."""
    cdef mask is_small = magnitude(x) < by_precision(x, MIN_NORMAL_32, MIN_NORMAL_64)
    cdef real fraction
    if any(is_small | ~(magnitude(x) < INFINITY)):
        fraction = split_normal(select(is_small, x * 2.0**64, x), exponent)
        exponent = select(has_exponent(x), select(is_small, exponent - 64, exponent), 0)
        return with_device_nan(select(has_exponent(x), fraction, x), x, x)
    return split_normal(x, exponent)


cdef inline i32 integer_exponent(real x) noexcept nogil:
    cdef i32 exponent
    split_exponent(x, exponent)
    return select(has_exponent(x), exponent - 1, as_i32(select(magnitude(x) == INFINITY, ~SIGN_32, u32(SIGN_32))))


cdef inline real real_exponent(real x) noexcept nogil:
    cdef i32 exponent
    cdef real result
    split_exponent(x, exponent)
    if real is f32:
        result = to_f32(exponent - 1)
    else:
        result = to_f64(exponent - 1)
    if any(~has_exponent(x)):
        return select(has_exponent(x), result, select(x == 0.0, -INFINITY, absolute_value(x)))
    return result


cdef inline real times_normal_power(real x, i32 exponent, bint ftz) noexcept nogil:
    if real is f32:
        return multiply_f32(x, as_f32((exponent + 127) << 23), ftz)
    else:
        return x * as_f64(to_u64(as_u32(exponent + 1023)) << 52)


cdef inline i32 clamp(i32 x, int limit) noexcept nogil:
    return maximum(minimum(x, limit), -limit)


cdef inline real scale(real x, i32 exponent, bint ftz) noexcept nogil:
    """x * 2**exponent, rounded once."""
    cdef int limit
    cdef i32 own
    limit = 125 if real is f32 else 1021
    if any(clamp(exponent, limit) != exponent):
        # From the fraction, the first half of the way is exact.
        x = split_exponent(x, own)
        exponent = clamp(own + clamp(exponent, 4 * limit), 2 * limit)
        x = with_device_nan(times_normal_power(x, exponent >> 1, False), x, x)
        exponent = exponent - (exponent >> 1)
    return with_device_nan(times_normal_power(x, exponent, ftz), x, x)


cdef inline i32 saturate_to_i32(i64 x) noexcept nogil:
    return to_i32(maximum(minimum(x, 0x7fffffff), -0x7fffffff))
