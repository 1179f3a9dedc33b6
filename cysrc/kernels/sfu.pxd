# The special function unit: eight table-driven quadratics in integers, truncated to float32.
# Each sfu_* function is the instruction <name>.approx.ftz.f32. A *_normal one skips the special cases.
from lanes cimport *
from rows cimport *
from sfu_tables cimport *
from kernels.directed cimport add_product_toward_zero, multiply_toward_zero, reciprocal_toward_zero, to_f32_toward_zero
from kernels.policy cimport (
    FRACTION_32, INFINITY, MIN_NORMAL_32, SIGN_32, canonical, copy_sign, flip_sign, is_positive_normal, magnitude,
    nan_f32,
)

cdef extern from *:
    """
    // For each binade of tanh from 2**-8 to 2**2: log2 of its rows, its first row, and its result's exponent.
    static const uint32_t TANH_ROW_BITS[16] = {0, 0, 0, 1, 1, 2, 2, 2, 3, 4, 3};
    static const uint32_t TANH_FIRST_ROW[16] = {0, 1, 2, 3, 5, 7, 11, 15, 19, 27, 43};
    static const float TANH_SCALE[16] = {
        0x1p-25, 0x1p-24, 0x1p-23, 0x1p-23, 0x1p-22, 0x1p-22, 0x1p-22, 0x1p-21, 0x1p-22, 0x1p-24, 0x1p-24};
    """
    const uint32_t *TANH_ROW_BITS
    const uint32_t *TANH_FIRST_ROW
    const float *TANH_SCALE


cdef inline u16 truncated_square(u16 y) noexcept nogil:
    """x * x / 2**19 from y = x >> 1, as a squarer gives it that drops the partial products below 2**19.

    That is (x >> 9)**2 / 2, plus x >> (18 - j) for each set bit j from 2 to 8. The high half of
    a 16-bit product gives two such terms at once: all that they drop sums to less than one.
    Where byte tables are quick, two of them correct the plain square of x's top twelve bits instead.
    """
    cdef u16 top = y & 0xfff0
    if BYTE_PERMUTES:
        top = excess(multiply_high(top, top), lookup_byte(SQUARE_DROPPED, y >> 4))
        return mean(top, lookup_byte(SQUARE_CORNER, rotate_left_3(y)))
    top = y & 0xfe00
    return (
        multiply_high(top, (y & 0xffc0) - (top >> 1)) + multiply_high(y & 0xf800, y & 0x30)
        + (multiply_high(y & 0xe000, y & 0xc) + multiply_high(y, y & 0x2))
    )


cdef inline i32 bracket(Row row, u32 position, bint halved) noexcept nogil:
    """The part of the quadratic that sfu_tables puts in brackets."""
    cdef u16 square = truncated_square(pack(position) if halved else pack_halved(position))
    return dot_pairs(row.slopes, unpack(square, pack(position) ^ 0x8000), row.start)


cdef inline f32 truncated_sum(i32 whole, i32 fraction, float unit) noexcept nogil:
    """whole + fraction * unit, rounded toward zero, for whole >= 0 and 0 <= fraction * unit < 1."""
    return add_product_toward_zero(to_f32_toward_zero(whole), to_f32(fraction), f32(unit))


cdef inline f32 sfu_rcp_normal(f32 x) noexcept nogil:
    """For 2**-126 <= |x| <= 2**126.

    The result is always one of the two floats around 1 / x, so its last bit tells which.
    That is bit 15 of half the quadratic, and 16-bit arithmetic gives it.
    """
    cdef u16 y = pack(bits(x)), c0_and_c2 = rcp_c0_and_c2(bits(x))
    cdef u16 linear = (c0_and_c2 & 0xe000 | RCP_BIAS) + rcp_c1(bits(x)) * y
    cdef u16 last_bit = linear + (c0_and_c2 & 0x3ff) * truncated_square(y) >> 15
    cdef i32 lower = as_i32(reciprocal_toward_zero(x))
    return as_f32(lower + ((lower ^ unpack(last_bit, u16(0))) & 1))


cdef inline f32 sfu_rcp_special(f32 x) noexcept nogil:
    return canonical(select(magnitude(x) > 1.0, copy_sign(f32(0.0), x), select(x != x, x, copy_sign(f32(INFINITY), x))))


cdef inline mask rcp_is_special(f32 x) noexcept nogil:
    return bits(magnitude(x)) - 0x00800000 > 0x7e000000


cdef inline f32 sfu_rcp(f32 x) noexcept nogil:
    cdef f32 result = sfu_rcp_normal(x)
    if any(rcp_is_special(x)):
        return select(rcp_is_special(x), sfu_rcp_special(x), result)
    return result


cdef inline f32 root_special(f32 x, f32 result, f32 at_zero, f32 at_infinity) noexcept nogil:
    """The roots and the logarithm take subnormals for zeros, and refuse anything else below zero."""
    result = select(is_positive_normal(x), result, select(x == INFINITY, at_infinity, nan_f32()))
    return select(magnitude(x) < MIN_NORMAL_32, at_zero, result)


cdef inline f32 sfu_rsqrt_even(f32 x) noexcept nogil:
    """For positive normal x whose last bit is zero. At a power of four, it is a unit too low."""
    cdef u32 position = bits(x) >> 1
    cdef Row row = even_rsqrt_row(position)
    return as_f32(row.top - as_i32(position) + (bracket(row, position, True) >> 15))


cdef inline f32 with_exact_powers(f32 x, f32 inverse_root) noexcept nogil:
    return select(bits(x) << 8 == SIGN_32, as_f32(bits(inverse_root) + 1), inverse_root)


