# The gamma function. Near zero, its recurrence leads to 1 / gamma(1 + t) = 1 + t P(t), with |t| <= 1/2.
# Further out, gamma(a) = sqrt(2 pi) a**(a - 1/2) e**-a (1 + S(1/a) / a), with the exponent in two parts,
# and gamma(-a) = pi / (a sin(-pi a) gamma(a)). The ranges, the order of operations and the polynomials
# were fitted to an H100's outputs.
from lanes cimport *
from kernels.approximate cimport approx_rcp
from kernels.arithmetic cimport multiply_f32
from kernels.either_precision cimport nan_where, quick_rcp
from kernels.exponential32 cimport LOG2E_32, SHIFTER_32, add_to_exponent
from kernels.exponential64 cimport exp_of_parts, scaled_exp
from kernels.logarithm32 cimport SQRT_HALF_32, split_normal
from kernels.logarithm64 cimport split_normal_f64
from kernels.policy cimport magnitude
from kernels.power32 cimport exp2_reduced, extended_log2
from kernels.power64 cimport log_of_power, renormalize
from kernels.trig cimport sine_pi


cdef inline mask is_undefined(real x) noexcept nogil:
    """At NaN, the negative integers and minus infinity."""
    return (x != x) | (x < 0.0) & (x == rint(x))


cdef inline real stirling_correction(real a) noexcept nogil:
    """S(1/a) / a, which starts like 1 / (12 a) + 1 / (288 a**2)."""
    cdef real inverse = quick_rcp(a)
    if real is f32:
        return inverse * horner(
            inverse, 0.08333334, 0.0034718034, -0.002674901, -0.00027855477, 0.0009921414, -0.00042276637,
            -5.0603267e-05, 6.8413916e-05,
        )
    else:
        return inverse * horner(
            inverse, 0.08333333333333334, 0.0034722222222193094, -0.0026813271601764392, -0.00022947210967191528,
            0.0007840396270128382, 6.972410815736525e-05, -0.0005922109240594148, -4.975363348787319e-05,
            0.0008100461863822245, 0.0003304692780897059, -0.0033551299233348037, 0.004824033590183204,
            -0.002532430896981432,
        )


cdef inline f32 near_zero_f32(f32 x) noexcept nogil:
    """For |x| < 1.5."""
    cdef f32 t = select(x > 0.5, x - 1.0, select(x < -0.5, x + 1.0, x))
    cdef f32 factors = select(x > 0.5, 1.0, select(x < -0.5, t * x, x))
    cdef f32 p = horner(
        t, 0.5772157, -0.6558782, -0.04200365, 0.1665409, -0.042180188, -0.009643719, 0.0071110534, -0.0010728657,
    )
    return approx_rcp(select(x == 0.0, x, fma(p * factors, t, factors)), False)


cdef inline f32 stirling_exponent_f32(f32 a, f32 &shifted) noexcept nogil:
    """log2(a**(a - 1/2) e**-a) - n, for the nearest integer n. `shifted` is SHIFTER_32 + n."""
    cdef f32 exponent, log_tail
    cdef f32 m = split_normal(a, SQRT_HALF_32, exponent)
    cdef f32 log_head = extended_log2(m, exponent, quick_rcp(m + 1.0), log_tail, False)
    cdef f32 gain = log_head * (a - 0.5), loss = a * LOG2E_32
    cdef f32 gain_tail = fma(log_tail, a - 0.5, fma(log_head, a - 0.5, -gain))
    cdef f32 loss_tail = fma(a, 1.925963e-08, fma(a, LOG2E_32, -loss))
    cdef f32 head = gain - loss
    cdef f32 rounded_off = select(gain > loss, (gain - head) - loss, gain - (head + loss))
    shifted = head + SHIFTER_32
    return (head - (shifted - SHIFTER_32)) + (rounded_off + (gain_tail - loss_tail))


cdef inline f32 far_above_f32(f32 x) noexcept nogil:
    """From 1.5 on. The result overflows before 35.1."""
    cdef f32 shifted, a = minimum(x, 35.1)
    cdef f32 reduced = exp2_reduced(stirling_exponent_f32(a, shifted))
    cdef f32 leading = add_to_exponent(reduced, bits(shifted)) * 2.5066283  # sqrt(2 pi)
    return fma(stirling_correction(a), leading, leading)


