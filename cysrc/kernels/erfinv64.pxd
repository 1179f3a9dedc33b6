# Float64 inverse error functions. As in Giles's method, erfinv(x) / x is a polynomial in w = -log(1 - x**2), or
# in sqrt(w). The tails of erfcinv have Blair, Edwards and Johnson's form, a rational function of 1 / sqrt(-log(x)).
# The order of operations, the thresholds and the coefficients were fitted to an H100's outputs.
from lanes cimport *
from kernels.erfc cimport SQRT_HALF_64, SQRT_HALF_LOW_64
from kernels.exponential64 cimport LN2_64
from kernels.logarithm64 cimport extreme_log_f64
from kernels.policy cimport INFINITY, flip_sign, high_word, magnitude, nan_f64, nan_from
from kernels.seeds cimport refined_rcp, refined_rsqrt_normal


cdef inline f64 minus_log(f64 x) noexcept nogil:
    """These functions' own -log(x), for positive normal x = 4**k m with 1/2 <= m < 2.

    log(m) = 2 atanh(q), where q = (m - 1) / (m + 1) is corrected by its remainder.
    """
    cdef f64 exponent = to_f64(as_i32(high_word(x) >> 21 << 1) - 1022)
    cdef f64 m = as_f64(bits(x) & 0x1fffffffffffffULL | bits(f64(0.5)))
    cdef f64 f = m - 1.0
    cdef f64 inverse = refined_rcp(m + 1.0)
    cdef f64 q = f * inverse
    q = fma(fma(-q, f, fma(q, -2.0, f)), inverse, q)
    cdef f64 square = q * q
    cdef f64 series = horner(
        square, 0.33333333333333154, 0.20000000000077559, 0.14285714274058975, 0.11111111976824838, 0.09090872239478873,
        0.076932741976622, 0.06650560670418708, 0.06052472622047064, 0.041724849126860745, 0.0850488005157424,
    )
    return fma(exponent, -LN2_64, -fma(series * square, q + q, q + q))


cdef inline f64 erfinv_ratio(f64 w) noexcept nogil:
    """erfinv(x) / x, for w below 6.25."""
    return horner(
        w - 3.125, 1.6536545626831027, 0.24015818242558962, -0.006033670871430149, -0.000740702534166267,
        0.00018673420803405714, -1.3882523362786469e-05, -1.3654692000834679e-06, 4.2347877827932404e-07,
        -2.9070369957882005e-08, -4.112633980346984e-09, 1.0512122733215323e-09, -5.415412054294628e-11,
        -1.2975133253453532e-11, 2.6335093153082323e-12, -8.151934197605472e-14, -4.054566272975207e-14,
        6.637638134358324e-15, 2.0972767875968562e-17, -1.333171662854621e-16, 1.1157877678025181e-17,
        1.28584807152564e-18, -1.6850591381820166e-19, -3.64441206401782e-21,
    )


cdef inline f64 erfinv_tail(f64 x, f64 w) noexcept nogil:
    """For w from 6.25, in two ranges that meet at 16, and the special cases."""
    cdef f64 root = sqrt(w)
    cdef f64 near = horner(
        root - 3.25, 3.0838856104922208, 1.0052589676941592, 0.005370914553590064, -0.003751208507569241,
        0.002491442096107851, -0.0016882755560235047, 0.0009532893797373805, -0.0003550375203628475,
        2.4031110387097894e-05, 6.828485145957318e-05, -4.7318229009055734e-05, 1.2475304481671779e-05,
        2.9234449089955446e-06, -4.013867526981546e-06, 1.5027403968909828e-06, 1.8239629214389228e-08,
        -2.7517406297064545e-07, 9.075656193888539e-08, 2.2137376921775787e-09,
    )
    cdef f64 far = horner(
        root - 5.0, 4.849906401408584, 1.0103004648645344, -0.00013871931833623122, -0.00021503011930044477,
        7.599527703001776e-05, -1.968177810553167e-05, 4.526062597223154e-06, -9.929827294248556e-07,
        2.2900482226518854e-07, -6.771199781318655e-08, 2.9147953354814156e-08, -1.4960026685163493e-08,
        7.615701285011809e-09, -3.789465261761738e-09, 1.5076574160085682e-09, -2.5556412451149315e-10,
        -2.7109911924415245e-11,
    )
    cdef f64 ratio = select(magnitude(x) < 1.0, select(w < 16.0, near, far), INFINITY)
    return select(magnitude(x) <= 1.0, ratio * x, nan_from(x, nan_f64()))


