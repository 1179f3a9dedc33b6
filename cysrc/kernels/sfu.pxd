# The special function unit: eight table-driven quadratics in integers, truncated to float32.
# Each sfu_* function is the instruction <name>.approx.ftz.f32. A *_normal one skips the special cases.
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


# A position holds a 17-bit offset x in its low bits, and the table's row above it.
cdef inline u16 truncated_square(u16 y) noexcept nogil:
    """x * x / 2**19 from y = x >> 1, as a squarer gives it that drops the partial products below 2**19.

    That is (x >> 9)**2 / 2, plus x >> (18 - j) for each set bit j from 2 to 8. The high half of
    a 16-bit product gives two such terms at once: all that they drop sums to less than one.
    """
    cdef u16 top = y & 0xfe00
    return (
        multiply_high(top, (y & 0xffc0) - (top >> 1)) + multiply_high(y & 0xf800, y & 0x30)
        + (multiply_high(y & 0xe000, y & 0xc) + multiply_high(y, y & 0x2))
    )


cdef inline i32 bracket(i32 slopes, Layout layout, u32 position) noexcept nogil:
    """The part of the quadratic that sfu_tables puts in brackets."""
    cdef i32 linear = (slopes >> 16) * (as_i32(position & 0x1ffff) - layout.centre) + layout.bias
    return linear + dot_pairs(slopes, unpack(truncated_square(pack(position >> 1)), u16(0)))


cdef inline i32 interpolate(i32 base, Layout layout, u32 position, i32 rest) noexcept nogil:
    """The quadratic whose bracket is `rest`, shifted right. The bits shifted out are the lowest of `rest`."""
    return base + as_i32(position & 0x1ffff) * (layout.slope >> layout.shift) + (rest >> layout.shift)


cdef inline u32 falling(i32 base, i32 slopes, u32 half_position, i32 half_bias, uint32_t exponent) noexcept nogil:
    """The bits of rcp and rsqrt. With x even, one pair of products gives half the bracket."""
    cdef u16 y = pack(half_position)
    cdef i32 half_bracket = dot_pairs(slopes, unpack(truncated_square(y), y ^ 0x8000)) + half_bias
    return as_u32(base + (half_bracket >> 9) >> 6) + (exponent - half_position)


cdef inline mask is_positive_normal(f32 x) noexcept nogil:
    return bits(x) - 0x00800000 < 0x7f000000


cdef inline f32 sfu_rcp_normal(f32 x) noexcept nogil:
    """For 2**-126 <= |x| <= 2**126."""
    cdef i32 base = lookup_by_high_half(RCP_BASE, bits(x)), slopes = lookup_by_high_half(RCP_SLOPES, bits(x))
    return as_f32(falling(base, slopes, bits(x), i32(RCP_LAYOUT.bias >> 1), 0x7e000000))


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


cdef inline f32 rsqrt_from_table(f32 x, bint even) noexcept nogil:
    cdef u32 half = bits(x) >> 1
    cdef i32 base = lookup_by_high_half(RSQRT_BASE, half), slopes = lookup_by_high_half(RSQRT_SLOPES, half)
    cdef i32 bias = i32(RSQRT_LAYOUT.bias)
    if not even:
        bias = select(bits(x) & 1 != 0, (slopes >> 16) + (RSQRT_LAYOUT.slope + RSQRT_LAYOUT.bias), bias)
    return as_f32(falling(base, slopes, half, bias >> 1, 0x5e800000))


cdef inline f32 sfu_rsqrt_even(f32 x) noexcept nogil:
    """For positive normal x whose last bit is zero. At a power of four, it is a unit too low."""
    return rsqrt_from_table(x, True)


cdef inline f32 with_exact_powers(f32 x, f32 inverse_root) noexcept nogil:
    return select(bits(x) << 8 == SIGN_32, as_f32(bits(inverse_root) + 1), inverse_root)


cdef inline f32 sfu_rsqrt_normal(f32 x) noexcept nogil:
    """For positive normal x."""
    return with_exact_powers(x, rsqrt_from_table(x, False))


cdef inline f32 sfu_sqrt_normal(f32 x) noexcept nogil:
    """For positive normal x."""
    cdef i32 rest = bracket(lookup_by_high_half(SQRT_SLOPES, bits(x) >> 1), SQRT_LAYOUT, bits(x))
    cdef i32 value = interpolate(lookup_by_high_half(SQRT_BASE, bits(x) >> 1), SQRT_LAYOUT, bits(x), rest)
    return as_f32((as_u32(value) >> 7) + (bits(x) + 0x3e800000 >> 24 << 23))


cdef inline f32 sfu_ex2_fixed(u32 fixed) noexcept nogil:
    """2**x, from x in two's complement with 23 fraction bits."""
    cdef i32 rest = bracket(lookup_by_high_half(EX2_SLOPES, fixed >> 1), EX2_LAYOUT, fixed)
    return as_f32(as_u32(lookup_by_high_half(EX2_BASE, fixed >> 1) + (rest >> 10) >> 5) + (fixed + 0x3f000000))


cdef inline f32 sfu_ex2_normal(f32 x) noexcept nogil:
    """For -126 <= x <= 128."""
    cdef i32 fixed = to_i32(x * 2.0**23)
    # The unit negates a fraction by inverting it, which takes a unit off all but whole negative numbers.
    return sfu_ex2_fixed(as_u32(maximum(fixed + (fixed >> 31), fixed & ~0x7fffff)))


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
    cdef i32 exponent = as_i32(x) - 0x3f800000 >> 23
    cdef i32 negative = exponent >> 31
    cdef i32 rest = bracket(lookup_by_high_half(LG2_SLOPES, bits(x) >> 1), LG2_LAYOUT, bits(x))
    cdef i32 value = interpolate(lookup_by_high_half(LG2_BASE, bits(x) >> 1), LG2_LAYOUT, bits(x), rest)
    cdef f32 fraction = truncate_finely(value ^ negative & 0xfffffff, (rest ^ negative) & 0x3fc, 1.0)
    cdef f32 total = add_product_toward_zero(to_f32(exponent ^ negative), fraction, f32(2.0**-28))
    return select(x == 1.0, 0.0, flip_sign(total, as_f32(negative)))


cdef inline u32 phase_of(f32 x) noexcept nogil:
    """|x| in turns, modulo one, with 25 fraction bits. The multiplication by 1 / (2 pi) truncates."""
    cdef f32 turns = multiply_toward_zero(magnitude(x), f32(0.15915494))
    return as_u32(to_i32((turns - floor(turns)) * 2.0**25))


cdef inline f32 sine_of_phase(u32 phase) noexcept nogil:
    cdef u32 angle = phase ^ as_u32(as_i32(phase << 8) >> 31)  # every other quarter runs backward
    cdef i32 rest = bracket(lookup_by_high_half(SIN_SLOPES, angle >> 1), SIN_LAYOUT, angle)
    cdef i32 value = interpolate(lookup_by_high_half(SIN_BASE, angle >> 1), SIN_LAYOUT, angle, rest)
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
    cdef i32 rest = bracket(lookup(TANH_SLOPES, row), TANH_LAYOUT, spread >> 6)
    cdef i32 value = interpolate(lookup(TANH_BASE, row), TANH_LAYOUT, spread >> 6, rest)
    cdef f32 result = select(magnitude(x) < 8.0, to_f32_toward_zero(value) * lookup(TANH_SCALE, binade), 1.0)
    return canonical(select(magnitude(x) >= 2.0**-8, as_f32(bits(result) | bits(x) & SIGN_32), x))
