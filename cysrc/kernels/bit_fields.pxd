# Counting, finding and moving the bits of a word.
from lanes cimport *
from packed cimport *
from kernels.policy cimport SIGN_32

cdef extern from *:
    """
    constexpr uint8_t NIBBLE_COUNTS[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    constexpr uint8_t NIBBLES_REVERSED[16] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    """
    const uint8_t NIBBLE_COUNTS[16]
    const uint8_t NIBBLES_REVERSED[16]

ctypedef fused unsigned_word:
    u32
    u64


cdef inline u32 count_ones(unsigned_word x) noexcept nogil:
    cdef unsigned_word by_byte = lookup_bytes(NIBBLE_COUNTS, x) + lookup_bytes(NIBBLE_COUNTS, x >> 4)
    if unsigned_word is u64:
        by_byte = by_byte + (by_byte >> 32)
    return sum_bytes(to_u32(by_byte))


cdef inline u32 leading_zeros_64(u64 x) noexcept nogil:
    cdef u32 high = to_u32(x >> 32)
    return select(high == 0, leading_zeros(to_u32(x)) + 32, leading_zeros(high))


cdef inline u32 first_set(u32 x) noexcept nogil:
    """The place of the lowest one, counted from 1. x & -x is that bit alone."""
    return 32 - leading_zeros(x & -x)


cdef inline u32 first_set_64(u64 x) noexcept nogil:
    return 64 - leading_zeros_64(x & -x)


cdef inline u32 place_of_one(u32 x, i32 rank) noexcept nogil:
    """The place of the one that has `rank` others below it, by bisection."""
    cdef u32 place = u32(0)
    cdef uint32_t width = 16
    cdef mask is_above
    cdef i32 below
    while width:
        below = as_i32(count_ones(x & ((1U << width) - 1)))
        is_above = rank >= below
        x = select(is_above, x >> width, x)
        rank = select(is_above, rank - below, rank)
        place = select(is_above, place + width, place)
        width >>= 1
    return place


cdef inline u32 nth_set(u32 x, u32 base, i32 offset) noexcept nogil:
    """The place of the |offset|-th one from `base` on, upward or downward by the sign of the offset.

    For the one offset that cannot be negated, the GPU gives 0.
    """
    cdef u32 start = shift_left(u32(1), minimum(base, 32))
    cdef mask starts_on_one = x & start != 0
    cdef u32 below = count_ones(x & (start - 1))
    cdef u32 rank = below + as_u32(offset)
    rank = select(offset > 0, rank - 1, select((offset < 0) & starts_on_one, rank + 1, rank))
    cdef mask found = (base < 32) & (rank < count_ones(x)) & ((offset != 0) | starts_on_one)
    return select(as_u32(offset) == SIGN_32, 0, select(found, place_of_one(x, as_i32(rank)), 0xffffffffU))


cdef inline unsigned_word reverse_bits(unsigned_word x) noexcept nogil:
    if unsigned_word is u32:
        x = permute_bytes(x, u32(0x00010203))
    else:
        x = permute_bytes(x, u64(0x0001020304050607ULL))
    return lookup_bytes(NIBBLES_REVERSED, x) << 4 | lookup_bytes(NIBBLES_REVERSED, x >> 4)


cdef inline u32 pick_bytes(u32 low, u32 high, u32 selector) noexcept nogil:
    """Each of the selector's four low nibbles picks one of the eight bytes of high:low."""
    cdef u32 doubled = permute_bytes(selector, u32(0x01010000))
    cdef u32 spread = doubled & 0x00ff00ff | doubled >> 4 & 0xff00ff00U
    cdef u32 index = spread & 0x03030303
    cdef u8x4 from_low = as_u8x4(spread & 0x04040404) == 0
    return as_u32(select(from_low, as_u8x4(permute_bytes(low, index)), as_u8x4(permute_bytes(high, index))))


cdef inline u32 funnel_right(u32 low, u32 high, u32 count) noexcept nogil:
    """The word of high:low that starts at bit `count`, from 0 to 32."""
    return shift_right(low, count) | shift_left(high, 32 - count)
