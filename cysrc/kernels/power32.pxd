# Float32 powers. powf is 2**(y log2(x)), with the exponent carried as a sum of two floats.
# Its order of operations and its polynomials were fitted to an H100's outputs.
from lanes cimport *
from kernels.arithmetic cimport divide_f32, multiply_f32
from kernels.exponential32 cimport LOG2E_32, SHIFTER_32, add_to_exponent
from kernels.logarithm32 cimport SQRT_HALF_32, split_normal, split_positive
from kernels.policy cimport INFINITY, canonical, is_positive_normal, magnitude, nan_f32
from kernels.power cimport power_by_squaring, saturated_power, signed_power
from kernels.sfu cimport sfu_rcp, sfu_rcp_normal


cdef inline f32 log_divisor_inverse(f32 x) noexcept nogil:
    """1 / (m + 1), for split_normal's m."""
    cdef f32 unused
    return sfu_rcp_normal(split_normal(x, SQRT_HALF_32, unused) + 1.0)


cdef inline f32 extended_log2(f32 m, f32 exponent, f32 inverse, f32 &tail, bint tail_in_series) noexcept nogil:
    """The logarithm of split_normal's parts: log2(m) = u / ln 2 + u**3 P(u**2), with u = 2 (m - 1) / (m + 1)."""
    cdef f32 f = m - 1.0
    cdef f32 u = (f + f) * inverse
    cdef f32 u_tail = inverse * fma(-u, f, fma(u, -2.0, f + f))
    cdef f32 square = u * u
    cdef f32 series = horner(square, 0.12022459, 0.018033719, 0.0032181654, 0.00065688626) * square
    cdef f32 n = exponent * 2.0**-23
    cdef f32 high = fma(u, LOG2E_32, n)
    # What `high` rounded away, the tails of u and of 1 / ln 2, and the series with its change over u's tail.
    cdef f32 low = fma(u, 1.9251367e-08, fma(u_tail, LOG2E_32, fma(u, LOG2E_32, n - high)))
    if tail_in_series:
        low = fma(series * 3.0, u_tail, low)
    low = fma(series, u, low)
    tail = low - (high + low - high)
    return high + low


cdef inline f32 exp2_reduced(f32 r) noexcept nogil:
    """For |r| <= 1/2."""
    return horner(r, 1.0, 0.6931472, 0.24022645, 0.05550359, 0.009618839, 0.0013391353, 0.00015239252)


cdef inline f32 log2_for_power(f32 x, f32 inverse, f32 &tail) noexcept nogil:
    """For positive normal x, given log_divisor_inverse(x)."""
    cdef f32 exponent
    cdef f32 m = split_normal(x, SQRT_HALF_32, exponent)
    return extended_log2(m, exponent, inverse, tail, True)


cdef inline f32 power_of_parts(f32 head, f32 tail, f32 y, f32 &log2_power) noexcept nogil:
    """2**(y (head + tail)) divided by 2**rint(log2_power), for |log2_power| < 2**22."""
    log2_power = head * y
    cdef f32 r = (log2_power - (log2_power + SHIFTER_32 - SHIFTER_32)) + fma(tail, y, fma(head, y, -log2_power))
    return exp2_reduced(r)


cdef inline f32 power_of_magnitude(f32 a, f32 y, bint ftz) noexcept nogil:
    """a**y for a >= 0. Scaling in two steps rounds a subnormal result only once."""
    cdef f32 exponent, tail, log2_power
    cdef f32 m = split_positive(a, SQRT_HALF_32, exponent)
    cdef f32 head = extended_log2(m, exponent, log_divisor_inverse(m), tail, True)
    cdef f32 result = power_of_parts(head, tail, y, log2_power)
    cdef i32 n = as_i32(log2_power + SHIFTER_32)
    cdef f32 rest = add_to_exponent(f32(1.0), as_u32(n - (n >> 1)))
    result = multiply_f32(add_to_exponent(result, as_u32(n >> 1)), rest, ftz)
    cdef mask in_range = (magnitude(log2_power) < 160.0) & (a > 0.0) & (a < INFINITY)
    return select(in_range, result, saturated_power(a, y))


cdef inline f32 extreme_power(f32 x, f32 y, bint ftz) noexcept nogil:
    """`powf` for any operands."""
    return signed_power(x, y, power_of_magnitude(magnitude(x), y, ftz), nan_f32())


cdef inline f32 powf(f32 x, f32 y, f32 head, f32 tail, bint ftz) noexcept nogil:
    """Given log2_for_power(x)."""
    cdef f32 log2_power
    cdef f32 result = power_of_parts(head, tail, y, log2_power)
    if any(~(is_positive_normal(x) & (magnitude(log2_power) < 125.0))):
        return outlined_f32(extreme_power, x, y, ftz)
    return add_to_exponent(result, bits(log2_power + SHIFTER_32))


cdef inline f32 powif(f32 x, i32 n, bint ftz, bint fast_math) noexcept nogil:
    """A negative n takes the reciprocal last."""
    cdef f32 result = power_by_squaring(x, n, ftz)
    return canonical(select(n < 0, sfu_rcp(result) if fast_math else divide_f32(f32(1.0), result, ftz), result))
