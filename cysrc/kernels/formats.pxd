# Half, bfloat16 and tf32. Kernels hold halves and bfloat16s as their bits, in u16 lanes, and pairs in u32 lanes.
from lanes cimport *
from kernels.policy cimport INFINITY_32, NAN_32, canonical, magnitude, sign_bit

cdef enum Format:
    HALF, BFLOAT16

cdef enum:
    SIGN_16 = 0x8000
    MAGNITUDE_16 = 0x7fff
    NAN_16 = 0x7fff

ctypedef fused wider_than_f32:
    f64
    i32
    u32
    i64
    u64


cdef inline uint16_t infinity_bits(Format format) noexcept nogil:
    return 0x7c00 if format == HALF else 0x7f80


cdef inline uint16_t one_bits(Format format) noexcept nogil:
    return 0x3c00 if format == HALF else 0x3f80


cdef inline u16 low_lane(u32 pair) noexcept nogil:
    return to_u16(pair)


cdef inline u16 high_lane(u32 pair) noexcept nogil:
    return high_half(pair)


cdef inline u32 make_pair(u16 low, u16 high) noexcept nogil:
    return to_high_half(high) | to_u32(low)


cdef inline u32 round_off(f32 x, uint32_t dropped, int rounding) noexcept nogil:
    """The bits of x, adjusted so that cutting off the lowest `dropped` of them rounds it."""
    cdef uint32_t low_bits = (1U << dropped) - 1
    if rounding == NEAREST:
        return bits(x) + (low_bits >> 1) + (bits(x) >> dropped & 1)
    if rounding == ZERO:
        return bits(x)
    return select(sign_bit(x) if rounding == DOWN else ~sign_bit(x), bits(x) + low_bits, bits(x))


cdef inline f32 widen(u16 x, Format format) noexcept nogil:
    return from_half(x) if format == HALF else as_f32(to_high_half(x))


cdef inline u16 narrow_rounded(f32 x, Format format, int rounding) noexcept nogil:
    """NaN gives 0x7fff. For a half, `rounding` must also be the loop's mode."""
    if format == HALF:
        return to_half(canonical(x))
    return high_half(select(x != x, NAN_32, round_off(x, 16, rounding)))


cdef inline u16 narrow(f32 x, Format format) noexcept nogil:
    return narrow_rounded(x, format, NEAREST)


cdef inline f32 double_to_odd(f64 x) noexcept nogil:
    cdef f32 rounded = to_f32(x)
    cdef f64 back = to_f64(rounded)
    cdef u32 truncated = select(magnitude(back) > magnitude(x), bits(rounded) - 1, bits(rounded))
    return select(back == x, rounded, as_f32(truncated | 1))


cdef inline f32 to_odd_f32(wider_than_f32 x) noexcept nogil:
    """Rounds to odd with at least 16 bits, in any mode, so that narrowing the result rounds x only once.

    A long integer first folds the bits that its conversion could lose into a sticky one. Unsigned
    ones take `magnitude`, because some compilers' sequences give -0 when rounding down.
    """
    if wider_than_f32 is f64:
        return double_to_odd(x)
    elif wider_than_f32 is i32:
        return to_f32(select(as_u32(x) + 0x1000000 < 0x2000000, x, (x | (x & 0xff) + 0xff) >> 8 << 8))
    elif wider_than_f32 is u32:
        return magnitude(to_f32(select(x < 0x1000000, x, (x | (x & 0xff) + 0xff) >> 8 << 8)))
    elif wider_than_f32 is i64:
        x = select(as_u64(x) + (1ULL << 53) < 1ULL << 54, x, (x | (x & 0x7ff) + 0x7ff) & ~0x7ff)
        return double_to_odd(to_f64(x))
    else:
        return double_to_odd(magnitude(to_f64(select(x < 1ULL << 53, x, (x | (x & 0x7ff) + 0x7ff) >> 11 << 11))))


cdef inline u32 tf32(f32 x, int rounding) noexcept nogil:
    return select(x != x, NAN_32, round_off(x, 13, rounding)) & 0xffffe000U


cdef inline u32 tf32_ties_away(f32 x) noexcept nogil:
    # A NaN is only truncated, so one with a low payload becomes an infinity.
    return select(bits(x) & INFINITY_32 == INFINITY_32, bits(x), bits(x) + 0x1000) & 0xffffe000U
