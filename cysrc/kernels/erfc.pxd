# erfc, erfcx = e**(x**2) erfc and the normal distribution function, in both precisions. All rest on Shepherd and
# Laframboise's form: (1 + 2 x) erfcx(x) is a polynomial in (x - 4) / (x + 4).
# The order of operations, the thresholds and the polynomials were fitted to an H100's outputs.
from lanes cimport *
from kernels.directed cimport multiply_toward_zero
from kernels.either_precision cimport nan_where, quick_rcp
from kernels.exponential32 cimport LOG2E_32, add_to_exponent, expf, scaled_argument, truncated_reduction
from kernels.exponential64 cimport exp
from kernels.logarithm32 cimport SQRT_HALF_32
from kernels.policy cimport INFINITY, magnitude
from kernels.sfu cimport sfu_ex2_fixed, sfu_ex2_normal

cdef extern from *:
    """
    constexpr float SQRT_HALF_LOW_32 = 0x1.9fcef4p-27f;
    constexpr double SQRT_HALF_64 = 0x1.6a09e667f3bcdp-1, SQRT_HALF_LOW_64 = -0x1.bdd3413b26456p-55;
    constexpr double RSQRT_PI = 0x1.20dd750429b6dp-1;
    // Above these, erfc is 0.
    constexpr float ERFC_LIMIT_32 = 10.055f;
    constexpr double ERFC_LIMIT_64 = 27.3;
    """
    const float SQRT_HALF_LOW_32, ERFC_LIMIT_32
    const double SQRT_HALF_64, SQRT_HALF_LOW_64, ERFC_LIMIT_64, RSQRT_PI


cdef inline real erfcx_near(real a, real inverse) noexcept nogil:
    """For 0 <= a < 10.055 or 32, given inverse = quick_rcp(a + 4). Each quotient is corrected by its remainder."""
    cdef real p, t = (a - 4.0) * inverse
    t = fma(fma(-a, t, fma(t + 1.0, -4.0, a)), inverse, t)
    if real is f32:
        p = horner(
            t, 1.2329952, -0.13962108, 0.015377387, 0.068094, -0.10099056, 0.09381453, -0.06664343, 0.036429625,
            -0.015866896, 0.007045788, 0.0008912171,
        )
    else:
        p = horner(
            t, 1.2329951186255526, -0.13962111684056291, 0.015379652102605428, 0.06809705425473514,
            -0.10103906603555676, 0.09373283499711554, -0.06633036582753243, 0.03716751555301873, -0.016197733895953217,
            0.005031969879259957, -0.0007577742918278583, -0.00019925637684786154, 0.00015062557169571788,
            -2.439955885720019e-05, -1.1231787437600085e-05, 5.708787184432565e-06, 3.095640985330624e-07,
            -8.214741492911691e-07, 5.880669858534126e-08, 1.0404430921625484e-07, -8.935022485164912e-09,
            -9.723912259144727e-09, -3.56026948268174e-10,
        )
    inverse = quick_rcp(fma(a, 2.0, 1.0))
    cdef real quotient = p * inverse
    return fma(fma(quotient, a * -2.0, p) - quotient, inverse, quotient)


cdef inline real erfcx_far(real inverse) noexcept nogil:
    """The asymptotic series in inverse = 1 / a."""
    cdef real square = inverse * inverse
    if real is f32:
        return horner(square, 1.0, -0.5, 0.75, -1.875, 6.5625) * (inverse * RSQRT_PI)
    else:
        return horner(square, 1.0, -0.5, 0.75, -1.875, 6.5625, -29.53125) * (inverse * RSQRT_PI)


cdef inline real reflect_erfcx(real a, real erfcx_of_a, real square, real growth) noexcept nogil:
    """erfcx(-a) = 2 e**(a**2) - erfcx(a), from the rounded square and its exponential."""
    growth = growth + growth
    return select(growth < INFINITY, fma(growth, fma(a, a, -square), growth) - erfcx_of_a, INFINITY)


