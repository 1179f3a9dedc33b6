# Euclidean lengths and their reciprocals. All scale by a power of two that brings the largest
# component near 1, add its square last, and take one root. They differ in the order of the other
# squares, in when they return the largest component as it is, and in which float64 NaN they pass on.
from lanes cimport *
from kernels.arithmetic cimport fma_f32, multiply_f32
from kernels.policy cimport INFINITY, magnitude, nan_f32, nan_from, quiet
from kernels.seeds cimport refined_rsqrt_normal
from kernels.sfu cimport sfu_rsqrt_normal, sfu_sqrt_normal


# Magnitudes are ordered like their bits, which puts NaN on top.
cdef inline real larger(real a, real b) noexcept nogil:
    return from_bits(maximum(bits(a), bits(b)))


cdef inline real smaller(real a, real b) noexcept nogil:
    return from_bits(minimum(bits(a), bits(b)))


cdef inline real unit_for(real largest) noexcept nogil:
    """A normal power of two within a factor of 8 of a normal `largest`."""
    if real is f32:
        return as_f32(bits(largest) & 0x7e000000 | 0x00800000)
    else:
        return as_f64(bits(largest) & 0x7fc0000000000000ULL | 0x0010000000000000ULL)


cdef inline real scale_for(real largest) noexcept nogil:
    """1 / unit_for(largest)."""
    if real is f32:
        return as_f32(0x7f000000 - bits(unit_for(largest)))
    else:
        return as_f64(0x7fe0000000000000ULL - bits(unit_for(largest)))


cdef inline real first_square(real x, real largest, bint ftz) noexcept nogil:
    """Even a tiny square matters until it underflows: it breaks a tie in the largest one."""
    cdef real scaled = x * scale_for(largest)
    if real is f32:
        return multiply_f32(scaled, scaled, ftz)
    else:
        return scaled * scaled


cdef inline real add_square(real squares, real x, real largest, bint ftz) noexcept nogil:
    cdef real scaled = x * scale_for(largest)
    if real is f32:
        return fma_f32(scaled, scaled, squares, ftz)
    else:
        return fma(scaled, scaled, squares)


cdef inline real length_from(real others, real largest, bint reciprocal, bint ftz, bint fast_math) noexcept nogil:
    """`others` is the sum of the other scaled squares."""
    cdef real squares = add_square(others, largest, largest, False)
    if real is f32:
        if reciprocal:
            return multiply_f32(sfu_rsqrt_normal(squares), scale_for(largest), ftz)
        return (sfu_sqrt_normal(squares) if fast_math else sqrt(squares)) * unit_for(largest)
    else:
        if reciprocal:
            return refined_rsqrt_normal(squares) * scale_for(largest)
        return squares * refined_rsqrt_normal(squares) * unit_for(largest)


cdef inline mask is_irregular(real largest) noexcept nogil:
    return ~((largest > 0.0) & (largest < INFINITY))


cdef inline real irregular_length(real length, real largest, mask infinite, real nan, bint reciprocal) noexcept nogil:
    """An infinite component wins over a NaN. `nan` is the component whose payload float64 keeps."""
    largest = select(infinite, INFINITY, largest)
    length = select(is_irregular(largest), 1.0 / largest if reciprocal else largest, length)
    if real is f32:
        return select(largest != largest, nan_f32(), length)
    else:
        return select(largest != largest, quiet(nan), length)


cdef inline real length_2d(real a, real b, bint reciprocal, bint ftz, bint fast_math) noexcept nogil:
    cdef real x = magnitude(a), y = magnitude(b), nan = a
    cdef real largest = larger(x, y), least = smaller(x, y)
    cdef real length = length_from(first_square(least, largest, ftz), largest, reciprocal, ftz, fast_math)
    # A correctly rounded root gives the largest component back unaided.
    if not reciprocal and (real is f64 or fast_math):
        length = select(least == 0.0, largest, length)
    if any(is_irregular(largest)):
        if real is f64:
            # Two NaNs are ordered by their bits once quiet, sign included.
            nan = larger(quiet(a), quiet(b)) if reciprocal else smaller(quiet(a), quiet(b))
            nan = select(a == a, b, select(b == b, a, nan))
        return irregular_length(length, largest, (x == INFINITY) | (y == INFINITY), nan, reciprocal)
    return length


cdef inline f64 scaled_hypot(f64 a, f64 b) noexcept nogil:
    return length_2d(a, b, False, False, False)


cdef inline f64 hypot(f64 a, f64 b) noexcept nogil:
    """Scaling changes nothing where no square can overflow or underflow, with it or without."""
    cdef f64 largest = maximum(magnitude(a), magnitude(b)), least = minimum(magnitude(b), magnitude(a))
    cdef f64 squares = fma(largest, largest, least * least)
    if any(~((least > 2.0**-250) & (largest < 2.0**250))):
        return outlined_f64(scaled_hypot, a, b)
    return squares * refined_rsqrt_normal(squares)


cdef inline real length_4d(real a, real b, real c, real d, bint reciprocal, bint ftz, bint fast_math) noexcept nogil:
    """With d = 0, also the length in three dimensions."""
    cdef real x = magnitude(a), y = magnitude(b), z = magnitude(c), w = magnitude(d), nan = a
    cdef real of_two = larger(x, y)
    cdef real of_three = larger(of_two, z)
    cdef real largest = larger(of_three, w)
    cdef real squares = first_square(smaller(of_three, w), largest, ftz)
    squares = add_square(squares, smaller(of_two, z), largest, ftz)
    squares = add_square(squares, smaller(x, y), largest, ftz)
    cdef real length = length_from(squares, largest, reciprocal, ftz, fast_math)
    if not reciprocal and (real is f64 or fast_math):
        if real is f32:
            length = select(x + y + w + z == largest, largest, length)
        else:
            length = select(x + y + z + w == largest, largest, length)
    if any(is_irregular(largest)):
        if real is f64:
            nan = nan_from(b, nan_from(a, nan_from(c, d)))
        return irregular_length(
            length, largest, (x == INFINITY) | (y == INFINITY) | (z == INFINITY) | (w == INFINITY), nan, reciprocal
        )
    return length