cdef inline f64 erfinv(f64 x) noexcept nogil:
    cdef f64 w = minus_log(fma(-x, x, 1.0))
    cdef f64 result = erfinv_ratio(w) * x
    cdef mask central = (w < 6.25) & (magnitude(x) < 1.0)
    if any(~central):
        return select(central, result, outlined_f64(erfinv_tail, x, w))
    return result


cdef inline f64 erfcinv_near_tail(f64 x) noexcept nogil:
    """For x from 1e-100 to about 1e-3."""
    cdef f64 t = refined_rsqrt_normal(minus_log(x))
    cdef f64 numerator = horner(
        t, 5.1217434951970566e-05, 0.005338365518029045, 0.14033373337606694, 1.2068239635789821, 3.433547754237851,
        3.05788606328103, 2.0785659791501603, 0.8722086652537561,
    )
    cdef f64 denominator = horner(
        t, 5.121723638870252e-05, 0.005338482464667147, 0.1404911872948574, 1.2187093791443073, 3.6633748801179196,
        4.407122201553097, 4.279921171209963, 2.2387999676904644, 1.0,
    )
    return numerator / (denominator * t)


cdef inline f64 erfcinv_far_tail(f64 x) noexcept nogil:
    """For x below 1e-100. Subnormals need the library's full logarithm."""
    cdef f64 t = refined_rsqrt_normal(-extreme_log_f64(x))
    cdef f64 numerator = horner(
        t, 0.0002610582224071647, 0.023330972813256093, 0.41796327487734297, 1.6328311797427437, 0.7775955730008021,
    )
    cdef f64 denominator = horner(
        t, 0.0002610572869696108, 0.023331573970655654, 0.4187565743603761, 1.6818595730303654, 1.3497521990745058, 1.0,
    )
    return select(x == 0.0, INFINITY, numerator / (denominator * t))


cdef inline f64 erfcinv_tail(f64 x) noexcept nogil:
    """erfcinv(2 - x) = -erfcinv(x), and the special cases."""
    cdef f64 a = minimum(x, 2.0 - x)
    cdef f64 result = erfcinv_near_tail(a)
    cdef mask far = a < 1.0000000584303507e-100  # 1e-100, rounded up to a high word
    if any(far):
        result = select(far, erfcinv_far_tail(a), result)
    return select(a >= 0.0, flip_sign(result, 1.0 - x), nan_from(x, nan_f64()))


cdef inline f64 erfcinv(f64 x) noexcept nogil:
    """erfinv(1 - x) where w < 6.25, arranged so that 1 - x is never rounded."""
    cdef f64 ratio = erfinv_ratio(minus_log(x * (2.0 - x)))
    cdef f64 result = fma(ratio, -x, ratio)
    cdef mask central = (x >= 0.0009656933499369108) & (x <= 1.999034306650063)
    if any(~central):
        return select(central, result, outlined_f64(erfcinv_tail, x))
    return result


cdef inline f64 normcdfinv(f64 x) noexcept nogil:
    """-sqrt(2) erfcinv(2 x), with sqrt(2) in two parts."""
    cdef f64 z = erfcinv(x + x)
    cdef f64 result = fma(z, -2 * SQRT_HALF_64, z * (-2 * SQRT_HALF_LOW_64))
    if any(~(magnitude(z) < INFINITY)):
        return select(magnitude(z) < INFINITY, result, nan_from(x, select(z != z, z, -z)))
    return result
