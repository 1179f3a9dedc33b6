# Float64 logarithms: x = 2**n m, and log(m) = 2 atanh(u / 2) = u + u**3 P(u**2), with u = 2 (m - 1) / (m + 1).
# The order of operations, the thresholds and the polynomials were fitted to an H100's outputs.
from lanes cimport *
from kernels.exponential64 cimport LN2_64, LN2_LOW_64, LOG2E_64, LOG2E_LOW_64
from kernels.policy cimport FRACTION_64, INFINITY, MIN_NORMAL_64, nan_f64, nan_from, propagate
from kernels.seeds cimport is_positive_normal_f64, rcp_candidates, refined_rcp

cdef extern from *:
    """
    constexpr uint64_t SQRT_HALF_BITS_64 = 0x3fe6a09full << 32;  // rounded up to a high word
    constexpr double LOG10E_64 = 0x1.bcb7b1526e50ep-2, LOG10E_LOW_64 = 0x1.95355baaafad3p-57;
    """
    const uint64_t SQRT_HALF_BITS_64
    const double LOG10E_64, LOG10E_LOW_64


cdef inline f64 split_normal_f64(f64 x, f64 &exponent) noexcept nogil:
    """m between about sqrt(1/2) and sqrt(2) with x = m * 2**exponent, for positive normal x."""
    cdef u64 offset = bits(x) + (bits(f64(1.0)) - SQRT_HALF_BITS_64)
    exponent = as_f64(offset >> 52 | bits(f64(2.0**52))) - (2.0**52 + 1023)
    return as_f64((offset & FRACTION_64) + SQRT_HALF_BITS_64)


cdef inline f64 split_positive_f64(f64 x, f64 &exponent) noexcept nogil:
    """`split_normal_f64` for subnormals too."""
    cdef mask subnormal = x < MIN_NORMAL_64
    cdef f64 m = split_normal_f64(select(subnormal, x * 2.0**54, x), exponent)
    exponent = select(subnormal, exponent - 54.0, exponent)
    return m


cdef inline f64 atanh_argument(f64 m, f64 inverse, f64 &tail) noexcept nogil:
    """u = 2 (m - 1) / (m + 1), given the inverse of m + 1. Its tail is the division's remainder, divided in turn."""
    cdef f64 f = m - 1.0
    cdef f64 u = (f + f) * inverse
    tail = inverse * fma(-u, f, fma(u, -2.0, f + f))
    return u


cdef inline f64 add_binades(f64 exponent, f64 head, f64 &tail) noexcept nogil:
    """Adds exponent * ln 2 to head + tail. The new tail takes in what the new head rounded away."""
    cdef f64 total = fma(exponent, LN2_64, head)
    tail = fma(exponent, LN2_LOW_64, tail - (fma(exponent, -LN2_64, total) - head))
    return total


cdef inline f64 unrounded_log(f64 u, f64 exponent, f64 &tail) noexcept nogil:
    """The logarithm in two parts. `tail` comes in as that of u."""
    cdef f64 square = u * u
    cdef f64 series = horner(
        square, 0.08333333333333331, 0.012500000000004514, 0.0022321428567665586, 0.00043402779293201976,
        8.87780719649779e-05, 1.878440701883785e-05, 4.036488625687518e-06, 1.0263276910271525e-06,
    )
    tail = fma(series * square, u, tail)
    return add_binades(exponent, u, tail)


cdef inline f64 extreme_log_f64(f64 x) noexcept nogil:
    """For any x, step for step as on the GPU."""
    cdef f64 exponent, tail
    cdef f64 m = split_positive_f64(x, exponent)
    cdef f64 u = atanh_argument(m, refined_rcp(m + 1.0), tail)
    cdef f64 head = unrounded_log(u, exponent, tail)
    return select(x > 0.0, select(x < INFINITY, head + tail, x), select(x == 0.0, -INFINITY, nan_from(x, nan_f64())))


cdef inline f64 log_normal(f64 x) noexcept nogil:
    """For positive normal x. A true division saves the costly seed, unless that could change the result.

    The rival inverse moves u by at most 2**-51 of itself. The tail makes up for that everywhere but
    in the series, which moves by less than 2**-53 u**2, roundings included.
    """
    cdef f64 exponent, rival, tail
    cdef f64 m = split_normal_f64(x, exponent)
    cdef f64 inverse = rcp_candidates(m + 1.0, rival)
    cdef f64 u = atanh_argument(m, inverse, tail)
    cdef f64 head = unrounded_log(u, exponent, tail)
    cdef f64 margin = fma(u * u, 2.0**-53, 2.0**-90)  # the second term covers the roundings of a large exponent
    if any((rival != inverse) & (head + (tail + margin) != head + (tail - margin))):
        return outlined_f64(extreme_log_f64, x)
    return head + tail


cdef inline f64 log(f64 x) noexcept nogil:
    if any(~is_positive_normal_f64(x)):
        return outlined_f64(extreme_log_f64, x)
    return log_normal(x)


cdef inline f64 log_in_base(f64 x, double high, double low) noexcept nogil:
    """The rounded natural logarithm times high + low, so even a power of the base may come out inexact."""
    cdef f64 natural = log(x)
    return propagate(fma(natural, high, natural * low), natural, natural, natural)


cdef inline f64 log2(f64 x) noexcept nogil:
    return log_in_base(x, LOG2E_64, LOG2E_LOW_64)


cdef inline f64 log10(f64 x) noexcept nogil:
    return log_in_base(x, LOG10E_64, LOG10E_LOW_64)


cdef inline f64 log1p_near_zero(f64 x) noexcept nogil:
    """For x from -2/5 to 2/3, where |u| <= 1/2. u = x - x**2 / (x + 2), and the sum starts from the exact x."""
    cdef f64 correction = -x * (x / (x + 2.0))
    cdef f64 u = x + correction
    cdef f64 square = u * u
    cdef f64 series = horner(
        square, 0.08333333333332996, 0.012500000000436613, 0.0022321428379086373, 0.0004340281868625582,
        8.87736089951566e-05, 1.881270924625768e-05, 3.941356435158717e-06, 1.1592593968945527e-06,
    )
    return x + fma(series * square, u, correction)


cdef inline f64 log1p(f64 x) noexcept nogil:
    """Away from zero, 1 + x is simply rounded. The bounds are -2/5 and 2/3, cut to a high word."""
    cdef mask near_zero = (x > -0.39999985694885254) & (x < 0.6666665077209473)
    cdef f64 result = x
    if not all(near_zero):
        result = log(select(x != x, x, x + 1.0))
    if not all(~near_zero):
        result = select(near_zero, log1p_near_zero(x), result)
    return result
