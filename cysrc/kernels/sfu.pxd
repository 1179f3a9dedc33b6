# The special function unit: eight table-driven quadratics in integers, truncated to float32.
# Each sfu_* function is the instruction <name>.approx.ftz.f32. Its *_normal form skips the special cases.
from lanes cimport *
from sfu_tables cimport *
from kernels.directed cimport add_product_toward_zero, multiply_toward_zero, to_f32_toward_zero
from kernels.policy cimport (
    FRACTION_32, INFINITY, MIN_NORMAL_32, SIGN_32, canonical, copy_sign, flip_sign, magnitude, nan_f32,
)

cdef extern from *:
    """
    // For each binade of tanh from 2**-8 to 2**2: log2 of its rows, its first row, and its result's exponent.
    static const uint32_t TANH_ROW_BITS[16] = {0, 0, 0, 1, 1, 2, 2, 2, 3, 4, 3};
    static const uint32_t TANH_FIRST_ROW[16] = {0, 1, 2, 3, 5, 7, 11, 15, 19, 27, 43};
    static const float TANH_SCALE[16] = {
        0x1p-32, 0x1p-31, 0x1p-30, 0x1p-30, 0x1p-29, 0x1p-29, 0x1p-29, 0x1p-28, 0x1p-29, 0x1p-31, 0x1p-31};
    """
    const uint32_t *TANH_ROW_BITS
    const uint32_t *TANH_FIRST_ROW
    const float *TANH_SCALE


cdef inline i32 truncated_square(u32 x) noexcept nogil:
    """x * x / 2**19 for a 17-bit x, from a squarer that drops the partial products below 2**19.

    That is (x >> 9)**2 / 2, plus x >> (18 - j) for each set bit j from 2 to 8. The high half of
    a 16-bit product gives two such terms at once: all that they drop sums to less than one.
    """
    cdef u16 y = to_u16(x >> 1)
    cdef u16 top = y & 0xfe00
    return to_i32(
        multiply_high(top, (y & 0xffc0) - (top >> 1)) + multiply_high(y & 0xf800, y & 0x30)
        + (multiply_high(y & 0xe000, y & 0xc) + multiply_high(y, y & 0x2))
    )


cdef inline i32 interpolate_finely(i32 base, i32 slopes, Layout layout, u32 x, i32 &rest) noexcept nogil:
    """A row's quadratic at x, shifted right by layout.shift. The bits shifted out are the lowest of `rest`."""
    rest = (slopes >> 16) * (as_i32(x) - 0x10000) + layout.bias + dot_pairs(slopes, truncated_square(x))
    return base + as_i32(x) * layout.slope + (rest >> layout.shift)


cdef inline u32 interpolate(i32 base, i32 slopes, Layout layout, u32 x) noexcept nogil:
    cdef i32 rest
    return as_u32(interpolate_finely(base, slopes, layout, x, rest))


cdef inline mask is_positive_normal(f32 x) noexcept nogil:
    return bits(x) - 0x00800000 < 0x7f000000


cdef inline f32 sfu_rcp_normal(f32 x) noexcept nogil:
    """For 2**-126 <= |x| <= 2**126."""
    cdef u32 row = bits(x) >> 16
    cdef u32 value = interpolate(lookup(RCP_BASE, row), lookup(RCP_SLOPES, row), RCP_LAYOUT, bits(x) << 1 & 0x1fffe)
    return as_f32((value >> 6) + (0x7e000000 - (bits(x) & ~FRACTION_32)))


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


cdef inline f32 sfu_rsqrt_normal(f32 x) noexcept nogil:
    """For positive normal x. The tables span two binades, from an even power of two."""
    cdef u32 rebased = bits(x) + 0x00800000
    cdef u32 row = rebased >> 17
    cdef u32 value = interpolate(lookup(RSQRT_BASE, row), lookup(RSQRT_SLOPES, row), RSQRT_LAYOUT, bits(x) & 0x1ffff)
    # A power of four has an exact root, which the table misses by a unit.
    value = select(rebased & 0xffffff == 0, 0x1000000, value >> 6)
    return as_f32(value + (0x5e800000 - (rebased >> 24 << 23)))


cdef inline f32 sfu_rsqrt(f32 x) noexcept nogil:
    cdef f32 result = sfu_rsqrt_normal(x)
    if any(~is_positive_normal(x)):
        return root_special(x, result, copy_sign(f32(INFINITY), x), f32(0.0))
    return result


cdef inline f32 sfu_sqrt_normal(f32 x) noexcept nogil:
    """For positive normal x."""
    cdef u32 rebased = bits(x) + 0x00800000
    cdef u32 row = rebased >> 17
    cdef u32 value = interpolate(lookup(SQRT_BASE, row), lookup(SQRT_SLOPES, row), SQRT_LAYOUT, bits(x) & 0x1ffff)
    return as_f32((value >> 7) + (rebased >> 24 << 23) + 0x1f000000)


cdef inline f32 sfu_sqrt(f32 x) noexcept nogil:
    cdef f32 result = sfu_sqrt_normal(x)
    if any(~is_positive_normal(x)):
        return root_special(x, result, copy_sign(f32(0.0), x), x)
    return result


