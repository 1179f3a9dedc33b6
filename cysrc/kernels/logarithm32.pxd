# Float32 logarithms: x = 2**n (1 + f), and a polynomial in f. The polynomials and the
# intervals of 1 + f were fitted to an H100's outputs.
from lanes cimport *
from kernels.exponential32 cimport LN2_32, LOG2E_32
from kernels.policy cimport FRACTION_32, INFINITY, MIN_NORMAL_32, SIGN_32, canonical, is_positive_normal, nan_f32

cdef extern from *:
    """
    constexpr float SQRT_HALF_32 = 0x1.6a09e6p-1f;
    """
    const float SQRT_HALF_32


cdef inline u32 binade_from(f32 x, float low) noexcept nogil:
    """n * 2**23, for the n that puts x / 2**n in [low, 2 * low)."""
    return bits(x) - bits(f32(low)) & ~FRACTION_32


cdef inline f32 split_normal(f32 x, float low, f32 &exponent) noexcept nogil:
    """m in [low, 2 * low) with x = m * 2**(exponent / 2**23), for positive normal x."""
    cdef u32 binade = binade_from(x, low)
    exponent = to_f32(as_i32(binade))
    return as_f32(bits(x) - binade)


cdef inline f32 split_positive(f32 x, float low, f32 &exponent) noexcept nogil:
    """`split_normal` for subnormals too."""
    cdef mask subnormal = x < MIN_NORMAL_32
    cdef f32 m = split_normal(select(subnormal, x * 2.0**23, x), low, exponent)
    exponent = select(subnormal, exponent - 23 * 2.0**23, exponent)
    return m


cdef inline f32 log_special(f32 x, f32 result) noexcept nogil:
    """Puts in the logarithms of all but positive finite numbers."""
    return select(x > 0.0, select(x < INFINITY, result, x), select(x == 0.0, -INFINITY, nan_f32()))


cdef inline f32 log_of_parts(f32 m, f32 exponent) noexcept nogil:
    """For m in [2/3, 4/3)."""
    cdef f32 f = m - 1.0
    cdef f32 p = horner(
        f, -0.5, 0.33333182, -0.24999669, 0.200123, -0.16684236, 0.1398061, -0.12148628, 0.1408461, -0.13018857
    )
    return fma(exponent, LN2_32 * 2.0**-23, fma(p * f, f, f))


cdef inline f32 logf_normal(f32 x) noexcept nogil:
    """For positive normal x."""
    cdef f32 exponent
    cdef f32 m = split_normal(x, 2.0 / 3.0, exponent)
    return log_of_parts(m, exponent)


cdef inline f32 extreme_log(f32 x) noexcept nogil:
    cdef f32 exponent
    cdef f32 m = split_positive(x, 2.0 / 3.0, exponent)
    return log_special(x, log_of_parts(m, exponent))


cdef inline f32 logf(f32 x) noexcept nogil:
    if any(~is_positive_normal(x)):
        return outlined_f32(extreme_log, x)
    return logf_normal(x)


cdef inline f32 log10f(f32 x) noexcept nogil:
    return canonical(logf(x) * 0.4342945)


cdef inline f32 log2_of_parts(f32 m, f32 exponent) noexcept nogil:
    """For m in [sqrt(1/2), sqrt(2))."""
    cdef f32 f = m - 1.0
    cdef f32 p = horner(
        f, -0.7213475, 0.4808982, -0.36067417, 0.28857115, -0.24046533, 0.20512372, -0.17900948, 0.1716887,
        -0.16845393, 0.09702014,
    )
    return fma(exponent, 2.0**-23, fma(f, LOG2E_32, p * f * f))


cdef inline f32 log2f(f32 x) noexcept nogil:
    cdef f32 m, exponent
    if any(~is_positive_normal(x)):
        m = split_positive(x, SQRT_HALF_32, exponent)
        return log_special(x, outlined_f32(log2_of_parts, m, exponent))
    m = split_normal(x, SQRT_HALF_32, exponent)
    return log2_of_parts(m, exponent)


cdef inline f32 one_plus_toward_zero(f32 x) noexcept nogil:
    """For x > -1."""
    cdef f32 nearest = x + 1.0
    if STATIC_ROUNDING:
        return fma_rounded(x, 1.0, 1.0, ZERO)
    return select(nearest - 1.0 > x, as_f32(bits(nearest) - 1), nearest)


cdef inline f32 log1pf_finite(f32 x) noexcept nogil:
    """For finite x > -1, but -0 gives +0.

    f lies in [-1/4, 1/2). Summing it as x / 2**n + (1 / 2**n - 1) keeps the low bits of x.
    """
    cdef u32 binade = binade_from(one_plus_toward_zero(x), 0.75)
    cdef f32 four_scaled = as_f32(bits(f32(4.0)) - binade)  # normal even for n = 128
    cdef f32 f = as_f32(bits(x) - binade) + fma(four_scaled, 0.25, -1.0)
    cdef f32 p = horner(
        f, -0.5, 0.3333351, -0.25000197, 0.19988868, -0.16641565, 0.14491446, -0.13229704, 0.105468884, -0.045348614
    )
    return fma(to_f32(as_i32(binade)), LN2_32 * 2.0**-23, fma(p * f, f, f))


cdef inline f32 log1pf(f32 x) noexcept nogil:
    cdef f32 result = as_f32(bits(log1pf_finite(x)) | bits(x) & SIGN_32)
    if any(~is_positive_normal(x + 1.0)):
        return log_special(x + 1.0, result)
    return result
