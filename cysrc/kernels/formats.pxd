# Half, bfloat16 and tf32. Kernels hold halves and bfloat16s as their bits, in u16 lanes, and pairs in u32 lanes.
from lanes cimport *
from kernels.policy cimport INFINITY_32, NAN_32, canonical, magnitude, sign_bit

cdef enum Format:
    HALF, BFLOAT16

cdef enum:
    SIGN_16 = 0x8000
    MAGNITUDE_16 = 0x7fff
    NAN_16 = 0x7fff

ctypedef fused integer:
    i32
    u32
    i64
    u64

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


cdef inline integer round_to_odd(integer x, int dropped) noexcept nogil:
    """Clears the lowest `dropped` bits, and sets the next if any of them was set.

    A later rounding that drops at least two bits more then gives what rounding x itself would.
    """
    cdef int64_t low_bits = (1LL << dropped) - 1
    return (x | (x & low_bits) + low_bits) & ~low_bits


cdef inline f32 double_to_odd(f64 x) noexcept nogil:
    """With 16 bits, float32 holds every value from half of the least bfloat16 up to its own overflow."""
    return to_f32(as_f64(round_to_odd(bits(x), 37)))


cdef inline f32 to_odd_f32(wider_than_f32 x) noexcept nogil:
    """Rounds to odd with at least 16 bits, in any mode, so that narrowing the result rounds x only once.

    Unsigned integers take `magnitude`, because some compilers' sequences give -0 when rounding down.
    """
    if wider_than_f32 is f64:
        return double_to_odd(x)
    elif wider_than_f32 is i32:
        return to_f32(select(as_u32(x) + 0x1000000 < 0x2000000, x, round_to_odd(x, 8)))
    elif wider_than_f32 is u32:
        return magnitude(to_f32(select(x < 0x1000000, x, round_to_odd(x, 8))))
    elif wider_than_f32 is i64:
        return double_to_odd(to_f64(select(as_u64(x) + (1ULL << 53) < 1ULL << 54, x, round_to_odd(x, 11))))
    else:
        return magnitude(double_to_odd(to_f64(select(x < 1ULL << 53, x, round_to_odd(x, 11)))))


cdef inline u32 tf32(f32 x, int rounding) noexcept nogil:
    return select(x != x, NAN_32, round_off(x, 13, rounding)) & 0xffffe000U


cdef inline u32 tf32_ties_away(f32 x) noexcept nogil:
    # A NaN is only truncated, so one with a low payload becomes an infinity.
    return select(bits(x) & INFINITY_32 == INFINITY_32, bits(x), bits(x) + 0x1000) & 0xffffe000U
