# Inverse trigonometric functions. The polynomials were fitted to an H100's outputs.
from lanes cimport *
from kernels.arithmetic cimport divide_f32
from kernels.policy cimport INFINITY_64, copy_sign, flip_sign, like, magnitude, nan_f32, nan_f64, nan_from, sign_bit
from kernels.seeds cimport refined_rcp, rsqrt_seed_normal
from kernels.sfu cimport sfu_rcp_normal

cdef extern from *:
    """
    constexpr double HALF_PI = 0x1.921fb54442d18p0, HALF_PI_TAIL = 0x1.1a62633145c07p-54;
    """
    const double HALF_PI, HALF_PI_TAIL


cdef inline real plus_right_angles(real angle, real count) noexcept nogil:
    """angle + count * pi/2, for a count of 0, 1 or 2.

    In float32, pi/2 is a product of two floats, which the fma does not round.
    """
    if real is f32:
        return fma(count * 1.6832556, 0.93318945, angle)
    else:
        return fma(count, HALF_PI, angle)


cdef inline f32 half_versine(f32 x) noexcept nogil:
    return fma(magnitude(x), -0.5, 0.5)


cdef inline f32 reduced_sine(f32 x, f32 seed) noexcept nogil:
    """|x| up to 0.56. Above, the sine of acos(|x|) / 2: the root of half_versine(x), by a Newton step on its rsqrt."""
    cdef f32 root = half_versine(x) * seed
    cdef f32 minus_half_seed = as_f32(bits(seed) + 0x7f800000)  # an integer sum is quicker than the product
    return select(magnitude(x) > 0.56, fma(fma(root, minus_half_seed, 0.5), root, root), magnitude(x))


cdef inline f32 nan_beyond_one(f32 x, f32 result) noexcept nogil:
    if any(~(magnitude(x) <= 1.0)):
        return select(magnitude(x) <= 1.0, result, nan_f32())
    return result


cdef inline f32 asinf(f32 x, f32 t) noexcept nogil:
    """asin(t) = t + t**3 P(t**2) for t = reduced_sine(x), and pi/2 - 2 asin(t) above 0.56."""
    cdef f32 square = t * t
    cdef f32 y = fma(horner(square, 0.16667181, 0.074823014, 0.046769053, 0.01877336, 0.05025002) * square, t, t)
    return nan_beyond_one(x, flip_sign(select(magnitude(x) > 0.56, plus_right_angles(y * -2.0, f32(1.0)), y), x))


cdef inline f32 acosf(f32 x, f32 t) noexcept nogil:
    """pi/2 - asin(x) up to |x| = 0.56. Beyond, twice the arc sine of t = reduced_sine(x), or pi minus that."""
    cdef mask large = magnitude(x) > 0.56
    cdef f32 square = t * t
    cdef f32 p = horner(square, 0.16666707, 0.07498904, 0.044709418, 0.030762933, 0.01698052, 0.035382207)
    t = select(large, t, x)
    cdef f32 y = fma(p * square, t, t)
    y = select(x > 0.56, y, plus_right_angles(-y, f32(1.0)))
    return nan_beyond_one(x, select(large, y + y, y))


cdef inline f64 heron_sqrt_from_seed(f64 z) noexcept nogil:
    """Two steps of Heron's rule, between which the reciprocal gets a Newton step."""
    cdef f64 seed = rsqrt_seed_normal(z)
    cdef f64 half = seed * 0.5
    cdef f64 root = z * seed
    root = fma(fma(-root, root, z), half, root)
    return fma(fma(-root, root, z), fma(fma(-root, seed, 1.0), half, half), root)


cdef inline f64 heron_sqrt(f64 z) noexcept nogil:
    """The root that asin and acos use. It errs by under 2**-20 ulp before its last rounding, so it is the
    correctly rounded one unless that is as close to a tie. At a tie, |z - root**2| would be root * ulp."""
    cdef f64 root = sqrt(z)
    cdef f64 binade = as_f64(bits(root) & INFINITY_64)
    cdef mask near_tie = magnitude(fma(-root, root, z)) > root * binade * (2.0**-52 - 2.0**-71)
    if any(near_tie):
        return select(near_tie, outlined_f64(heron_sqrt_from_seed, z), root)
    return root


cdef inline mask is_near_one(f64 a) noexcept nogil:
    """From 0.575, cut to a high word, asin and acos go through a square root."""
    return a >= 0.5749998092651367


cdef inline f64 arc_sine_excess(f64 square) noexcept nogil:
    """asin(t) / t - 1, from t**2."""
    return square * horner(
        square, 0.1666666666667375, 0.0749999999834227, 0.04464285849810986, 0.03038188875134962,
        0.02237350511593569, 0.01733194598980628, 0.01418108777515123, 0.0100042275424558, 0.01745227928732326,
        -0.01787828218369301, 0.06686894879337643, -0.07620591484676952, 0.06259798167646803,
    )


cdef inline f64 asin(f64 x) noexcept nogil:
    """As asinf. Near one, pi/2 is added in halves, of which the first cancels most of the root."""
    cdef f64 a = magnitude(x)
    cdef f64 z = fma(a, -0.5, 0.5)
    cdef f64 excess = arc_sine_excess(select(is_near_one(a), z, a * a))
    cdef f64 chord = heron_sqrt(z) * -2.0
    cdef f64 near_one = fma(excess, chord, HALF_PI_TAIL) + (chord + HALF_PI / 2) + HALF_PI / 2
    cdef f64 y = flip_sign(select(is_near_one(a), near_one, fma(excess, a, a)), x)
    if any(~(a <= 1.0)):
        return select(a <= 1.0, y, nan_from(x, copy_sign(nan_f64(), x)))
    return y


