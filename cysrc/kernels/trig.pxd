# Sine, cosine and tangent, of radians and of half turns. The polynomials were fitted to an H100's
# outputs, and serve reduced arguments: see trig_reduction.pxd.
from lanes cimport *
from kernels.policy cimport INFINITY, flip_sign, magnitude, nan_f32, nan_f64, nan_from
from kernels.seeds cimport rcp_from_table
from kernels.sfu cimport sfu_rcp_normal
from kernels.trig_reduction cimport (
    half_turn_sign, is_huge_angle, is_huge_in_half_turns, is_odd_quadrant, reduce_angle, reduce_half_turns,
)


cdef inline real sine_series(real r) noexcept nogil:
    """r + r**3 P(r**2). Adding 0.0 to the inner product keeps the sign of r = -0."""
    cdef real square = r * r
    cdef real p
    if real is f32:
        return fma(horner(square, -0.16666663, 0.008332703, -0.00019574659), fma(square, r, 0.0), r)
    else:
        p = horner(
            square, -0.16666666666666663, 0.008333333333329349, -0.0001984126983447703, 2.755731498463003e-06,
            -2.5050911383645487e-08, 1.5903078570611027e-10,
        )
        return fma(fma(p, square, 0.0), r, r)


cdef inline real cosine_series(real r) noexcept nogil:
    if real is f32:
        return horner(r * r, 1.0, -0.49999997, 0.041666728, -0.001388786, 2.427958e-05)
    else:
        return horner(
            r * r, 1.0, -0.5, 0.04166666666666664, -0.0013888888888880667, 2.4801587293618683e-05,
            -2.7557315542999557e-07, 2.08758833785978e-09, -1.1367817304626284e-11,
        )


cdef inline real rotated(real sine, real cosine, real quadrant) noexcept nogil:
    """sin(r + n pi/2), from sin(r) and cos(r)."""
    return flip_sign(select(is_odd_quadrant(quadrant), cosine, sine), half_turn_sign(quadrant))


cdef inline real sine_in_quadrant(real r, real quadrant) noexcept nogil:
    """sin(r + n pi/2)."""
    return rotated(sine_series(r), cosine_series(r), quadrant)


cdef inline real nan_unless_finite(real x, real result, mask huge) noexcept nogil:
    """`huge` is the reduction's own test, which takes in every x that is not finite."""
    if not any(huge):
        return result
    if real is f32:
        return select(magnitude(x) < INFINITY, result, nan_f32())
    else:
        return select(magnitude(x) < INFINITY, result, nan_from(x, nan_f64()))


cdef inline real sine_and_cosine(real x, real &cosine) noexcept nogil:
    cdef real quadrant
    cdef real r = reduce_angle(x, quadrant)
    cosine = nan_unless_finite(x, sine_in_quadrant(r, quadrant + 1.0), is_huge_angle(x))
    return nan_unless_finite(x, sine_in_quadrant(r, quadrant), is_huge_angle(x))


cdef inline real sine(real x) noexcept nogil:
    cdef real unused
    return sine_and_cosine(x, unused)


cdef inline real cosine(real x) noexcept nogil:
    cdef real result
    sine_and_cosine(x, result)
    return result


cdef inline real series_pi(real t, real &cosine) noexcept nogil:
    """sin(pi t) and cos(pi t), for |t| <= 1/4. Only float32 has polynomials in t."""
    cdef real square, r
    if real is f32:
        square = t * t
        cosine = horner(square, 1.0, -4.934802, 4.0586925, -1.3345604, 0.22686031)
        return fma(t, 3.1415927, horner(square, -5.16772, 2.5501442, -0.59248024) * (square * t))
    else:
        r = fma(t, 3.141592653589793, t * 1.2246467991473532e-16)
        cosine = cosine_series(r)
        return sine_series(r)


cdef inline real sine_and_cosine_pi(real x, real &cosine) noexcept nogil:
    """Of pi x. A zero sine has the sign of x, and a zero cosine is positive."""
    cdef real quadrant, cos_t
    cdef real sin_t = series_pi(reduce_half_turns(x, quadrant), cos_t)
    cdef real result = rotated(sin_t, cos_t, quadrant)
    cosine = nan_unless_finite(x, rotated(sin_t, cos_t, quadrant + 1.0) + 0.0, is_huge_in_half_turns(x))
    return nan_unless_finite(x, select(result == 0.0, x * 0.0, result), is_huge_in_half_turns(x))


cdef inline real sine_pi(real x) noexcept nogil:
    cdef real unused
    return sine_and_cosine_pi(x, unused)


cdef inline real cosine_pi(real x) noexcept nogil:
    cdef real result
    sine_and_cosine_pi(x, result)
    return result


cdef inline f32 tangent_series(f32 r) noexcept nogil:
    """r + r**3 P(r**2)."""
    cdef f32 square = r * r
    cdef f32 p = horner(square, 0.3333323, 0.13337791, 0.053466797, 0.024291992, 0.0032653809, 0.009338379)
    # The GPU leaves the polynomial out for this one remainder, whatever x it comes from.
    return select(magnitude(r) == 0.00049096695, r, fma(p, square * r, r))


cdef inline f32 tanf(f32 x, f32 t, f32 quadrant) noexcept nogil:
    """Given the tangent t of the reduced angle. It is -1 / t in odd quadrants."""
    return nan_unless_finite(x, select(is_odd_quadrant(quadrant), -sfu_rcp_normal(t), t), is_huge_angle(x))


cdef inline f64 negative_reciprocal_from_seed(f64 t, f64 t_error) noexcept nogil:
    cdef f64 inverse = -rcp_from_table(t)
    return fma(fma(inverse, t_error, fma(inverse, t, 1.0)), inverse, inverse)


cdef inline f64 negative_reciprocal(f64 t, f64 t_error) noexcept nogil:
    """-1 / (t + t_error), by a Newton step on -1 / t.

    The step comes within a relative 2**-102 from any start that is good to an ulp. So a division can
    stand in for the GPU's start, unless the result is that close to a tie.
    """
    cdef f64 inverse = -1.0 / t
    cdef f64 residual = fma(inverse, t_error, fma(inverse, t, 1.0))
    cdef f64 result = fma(residual + 2.0**-100, inverse, inverse)
    cdef mask near_tie = result != fma(residual - 2.0**-100, inverse, inverse)
    if any(near_tie):
        return select(near_tie, outlined_f64(negative_reciprocal_from_seed, t, t_error), result)
    return result


cdef inline f64 tangent_in_quadrant(f64 r, mask odd) noexcept nogil:
    """As for float32, but the reciprocal also takes in the rounding error of tan(r)."""
    cdef f64 square = r * r
    cdef f64 excess = square * horner(
        square, 0.3333333333333338, 0.13333333333325342, 0.053968253972902704, 0.02186948839933789,
        0.008863237921861371, 0.003592100888585718, 0.001456045484467204, 0.0005888648775485667,
        0.00024375039850848564, 8.355928731821164e-05, 6.722398433088007e-05, -2.5640012693782273e-05,
        4.864417313093716e-05, -2.4279526494179897e-05, 9.80062872032863e-06,
    )
    cdef f64 t = fma(excess, r, r)
    # A zero t, which only even quadrants have, would send the reciprocal down its slow path.
    return select(odd, negative_reciprocal(select(odd, t, 1.0), fma(excess, r, r - t)), t)


cdef inline f64 tan(f64 x, f64 r, f64 quadrant) noexcept nogil:
    return nan_unless_finite(x, tangent_in_quadrant(r, is_odd_quadrant(quadrant)), is_huge_angle(x))
