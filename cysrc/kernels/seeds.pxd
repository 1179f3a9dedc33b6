# The 20-bit float64 reciprocal and reciprocal root, and the cubic steps that refine them.
#
# A seed reads only the high word of x, takes it through the float32 table, and truncates the result
# to a high word. The *_normal forms skip the special cases.
from lanes cimport *
from wide cimport any_bit, from_high_word
from kernels.policy cimport (
    FRACTION_32, INFINITY, MIN_NORMAL_64, copy_sign, high_word, magnitude, nan_f64, nan_from,
)
from kernels.sfu cimport sfu_rcp_normal, sfu_rsqrt_even, with_exact_powers

cdef extern from *:
    """
    constexpr uint64_t HIGH_WORD = 0xffffffffull << 32;
    """
    const uint64_t HIGH_WORD


cdef inline mask is_positive_normal_f64(f64 x) noexcept nogil:
    return high_word(x) - 0x00100000 < 0x7fe00000


cdef inline f64 rcp_seed_normal(f64 x) noexcept nogil:
    """For 2**-1022 <= |x| <= 2**1022."""
    cdef u32 high = high_word(x)
    cdef f32 inverse = sfu_rcp_normal(as_f32(high << 3 & FRACTION_32 | 0x3f800000))
    return from_high_word((bits(inverse) >> 3) + (0x77f00000 - (high & 0xfff00000U)))


cdef inline f64 rsqrt_seed_normal(f64 x) noexcept nogil:
    """For positive normal x, which is m * 4**k with 1/2 <= m < 2."""
    cdef u32 high = high_word(x)
    cdef f32 m = as_f32(high << 3 & 0xffffff | 0x3f000000)
    cdef f32 inverse = with_exact_powers(m, sfu_rsqrt_even(m))
    return from_high_word((bits(inverse) >> 3) + (0x57f00000 - (high >> 21 << 20)))


cdef inline f64 seed_special(f64 x, f64 result, mask invalid) noexcept nogil:
    """Subnormals count as zeros, and the NaN is that of float32, as a high word."""
    result = select(invalid, from_high_word(u32(0x7fffffff)), result)
    return select(magnitude(x) < MIN_NORMAL_64, copy_sign(f64(INFINITY), x), result)


cdef inline f64 rcp_seed(f64 x) noexcept nogil:
    """rcp.approx.ftz.f64."""
    cdef u32 size = high_word(x) & 0x7fffffff
    cdef f64 result = rcp_seed_normal(x)
    if any(size - 0x00100000 > 0x7fc00000):
        return seed_special(x, select(size > 0x7fd00000, copy_sign(f64(0.0), x), result), size > 0x7ff00000)
    return result


cdef inline f64 rsqrt_seed(f64 x) noexcept nogil:
    """rsqrt.approx.ftz.f64."""
    cdef f64 result = rsqrt_seed_normal(x)
    if any(~is_positive_normal_f64(x)):
        return seed_special(x, select(high_word(x) == 0x7ff00000, 0.0, result), high_word(x) > 0x7ff00000)
    return result


cdef inline f64 refine_rcp(f64 x, f64 seed) noexcept nogil:
    """1 / (1 - e) = 1 + e + e**2 + ..."""
    cdef f64 error = fma(-x, seed, 1.0)
    return fma(fma(error, error, error), seed, seed)


cdef inline f64 rcp_candidates(f64 x, f64 &rival) noexcept nogil:
    """The nearest 1 / x. `refined_rcp` is either that or `rival`, and the two are equal for 49 in 50 inputs.

    No seed is off by more than 1.05 * 2**-20, so before its last rounding the cubic step is within
    2**-59.7 of 1 / x. That is under a fiftieth of the distance from a float64 to the next tie.
    """
    cdef f64 nearest = 1.0 / x
    rival = fma(fma(-x, nearest, 1.0) * 1.02, nearest, nearest)
    return nearest


cdef inline f64 rcp_from_table(f64 x) noexcept nogil:
    return refine_rcp(x, rcp_seed_normal(x))


cdef inline f64 likely_rcp(f64 x, u64 &doubt) noexcept nogil:
    """`rcp_from_table` wherever `doubt` is zero, which is for all but one input in 5000.

    The table gives one of the two float32 numbers around the true quotient. So a division yields both seeds
    that it could give, and they nearly always lead to the same result.
    """
    cdef u64 quotient = bits(1.0 / as_f64(bits(x) & HIGH_WORD))
    cdef f64 result = refine_rcp(x, as_f64(quotient & HIGH_WORD))
    doubt = bits(result) ^ bits(refine_rcp(x, as_f64(quotient + (1 << 29) & HIGH_WORD)))
    return result


cdef inline f64 refined_rcp(f64 x) noexcept nogil:
    """The library's own 1 / x, which is not always correctly rounded. For 2**-1022 <= |x| <= 2**1022."""
    cdef u64 doubt
    cdef f64 result = likely_rcp(x, doubt)
    if unlikely(any_bit(doubt)):
        return outlined_f64(rcp_from_table, x)
    return result


cdef inline f64 refined_rsqrt_normal(f64 x) noexcept nogil:
    """1 / sqrt(1 - e) = 1 + e/2 + 3 e**2 / 8 + ..., for positive normal x."""
    cdef f64 seed = rsqrt_seed_normal(x)
    cdef f64 error = fma(-x, seed * seed, 1.0)
    return fma(fma(error, 0.375, 0.5), error * seed, seed)


cdef inline f64 refined_rsqrt_special(f64 x) noexcept nogil:
    cdef mask tiny = x < MIN_NORMAL_64
    cdef f64 result = refined_rsqrt_normal(select(tiny, x * 2.0**54, x)) * select(tiny, f64(2.0**27), 1.0)
    result = select(x > 0.0, select(x == INFINITY, 0.0, result), nan_from(x, nan_f64()))
    return select(x == 0.0, copy_sign(f64(INFINITY), x), result)


cdef inline f64 refined_rsqrt(f64 x) noexcept nogil:
    """rsqrt, and rsqrt.approx.f64."""
    if any(~is_positive_normal_f64(x)):
        return outlined_f64(refined_rsqrt_special, x)
    return refined_rsqrt_normal(x)
