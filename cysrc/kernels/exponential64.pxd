# Float64 exponentials: b**x = 2**n e**r, with |r| <= ln(2) / 2. The reductions and the polynomials
# were fitted to an H100's outputs. A *_LOW constant is what rounding to float64 took from its namesake.
from lanes cimport *
from kernels.policy cimport INFINITY, SIGN_64, magnitude, nan_from

cdef extern from *:
    """
    constexpr double LN2_64 = 0x1.62e42fefa39efp-1, LN2_LOW_64 = 0x1.abc9e3b39803fp-56;
    constexpr double LOG2E_64 = 0x1.71547652b82fep0, LOG2E_LOW_64 = 0x1.777d0ffda0d24p-56;
    constexpr double LN10_64 = 0x1.26bb1bbb55516p1, LN10_LOW_64 = -0x1.f48ad494ea3e9p-53;
    constexpr double LOG10_2_64 = 0x1.34413509f79ffp-2, LOG10_2_LOW_64 = -0x1.9dc1da994fd21p-59;
    constexpr double SHIFTER_64 = 0x1.8p52;  // adding it rounds to an integer, and leaves that in the low bits
    """
    const double LN2_64, LN2_LOW_64, LOG2E_64, LOG2E_LOW_64, LN10_64, LN10_LOW_64, LOG10_2_64, LOG10_2_LOW_64
    const double SHIFTER_64


cdef inline f64 add_to_exponent_f64(f64 x, u64 n) noexcept nogil:
    """x * 2**n, where both it and x are normal. Only the low twelve bits of n count."""
    return as_f64(bits(x) + (n << 52))


cdef inline f64 subtract_multiple(f64 x, f64 shifted, double high, double low) noexcept nogil:
    """x - n (high + low), for shifted = SHIFTER_64 + n."""
    cdef f64 n = shifted - SHIFTER_64
    return fma(n, -low, fma(n, -high, x))


cdef inline f64 exp_reduced(f64 r) noexcept nogil:
    """For |r| <= ln(2) / 2."""
    return horner(
        r, 1.0, 1.0, 0.5000000000000012, 0.16666666666666477, 0.041666666666519754, 0.008333333333455043,
        0.001388888894591638, 0.00019841269589115497, 2.4801491039099165e-05, 2.755751454588244e-06,
        2.763090348817311e-07, 2.5022322536502983e-08,
    )


cdef inline f64 scale_exponential(f64 x, f64 reduced, f64 shifted, double normal, double cutoff) noexcept nogil:
    """reduced * 2**n, which is a normal number for |x| < normal. From `cutoff` on, the result is 0 or infinite."""
    cdef u64 n = bits(shifted)
    cdef f64 result
    if any(~(magnitude(x) < normal)):
        # The first of two steps is exact, so a subnormal result is rounded only once more.
        result = add_to_exponent_f64(reduced, n >> 1) * add_to_exponent_f64(f64(1.0), n - (n >> 1))
        return select(magnitude(x) < cutoff, result, select(x < 0.0, 0.0, nan_from(x, f64(INFINITY))))
    return add_to_exponent_f64(reduced, n)


cdef inline f64 scaled_exp(f64 x, double scale) noexcept nogil:
    """scale * e**x, for a power of two and a normal result."""
    cdef f64 shifted = fma(x, LOG2E_64, SHIFTER_64)
    cdef f64 reduced = exp_reduced(subtract_multiple(x, shifted, LN2_64, LN2_LOW_64))
    return add_to_exponent_f64(reduced * scale, bits(shifted))


cdef inline f64 exp_of_parts(f64 head, f64 tail) noexcept nogil:
    """e**(head + tail), for a tail within the head's last place and a normal result."""
    cdef f64 result = scaled_exp(head, 1)
    return fma(result, tail, result)


cdef inline f64 exp(f64 x) noexcept nogil:
    """The GPU's cutoff comes early: down to -745.13, the nearest result would be the least subnormal."""
    cdef f64 shifted = fma(x, LOG2E_64, SHIFTER_64)
    return scale_exponential(x, exp_reduced(subtract_multiple(x, shifted, LN2_64, LN2_LOW_64)), shifted, 708, 745)


cdef inline f64 exp2(f64 x) noexcept nogil:
    cdef f64 shifted = x + SHIFTER_64
    cdef f64 fraction = x - (shifted - SHIFTER_64)
    return scale_exponential(x, exp_reduced(fma(fraction, LN2_64, fraction * LN2_LOW_64)), shifted, 1021, 1075)


cdef inline f64 exp10(f64 x) noexcept nogil:
    cdef f64 shifted = fma(x, 3.321928094887362, SHIFTER_64)  # log2(10)
    cdef f64 fraction = subtract_multiple(x, shifted, LOG10_2_64, LOG10_2_LOW_64)
    return scale_exponential(x, exp_reduced(fma(fraction, LN10_64, fraction * LN10_LOW_64)), shifted, 307, 324)


cdef inline f64 expm1_of_parts(f64 r, f64 series, f64 shifted, f64 scale) noexcept nogil:
    """scale * (2**n (e**r - 1) + (2**n - 1)), with e**r - 1 = r + r**2 series, for a power of two."""
    cdef f64 power = add_to_exponent_f64(scale, bits(shifted))
    return fma(fma(series * r, r, r), power, power - scale)


cdef inline f64 scaled_expm1_f64(f64 x, f64 scale) noexcept nogil:
    """scale * (e**x - 1), for a power of two. -0 gives +0.

    n stays 0 up to about ln(3/2), a little past ln(2) / 2, where the two terms would cancel.
    """
    cdef f64 shifted = select(magnitude(x) < 0.40546512603759766, SHIFTER_64, fma(x, LOG2E_64, SHIFTER_64))
    cdef f64 r = subtract_multiple(x, shifted, LN2_64, LN2_LOW_64)
    cdef f64 series = horner(
        r, 0.5, 0.1666666666666667, 0.04166666666666661, 0.008333333333321891, 0.0013888888888929842,
        0.00019841269897009385, 2.4801587233770713e-05, 2.755722422687505e-06, 2.7557338697780046e-07,
        2.5118162590908235e-08, 2.090032000253664e-09,
    )
    return expm1_of_parts(r, series, shifted, scale)


cdef inline f64 extreme_expm1_f64(f64 x) noexcept nogil:
    """Halving keeps 2**1024 finite."""
    cdef f64 scale = select(x > 1.0, f64(0.5), 1.0)
    return nan_from(x, scaled_expm1_f64(minimum(maximum(x, -708.0), 710.0), scale) / scale)


cdef inline f64 expm1(f64 x) noexcept nogil:
    cdef f64 result
    if any(~(magnitude(x) < 708.0)):
        result = outlined_f64(extreme_expm1_f64, x)
    else:
        result = scaled_expm1_f64(x, f64(1.0))
    return as_f64(bits(result) | bits(x) & SIGN_64)  # -0 keeps its sign
