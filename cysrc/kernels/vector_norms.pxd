# The length of a vector of any size, one vector in each lane. The largest component is found first.
# The squares of the others are then added in order, and its own last, as in norms.pxd.
from libc.string cimport memcpy
from lanes cimport *
from kernels.norms cimport add_square, irregular_length, is_irregular, larger, length_from
from kernels.policy cimport INFINITY, flush, magnitude

cdef struct Vectors:
    const char *starts[LANES]
    int64_t stride, size


cdef inline Vectors locate(u64 starts, i64 stride, i64 size) noexcept nogil:
    """The stride, in bytes, and the size are the same in every lane."""
    cdef Vectors vectors
    cdef int64_t repeated[LANES]
    store(<char *>vectors.starts, 0, starts)
    store(<char *>repeated, 0, stride)
    vectors.stride = repeated[0]
    store(<char *>repeated, 0, size)
    vectors.size = repeated[0]
    return vectors


cdef inline void load_component(real &x, const Vectors &vectors, int64_t k, bint ftz) noexcept nogil:
    cdef uint64_t gathered[LANES]
    cdef int lane, item = sizeof(real) // LANES
    for lane in range(LANES):
        memcpy(<char *>gathered + lane * item, vectors.starts[lane] + k * vectors.stride, item)
    load(x, <char *>gathered, 0)
    if real is f32:
        x = flush(x, ftz)


cdef inline real irregular_vector(
    real length, real largest, const Vectors &vectors, bint reciprocal
) noexcept nogil:
    """The last NaN is passed on. If there is nothing but NaN, it is the last whose index is a multiple of 4."""
    cdef real x, last
    load_component(last, vectors, 0, False)
    cdef mask infinite = magnitude(last) == INFINITY, only_nan = last != last
    cdef int64_t k
    for k in range(1, vectors.size):
        load_component(x, vectors, k, False)
        infinite = infinite | (magnitude(x) == INFINITY)
        only_nan = only_nan & (x != x)
        last = select(x != x, x, last)
    load_component(x, vectors, vectors.size - 1 & -4, False)
    return irregular_length(length, largest, infinite, select(only_nan, x, last), reciprocal)


cdef inline real vector_length(
    real zero, const Vectors &vectors, bint reciprocal, bint ftz, bint fast_math
) noexcept nogil:
    """`zero` starts the sums, and gives the precision."""
    cdef real x, length, largest = zero, squares = zero
    cdef mask left_out
    cdef int64_t k
    for k in range(vectors.size):
        load_component(x, vectors, k, ftz)
        largest = larger(largest, magnitude(x))

    # Of several equally large components, the first is the one that waits.
    cdef real awaited = largest
    for k in range(vectors.size):
        load_component(x, vectors, k, ftz)
        left_out = magnitude(x) == awaited
        squares = add_square(squares, select(left_out, zero, x), largest, ftz)
        awaited = select(left_out, zero, awaited)

    length = length_from(squares, largest, reciprocal, ftz, fast_math)
    if not reciprocal:
        length = select(squares == 0.0, largest, length)
    if any(is_irregular(largest)):
        return irregular_vector(length, largest, vectors, reciprocal)
    return length
