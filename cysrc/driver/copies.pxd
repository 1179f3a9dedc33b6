# Strided copies of items of 1, 2, 4 or 8 bytes, at any alignment.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy
from numpy cimport npy_intp

cdef enum:
    UNROLLED = 8

ctypedef fused Item:
    uint8_t
    uint16_t
    uint32_t
    uint64_t


cdef inline void copy_each(Item item, char *to, npy_intp to_stride, const char *source, npy_intp stride,
                           npy_intp count) noexcept nogil:
    cdef npy_intp i
    for i in range(count):
        memcpy(&item, source + i * stride, sizeof(Item))
        memcpy(to + i * to_stride, &item, sizeof(Item))


cdef inline void copy_unrolled(Item item, char *to, npy_intp to_stride, const char *source, npy_intp stride,
                               npy_intp count) noexcept nogil:
    while count >= UNROLLED:
        copy_each(item, to, to_stride, source, stride, UNROLLED)
        to, source, count = to + UNROLLED * to_stride, source + UNROLLED * stride, count - UNROLLED
    copy_each(item, to, to_stride, source, stride, count)


cdef inline void copy_items(Item item, char *to, npy_intp to_stride, const char *source, npy_intp stride,
                            npy_intp count) noexcept nogil:
    # Constant strides let the compiler vectorise the common gathers.
    cdef npy_intp size = sizeof(Item)
    if to_stride == size and stride == 0:
        memcpy(&item, source, size)
        copy_unrolled(item, to, size, <const char *>&item, 0, count)
    elif to_stride == size and stride == 2 * size:
        copy_each(item, to, size, source, 2 * size, count)
    elif to_stride == size and stride == -size:
        copy_each(item, to, size, source, -size, count)
    elif to_stride == size:
        copy_unrolled(item, to, size, source, stride, count)
    else:
        copy_unrolled(item, to, to_stride, source, stride, count)


cdef inline void copy(char *to, npy_intp to_stride, const char *source, npy_intp stride, npy_intp count,
                      npy_intp size) noexcept nogil:
    if size == 4:
        copy_items(<uint32_t>0, to, to_stride, source, stride, count)
    elif size == 8:
        copy_items(<uint64_t>0, to, to_stride, source, stride, count)
    elif size == 2:
        copy_items(<uint16_t>0, to, to_stride, source, stride, count)
    else:
        copy_items(<uint8_t>0, to, to_stride, source, stride, count)
