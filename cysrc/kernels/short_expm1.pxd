# The cheaper float64 e**x - 1 inside erf and tanh. The polynomial was fitted to an H100's outputs.
from lanes cimport *
from kernels.exponential32 cimport LOG2E_32
from kernels.exponential64 cimport LN2_64, SHIFTER_64


cdef inline f64 short_reduction(f64 x, f64 &shifted) noexcept nogil:
    """r = x - n ln 2, and shifted = SHIFTER_64 + n. n is chosen in float32, and ln 2 has one part."""
    cdef f64 n = to_f64(rint(to_f32(x) * LOG2E_32))
    shifted = n + SHIFTER_64
    return fma(n, -LN2_64, x)


cdef inline f64 short_series(f64 r) noexcept nogil:
    """(e**r - 1 - r) / r**2, for |r| <= ln(2) / 2."""
    return horner(
        r, 0.5000000000000006, 0.16666666666666607, 0.041666666666573884, 0.008333333333377164, 0.0013888888932264757,
        0.00019841269746984988, 2.4801504596442702e-05, 2.755738179857423e-06, 2.7626264707610187e-07,
        2.5062101974474704e-08,
    )
