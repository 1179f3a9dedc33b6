# The operators of whole kernels that take more than a line.
from lanes cimport *
from kernels.arithmetic cimport flush_if_lifted, is_borderline

ctypedef fused signed_word:
    i32
    i64

ctypedef fused unsigned_word:
    u32
    u64


cdef inline u64 quotient_from_below(u64 a, f64 b) noexcept nogil:
    """Short of a / b by less than one, plus 2**-49 of it."""
    return to_u64(to_f64(a) / b * (1.0 - 2.0**-50))


cdef inline unsigned_word unsigned_quotient(unsigned_word a, unsigned_word b) noexcept nogil:
    """Division by zero, which C leaves open, sets every bit, as on the GPU in 32 bits."""
    cdef f64 divisor = to_f64(maximum(b, 1))
    cdef unsigned_word quotient
    if unsigned_word is u32:
        quotient = to_u32(to_f64(a) / divisor)
    else:
        quotient = quotient_from_below(a, divisor)
        quotient = quotient + quotient_from_below(a - quotient * b, divisor)
        quotient = select(a - quotient * b >= b, quotient + 1, quotient)
    return select(b == 0, ~b, quotient)


cdef inline signed_word signed_quotient(signed_word a, signed_word b) noexcept nogil:
    cdef signed_word size
    if signed_word is i32:
        size = as_i32(unsigned_quotient(select(a < 0, -as_u32(a), as_u32(a)), select(b < 0, -as_u32(b), as_u32(b))))
        return select((a ^ b < 0) & (b != 0), as_i32(-as_u32(size)), size)
    else:
        size = as_i64(unsigned_quotient(select(a < 0, -as_u64(a), as_u64(a)), select(b < 0, -as_u64(b), as_u64(b))))
        return select((a ^ b < 0) & (b != 0), as_i64(-as_u64(size)), size)


cdef inline unsigned_word left_over(unsigned_word a, unsigned_word b, unsigned_word quotient) noexcept nogil:
    return select(b == 0, ~b, a - quotient * b)


cdef inline f32 scaled_product(f32 a, f32 b, f32 power_of_two, bint ftz) noexcept nogil:
    """Rounded once: float64 holds the product exactly."""
    cdef f64 exact = to_f64(a) * to_f64(b) * to_f64(power_of_two)
    cdef f32 result = to_f32(exact)
    if ftz and any(is_borderline(result)):
        return flush_if_lifted(result, to_f32(exact * 2.0))
    return result
