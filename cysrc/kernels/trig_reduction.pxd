# Argument reduction for the trigonometric functions: x = r + n pi/2, with |r| at most about pi/4.
#
# n travels as a `quadrant`: a float that holds n plus a shift so large that its last two bits are
# n mod 4. It has the lane width of r, and adding 1.0 to it adds a quarter turn.
from lanes cimport *
from kernels.policy cimport FRACTION_64, flip_sign, high_word, like, magnitude
from kernels.wide_integer cimport leading_zeros_u64, multiply_wide

cdef extern from *:
    """
    // 2/pi in binary, with the point after the first word.
    static const uint64_t TWO_OVER_PI[32] = {
        0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
        0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
        0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
    };
    // A float32 with an exponent field from 8 j up is a multiple of u = 2**(8 j - 150). For j from 16 to 31, these
    // are 2/pi modulo 4 / u, cut to a multiple of 2**-51 / u, and the rest of it.
    static const double TWO_OVER_PI_HEAD[16] = {
        0x1.45f306dp-1, 0x1.45f306dc9p-1, 0x1.45f306dc9c8p-1, 0x1.45f306dc9c882p-1,
        0x1.f306dc9c882a5p-9, 0x1.06dc9c882a53fp-17, 0x1.b9391054a7f08p-26, 0x1.391054a7f09d4p-34,
        0x1.1054a7f09d5f4p-42, 0x1.529fc2757d1fp-52, 0x1.4fe13abe8fa98p-59, 0x1.f84eafa3ea69bp-65,
        0x1.3abe8fa9a6eep-75, 0x1.5f47d4d377036p-82, 0x1.a3ea69bb81b6cp-89, 0x1.ea69bb81b6c52p-97,
    };
    static const double TWO_OVER_PI_TAIL[16] = {
        0x1.9391054a7f09dp-30, 0x1.91054a7f09d5fp-38, 0x1.054a7f09d5f48p-46, 0x1.4a7f09d5f47d5p-54,
        0x1.fc2757d1f534ep-64, 0x1.09d5f47d4d377p-70, 0x1.d5f47d4d37703p-78, 0x1.f47d4d377036ep-86,
        0x1.f534ddc0db629p-96, 0x1.4d377036d8a56p-102, 0x1.377036d8a5665p-110, 0x1.7036d8a5664f1p-118,
        0x1.b6c52b3278872p-129, 0x1.b14acc9e21c82p-135, 0x1.4acc9e21c821p-143, 0x1.664f10e4107f9p-150,
    };
    constexpr uint64_t QUARTER_PI_FIXED = 0xc90fdaa22168c235;
    constexpr float QUADRANT_SHIFT_32 = 0x1.8p23f;
    constexpr double QUADRANT_SHIFT_64 = 0x1.8p52;
    """
    const uint64_t TWO_OVER_PI[32]
    const double TWO_OVER_PI_HEAD[16]
    const double TWO_OVER_PI_TAIL[16]
    const uint64_t QUARTER_PI_FIXED
    const float QUADRANT_SHIFT_32
    const double QUADRANT_SHIFT_64


cdef inline mask is_odd_quadrant(real quadrant) noexcept nogil:
    return bits(quadrant) & 1 != 0


cdef inline real half_turn_sign(real quadrant) noexcept nogil:
    """A number whose sign bit is set in quadrants 2 and 3."""
    if real is f32:
        return as_f32(bits(quadrant) << 30)
    else:
        return as_f64(bits(quadrant) << 62)


cdef inline u64 funnel_left(u64 high, u64 low, u64 count) noexcept nogil:
    return high << count | low >> 1 >> (63 - count)


cdef inline u64 two_over_pi_from(u32 bit) noexcept nogil:
    return funnel_left(lookup(TWO_OVER_PI, bit >> 6), lookup(TWO_OVER_PI, (bit >> 6) + 1), to_u64(bit & 63))


cdef inline u64 quarter_turns(f64 x, u64 &low) noexcept nogil:
    """|x| * 2/pi modulo 4, as 128 bits of which the high 64 are returned, for |x| >= 2**-10."""
    cdef u64 significand = bits(x) & FRACTION_64 | FRACTION_64 + 1
    # The bits of 2/pi before this one contribute only multiples of 4.
    cdef u32 first = (high_word(x) >> 20 & 0x7ff) - 1013
    cdef u64 ignored
    cdef u64 below = multiply_wide(significand, two_over_pi_from(first + 128), ignored)
    cdef u64 high = multiply_wide(significand, two_over_pi_from(first + 64), low)
    low = low + below
    return high + select(low < below, u64(1), 0) + significand * two_over_pi_from(first)


