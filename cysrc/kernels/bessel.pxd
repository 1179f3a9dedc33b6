# The Bessel functions J and Y of orders 0 and 1: polynomials about the first zeros, Hankel's
# expansion beyond them, and for Y a logarithmic form at the pole. The constants are in bessel_fits.pxd.
from lanes cimport *
from kernels.approximate cimport approx_divide
from kernels.arithmetic cimport divide_f32
from kernels.bessel_fits cimport (
    J0, J1, Y0, Y1, Kind, hankel_modulus, hankel_phase, is_logarithmic, is_near, j0_first_range, j0_near,
    j1_first_range, j1_near, y0_near, y0_regular, y1_near, y1_regular,
)
from kernels.either_precision cimport logarithm, nan_where, quick_rcp, quick_rsqrt
from kernels.policy cimport INFINITY, MIN_NORMAL_32, flip_sign, like, magnitude
from kernels.trig cimport sine_in_quadrant
from kernels.trig_reduction cimport QUADRANT_SHIFT_32, cody_waite, reduce_angle

cdef extern from "<math.h>":
    """
    constexpr double POLE_ONLY_64 = 1e-308;  // below it, Y1 is just -2 / (pi x)
    """
    const double M_PI_2, M_PI_4, M_2_PI, POLE_ONLY_64


cdef inline real quotient(real a, real b, bint ftz, bint fast_math) noexcept nogil:
    """a / b as the compiler's flags make it."""
    if real is f32:
        return approx_divide(a, b, True) if fast_math else divide_f32(a, b, ftz)
    else:
        return a / b


cdef inline real lagging_cosine(real angle, double lag) noexcept nogil:
    """cos(angle - lag). The angle is reduced to one turn first, so that a large one does not swallow the lag."""
    cdef real quadrant, n
    cdef real r = reduce_angle(angle, quadrant)
    cdef real quarter_turns = fma(floor(quadrant * 0.25), -4.0, quadrant)
    if real is f32:
        # Unlike cosf, this takes pi/2 in only two parts.
        angle = r + fma(quarter_turns, M_PI_2, -lag)
        quadrant = angle * M_2_PI + QUADRANT_SHIFT_32
        n = quadrant - QUADRANT_SHIFT_32
        r = fma(n, -7.5497894e-08, fma(n, -1.5707963, angle))
    else:
        r = cody_waite(fma(quarter_turns, M_PI_2, r - lag), quadrant)
    return sine_in_quadrant(r, quadrant + 1.0)


cdef inline real hankel(Kind kind, real x) noexcept nogil:
    """sqrt(2 / (pi x)) M(s) cos(x + P(s) / x - lag), with s = 1 / x**2, for finite x >= 8.

    The phase is rounded to the precision of x, which is why only the absolute error is bounded.
    """
    cdef double lag = M_PI_4 * (1 if kind == J0 else 5 if kind == Y1 else 3)
    cdef real inverse = quick_rcp(minimum(x, 2.0**60))  # by then both corrections have vanished
    cdef real s = inverse * inverse
    cdef real amplitude = hankel_modulus(kind, s) * (quick_rsqrt(x) * 0.7978845608028654)
    return amplitude * lagging_cosine(fma(hankel_phase(kind, s), inverse, x), lag)


cdef inline real by_range(Kind kind, real x) noexcept nogil:
    """For x >= 0, and for Y only outside the logarithmic range. Infinity and NaN give zero."""
    cdef mask near = is_near(kind, x)
    cdef mask far = ~near & (x < INFINITY)
    cdef real result = like(x, 0.0)
    if not all(~near):
        result = select(
            near, j0_near(x) if kind == J0 else j1_near(x) if kind == J1 else y0_near(x) if kind == Y0 else y1_near(x),
            result,
        )
    if not all(~far):
        result = select(far, hankel(kind, select(far, x, 16.0)), result)
    return result


cdef inline real cylinder(Kind kind, real x) noexcept nogil:
    """One copy of `by_range` serves every function."""
    if real is f32:
        return outlined_f32(by_range[f32], kind, x)
    else:
        return outlined_f64(by_range[f64], kind, x)


cdef inline real bessel_j0(real x) noexcept nogil:
    return nan_where(x != x, x, cylinder(J0, magnitude(x)))


cdef inline real odd_argument(real x, bint ftz) noexcept nogil:
    """|x|, for a function that starts as x / 2. Under ftz, that is flushed even where it would round up to normal."""
    return select(magnitude(x) < 2 * MIN_NORMAL_32, 0.0, magnitude(x)) if ftz else magnitude(x)


cdef inline real bessel_j1(real x, bint ftz) noexcept nogil:
    return nan_where(x != x, x, flip_sign(cylinder(J1, odd_argument(x, ftz)), x))


cdef inline real y0_at_pole(real x) noexcept nogil:
    """2/pi log(x) J0(x), plus a regular part."""
    return fma(logarithm(x) * M_2_PI, j0_first_range(x), y0_regular(x * x))


cdef inline real y1_at_pole(real x, bint fast_math) noexcept nogil:
    """2/pi (log(x) J1(x) - 1/x), plus a regular part. Where 1/x might overflow, just -2 / (pi x)."""
    cdef double least = MIN_NORMAL_32 if real is f32 else POLE_ONLY_64
    cdef mask tiny = x < least
    cdef real pole = quotient(select(tiny, -M_2_PI, like(x, -1.0)), x, False, fast_math)
    return select(tiny, pole, fma(y1_regular(x * x), x, fma(logarithm(x), j1_first_range(x), pole) * M_2_PI))


cdef inline real second_kind(Kind kind, real x, bint fast_math) noexcept nogil:
    cdef real a = magnitude(x)
    cdef real result = cylinder(kind, a)
    cdef mask small = is_logarithmic(kind, a)
    if any(small):
        result = select(small, y0_at_pole(a) if kind == Y0 else y1_at_pole(a, fast_math), result)
    return nan_where(~(x >= 0.0), x, result)


cdef inline real bessel_y0(real x) noexcept nogil:
    return second_kind(Y0, x, False)


cdef inline real bessel_y1(real x, bint fast_math) noexcept nogil:
    return second_kind(Y1, x, fast_math)
