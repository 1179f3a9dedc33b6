# Signs, comparisons, minima and maxima of halves and bfloat16s, computed on their bits.
# A test gives all ones or zero in each 16-bit lane.
from lanes cimport *
from kernels.formats cimport MAGNITUDE_16, NAN_16, SIGN_16, Format, infinity_bits, one_bits

cdef enum Relation:
    EQUAL, UNEQUAL, LESS, LESS_OR_EQUAL

ctypedef fused halves:
    i16
    i16x2


cdef inline halves is_nan(halves x, Format format) noexcept nogil:
    return x & MAGNITUDE_16 > infinity_bits(format)


cdef inline u16 canonical_half(u16 x, Format format) noexcept nogil:
    return select(as_u16(is_nan(as_i16(x), format)), NAN_16, x)


cdef inline i32 infinity_sign(u16 x, Format format) noexcept nogil:
    return to_i32(as_i16(x == infinity_bits(format) | SIGN_16) - as_i16(x == infinity_bits(format)))


cdef inline halves rank(halves x) noexcept nogil:
    """Sign and magnitude as two's complement, which orders the numbers and merges the zeros."""
    return (x & MAGNITUDE_16 ^ x >> 15) - (x >> 15)


cdef inline halves compare(halves a, halves b, Relation relation, bint unordered, Format format) noexcept nogil:
    """`unordered` is the answer where either operand is NaN."""
    cdef halves holds, either_nan = is_nan(maximum(a & MAGNITUDE_16, b & MAGNITUDE_16), format)
    if relation == EQUAL or relation == UNEQUAL:
        holds = rank(a) == rank(b) if relation == EQUAL else rank(a) != rank(b)
    else:
        holds = rank(a) < rank(b) if relation == LESS else rank(a) <= rank(b)
    return holds | either_nan if unordered else holds & ~either_nan


cdef inline u16 one_where(i16 test, Format format) noexcept nogil:
    return as_u16(test) & one_bits(format)


cdef inline u8 in_both_lanes(i16x2 test) noexcept nogil:
    return to_bool(as_i32(test) == -1)


cdef inline i16 total_order(i16 x) noexcept nogil:
    """Like `rank`, but with -0 below +0. It is its own inverse."""
    return x ^ x >> 15 & MAGNITUDE_16


cdef inline u16 extremum(u16 a, u16 b, bint greatest, bint keep_nan, Format format) noexcept nogil:
    cdef i16 x = total_order(as_i16(a)), y = total_order(as_i16(b))
    cdef u16 chosen = as_u16(total_order(maximum(x, y) if greatest else minimum(x, y)))
    cdef u16 a_nan = as_u16(is_nan(as_i16(a), format)), b_nan = as_u16(is_nan(as_i16(b), format))
    if keep_nan:
        return select(a_nan | b_nan, NAN_16, chosen)
    return select(a_nan, select(b_nan, NAN_16, b), select(b_nan, a, chosen))