cdef inline f32 ex2_of_parts(u32 whole, u32 fraction) noexcept nogil:
    cdef u32 row = fraction >> 17
    cdef u32 value = interpolate(lookup(EX2_BASE, row), lookup(EX2_SLOPES, row), EX2_LAYOUT, fraction & 0x1ffff)
    return as_f32((value >> 5) + (whole + 0x3f000000))


cdef inline f32 sfu_ex2_fixed(u32 fixed) noexcept nogil:
    """2**x, from x in two's complement with 23 fraction bits."""
    return ex2_of_parts(fixed & ~FRACTION_32, fixed)


cdef inline f32 sfu_ex2_normal(f32 x) noexcept nogil:
    """For -126 <= x <= 128."""
    cdef i32 fixed = to_i32(x * 2.0**23)
    cdef i32 whole = fixed & ~0x7fffff
    # The unit negates a fraction by inverting it, which takes a unit off all but whole negative numbers.
    return ex2_of_parts(as_u32(whole), as_u32(maximum(fixed + (fixed >> 31), whole)))


cdef inline f32 sfu_ex2_special(f32 x, f32 result) noexcept nogil:
    return select(x < -126.0, 0.0, select(x >= 128.0, INFINITY, select(x != x, nan_f32(), result)))


cdef inline f32 sfu_ex2(f32 x) noexcept nogil:
    cdef f32 result = sfu_ex2_normal(x)
    if any(~(magnitude(x) <= 126.0)):
        return sfu_ex2_special(x, result)
    return result


cdef inline f32 truncate_finely(i32 value, i32 rest, float scale) noexcept nogil:
    """(value + rest / 2**10) * scale, rounded toward zero, for 0 <= rest < 2**10."""
    return add_product_toward_zero(to_f32_toward_zero(value), to_f32(rest), f32(2.0**-10)) * scale


cdef inline f32 sfu_lg2_normal(f32 x) noexcept nogil:
    """For positive normal x. The exponent and a 36-bit fraction are summed, and inverted if negative."""
    cdef u32 row = bits(x) >> 17
    cdef i32 rest, exponent = as_i32(x) - 0x3f800000 >> 23
    cdef i32 negative = exponent >> 31
    cdef i32 value = interpolate_finely(
        lookup(LG2_BASE, row), lookup(LG2_SLOPES, row), LG2_LAYOUT, bits(x) & 0x1ffff, rest
    )
    cdef f32 fraction = truncate_finely(value ^ negative & 0xfffffff, (rest ^ negative) & 0x3fc, 1.0)
    cdef f32 total = add_product_toward_zero(to_f32(exponent ^ negative), fraction, f32(2.0**-28))
    return select(x == 1.0, 0.0, flip_sign(total, as_f32(negative)))


cdef inline f32 sfu_lg2(f32 x) noexcept nogil:
    cdef f32 result = sfu_lg2_normal(x)
    if any(~is_positive_normal(x)):
        return root_special(x, result, f32(-INFINITY), x)
    return result


cdef inline u32 phase_of(f32 x) noexcept nogil:
    """|x| in turns, modulo one, with 25 fraction bits. The multiplication by 1 / (2 pi) truncates."""
    cdef f32 turns = multiply_toward_zero(magnitude(x), f32(0.15915494))
    return as_u32(to_i32((turns - floor(turns)) * 2.0**25))


cdef inline f32 sine_of_phase(u32 phase) noexcept nogil:
    cdef u32 angle = phase ^ as_u32(as_i32(phase << 8) >> 31)  # every other quarter runs backward
    cdef u32 row = angle >> 17
    cdef i32 rest
    cdef i32 value = interpolate_finely(
        lookup(SIN_BASE, row), lookup(SIN_SLOPES, row), SIN_LAYOUT, angle & 0x1ffff, rest
    )
    return flip_sign(truncate_finely(value, rest & 0x3ff, 2.0**-27), as_f32(phase << 7))


cdef inline f32 sfu_sin(f32 x) noexcept nogil:
    return select(magnitude(x) < INFINITY, flip_sign(sine_of_phase(phase_of(x)), x), nan_f32())


cdef inline f32 sfu_cos(f32 x) noexcept nogil:
    return select(magnitude(x) < INFINITY, sine_of_phase(phase_of(x) + 0x800000), nan_f32())


cdef inline f32 sfu_tanh(f32 x) noexcept nogil:
    """Subnormals pass through: this instruction has no .ftz form."""
    cdef u32 binade = (bits(x) >> 23) - 119
    cdef u32 spread = (bits(x) & FRACTION_32) << lookup(TANH_ROW_BITS, binade)
    cdef u32 row = lookup(TANH_FIRST_ROW, binade) + (spread >> 23)
    cdef u32 value = interpolate(lookup(TANH_BASE, row), lookup(TANH_SLOPES, row), TANH_LAYOUT, spread >> 6 & 0x1ffff)
    # The conversion rounds toward zero in any mode that the half forms use.
    cdef f32 result = select(magnitude(x) < 8.0, to_f32_toward_zero(as_i32(value)) * lookup(TANH_SCALE, binade), 1.0)
    return canonical(select(magnitude(x) >= 2.0**-8, as_f32(bits(result) | bits(x) & SIGN_32), x))
