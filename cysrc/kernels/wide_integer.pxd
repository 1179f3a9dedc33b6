# 64-bit integer operations that vector instruction sets lack.
from lanes cimport *


cdef inline u64 multiply_wide(u64 a, u64 b, u64 &low) noexcept nogil:
    """The high half of the 128-bit product."""
    cdef u64 bottom = multiply_words(a, b)
    cdef u64 cross = multiply_words(a >> 32, b) + (bottom >> 32)
    cdef u64 middle = multiply_words(a, b >> 32) + (cross & 0xffffffffU)
    low = middle << 32 | bottom & 0xffffffffU
    return multiply_words(a >> 32, b >> 32) + (cross >> 32) + (middle >> 32)


cdef inline u64 leading_zeros_u64(u64 x) noexcept nogil:
    """For x > 0, from its exponent as a float. With the second bit cleared, rounding cannot carry into that."""
    return 1086 - (bits(to_f64(x & ~(x >> 1))) >> 52)