cdef inline f64 acos(f64 x) noexcept nogil:
    """pi/2 - asin(x), but near |x| = 1 it is sqrt(2 z) (1 + z P(z)) with z = 1 - |x|, or pi minus that."""
    cdef f64 a = magnitude(x)
    cdef f64 z = 1.0 - a
    cdef f64 chord = heron_sqrt(z + z)
    cdef f64 excess = z * horner(
        z, 0.08333333333333333, 0.018749999999999475, 0.005580357142924968, 0.0018988715243469585,
        0.0006991300615525486, 0.00027113554445344455, 0.00010911426300865435, 4.503196545530714e-05,
        1.9480663162164715e-05, 6.928343859556241e-06, 6.118529412726973e-06, -1.5951212865388395e-06,
        2.751918949311172e-06,
    )
    cdef f64 arc = fma(excess, chord, chord)
    cdef f64 near_one = select(x > 0.0, arc, 2 * HALF_PI - (arc - 2 * HALF_PI_TAIL))
    cdef f64 y = select(is_near_one(a), near_one, HALF_PI - (fma(arc_sine_excess(x * x), x, x) - HALF_PI_TAIL))
    if any(~(a <= 1.0)):
        return select(a <= 1.0, y, nan_from(x, nan_f64()))
    return y


cdef inline real atan_series(real t) noexcept nogil:
    """t + t**3 P(t**2), for 0 <= t <= 1."""
    cdef real square = t * t
    cdef real p
    if real is f32:
        p = horner(
            square, -0.3333294, 0.19988775, -0.14171803, 0.1051848, -0.07252975, 0.03984975, -0.0143969795, 0.002450029
        )
    else:
        p = horner(
            square, -0.3333333333333186, 0.1999999999975502, -0.14285714271334815, 0.11111110678749424,
            -0.09090901235400523, 0.07692212930586784, -0.06665860363351257, 0.05877307772179085,
            -0.05239233005460132, 0.046739496199157994, -0.04092638242050997, 0.03406781108271512,
            -0.025826796814495994, 0.01697803583459733, -0.009184559218716548, 0.0038559749383629918,
            -0.0011640717779930576, 0.0002230224034575851, -2.0258553044438358e-05,
        )
    return fma(p * square, t, t)


cdef inline f32 atan2f_series(f32 t) noexcept nogil:
    """atan2f has a polynomial of its own."""
    cdef f32 square = t * t
    cdef f32 p = horner(
        square, -0.33333197, 0.19993925, -0.14207722, 0.106404155, -0.07479298, 0.04220075, -0.015681878, 0.0027380611
    )
    return fma(p * square, t, t)


cdef inline real arc_tangent(real x) noexcept nogil:
    """The series up to 1, and pi/2 - atan(1 / x) above, with an approximate reciprocal."""
    # From 2**64 on the result is pi/2, and the reciprocal needs no special cases.
    cdef real a = minimum(magnitude(x), 2.0**64)
    cdef mask steep = a > 1.0
    cdef real y
    if real is f32:
        y = atan_series(select(steep, sfu_rcp_normal(a), a))
        return select(x == x, flip_sign(select(steep, plus_right_angles(-y, f32(1.0)), y), x), nan_f32())
    else:
        y = atan_series(select(steep, refined_rcp(a), a))
        return nan_from(x, flip_sign(select(steep, HALF_PI - y, y), x))


cdef inline real unfolded(real angle, mask steep, real y, real x) noexcept nogil:
    """Takes an angle from the first octant to that of (x, y)."""
    cdef real count = select(steep, 1.0, select(sign_bit(x), like(x, 2.0), 0.0))
    return flip_sign(plus_right_angles(flip_sign(select(steep, -angle, angle), x), count), y)


cdef inline real limit_of_slope(real slope, real x) noexcept nogil:
    """0 / 0 counts as 0, and inf / inf as 1."""
    return select(slope == slope, slope, minimum(magnitude(x), 1.0))


cdef inline f32 atan2f(f32 y, f32 x, bint ftz) noexcept nogil:
    cdef f32 rise = magnitude(y), run = magnitude(x)
    cdef f32 slope = divide_f32(minimum(rise, run), maximum(run, rise), ftz)
    cdef f32 angle
    if any(slope != slope):
        angle = unfolded(atan2f_series(limit_of_slope(slope, x)), rise > run, y, x)
        return select((y == y) & (x == x), angle, nan_f32())
    return unfolded(atan2f_series(slope), rise > run, y, x)


cdef inline f64 atan2(f64 y, f64 x) noexcept nogil:
    cdef f64 rise = magnitude(y), run = magnitude(x)
    cdef f64 slope = minimum(rise, run) / maximum(run, rise)
    if any(slope != slope):
        return nan_from(y, nan_from(x, unfolded(atan_series(limit_of_slope(slope, x)), rise > run, y, x)))
    return unfolded(atan_series(slope), rise > run, y, x)