cdef inline f32 far_below_f32(f32 x, bint ftz) noexcept nogil:
    """From -1.5 down. The result has vanished before -45, even next to a pole."""
    cdef f32 shifted, a = minimum(-x, 45.0)
    cdef f32 reduced = exp2_reduced(-stirling_exponent_f32(a, shifted))
    cdef mask lifted = a > 33.0  # only from here on does scaling keep the last term below from underflowing
    cdef f32 numerator = add_to_exponent(reduced, select(lifted, u32(80), 0) - bits(shifted)) * 2.5066283
    cdef f32 sine = sine_pi(x), corrected = fma(stirling_correction(a), a, a)
    cdef f32 denominator = corrected * sine
    cdef f32 inverse = quick_rcp(denominator)
    # The tail makes up for the rounding of the denominator, but not for the error of its reciprocal.
    cdef f32 inverse_tail = -fma(corrected, sine, -denominator) * inverse * inverse
    cdef f32 quotient = fma(numerator, inverse, multiply_f32(numerator, inverse_tail, ftz))
    return multiply_f32(quotient, select(lifted, f32(2.0**-81), 0.5), ftz)


cdef inline f32 tgammaf(f32 x, bint ftz) noexcept nogil:
    cdef f32 result = x
    if likely(not all(x < 1.5)):
        result = far_above_f32(x)
    if likely(not all(magnitude(x) >= 1.5)):
        result = select(x < 1.5, near_zero_f32(select(magnitude(x) < 1.5, x, 1.0)), result)
    if any(~(x > -1.0)):
        return nan_where(is_undefined(x), x, select(x <= -1.5, outlined_f32(far_below_f32, x, ftz), result))
    return result


cdef inline f64 near_zero_f64(f64 x) noexcept nogil:
    """For |x| < 4. The factors of the recurrence multiply the result from 1/2 up, and divide it below."""
    cdef mask dividing = x < 0.5, far
    cdef f64 t = x, factors = select(dividing, x, 1.0), step = select(dividing, f64(1.0), -1.0)
    cdef int _
    for _ in range(4):
        far = (t > 1.5) | (t < -0.5)
        t = select(far, t + step, t)
        factors = select(far, factors * t, factors)
    t = select(dividing, t, t - 1.0)
    cdef f64 p = horner(
        t, 0.5772156649015329, -0.6558780715202536, -0.04200263503409351, 0.1665386113822502, -0.04219773455564866,
        -0.00962197152607982, 0.007218943248964928, -0.0011651676262863868, -0.00021524169706963982,
        0.00012805062037740884, -2.0134752277265405e-05, -1.2522675054285835e-06, 1.1329142825413717e-06,
        -2.009042651834998e-07, 5.612752498719924e-09,
    )
    p = fma(p, t, 1.0)
    return select(dividing, 1.0, factors) / select(dividing, factors * p, p)


cdef inline f64 log_of_stirling_power(f64 a, f64 &tail) noexcept nogil:
    """(a - 1/2) log(a), in two parts."""
    cdef f64 exponent
    cdef f64 m = split_normal_f64(a, exponent)
    return log_of_power(m, exponent, a - 0.5, tail, True)


cdef inline f64 times_root_two_pi(f64 x) noexcept nogil:
    return fma(x, 2.5066282746310007, x * -1.8328579980459167e-16)


cdef inline f64 far_above_f64(f64 x) noexcept nogil:
    """From 4 on. The result overflows before 171.7."""
    cdef f64 tail, a = minimum(x, 171.7)
    cdef f64 gain = log_of_stirling_power(a, tail)
    cdef f64 head = gain - a
    tail = ((gain - head) - a) + tail
    head = renormalize(head, tail)
    cdef f64 leading = times_root_two_pi(exp_of_parts(head, tail))
    return fma(stirling_correction(a), leading, leading)


cdef inline f64 far_below_f64(f64 x) noexcept nogil:
    """From -4 down. The power a**(1/2 - a) comes last, as two square roots where it would be subnormal."""
    cdef f64 tail, a = minimum(-x, 190.0), sine = sine_pi(x)
    cdef f64 head = log_of_stirling_power(a, tail)
    cdef mask whole = a < 143.125
    cdef f64 share = select(whole, f64(-1.0), -0.5)
    cdef f64 power = exp_of_parts(head * share, tail * share)
    cdef f64 result = times_root_two_pi(scaled_exp(a, 0.5)) / (a * fma(stirling_correction(a), sine, sine)) * power
    return select(whole, result, result * power)


cdef inline f64 tgamma(f64 x) noexcept nogil:
    cdef f64 result = x
    if likely(not all(x < 4.0)):
        result = far_above_f64(x)
    if likely(not all(magnitude(x) >= 4.0)):
        result = select(x < 4.0, near_zero_f64(x), result)
    if any(~(x > -1.0)):
        result = select(x <= -4.0, outlined_f64(far_below_f64, x), result)
        return nan_where(is_undefined(x), x, result)
    return result
