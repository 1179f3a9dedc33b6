# The .approx instructions and the fast-math intrinsics. Without ftz, they scale subnormal inputs
# and results around the special function unit, which knows only normal numbers.
from lanes cimport *
from kernels.arithmetic cimport multiply_f32
from kernels.formats cimport Format, narrow_rounded, widen, HALF
from kernels.policy cimport INFINITY, MIN_NORMAL_32, canonical, copy_sign, flush, is_positive_normal, magnitude
from kernels.sfu cimport (
    rcp_is_special, root_special, sfu_cos, sfu_ex2, sfu_ex2_fixed, sfu_ex2_normal, sfu_ex2_special, sfu_lg2_normal,
    sfu_rcp_normal, sfu_rcp_special, sfu_rsqrt_normal, sfu_sin, sfu_sqrt_normal, sfu_tanh,
)


cdef inline f32 if_subnormal(f32 x, float value, float otherwise) noexcept nogil:
    return select(magnitude(x) < MIN_NORMAL_32, f32(value), otherwise)


cdef inline f32 normalised(f32 x, bint ftz) noexcept nogil:
    return x if ftz else x * if_subnormal(x, 2.0**24, 1.0)


cdef inline f32 extreme_ex2(f32 x, bint ftz) noexcept nogil:
    cdef mask halved = x < (-INFINITY if ftz else -126.0)
    x = select(halved, x * 0.5, x)
    cdef f32 result = sfu_ex2_special(x, sfu_ex2_normal(x))
    return select(halved, result * result, result)


cdef inline f32 approx_ex2(f32 x, u32 argument, bint ftz) noexcept nogil:
    """Given ex2_argument(x)."""
    if any(~(magnitude(x) <= 126.0)):
        return outlined_f32(extreme_ex2, x, ftz)
    return sfu_ex2_fixed(argument)


cdef inline f32 approx_lg2(f32 x, bint ftz) noexcept nogil:
    cdef f32 scaled
    if any(~is_positive_normal(x)):
        scaled = normalised(x, ftz)
        return root_special(scaled, outlined_f32(sfu_lg2_normal, scaled) - if_subnormal(x, 24, 0), f32(-INFINITY), x)
    return sfu_lg2_normal(x)


cdef inline f32 approx_rsqrt(f32 x, bint ftz) noexcept nogil:
    cdef f32 scaled, result
    if any(~is_positive_normal(x)):
        scaled = normalised(x, ftz)
        result = outlined_f32(sfu_rsqrt_normal, scaled) * if_subnormal(x, 2.0**12, 1.0)
        return root_special(scaled, result, copy_sign(f32(INFINITY), x), f32(0.0))
    return sfu_rsqrt_normal(x)


cdef inline f32 approx_sqrt(f32 x, bint ftz) noexcept nogil:
    cdef f32 scaled, result
    if any(~is_positive_normal(x)):
        scaled = normalised(x, ftz)
        result = outlined_f32(sfu_sqrt_normal, scaled) * if_subnormal(x, 2.0**-12, 1.0)
        return root_special(scaled, result, copy_sign(f32(0.0), x), x)
    return sfu_sqrt_normal(x)


cdef inline f32 scaled_quotient(f32 a, f32 b, float large_scale, bint ftz) noexcept nogil:
    """a * rcp(b), after scaling both so that b and its reciprocal are normal."""
    cdef f32 scale = select(magnitude(b) > 2.0**126, large_scale, if_subnormal(b, 1.0 if ftz else 2.0**24, 1.0))
    cdef f32 divisor = b * scale
    cdef f32 inverse = select(rcp_is_special(divisor), sfu_rcp_special(divisor), sfu_rcp_normal(divisor))
    return multiply_f32(multiply_f32(a, scale, ftz), inverse, ftz)


cdef inline f32 times_reciprocal(f32 a, f32 b, float large_scale, bint ftz) noexcept nogil:
    if any(rcp_is_special(b)):
        return outlined_f32(scaled_quotient, a, b, large_scale, ftz)
    return multiply_f32(a, sfu_rcp_normal(b), ftz)


cdef inline f32 approx_divide(f32 a, f32 b, bint ftz) noexcept nogil:
    """div.approx.f32, but for the bits of a NaN."""
    return times_reciprocal(a, b, 1.0, ftz)


cdef inline f32 full_divide(f32 a, f32 b, bint ftz) noexcept nogil:
    """div.full.f32, but for the bits of a NaN."""
    return times_reciprocal(a, b, 0.25, ftz)


cdef inline f32 approx_rcp(f32 x, bint ftz) noexcept nogil:
    if any(rcp_is_special(x)):
        return canonical(outlined_f32(scaled_quotient, f32(1.0), x, 1.0 if ftz else 0.25, ftz))
    return sfu_rcp_normal(x)


cdef inline f32 log2_of_exp(f32 x) noexcept nogil:
    return x * 1.442695


cdef inline f32 log2_of_exp10(f32 x) noexcept nogil:
    return x * 3.321928


cdef inline f32 log2_of_power(f32 base, f32 exponent, bint ftz) noexcept nogil:
    return flush(exponent, ftz) * approx_lg2(base, ftz)


cdef inline f32 fast_log(f32 x, bint ftz) noexcept nogil:
    return canonical(approx_lg2(x, ftz) * 0.6931472)


cdef inline f32 fast_log10(f32 x, bint ftz) noexcept nogil:
    return canonical(approx_lg2(x, ftz) * 0.30103)


cdef inline f32 fast_sincos(f32 x, u32 phase, f32 &cosine) noexcept nogil:
    cosine = sfu_cos(x, phase)
    return sfu_sin(x, phase)


# The 16-bit forms truncate the float32 result. Their loops must round toward zero.
cdef inline u16 ex2_truncated(u16 x, Format format) noexcept nogil:
    cdef f32 result = sfu_ex2(widen(x, format))
    if format == HALF:
        result = select(result >= 2.0**16, INFINITY, result)
    return narrow_rounded(result, format, ZERO)


cdef inline u16 tanh_truncated(u16 x, Format format) noexcept nogil:
    return narrow_rounded(sfu_tanh(widen(x, format)), format, ZERO)
