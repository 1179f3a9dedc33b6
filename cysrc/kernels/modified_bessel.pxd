# The modified Bessel functions I0 and I1: a power series, and e**x / sqrt(x) times a polynomial
# in 1 / x beyond it. The constants are in bessel_fits.pxd.
from lanes cimport *
from kernels.bessel cimport odd_argument
from kernels.bessel_fits cimport i0_scaled, i0_series, i1_scaled, i1_series, is_in_series
from kernels.either_precision cimport nan_where, quick_rcp, quick_rsqrt
from kernels.exponential32 cimport scaled_expm1
from kernels.exponential64 cimport scaled_exp
from kernels.policy cimport flip_sign, magnitude


cdef inline real times_exponential(real factor, real x) noexcept nogil:
    """factor * e**x, by way of e**(x/2), so that it overflows no earlier than it must."""
    cdef real half
    if real is f32:
        half = scaled_expm1(x * 0.5, f32(1.0))
        return factor * half * (half + 2.0) + factor
    else:
        half = scaled_exp(x * 0.5, 1.0)
        return factor * half * half


cdef inline real modified_bessel(int order, real x) noexcept nogil:
    """For x >= 0."""
    cdef mask in_series = is_in_series(order, x)
    cdef real square = x * x
    cdef real inverse, factor
    cdef real result = i0_series(square) if order == 0 else fma(i1_series(square) * square, x, x * 0.5)
    if all(in_series):
        return result
    x = minimum(x, 100.0 if real is f32 else 800.0)  # still overflows
    inverse = quick_rcp(x)
    factor = (i0_scaled(inverse) if order == 0 else i1_scaled(inverse)) * quick_rsqrt(x)
    return select(in_series, result, times_exponential(factor, x))


cdef inline real bessel_i0(real x) noexcept nogil:
    return nan_where(x != x, x, modified_bessel(0, magnitude(x)))


cdef inline real bessel_i1(real x, bint ftz) noexcept nogil:
    return nan_where(x != x, x, flip_sign(modified_bessel(1, odd_argument(x, ftz)), x))