cdef inline f32 rsqrt_from_table(f32 x) noexcept nogil:
    """`sfu_rsqrt_even` for any last bit."""
    cdef Row row = rsqrt_row(bits(x))
    return as_f32(as_u32(row.top - as_i32(x) + (bracket(row, bits(x), False) >> 15)) >> 1)


cdef inline f32 sfu_rsqrt_normal(f32 x) noexcept nogil:
    """For positive normal x."""
    return with_exact_powers(x, rsqrt_from_table(x))


cdef inline f32 sfu_sqrt_normal(f32 x) noexcept nogil:
    """For positive normal x."""
    cdef Row row = sqrt_row(bits(x))
    return as_f32(as_u32(row.top + as_i32(x) + (bracket(row, bits(x), False) >> 16)) >> 1)


cdef inline f32 sfu_ex2_fixed(u32 fixed) noexcept nogil:
    """2**x, from x in two's complement with 23 fraction bits."""
    cdef Row row = ex2_row(fixed)
    return as_f32(row.top + as_i32(fixed) + (bracket(row, fixed, False) >> 15))


cdef inline u32 ex2_argument(f32 x) noexcept nogil:
    """The fixed-point form of -126 <= x <= 128."""
    cdef i32 fixed = to_i32(x * 2.0**23)
    # The unit negates a fraction by inverting it, which takes a unit off all but whole negative numbers.
    return as_u32(maximum(fixed + (fixed >> 31), fixed & ~0x7fffff))


cdef inline f32 sfu_ex2_normal(f32 x) noexcept nogil:
    """For -126 <= x <= 128."""
    return sfu_ex2_fixed(ex2_argument(x))


cdef inline f32 sfu_ex2_special(f32 x, f32 result) noexcept nogil:
    return select(x < -126.0, 0.0, select(x >= 128.0, INFINITY, select(x != x, nan_f32(), result)))


cdef inline f32 sfu_ex2(f32 x) noexcept nogil:
    cdef f32 result = sfu_ex2_normal(x)
    if any(~(magnitude(x) <= 126.0)):
        return sfu_ex2_special(x, result)
    return result


cdef inline u32 lg2_fixed(f32 x, u32 &fraction) noexcept nogil:
    """log2(x) for positive normal x, in two's complement with 23 fraction bits. `fraction` ends in 15 more."""
    cdef Row row = lg2_row(bits(x))
    fraction = as_u32(bracket(row, bits(x), False))
    return as_u32(row.top + as_i32(x) + (as_i32(fraction) >> 15))


cdef inline f32 lg2_size(u32 fixed, u32 fraction) noexcept nogil:
    """|log2(x)| * 2**23, but not quite zero at 1. The unit keeps 36 fraction bits, and negates by inverting."""
    cdef i32 negative = as_i32(fixed) >> 31
    return truncated_sum(as_i32(fixed) ^ negative, (as_i32(fraction) ^ negative) & 0x7ffc, 2.0**-15)


cdef inline f32 lg2_from_fixed(f32 x, u32 fixed, u32 fraction) noexcept nogil:
    return select(x == 1.0, 0.0, lg2_size(fixed, fraction) * flip_sign(f32(2.0**-23), as_f32(fixed)))


cdef inline f32 sfu_lg2_normal(f32 x) noexcept nogil:
    """For positive normal x."""
    cdef u32 fraction
    cdef u32 fixed = lg2_fixed(x, fraction)
    return lg2_from_fixed(x, fixed, fraction)


cdef inline u32 phase_of(f32 x) noexcept nogil:
    """|x| in turns, modulo one, with 25 fraction bits. The multiplication by 1 / (2 pi) truncates."""
    cdef f32 turns = multiply_toward_zero(magnitude(x), f32(0.15915494))
    return as_u32(to_i32((turns - floor(turns)) * 2.0**25))


cdef inline f32 sine_of_phase(u32 phase) noexcept nogil:
    cdef u32 angle = phase ^ as_u32(as_i32(phase << 8) >> 31)  # every other quarter runs backward
    cdef Row row = sin_row(angle)
    cdef i32 rest = bracket(row, angle, False)
    return flip_sign(truncated_sum(row.top + (rest >> 14), rest & 0x3fff, 2.0**-14) * 2.0**-23, as_f32(phase << 7))


cdef inline f32 sfu_sin(f32 x, u32 phase) noexcept nogil:
    """Given phase_of(x)."""
    return select(magnitude(x) < INFINITY, flip_sign(sine_of_phase(phase), x), nan_f32())


cdef inline f32 sfu_cos(f32 x, u32 phase) noexcept nogil:
    return select(magnitude(x) < INFINITY, sine_of_phase(phase + 0x800000), nan_f32())


cdef inline f32 sfu_tanh(f32 x) noexcept nogil:
    """Subnormals pass through: this instruction has no .ftz form."""
    cdef u32 binade = (bits(x) >> 23) - 119
    cdef u32 spread = (bits(x) & FRACTION_32) << lookup(TANH_ROW_BITS, binade)
    cdef u32 position = (lookup(TANH_FIRST_ROW, binade) << 17) + (spread >> 6)
    cdef Row row = tanh_row(position)
    cdef i32 rest = bracket(row, position, False)
    cdef f32 size = truncated_sum(row.top + as_i32(position) + (rest >> 15), rest & 0x7fff, 2.0**-15)
    cdef f32 result = select(magnitude(x) < 8.0, size * lookup(TANH_SCALE, binade), 1.0)
    return canonical(select(magnitude(x) >= 2.0**-8, as_f32(bits(result) | bits(x) & SIGN_32), x))
