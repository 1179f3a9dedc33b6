# Elementary functions of halves and bfloat16s. An H100 rounds each of them correctly, so the method is free.
#
# They are computed in float32. A sticky last bit keeps the final sum from landing on a tie of the
# narrower format, which leaves only the error of its small term. The polynomials are Chebyshev
# interpolants on the stated intervals; those of the exponential and the sine were then moved slightly,
# until every input rounded correctly. tests/test_half.py checks that on all of them.
from lanes cimport *
from kernels.directed cimport fma_to_odd, step_toward_zero
from kernels.exponential32 cimport SHIFTER_32, add_to_exponent, scaled_expm1
from kernels.formats cimport BFLOAT16, HALF, Format, narrow
from kernels.logarithm32 cimport log_of_parts, log_special, split_normal, split_positive
from kernels.policy cimport INFINITY, MIN_NORMAL_32, flip_sign, is_positive_normal, magnitude, nan_f32
from kernels.sfu cimport phase_of, sfu_cos, sfu_sin, sfu_tanh
from kernels.trig cimport cosine, sine


cdef inline f32 add_product_sticky(f32 large, f32 a, f32 b) noexcept nogil:
    """large + a * b, truncated and made odd. It must lie within a factor of two of `large`."""
    cdef f32 total
    if STATIC_ROUNDING:
        total = fma_rounded(a, b, large, ZERO)
    else:
        total = fma(a, b, large)
        total = step_toward_zero(total, fma(a, b, large - total))
    return as_f32(bits(total) | 1)


cdef inline u16 narrow_ordinary(f32 x, Format format) noexcept nogil:
    """A shorter `narrow` for an x that is not NaN. A tie of bfloat16 goes toward zero."""
    return to_half(x) if format == HALF else high_half(bits(x) + 0x7fff)


cdef inline u16 half_exponential(f32 x, double log2_base, Format format) noexcept nogil:
    """b**x = 2**n (1 + r P(r)), with r = x log2(b) - n in [-1/2, 1/2]."""
    cdef float high = <float>log2_base, low = <float>(log2_base - high)
    cdef f32 shifted = fma(x, high, SHIFTER_32)
    cdef f32 r = fma(x, high, SHIFTER_32 - shifted)
    if low:
        r = fma(x, low, r)
    cdef f32 p = horner(r, 0.6931472, 0.24022385, 0.05550381, 0.009666368, 0.0013381302)
    cdef f32 result = add_product_sticky(f32(1.0), p, r)
    cdef u32 n = bits(shifted)
    if any(~(magnitude(x) < (25 if format == HALF else 125) / high)):
        result = result * add_to_exponent(f32(1.0), n >> 1) * add_to_exponent(f32(1.0), n - (n >> 1))
        result = select(x * high >= 128.0, INFINITY, result)
        return narrow(select(x * high <= (-25.0 if format == HALF else -134.0), 0.0, result), format)
    return narrow_ordinary(add_to_exponent(result, n), format)


cdef inline f32 logarithm_of_parts(f32 m, f32 exponent, double log2_base, Format format) noexcept nogil:
    """n / log2(b) + ln(m) / ln(b), for m in [2/3, 4/3) and exponent = n * 2**23."""
    cdef double per_binade = 2.0**-23 / log2_base
    cdef float scale = <float>(1.4426950408889634 / log2_base)
    cdef float high = <float>(<int>(per_binade * 2.0**39) * 2.0**-39)  # short, so that its product is exact
    cdef f32 f = m - 1.0, small
    if format == HALF:
        small = fma(log_of_parts(m, f32(0.0)), scale, exponent * <float>(per_binade - high))
        return fma_to_odd(exponent, f32(high), small)
    small = horner(f, 1.000007, -0.50000614, 0.33220363, -0.2490078, 0.2263603, -0.18979992)
    return fma(small, f * scale, exponent * <float>per_binade)


cdef inline u16 half_logarithm(f32 x, double log2_base, Format format) noexcept nogil:
    cdef f32 m, exponent
    if any(~is_positive_normal(x)):
        m = split_positive(x, 2.0 / 3.0, exponent)
        return narrow(log_special(x, logarithm_of_parts(m, exponent, log2_base, format)), format)
    m = split_normal(x, 2.0 / 3.0, exponent)
    return narrow_ordinary(logarithm_of_parts(m, exponent, log2_base, format), format)


cdef inline u16 sine_after_half_turns(f32 x, f32 n, f32 shifted) noexcept nogil:
    """sin(x - n pi), negated where `shifted` is odd. The range of a half needs only two parts of pi.

    The series is r + r s P(s), with s = r**2 in [0, 5/2]. Adding 0.0 keeps the sign of r = -0.
    """
    cdef f32 reduced = fma(n, -1.509958e-07, fma(n, -3.1415925, x))
    cdef f32 s = reduced * reduced
    cdef f32 r = as_f32(bits(reduced) ^ bits(shifted) << 31)
    cdef f32 p = horner(s * s, horner(s, -0.16666666, 0.008333242), horner(s, -0.00019822254, 2.6331932e-06))
    cdef f32 result = add_product_sticky(r, p, fma(r, s, 0.0))
    return to_half(select(reduced != reduced, nan_f32(), result))


cdef inline u16 half_sine(f32 x) noexcept nogil:
    cdef f32 shifted = fma(x, 0.31830987, SHIFTER_32)
    return sine_after_half_turns(x, shifted - SHIFTER_32, shifted)


cdef inline u16 half_cosine(f32 x) noexcept nogil:
    cdef f32 shifted = fma(magnitude(x), 0.31830987, 0.5) + SHIFTER_32
    return sine_after_half_turns(magnitude(x), shifted - SHIFTER_32 - 0.5, shifted)


cdef inline u16 bfloat16_sine(f32 x, bint fast_math) noexcept nogil:
    """Even under fast_math, a subnormal is its own sine."""
    return narrow(select(magnitude(x) < MIN_NORMAL_32, x, sfu_sin(x, phase_of(x))) if fast_math else sine(x), BFLOAT16)


cdef inline u16 bfloat16_cosine(f32 x, bint fast_math) noexcept nogil:
    return narrow(sfu_cos(x, phase_of(x)) if fast_math else cosine(x), BFLOAT16)


cdef inline u16 half_tanh(f32 x, bint fast_math, Format format) noexcept nogil:
    """(e**2x - 1) / (e**2x + 1), which has reached 1 at x = 10."""
    if fast_math:
        return narrow(sfu_tanh(x), format)
    cdef f32 growth = scaled_expm1(2.0 * minimum(10.0, magnitude(x)), f32(1.0))
    return narrow(flip_sign(growth / (growth + 2.0), x), format)
