# Float64 hyperbolic functions and their inverses. Forms, thresholds and polynomials were fitted to an H100's outputs.
from lanes cimport *
from kernels.exponential64 cimport LN2_64, expm1_of_parts, scaled_exp, scaled_expm1_f64
from kernels.logarithm64 cimport extreme_log_f64, log1p
from kernels.policy cimport flip_sign, magnitude, nan_f64, nan_from
from kernels.seeds cimport rcp_candidates, refined_rcp, refined_rsqrt_normal
from kernels.short_expm1 cimport short_reduction, short_series

cdef extern from *:
    """
    constexpr double PAST_COSH_OVERFLOW = 710.5;  // cosh and sinh are infinite here, and e**x / 4 is not
    """
    const double PAST_COSH_OVERFLOW


cdef inline f64 odd_result(f64 x, f64 of_magnitude) noexcept nogil:
    """An odd function's value at x, from that at |x|."""
    if any(x != x):
        return nan_from(x, flip_sign(of_magnitude, x))
    return flip_sign(of_magnitude, x)


cdef inline f64 add_quotient(f64 term, double numerator, f64 divisor) noexcept nogil:
    """fma(numerator, refined_rcp(divisor), term). Both candidates nearly always give the same sum."""
    cdef f64 rival
    cdef f64 total = fma(rcp_candidates(divisor, rival), numerator, term)
    if any(total != fma(rival, numerator, term)):
        return fma(refined_rcp(divisor), numerator, term)
    return total


cdef inline f64 quarter_exp_f64(f64 x) noexcept nogil:
    """e**|x| / 4."""
    return scaled_exp(minimum(magnitude(x), PAST_COSH_OVERFLOW), 0.25)


cdef inline f64 cosh(f64 x, f64 q) noexcept nogil:
    """2 q + 1 / (8 q), given q = quarter_exp_f64(x)."""
    return nan_from(x, add_quotient(q + q, 0.125, minimum(q, 2.0**64)))


cdef inline f64 sinh(f64 x) noexcept nogil:
    """x + x**3 P(x**2) below 1, and above it 2 q + q / (2 q + 1/2), with q = (e**x - 1) / 4."""
    cdef f64 a = minimum(magnitude(x), PAST_COSH_OVERFLOW)
    cdef f64 square = a * a
    cdef f64 series = horner(
        square, 0.16666666666666669, 0.008333333333333148, 0.00019841269841431873, 2.755731915707185e-06,
        2.5052123136725876e-08, 1.6057259768605444e-10, 7.75874880215053e-13,
    )
    cdef f64 q = scaled_expm1_f64(a, f64(0.25))
    return odd_result(x, select(a < 1.0, fma(series * square, a, a), fma(q, 2.0, q / fma(q, 2.0, 0.5))))


cdef inline f64 tanh_divisor(f64 x) noexcept nogil:
    """e**2|x| + 1. By |x| = 20, tanh has reached 1. The lower bound keeps unused lanes off the slow paths."""
    cdef f64 shifted, a = maximum(minimum(magnitude(x), 20.0), 0.65)
    cdef f64 r = short_reduction(a + a, shifted)
    return expm1_of_parts(r, short_series(r), shifted, f64(1.0)) + 2.0


cdef inline f64 tanh(f64 x, f64 divisor) noexcept nogil:
    """x + x**3 P(x**2) up to about 0.655, and 1 - 2 / tanh_divisor(x) above."""
    cdef f64 a = magnitude(x)
    cdef f64 square = a * a
    cdef f64 series = horner(
        square, -0.33333333333333304, 0.1333333333331715, -0.05396825395322091, 0.021869487987893173,
        -0.008863225224458907, 0.0035920144108182715, -0.001455047543504545, 0.000586488194620488,
        -0.00022870121144856145, 7.709297689027866e-05, -1.596017517389285e-05,
    )
    cdef f64 large = add_quotient(f64(1.0), -2, divisor)
    return odd_result(x, select(a < 0.6554117889404296, fma(series * square, a, a), large))


cdef inline f64 log_of_twice(f64 x) noexcept nogil:
    return outlined_f64(extreme_log_f64, x) + LN2_64


cdef inline f64 asinh_divisor(f64 x) noexcept nogil:
    """1 + sqrt(1 + x**2)."""
    cdef f64 radicand = fma(x, x, 1.0)
    return fma(radicand, refined_rsqrt_normal(radicand), 1.0)


cdef inline f64 expm1_of_asinh(f64 x, f64 divisor) noexcept nogil:
    """|x| + x**2 / asinh_divisor(x)."""
    cdef f64 a = magnitude(x)
    return fma(a, a * refined_rcp(divisor), a)


cdef inline f64 asinh(f64 x, f64 argument) noexcept nogil:
    """log1p(expm1_of_asinh(x)), and log(x) + ln 2 from 2**63."""
    cdef f64 a = magnitude(x), result = log1p(argument)
    if any(~(a < 2.0**63)):
        return odd_result(x, select(a < 2.0**63, result, log_of_twice(a)))
    return flip_sign(result, x)


cdef inline f64 acosh(f64 x) noexcept nogil:
    """log1p(t + sqrt(x t + t)) with t = x - 1, and log(t) + ln 2 from t = 2**52."""
    cdef f64 t = x - 1.0
    cdef f64 result = log1p(t + sqrt(fma(x, t, t)))
    if any(bits(t) >= bits(f64(2.0**52))):  # or negative, or NaN
        return select(x >= 1.0, select(t < 2.0**52, result, log_of_twice(t)), nan_from(x, nan_f64()))
    return result


cdef inline f64 atanh(f64 x) noexcept nogil:
    """log1p(2 x / (1 - x)) / 2."""
    cdef f64 a = magnitude(x)
    cdef f64 result = log1p((a + a) / (1.0 - a)) * 0.5
    if any(~(a <= 1.0)):
        return odd_result(x, select(a <= 1.0, result, magnitude(nan_f64())))
    return flip_sign(result, x)
