# The cheaper float64 e**x - 1 inside erf and tanh. The polynomial was fitted to an H100's outputs.
from lanes cimport *
from kernels.exponential32 cimport LOG2E_32
from kernels.exponential64 cimport LN2_64, LOG2E_64, SHIFTER_64
from kernels.policy cimport magnitude


cdef inline f64 short_reduction(f64 x, f64 &shifted) noexcept nogil:
    """r = x - n ln 2, and shifted = SHIFTER_64 + n, for |x| < 64. ln 2 has one part.

    The GPU chooses n in float32. That moves x by less than 2**-16, so it matters only where r is this close to a tie.
    """
    shifted = fma(x, LOG2E_64, SHIFTER_64)
    cdef f64 r = fma(shifted - SHIFTER_64, -LN2_64, x)
    if any(magnitude(r) > LN2_64 / 2 - 2.0**-16):
        shifted = to_f64(rint(to_f32(x) * LOG2E_32)) + SHIFTER_64
        return fma(shifted - SHIFTER_64, -LN2_64, x)
    return r


cdef inline f64 short_series(f64 r) noexcept nogil:
    """(e**r - 1 - r) / r**2, for |r| <= ln(2) / 2."""
    return horner(
        r, 0.5000000000000006, 0.16666666666666607, 0.041666666666573884, 0.008333333333377164, 0.0013888888932264757,
        0.00019841269746984988, 2.4801504596442702e-05, 2.7557381798574225e-06, 2.762626470761021e-07,
        2.5062101974479297e-08,
    )
