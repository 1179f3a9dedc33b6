# Float32 inverse error functions. As in Giles's method, erfinv(x) / x is a polynomial in w = -log2(1 - x**2).
# Forms, thresholds and polynomials were fitted to an H100's outputs.
from lanes cimport *
from kernels.approximate cimport approx_lg2
from kernels.logarithm32 cimport SQRT_HALF_32
from kernels.policy cimport INFINITY, canonical, flip_sign, magnitude, nan_f32
from kernels.sfu cimport sfu_lg2_normal, sfu_rsqrt_normal


cdef inline f32 erfinvf_ratio(f32 w) noexcept nogil:
    """erfinv(x) / x, for w up to 8.2."""
    return horner(
        w, 0.8862269, 0.16082023, 0.005546588, -0.0007743631, -3.1675492e-05, 8.0621485e-06, 2.1697005e-07,
        -1.2054753e-07, 9.427429e-09, -2.5172708e-10,
    )


cdef inline f32 erfinvf_tail(f32 x, f32 w) noexcept nogil:
    """sqrt(w) P(1 / sqrt(w)), and the special cases."""
    cdef f32 t = sfu_rsqrt_normal(w)
    cdef f32 series = horner(t, 0.83535343, -0.09522479, -0.67521554, 1.5970111, -0.6630042, -0.5899144)
    cdef f32 result = select(magnitude(x) < 1.0, series * (w * t), INFINITY)
    return select(magnitude(x) <= 1.0, flip_sign(result, x), nan_f32())


cdef inline f32 erfinvf_logarithm(f32 x) noexcept nogil:
    return -sfu_lg2_normal(fma(-x, x, 1.0))


cdef inline f32 erfinvf(f32 x, f32 w) noexcept nogil:
    """Given w = erfinvf_logarithm(x)."""
    cdef f32 result = erfinvf_ratio(w) * x
    cdef mask outside = (w > 8.2) | ~(magnitude(x) < 1.0)
    if any(outside):
        return select(outside, outlined_f32(erfinvf_tail, x, w), result)
    return result


cdef inline f32 erfcinvf_tail(f32 x) noexcept nogil:
    """sqrt(w) P(1 / sqrt(w)) with w = -log2(x), erfcinv(2 - x) = -erfcinv(x), and the special cases."""
    cdef f32 a = minimum(x, 2.0 - x)
    cdef f32 w = -approx_lg2(a, False)
    cdef f32 t = sfu_rsqrt_normal(w)
    cdef f32 series = horner(
        t, 0.83287746, -0.030327775, -1.8329474, 6.467409, -21.789892, 60.325787, -114.10568, 127.48469, -63.113224,
    )
    return select(a >= 0.0, flip_sign(select(a > 0.0, series * (w * t), INFINITY), 1.0 - x), nan_f32())


cdef inline f32 erfcinvf(f32 x) noexcept nogil:
    """erfinv(1 - x), arranged so that 1 - x is never rounded."""
    cdef f32 ratio = erfinvf_ratio(-sfu_lg2_normal(x * (2.0 - x)))
    cdef f32 result = fma(ratio, -x, ratio)
    cdef mask central = (x >= 0.0034) & (x <= 1.9966)
    if any(~central):
        return select(central, result, outlined_f32(erfcinvf_tail, x))
    return result


cdef inline f32 normcdfinvf(f32 x) noexcept nogil:
    """-sqrt(2) erfcinv(2 x). Adding zero makes the median +0."""
    return canonical(fma(erfcinvf(x + x), -2 * SQRT_HALF_32, 0.0))
