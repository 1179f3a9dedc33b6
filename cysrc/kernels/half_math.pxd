# Elementary functions of halves and bfloat16s. An H100 rounds every one of them correctly, so the
# method is free. Each gives a float32 that narrows to the correct result, as the tests check on every input.
#
# Rounding the last sum to odd leaves only the error of its small term, a fraction of a float32 ULP.
# The polynomials are Chebyshev interpolants on the stated intervals, rounded to float32.
from lanes cimport *
from kernels.directed cimport fma_to_odd
from kernels.exponential32 cimport SHIFTER_32, add_to_exponent
from kernels.formats cimport HALF, Format
from kernels.logarithm32 cimport log_of_parts, log_special, split_normal, split_positive
from kernels.policy cimport MIN_NORMAL_32, flip_sign, magnitude
from kernels.sfu cimport is_positive_normal, sfu_cos, sfu_sin
from kernels.trig cimport cosine, sine
from kernels.trig_reduction cimport half_turn_sign, is_odd_quadrant


cdef inline f32 add_to_odd(f32 a, f32 b) noexcept nogil:
    return fma_to_odd(a, f32(1.0), b)


cdef inline f32 half_exponential(f32 x, double log2_base, Format format) noexcept nogil:
    """b**x = 2**n (1 + r P(r)), with r = x log2(b) - n in [-1/2, 1/2]."""
    cdef float high = <float>log2_base, low = <float>(log2_base - high)
    cdef float limit = (30 if format == HALF else 140) / high  # past both overflow and underflow
    x = minimum(limit, maximum(-limit, x))
    cdef f32 shifted = fma(x, high, SHIFTER_32)
    cdef f32 r = fma(x, low, fma(x, high, SHIFTER_32 - shifted))
    cdef f32 p = horner(r, 0.6931472, 0.2402265, 0.05550357, 0.009618083, 0.0013390863, 0.00015453163)
    cdef f32 reduced = add_to_odd(p * r, f32(1.0))
    cdef u32 n = bits(shifted)
    if format == HALF:
        return reduced * add_to_exponent(f32(1.0), n)
    return reduced * add_to_exponent(f32(1.0), n >> 1) * add_to_exponent(f32(1.0), n - (n >> 1))


cdef inline f32 logarithm_of_parts(f32 m, f32 exponent, double log2_base, Format format) noexcept nogil:
    """n / log2(b) + ln(m) / ln(b), where `exponent` is n * 2**23. A bfloat16 can do without the extra care."""
    cdef double per_binade = 2.0**-23 / log2_base
    cdef float scale = <float>(1.4426950408889634 / log2_base)
    cdef float high = <float>(<int>(per_binade * 2.0**39) * 2.0**-39)  # short, so that its product is exact
    cdef f32 log_m = log_of_parts(m, f32(0.0))
    if format == HALF:
        return fma_to_odd(exponent, f32(high), fma(log_m, scale, exponent * <float>(per_binade - high)))
    return fma(exponent, <float>per_binade, log_m * scale)


cdef inline f32 half_logarithm(f32 x, double log2_base, Format format) noexcept nogil:
    cdef f32 m, exponent
    if any(~is_positive_normal(x)):
        m = split_positive(x, 2.0 / 3.0, exponent)
        return log_special(x, logarithm_of_parts(m, exponent, log2_base, format))
    m = split_normal(x, 2.0 / 3.0, exponent)
    return logarithm_of_parts(m, exponent, log2_base, format)


cdef inline f32 turned_sine(f32 x, float quarters) noexcept nogil:
    """sin(x + quarters * pi/2) for a half x >= 0, whose range needs only two parts of pi/2.

    The series are r + r s P(s) and 1 + s Q(s), with s = r**2 in [0, 5/8].
    """
    cdef f32 quadrant = fma(x, 0.63661975, SHIFTER_32 + quarters)
    cdef f32 n = quadrant - (SHIFTER_32 + quarters)
    cdef f32 r = fma(n, 4.371139e-08, fma(n, -1.5707964, x))
    cdef f32 s = r * r
    cdef f32 sine_tail = horner(s, -0.16666664, 0.008332733, -0.00019584564) * r
    cdef f32 cosine_tail = horner(s, -0.49999982, 0.04166127, -0.0013658182)
    cdef mask odd = is_odd_quadrant(quadrant)
    return flip_sign(add_to_odd(select(odd, cosine_tail, sine_tail) * s, select(odd, 1.0, r)), half_turn_sign(quadrant))


cdef inline f32 half_sine(f32 x) noexcept nogil:
    return flip_sign(turned_sine(magnitude(x), 0), x)


cdef inline f32 half_cosine(f32 x) noexcept nogil:
    return turned_sine(magnitude(x), 1)


cdef inline f32 bfloat16_sine(f32 x, bint fast_math) noexcept nogil:
    """Even under fast_math, a subnormal is its own sine."""
    return select(magnitude(x) < MIN_NORMAL_32, x, sfu_sin(x)) if fast_math else sine(x)


cdef inline f32 bfloat16_cosine(f32 x, bint fast_math) noexcept nogil:
    return sfu_cos(x) if fast_math else cosine(x)