cdef inline f64 radians_of(u64 high, u64 low) noexcept nogil:
    """A 128-bit fraction of a quarter turn, as the GPU rounds it: its leading 64 bits times a 64-bit
    pi/4, cut to 64 bits, plus one, and then to 53 bits with ties away from zero."""
    # No float64 is within 2**-62 quarter turns of a multiple of pi/2, so `high` is not zero.
    cdef u64 zeros = leading_zeros_u64(high | 1)
    high = multiply_wide(funnel_left(high, low, zeros), u64(QUARTER_PI_FIXED), low)
    cdef u64 unnormalised = ~high >> 63
    high = funnel_left(high, low, unnormalised) + 1
    return as_f64((1022 - zeros - unnormalised << 52) + ((high >> 10) + 1 >> 1))


cdef inline f64 payne_hanek_f64(f64 x, f64 &quadrant) noexcept nogil:
    cdef u64 low
    cdef u64 high = quarter_turns(x, low)
    quadrant = flip_sign(to_f64(to_i32(high + (1ULL << 61) >> 62)), x) + QUADRANT_SHIFT_64
    high = funnel_left(high, low, u64(2))
    cdef u64 negative = as_u64(as_i64(high) >> 63)
    return flip_sign(radians_of(high ^ negative, low << 2 ^ negative), as_f64(bits(x) ^ negative))


cdef inline f32 payne_hanek_f32(f32 x, f32 &quadrant) noexcept nogil:
    """For |x| >= 2. Float64 holds the product with the head exactly, once its whole turns are gone.

    Its roundings differ from those of `payne_hanek_f64`, but the exhaustive checksums show that no result does.
    """
    cdef u32 row = bits(x) >> 26
    cdef f64 wide = to_f64(x), head = lookup(TWO_OVER_PI_HEAD, row), tail = lookup(TWO_OVER_PI_TAIL, row)
    cdef f64 quarters = fma(wide, head, 4 * QUADRANT_SHIFT_64 - fma(wide, head, 4 * QUADRANT_SHIFT_64))
    cdef f64 n = rint(fma(wide, tail, quarters))
    quadrant = to_f32(n) + QUADRANT_SHIFT_32
    cdef f64 fraction = fma(wide, tail, quarters - n)
    return to_f32(fma(fraction, 1.5707963267948966, fraction * 6.123233995736766e-17))  # pi/2


cdef inline real cody_waite(real x, real &quadrant) noexcept nogil:
    """Subtracts n pi/2 in three parts. Where pi/2 is split was identified from an H100's outputs."""
    cdef real n
    if real is f32:
        quadrant = x * 0.63661975 + QUADRANT_SHIFT_32
        n = quadrant - QUADRANT_SHIFT_32
        return fma(n, -5.390303e-15, fma(n, -7.5497894e-08, fma(n, -1.5707963, x)))
    else:
        quadrant = x * 0.6366197723675814 + QUADRANT_SHIFT_64
        n = quadrant - QUADRANT_SHIFT_64
        return fma(n, -8.4784276603689e-32, fma(n, -6.123233995736757e-17, fma(n, -1.5707963267948966, x)))


cdef inline mask is_huge_angle(real x) noexcept nogil:
    """Beyond the reach of cody_waite, or not finite."""
    if real is f32:
        return ~(magnitude(x) < 105615.0)
    else:
        return ~(magnitude(x) < 2.0**31)


cdef inline real reduce_angle(real x, real &quadrant) noexcept nogil:
    """r, for any finite x."""
    cdef real far, far_quadrant, r = cody_waite(x, quadrant)
    cdef mask huge = is_huge_angle(x)
    if any(huge):
        if real is f32:
            far = outlined_f32(payne_hanek_f32, x, far_quadrant)
        else:
            far = outlined_f64(payne_hanek_f64, x, far_quadrant)
        quadrant = select(huge, far_quadrant, quadrant)
        return select(huge, far, r)
    return r


cdef inline mask is_huge_in_half_turns(real x) noexcept nogil:
    """So large that 2 x and a quarter turn might not fit beside a quadrant's shift, or not finite."""
    if real is f32:
        return ~(magnitude(x) < 2.0**20)
    else:
        return ~(magnitude(x) < 2.0**49)


cdef inline real reduce_half_turns(real x, real &quadrant) noexcept nogil:
    """The exact t with pi x = pi t + n pi/2 and |t| <= 1/4, for any finite x."""
    cdef real shift = like(x, QUADRANT_SHIFT_32 if real is f32 else QUADRANT_SHIFT_64)
    if any(is_huge_in_half_turns(x)):
        x = fma(rint(x * 0.5), -2.0, x)
    quadrant = fma(x, 2.0, shift)
    return fma(quadrant - shift, -0.5, x)