cdef inline f32 erfcxf(f32 x) noexcept nogil:
    cdef f32 square, a = magnitude(x)
    cdef mask far = a >= ERFC_LIMIT_32
    # One reciprocal serves both ranges. A quarter of any finite a has a normal one.
    cdef f32 inverse = quick_rcp(select(far, a * 0.25, a + 4.0))
    cdef f32 result = erfcx_near(minimum(a, ERFC_LIMIT_32), inverse)
    if any(far):
        result = select(far, erfcx_far(select(a < INFINITY, inverse * 0.25, 0.0)), result)
    if any(x < 0.0):
        a = minimum(maximum(-x, 0.0), ERFC_LIMIT_32)
        square = multiply_toward_zero(a, a)
        result = select(x < 0.0, reflect_erfcx(a, result, square, expf(square)), result)
    return nan_where(x != x, x, result)


cdef inline f64 erfcx(f64 x) noexcept nogil:
    cdef f64 a = magnitude(x)
    cdef f64 result = erfcx_near(a, quick_rcp(a + 4.0))
    if any(a >= 32.0):
        result = select(a >= 32.0, erfcx_far(1.0 / a), result)
    if any(x < 0.0):
        a = maximum(-x, 0.0)
        result = select(x < 0.0, reflect_erfcx(a, result, a * a, exp(a * a)), result)
    return nan_where(x != x, x, result)


cdef inline f32 decay(f32 s) noexcept nogil:
    """erfcf's own e**-s for 0 <= s < 102: 2**-n ex2((n ln 2 - s) log2(e))."""
    cdef i32 n
    cdef f32 r = -truncated_reduction(s, n)
    if any(s > 86.0):
        return outlined_f32(sfu_ex2_normal, r * LOG2E_32) * add_to_exponent(f32(1.0), as_u32(-n))
    return sfu_ex2_fixed(scaled_argument(r * (LOG2E_32 * 2.0**23), as_u32(-n)))


cdef inline real erfc_argument(real x) noexcept nogil:
    cdef double limit = ERFC_LIMIT_32 if real is f32 else ERFC_LIMIT_64
    return minimum(magnitude(x), limit)


cdef inline real erfc_inverse(real x) noexcept nogil:
    return quick_rcp(erfc_argument(x) + 4.0)


cdef inline real complementary_erf(real x, real inverse) noexcept nogil:
    """erfcx(x) e**-(x**2), corrected for the rounding of the square, and erfc(-x) = 2 - erfc(x). Not for NaN."""
    cdef real weight, a = erfc_argument(x)
    cdef real square = a * a
    if real is f32:
        weight = decay(square)
    else:
        weight = exp(-square)
    cdef real result = erfcx_near(a, inverse) * fma(weight, fma(-a, a, square), weight)
    result = select(magnitude(x) > a, 0.0, result)
    return select(x < 0.0, 2.0 - result, result)


cdef inline real erfc(real x, real inverse) noexcept nogil:
    """Given erfc_inverse(x)."""
    return nan_where(x != x, x, complementary_erf(x, inverse))


cdef inline real unrounded_argument(real x, real &tail) noexcept nogil:
    """-x / sqrt(2), in two parts."""
    cdef double high = -SQRT_HALF_32 if real is f32 else -SQRT_HALF_64
    cdef double low = -SQRT_HALF_LOW_32 if real is f32 else -SQRT_HALF_LOW_64
    cdef real bounded = minimum(maximum(x, -40.0), 40.0)
    cdef real head = bounded * high
    tail = fma(bounded, low, fma(bounded, high, -head))
    return head


cdef inline real normcdf_inverse(real x, real &z) noexcept nogil:
    """z = -x / sqrt(2), and erfc_inverse(z)."""
    cdef real tail, head = unrounded_argument(x, tail)
    z = head + tail
    return erfc_inverse(z)


cdef inline real normcdf(real x, real z, real inverse) noexcept nogil:
    """erfc(z) / 2, given normcdf_inverse(x, z). Below x = -1, erfc' = -2 z erfc corrects for the rounding of z."""
    cdef real result = complementary_erf(z, inverse)
    cdef real tail, head = unrounded_argument(x, tail)
    result = select(x < -1.0, fma(z * -2.0 * result, (head - z) + tail, result), result)
    return nan_where(x != x, x, result * 0.5)
