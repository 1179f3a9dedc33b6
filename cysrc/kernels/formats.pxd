# Float formats narrower than float32. Kernels hold halves and bfloat16s as their bits, in u16 lanes.
from lanes cimport *
from kernels.policy cimport INFINITY_32, NAN_32, canonical, magnitude, sign_bit

cdef enum Format:
    HALF, BFLOAT16

ctypedef fused wider_than_f32:
    f64
    i32
    u32
    i64
    u64


cdef inline u32 round_off(f32 x, uint32_t dropped, int rounding) noexcept nogil:
    """The bits of x, adjusted so that cutting off the lowest `dropped` of them rounds it."""
    cdef uint32_t low_bits = (1U << dropped) - 1
    if rounding == NEAREST:
        return bits(x) + (low_bits >> 1) + (bits(x) >> dropped & 1)
    if rounding == ZERO:
        return bits(x)
    return select(sign_bit(x) if rounding == DOWN else ~sign_bit(x), bits(x) + low_bits, bits(x))


cdef inline f32 widen(u16 x, Format format) noexcept nogil:
    return from_half(x) if format == HALF else as_f32(to_u32(x) << 16)


cdef inline u16 narrow_rounded(f32 x, Format format, int rounding) noexcept nogil:
    """NaN gives 0x7fff. For a half, `rounding` must also be the loop's mode."""
    if format == HALF:
        return to_half(canonical(x))
    return to_u16(select(x != x, NAN_32, round_off(x, 16, rounding)) >> 16)


cdef inline u16 narrow(f32 x, Format format) noexcept nogil:
    return narrow_rounded(x, format, NEAREST)


cdef inline f32 to_odd_f32(wider_than_f32 x) noexcept nogil:
    """Rounds to odd, in any mode, so that narrowing the result rounds x only once."""
    cdef f64 value, back
    cdef f32 rounded
    if wider_than_f32 is i64 or wider_than_f32 is u64:
        # Fold the bits that float64 would lose into a sticky one.
        value = to_f64(x)
        value = select(magnitude(value) < 2.0**53, value, to_f64((x | (x & 0x7ff) + 0x7ff) >> 11 << 11))
    elif wider_than_f32 is u32:
        value = magnitude(to_f64(x))  # some compilers' sequence gives -0 when rounding down
    else:
        value = to_f64(x)
    rounded = to_f32(value)
    back = to_f64(rounded)
    if wider_than_f32 is u64:
        rounded = magnitude(rounded)
    return select(back == value, rounded, as_f32(
        select(magnitude(back) > magnitude(value), bits(rounded) - 1, bits(rounded)) | 1
    ))


cdef inline u32 tf32(f32 x, int rounding) noexcept nogil:
    return select(x != x, NAN_32, round_off(x, 13, rounding)) & 0xffffe000U


cdef inline u32 tf32_ties_away(f32 x) noexcept nogil:
    # A NaN is only truncated, so one with a low payload becomes an infinity.
    return select(bits(x) & INFINITY_32 == INFINITY_32, bits(x), bits(x) + 0x1000) & 0xffffe000U
