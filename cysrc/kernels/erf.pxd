# The error function, as 1 - erfc with a polynomial for the logarithm of erfc.
# Forms, thresholds and polynomials were fitted to an H100's outputs.
from lanes cimport *
from kernels.exponential64 cimport add_to_exponent_f64
from kernels.policy cimport canonical, copy_sign, flip_sign, magnitude
from kernels.sfu cimport sfu_ex2_fixed
from kernels.short_expm1 cimport short_reduction, short_series


cdef inline u32 erff_exponent(f32 x) noexcept nogil:
    """log2(erfc(|x|)) = -(|x| + |x| Q(|x|)) from about 1 on, for sfu_ex2_fixed. By 4.5, erf has reached 1."""
    cdef f32 a = minimum(4.5, magnitude(x))
    cdef f32 q = horner(a, 0.62906003, 0.9129177, 0.15950431, -0.040246584, 0.008396535, -0.0013275252, 0.000112198715)
    # ex2 negates a fraction by inverting its bits. Doing so to whole numbers too is lost in 1 - erfc.
    return ~as_u32(to_i32(fma(q, a, a) * 2.0**23))


cdef inline f32 erff(f32 x, u32 exponent) noexcept nogil:
    """x + x P(x**2) up to about 1, and 1 - 2**erff_exponent(x) above."""
    cdef f32 a = magnitude(x)
    cdef f32 series = horner(
        a * a, 0.12837915, -0.37612665, 0.11284005, -0.026868774, 0.005213489, -0.00082130916, 8.4834945e-05,
    )
    cdef f32 small = fma(series, a, a)
    if unlikely(all(a < 1.00296)):
        return flip_sign(small, x)
    return canonical(flip_sign(select(a >= 1.00296, 1.0 - sfu_ex2_fixed(exponent), small), x))


cdef inline f64 erf(f64 x) noexcept nogil:
    """-expm1(-(x + x P(x))), with the exponent in two parts so that small results keep their last bit.

    It has reached 1 at x = 6.
    """
    cdef f64 a = minimum(magnitude(x), 6.0)
    cdef f64 series = horner(
        a, 0.1283791670955126, 0.6366197723675876, 0.10277260330144233, -0.019128446995328407, -0.00020919483164788562,
        0.001696207528729842, -0.0005901318195328236, 2.590260570264615e-05, 6.442483232470452e-05,
        -2.9583306728241582e-05, 3.180046170354655e-06, 3.1218939658311085e-06, -2.0278249778025215e-06,
        5.643145203798444e-07, -8.299332548682465e-09, -6.72032708005184e-08, 3.508901186822047e-08,
        -1.0909760903049583e-08, 2.389211325400646e-09, -3.806599039253438e-10, 4.3555974045566826e-11,
        -3.4079297100747907e-12, 1.636624707883456e-13, -3.642577040697121e-15,
    )
    cdef f64 head = fma(series, -a, -a)
    cdef f64 tail = fma(series, -a, -a - head)
    cdef f64 shifted
    cdef f64 r = short_reduction(head, shifted)
    cdef f64 power = add_to_exponent_f64(f64(1.0), bits(shifted))
    cdef f64 result = fma(fma(short_series(r) * r, r, tail) + r, -power, 1.0 - power)
    # A NaN comes out as that of float32, widened.
    return copy_sign(select(x != x, as_f64(u64(0x7fffffffe0000000ULL)), result), x)
