# Exact remainders. For any whole q, if fma(-q, y, x) lands in the remainder's range, then q was the right
# quotient and nothing was rounded. So the fast paths guess q with one division, and check the result.
from libc.math cimport NAN
from lanes cimport *
from kernels.float_parts cimport by_precision, split_exponent, with_device_nan
from kernels.policy cimport INFINITY, INFINITY_32, INFINITY_64, flip_sign, magnitude


cdef inline real division_step(real x, real y, real &quotient) noexcept nogil:
    """x mod y, while every integer up to x / y is representable: the rounded quotient is then at most one too large."""
    cdef real guess = trunc(x / y), rest = fma(-guess, y, x)
    quotient = select(rest < 0.0, guess - 1.0, guess)
    return select(rest < 0.0, rest + y, rest)


cdef inline real shorten(real x, real y) noexcept nogil:
    """x modulo some y * 2**k, which leaves x / y three bits short of the precision. For x = 0 or x >= y.

    Each step takes off the nearest multiple of a smaller such divisor. That is exact, and may change the sign.
    """
    cdef i32 unused
    cdef real step = split_exponent(y, unused) * from_bits(bits(x) & (INFINITY_32 if real is f32 else INFINITY_64))
    while True:
        step = maximum(step * by_precision(x, 2.0**-22, 2.0**-51), y)
        x = fma(-rint(x / step), step, x)
        if all(step <= y * by_precision(x, 2.0**21, 2.0**50)):
            return select(x < 0.0, x + step, x)


cdef inline real long_division(real x, real y, real &quotient) noexcept nogil:
    """x mod y for x, y >= 0, and a number with the three low bits of the quotient."""
    cdef mask is_defined = (x < INFINITY) & (y > 0.0)
    cdef mask is_ordinary = is_defined & (x >= y)
    cdef real rest = select(is_ordinary, x, 0.0), divisor = select(is_ordinary, y, 1.0)
    cdef mask is_long = rest >= divisor * by_precision(x, 2.0**24, 2.0**53)
    if any(is_long):  # multiples of 8 y leave those bits alone
        rest = select(is_long, shorten(select(is_long, x, 0.0), select(is_long, y * 8.0, 1.0)), rest)
    rest = division_step(rest, divisor, quotient)
    return select(is_ordinary, rest, select(is_defined, x, NAN))


cdef inline real truncated_remainder(real a, real b) noexcept nogil:
    cdef real x = magnitude(a), y = magnitude(b), quotient = trunc(x / y), rest = fma(-quotient, y, x)
    if all((rest >= 0.0) & (rest < y)):
        return flip_sign(rest, a)
    return with_device_nan(flip_sign(long_division(x, y, quotient), a), a, b)


cdef inline real nearest_division(real a, real b, real &quotient) noexcept nogil:
    """The IEEE remainder, and a number with the three low bits of the quotient's magnitude."""
    cdef real x = magnitude(a), y = magnitude(b), rest
    cdef mask rounds_up
    quotient = rint(x / y)
    rest = fma(-quotient, y, x)
    if all(magnitude(rest + rest) < y):
        return flip_sign(rest, a)
    rest = long_division(x, y, quotient)
    rounds_up = (rest > y - rest) | ((rest == y - rest) & (floor(quotient * 0.5) != quotient * 0.5))
    quotient = select(rounds_up, quotient + 1.0, quotient)
    return with_device_nan(flip_sign(select(rounds_up, rest - y, rest), a), a, b)


cdef inline real nearest_remainder(real a, real b) noexcept nogil:
    cdef real quotient
    return nearest_division(a, b, quotient)


cdef inline real remainder_and_quotient(real a, real b, i32 &low_bits) noexcept nogil:
    cdef real quotient, rest = nearest_division(a, b, quotient)
    low_bits = to_i32(flip_sign(quotient - floor(quotient * 0.125) * 8.0, flip_sign(a, b)))
    return rest
