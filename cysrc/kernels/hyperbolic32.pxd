# Float32 hyperbolic functions and their inverses. Forms, thresholds and polynomials were fitted to an H100's outputs.
from lanes cimport *
from kernels.exponential32 cimport LN2_32, LOG2E_32, scaled_argument, truncated_reduction
from kernels.logarithm32 cimport log1pf_finite
from kernels.policy cimport INFINITY, canonical, flip_sign, magnitude, nan_f32
from kernels.sfu cimport rsqrt_from_table, sfu_rcp_normal


cdef inline u32 quarter_exp_argument(f32 x) noexcept nogil:
    """The ex2 argument for q = e**|x| / 4, which is finite until after sinh and cosh overflow."""
    cdef i32 n
    cdef f32 r = truncated_reduction(minimum(magnitude(x), 90.0), n)
    return scaled_argument(r * (LOG2E_32 * 2.0**23), as_u32(n - 2))


cdef inline f32 mean_of_exponentials(f32 q, float sign) noexcept nogil:
    """(e**|x| + sign * e**-|x|) / 2."""
    return fma(q, 2.0, sfu_rcp_normal(minimum(q, 2.0**64)) * (sign / 8))


cdef inline f32 coshf(f32 x, f32 q) noexcept nogil:
    return select(x != x, nan_f32(), mean_of_exponentials(q, 1))


cdef inline f32 sinhf(f32 x, f32 q) noexcept nogil:
    """x + x**3 P(x**2) below 1, where the exponentials would cancel."""
    cdef f32 a = magnitude(x)
    cdef f32 square = x * x
    cdef f32 small = fma(horner(square, 0.16666667, 0.00833335, 0.0001983616, 2.816951e-06) * square, a, a)
    return canonical(flip_sign(select(a >= 1.0, mean_of_exponentials(q, -1), small), x))


cdef inline u32 growth_argument(f32 x) noexcept nogil:
    """The ex2 argument for growth = e**2|x|. tanh has reached 1 at x = 10."""
    return as_u32(to_i32(minimum(magnitude(x), 10.0) * (LOG2E_32 * 2.0**24)))


cdef inline f32 tanhf(f32 x, f32 growth) noexcept nogil:
    """x + x**3 P(x**2) below 0.6, and 1 - 2 / (growth + 1) above."""
    cdef f32 a = magnitude(x)
    cdef f32 square = x * x
    cdef f32 small = fma(horner(square, -0.33332768, 0.13315298, -0.052303962, 0.015739683) * square, a, a)
    return canonical(flip_sign(select(a >= 0.6, fma(sfu_rcp_normal(growth + 1.0), -2.0, 1.0), small), x))


cdef inline f32 log1p_of_excess(f32 x, f32 excess, mask huge, f32 huge_excess) noexcept nogil:
    """log1p(excess), or log1p(huge_excess) + ln 2 where x is huge. An infinite or NaN x passes through."""
    cdef f32 result = log1pf_finite(select(huge, huge_excess, excess))
    return select(x < INFINITY, select(huge, result + LN2_32, result), x)


cdef inline f32 one_plus_square(f32 x) noexcept nogil:
    return fma(x, x, 1.0)


cdef inline f32 one_plus_root(f32 radicand) noexcept nogil:
    """No result of asinhf shows that the table is a unit low at powers of four."""
    return fma(radicand, rsqrt_from_table(radicand), 1.0)


cdef inline f32 asinh_excess(f32 x, f32 divisor) noexcept nogil:
    """|x| + x**2 / divisor, where that is 1 + sqrt(1 + x**2)."""
    return fma(magnitude(x), magnitude(x) * sfu_rcp_normal(divisor), magnitude(x))


cdef inline f32 asinhf(f32 x, f32 excess) noexcept nogil:
    """log1p(excess), and log1p(|x|) + ln 2 above 2**23."""
    cdef f32 a = magnitude(x)
    if any(~(a <= 2.0**23)):
        return canonical(flip_sign(outlined_f32(log1p_of_excess, a, excess, a > 2.0**23, a), x))
    return flip_sign(log1pf_finite(excess), x)


cdef inline f32 acoshf(f32 x) noexcept nogil:
    """log1p(t + sqrt(x t + t)) with t = x - 1, and log(t) + ln 2 for t above 2**23."""
    cdef f32 t = x - 1.0
    cdef f32 excess = t + sqrt(fma(x, t, t))
    if any(bits(t) > bits(f32(2.0**23))):  # or negative, or NaN
        # Subtracting a unit more than 1 breaks ties downward, as the GPU does.
        return select(x >= 1.0, outlined_f32(log1p_of_excess, x, excess, t > 2.0**23, t - 1.0000001), nan_f32())
    return log1pf_finite(excess)


cdef inline f32 atanhf(f32 x) noexcept nogil:
    """log1p(2 x / (1 - x)) / 2."""
    cdef f32 a = magnitude(x)
    cdef f32 result = log1pf_finite((a + a) * sfu_rcp_normal(1.0 - a)) * 0.5
    if any(~(a < 1.0)):
        return select(a <= 1.0, flip_sign(select(a < 1.0, result, INFINITY), x), nan_f32())
    return flip_sign(result, x)
