# Float64 powers. pow is e**(y log(x)), with the exponent carried as a sum of two doubles.
# Its order of operations and its polynomial were fitted to an H100's outputs.
from lanes cimport *
from kernels.exponential64 cimport exp, exp_of_parts
from kernels.logarithm64 cimport add_binades, atanh_argument, split_normal_f64, split_positive_f64
from kernels.policy cimport INFINITY, high_word, magnitude, nan_f64, nan_from
from kernels.power cimport power_by_squaring, saturated_power, signed_power
from kernels.seeds cimport is_positive_normal_f64, refined_rcp


cdef inline f64 renormalize(f64 head, f64 &tail) noexcept nogil:
    """The rounded sum, for |head| >= |tail|. The tail becomes its error."""
    cdef f64 total = head + tail
    tail = (head - total) + tail
    return total


cdef inline f64 multiply_add(f64 a, f64 b, f64 c, bint fmad) noexcept nogil:
    """A sum that the library leaves to the compiler, so that -fmad=false changes it."""
    return fma(a, b, c) if fmad else a * b + c


cdef inline f64 atanh_series(f64 u, f64 u_tail, f64 &tail, bint fmad) noexcept nogil:
    """u**3 (1/12 + u**2 P(u**2)), with all but P in two parts."""
    cdef f64 square = u * u
    cdef f64 square_tail = fma(u, u_tail + u_tail, fma(u, u, -square))
    cdef f64 cube = square * u
    cdef f64 cube_tail = fma(square_tail, u, fma(square, u_tail, fma(square, u, -cube)))
    cdef f64 series = horner(
        square, 0.012500000000001945, 0.002232142856960391, 0.0004340277860504996, 8.877820186630203e-05,
        1.8783065870784382e-05, 4.043636205277137e-06, 1.0109501899597673e-06,
    )
    cdef f64 factor = multiply_add(series, square, f64(1.0 / 12.0), fmad)
    # The last constant was fitted with P.
    cdef f64 factor_tail = multiply_add(series, square, 1.0 / 12.0 - factor, fmad) - 2.4550373209118885e-18
    cdef f64 product = factor * cube
    tail = fma(factor_tail, cube, fma(factor, cube_tail, fma(factor, cube, -product)))
    return product


cdef inline f64 log_of_power(f64 m, f64 exponent, f64 y, f64 &tail, bint fmad) noexcept nogil:
    """y log(m * 2**exponent), in two parts."""
    cdef f64 u_tail, series_tail
    cdef f64 u = atanh_argument(m, refined_rcp(m + 1.0), u_tail)
    tail = atanh_series(u, u_tail, series_tail, fmad)
    cdef f64 head = renormalize(u, tail)
    tail = tail + series_tail + u_tail
    head = renormalize(head, tail)
    head = add_binades(exponent, head, tail)
    head = renormalize(head, tail)
    cdef f64 product = head * y
    tail = fma(tail, y, fma(head, y, -product))
    return renormalize(product, tail)


cdef inline f64 power_of_magnitude_f64(f64 a, f64 y, bint fmad) noexcept nogil:
    """a**y for a >= 0, other than 1."""
    cdef f64 exponent, tail
    cdef f64 m = split_positive_f64(a, exponent)
    cdef f64 result = exp(log_of_power(m, exponent, y, tail, fmad))
    cdef mask in_range = (result > 0.0) & (result < INFINITY) & (a > 0.0) & (a < INFINITY)
    return select(in_range, fma(result, tail, result), saturated_power(a, y))


cdef inline f64 extreme_power_f64(f64 x, f64 y, bint fmad) noexcept nogil:
    """`pow` for any operands."""
    return signed_power(x, y, power_of_magnitude_f64(magnitude(x), y, fmad), nan_from(y, nan_from(x, nan_f64())))


cdef inline f64 power_f64(f64 x, f64 y, bint fmad) noexcept nogil:
    cdef f64 exponent, tail, m = split_normal_f64(x, exponent)
    cdef f64 head = log_of_power(m, exponent, y, tail, fmad)
    if all(is_positive_normal_f64(x) & (high_word(head) & 0x7fffffff < 0x40862000)):  # |head| < 708
        return exp_of_parts(head, tail)
    return outlined_f64(extreme_power_f64, x, y, fmad)


cdef inline f64 pow(f64 x, f64 y) noexcept nogil:
    return power_f64(x, y, True)


cdef inline f64 powi(f64 x, i32 n) noexcept nogil:
    """A negative n takes the reciprocal last."""
    cdef f64 result = power_by_squaring(x, n, False)
    result = select(n < 0, 1.0 / result, result)
    if any(x != x):  # the powers 0 and 1 do no arithmetic, so they leave a signalling NaN as it is
        return select(as_u32(n) <= 1, result, nan_from(x, result))
    return result
