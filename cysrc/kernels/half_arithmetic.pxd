# Half and bfloat16 arithmetic. Each operation gives a float32 that narrows to the correctly rounded result.
from lanes cimport *
from kernels.directed cimport fma_to_odd
from kernels.formats cimport HALF, Format, widen


cdef inline f32 half_add(u16 a, u16 b, Format format) noexcept nogil:
    return widen(a, format) + widen(b, format)


cdef inline f32 half_sub(u16 a, u16 b, Format format) noexcept nogil:
    return widen(a, format) - widen(b, format)


cdef inline f32 half_mul(u16 a, u16 b, Format format) noexcept nogil:
    return widen(a, format) * widen(b, format)


cdef inline f32 half_fma(u16 a, u16 b, u16 c, Format format) noexcept nogil:
    return fma_to_odd(widen(a, format), widen(b, format), widen(c, format))


cdef inline u16 half_negate(u16 a, Format format) noexcept nogil:
    cdef uint16_t infinity = 0x7c00 if format == HALF else 0x7f80
    return select(a & 0x7fff > infinity, 0x7fff, a ^ 0x8000)
