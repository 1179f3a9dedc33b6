# Averages, products and dot products of integers, whole or packed in a word. Sums wrap, so they are unsigned.
from lanes cimport *
from packed cimport *
from kernels.wide_integer cimport multiply_wide

ctypedef fused word:
    i32
    u32

ctypedef fused packed_word:
    i8x4
    u8x4
    i16x2
    u16x2


cdef inline word average_down(word a, word b) noexcept nogil:
    return (a & b) + ((a ^ b) >> 1)


cdef inline word average_up(word a, word b) noexcept nogil:
    return (a | b) - ((a ^ b) >> 1)


cdef inline packed_word packed_average_down(packed_word a, packed_word b) noexcept nogil:
    return average(a, b) - ((a ^ b) & 1)


cdef inline packed_word packed_average_away(packed_word a, packed_word b) noexcept nogil:
    """Ties round away from zero."""
    return select(average(a, b) > 0, average(a, b), packed_average_down(a, b))


cdef inline u32 sum_halves(u32 x) noexcept nogil:
    return (x & 0xffff) + (x >> 16)


cdef inline u32 field(word x, int start, int width) noexcept nogil:
    """`width` bits of x from `start` up, extended by their sign if x has one."""
    if word is i32:
        return as_u32(as_i32(as_u32(x) << (32 - start - width)) >> (32 - width))
    else:
        return x >> start & ((1U << width) - 1)


cdef inline u32 multiply_24(word a, word b) noexcept nogil:
    return field(a, 0, 24) * field(b, 0, 24)


cdef inline u64 multiply_high_u64(u64 a, u64 b) noexcept nogil:
    cdef u64 low
    return multiply_wide(a, b, low)


cdef inline i64 multiply_high_i64(i64 a, i64 b) noexcept nogil:
    """Read as unsigned, a negative factor is 2**64 too large, which adds the other factor to the high half."""
    cdef u64 x = as_u64(a), y = as_u64(b)
    return as_i64(multiply_high_u64(x, y) - select(a < 0, y, 0) - select(b < 0, x, 0))


cdef inline i32 odd_bytes(word x) noexcept nogil:
    """Bytes 1 and 3, each extended to 16 bits."""
    if word is i32:
        return as_i32(as_i16x2(x) >> 8)
    else:
        return as_i32(as_u16x2(x) >> 8)


cdef inline i32 even_bytes(word x) noexcept nogil:
    if word is i32:
        return odd_bytes(as_i32(as_u32(x) << 8))
    else:
        return as_i32(x & 0x00ff00ff)


cdef inline u32 dot_bytes(word a, word b) noexcept nogil:
    return as_u32(dot_pairs(even_bytes(a), even_bytes(b)) + dot_pairs(odd_bytes(a), odd_bytes(b)))


cdef inline u32 dot_halves_with_bytes(word a, word b, int start) noexcept nogil:
    """The halves of a times the two bytes of b from bit `start` up."""
    return field(a, 0, 16) * field(b, start, 8) + field(a, 16, 16) * field(b, start + 8, 8)
