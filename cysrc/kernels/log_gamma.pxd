# log |gamma(x)|, in five ranges of |x|, and by reflection below zero. The ranges, the order of
# operations and the constants were fitted to an H100's outputs.
from lanes cimport *
from kernels.either_precision cimport logarithm, nan_where, quick_rcp
from kernels.policy cimport INFINITY, magnitude
from kernels.trig cimport sine_in_quadrant, sine_pi
from kernels.trig_reduction cimport reduce_half_turns


cdef inline real reciprocal_gamma(real a) noexcept nogil:
    """1 / gamma(a) = a + a**2 P(a), below 0.7."""
    cdef real p
    if real is f32:
        p = horner(a, 0.5772154, -0.6558673, -0.04213598, 0.1673177, -0.044627126, -0.0054712854, 0.0035875156)
    else:
        p = horner(
            a, 0.5772156649015239, -0.6558780715194275, -0.042002635060682, 0.16653861181368246, -0.042197738699288445,
            -0.009621945795142296, 0.007218834330444707, -0.0011648432438853848, -0.00021593281521538658,
            0.0001291084703071562, -2.128808921893161e-05, -3.8070215463790283e-07, 7.068142249693493e-07,
            -9.04051686831358e-08,
        )
    return fma(p * a, a, a)


cdef inline real around_one(real a) noexcept nogil:
    """From 0.7 to 1.5. Here and around 2, a factor holds the zero."""
    cdef real t = 1.0 - a
    if real is f32:
        return t * horner(
            t, 0.5772157, 0.82246697, 0.40068543, 0.2705875, 0.20740794, 0.16934358, 0.14321668, 0.12752421,
            0.122803636, 0.10373967, 0.045882665,
        )
    else:
        return t * horner(
            t, 0.5772156649015329, 0.8224670334241135, 0.40068563438651705, 0.27058080842760035, 0.20738555103218212,
            0.1695571770314816, 0.14404989645770416, 0.12550966661346288, 0.11133427814173451, 0.10009959154632231,
            0.09095382889911828, 0.08335031297149463, 0.07693112513133471, 0.0714856037245421, 0.06676147245325219,
            0.06210619734473207, 0.05750527551934614, 0.05616527089648392, 0.06021433052543444, 0.05900457113620499,
            0.03890467474135223, 0.011778691151933113,
        )


cdef inline real around_two(real a) noexcept nogil:
    """From 1.5 to 3."""
    cdef real t = a - 2.0
    if real is f32:
        return t * horner(
            t, 0.42278433, 0.32246703, -0.06735249, 0.02058132, -0.007382758, 0.0028842518, -0.001204517, 0.00054131425,
            -0.00022089484, 4.9598493e-05,
        )
    else:
        return t * horner(
            t, 0.4227843350984672, 0.32246703342411304, -0.06735230105320737, 0.020580808427812125,
            -0.007385551028068117, 0.002890510329368155, -0.001192753926491623, 0.0005096695591496374,
            -0.00022315458955923844, 9.94570466342226e-05, -4.4927138374210844e-05, 2.0510687849664422e-05,
            -9.438293108664466e-06, 4.361197258053646e-06, -2.030412875747918e-06, 9.779620974011144e-07,
            -4.861702757815753e-07, 2.1656514888001145e-07, -6.697438504834665e-08, 9.848392830763106e-09,
        )


cdef inline real beyond_three(real a) noexcept nogil:
    """t + P(t) / Q(t) with t = a - 3, up to where Stirling's series takes over."""
    cdef real p, q, t = a - 3.0
    if real is f32:
        p = horner(t, -143033.4, -48310.664, -41061.375, -12349.742, -748.8903)
        q = horner(t, -206353.58, -92685.05, -10777.18, -259.25098, 1.0)
        return fma(p, quick_rcp(q), t)
    else:
        p = horner(
            t, -971405112.4771132, -762587065.363263, -470690608.5291251, -224585140.67147923, -55780721.45765393,
            -6383670.876825288, -297693.796998962, -4024.1264274412556,
        )
        q = horner(
            t, -1401441338.464917, -1256299260.1800072, -419763847.78743136, -64801110.602554254, -4643211.888143436,
            -134815.35061795448, -1022.7724835987317, 1.0,
        )
        return p / q + t


cdef inline real stirling(real a, real log_a) noexcept nogil:
    """(a - 1/2) log(a) - a + log(2 pi) / 2 + P(1 / a**2) / a. The first term is added in halves, against overflow."""
    cdef real series, half = log_a * 0.5, inverse = quick_rcp(minimum(a, 2.0**100))
    if real is f32:
        series = horner(inverse * inverse, 0.083333276, -0.0027776563, 0.0007779263)
        half = half * (a - 0.5)
        return (half + fma(series, inverse, 0.9189385)) + (half - a)
    else:
        series = horner(
            inverse * inverse, 0.0833333333333331, -0.00277777777735865, 0.000793650576493454, -0.0005951896861197002,
            0.0008364587892200361, -0.0016334364310014477,
        )
        return fma(half, a - 0.5, fma(series, inverse, 0.918938533204672)) + fma(half, a - 0.5, -a)


cdef inline real log_gamma_positive(real a) noexcept nogil:
    """For finite a >= 0. A range that no lane is in costs nothing."""
    cdef mask small, large
    cdef real logged, result = a
    if real is f32:
        small = a < 0.7
        large = a >= 7.8
    else:
        small = a < 0.6999998092651367  # 0.7, cut to a high word
        large = a >= 8.0
    if likely(not all(small | (a >= 1.5))):
        result = around_one(a)
    if likely(not all((a < 1.5) | (a >= 3.0))):
        result = select(a < 1.5, result, around_two(a))
    if likely(not all((a < 3.0) | large)):
        result = select(a < 3.0, result, beyond_three(a))
    if likely(not all(~(small | large))):
        logged = logarithm(select(small, reciprocal_gamma(a), a))
        result = select(small, -logged, result)
        if likely(not all(~large)):
            result = select(large, stirling(a, logged), result)
    return result


cdef inline real reflect(real x, real result) noexcept nogil:
    """|gamma(-a)| = pi / |a sin(pi a) gamma(a)|, and the special cases. Near zero, the result for a is right."""
    cdef real quadrant, angle, product, a = magnitude(x)
    if real is f32:
        angle = reduce_half_turns(a, quadrant) * 3.1415927
        product = magnitude(sine_in_quadrant(angle, quadrant)) * a
        result = select(x <= -1e-19, (1.1447299 - logarithm(product)) - result, result)  # log(pi)
    else:
        product = magnitude(sine_pi(a)) * a
        result = select(x <= -2.0**-63, logarithm(3.141592653589793 / product) - result, result)
    return nan_where(x != x, x, select((x <= 0.0) & (x == rint(x)) | (a == INFINITY), INFINITY, result))


cdef inline real log_gamma(real x) noexcept nogil:
    cdef real result = log_gamma_positive(magnitude(x))
    if any(~((x > 0.0) & (x < INFINITY))):
        if real is f32:
            return outlined_f32(reflect[f32], x, result)
        else:
            return outlined_f64(reflect[f64], x, result)
    return result
