# Float64 logarithms: x = 2**n m, and log(m) = 2 atanh(u / 2) = u + u**3 P(u**2), with u = 2 (m - 1) / (m + 1).
# The order of operations, the thresholds and the polynomials were fitted to an H100's outputs.
from lanes cimport *
from wide cimport any_bit, any_from, top_twelve_bits
from kernels.exponential64 cimport LN2_64, LN2_LOW_64, LOG2E_64, LOG2E_LOW_64
from kernels.policy cimport (
    FRACTION_64, INFINITY, INFINITY_64, MIN_NORMAL_64, flush_least_negatives, nan_f64, nan_from, propagate,
)
from kernels.seeds cimport likely_rcp, rcp_from_table

cdef extern from *:
    """
    constexpr uint64_t SQRT_HALF_BITS_64 = 0x3fe6a09full << 32;  // rounded up to a high word
    constexpr double LOG10E_64 = 0x1.bcb7b1526e50ep-2, LOG10E_LOW_64 = 0x1.95355baaafad3p-57;
    """
    const uint64_t SQRT_HALF_BITS_64
    const double LOG10E_64, LOG10E_LOW_64


cdef inline f64 split_normal_f64(f64 x, f64 &exponent) noexcept nogil:
    """m between about sqrt(1/2) and sqrt(2) with x = m * 2**exponent, for positive normal x."""
    cdef u64 offset = bits(x) - SQRT_HALF_BITS_64
    exponent = top_twelve_bits(offset)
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
    tail = inverse * fma(-u, f, (f - u) + (f - u))
    return u


cdef inline f64 add_binades(f64 exponent, f64 head, f64 &tail) noexcept nogil:
    """Adds exponent * ln 2 to head + tail. The new tail takes in what the new head rounded away."""
    cdef f64 total = fma(exponent, LN2_64, head)
    tail = fma(exponent, LN2_LOW_64, tail - (fma(exponent, -LN2_64, total) - head))
    return total


cdef inline mask every_lane(bint value) noexcept nogil:
    """A constant mask, whose selections cost nothing."""
    return i64(value) != 0


cdef inline f64 add_series(f64 u, f64 tail, mask near_zero) noexcept nogil:
    """tail + u**3 P(u**2). Near zero, log1p has a P of its own, which reaches to |u| = 1/2."""
    cdef f64 square = u * u
    cdef f64 series = horner(
        square,
        select(near_zero, f64(0.08333333333332996), 0.08333333333333331),
        select(near_zero, f64(0.012500000000436613), 0.012500000000004514),
        select(near_zero, f64(0.0022321428379086373), 0.0022321428567665586),
        select(near_zero, f64(0.0004340281868625582), 0.00043402779293201976),
        select(near_zero, f64(8.87736089951566e-05), 8.877807196497797e-05),
        select(near_zero, f64(1.881270924625768e-05), 1.8784407018835673e-05),
        select(near_zero, f64(3.941356435158717e-06), 4.036488625710537e-06),
        select(near_zero, f64(1.1592593968945531e-06), 1.0263276909463474e-06),
    )
    return fma(series * square, u, tail)


cdef inline f64 log_of_parts_f64(f64 m, f64 exponent, f64 inverse) noexcept nogil:
    """Given the inverse of m + 1."""
    cdef f64 tail, u = atanh_argument(m, inverse, tail)
    tail = add_series(u, tail, every_lane(False))
    cdef f64 head = add_binades(exponent, u, tail)
    return head + tail


cdef inline f64 extreme_log_f64(f64 x) noexcept nogil:
    """`log` for any x."""
    cdef f64 exponent, m = split_positive_f64(x, exponent)
    cdef f64 result = log_of_parts_f64(m, exponent, rcp_from_table(m + 1.0))
    return select(x > 0.0, select(x < INFINITY, result, x), select(x == 0.0, -INFINITY, nan_from(x, nan_f64())))


cdef inline bint any_extreme(f64 x, u64 doubt) noexcept nogil:
    """Whether some x is not positive and normal, or its `likely_rcp` is in doubt."""
    return unlikely(any_bit(doubt) | any_from(bits(x) - (1ULL << 52), INFINITY_64 - (1ULL << 52)))


cdef inline f64 log(f64 x, bint ftz) noexcept nogil:
    cdef u64 doubt
    cdef f64 exponent, m = split_normal_f64(x, exponent)
    cdef f64 result = log_of_parts_f64(m, exponent, likely_rcp(m + 1.0, doubt))
    if any_extreme(x, doubt):
        return outlined_f64(extreme_log_f64, flush_least_negatives(x, 31, ftz))
    return result


cdef inline f64 change_base(f64 natural, double high, double low) noexcept nogil:
    """The rounded natural logarithm times high + low, so even a power of the base may come out inexact."""
    return propagate(fma(natural, high, natural * low), natural, natural, natural)


cdef inline f64 log2(f64 x, bint ftz) noexcept nogil:
    return change_base(log(x, ftz), LOG2E_64, LOG2E_LOW_64)


cdef inline f64 log10(f64 x, bint ftz) noexcept nogil:
    return change_base(log(x, ftz), LOG10E_64, LOG10E_LOW_64)


cdef inline mask is_near_zero(f64 x) noexcept nogil:
    """From -2/5 to 2/3, both cut to a high word. Beyond them, log1p simply rounds 1 + x."""
    return (x > -0.39999985694885254) & (x < 0.6666665077209473)


cdef inline f64 u_minus_x(f64 x) noexcept nogil:
    """For m = 1 + x, u = x - x**2 / (x + 2)."""
    return -x * (x / (x + 2.0))


cdef inline f64 log1p_near_zero(f64 x) noexcept nogil:
    """The sum starts from the exact x."""
    return x + add_series(x + u_minus_x(x), u_minus_x(x), every_lane(True))


cdef inline f64 extreme_log1p(f64 x) noexcept nogil:
    return select(is_near_zero(x), log1p_near_zero(x), extreme_log_f64(select(x != x, x, x + 1.0)))


cdef inline f64 mixed_log1p(f64 x, mask near_zero) noexcept nogil:
    """`log1p_near_zero` and `log` side by side, so that one pass through the series serves both."""
    cdef u64 doubt
    cdef f64 exponent, tail, m = split_normal_f64(x + 1.0, exponent)
    cdef f64 u = select(near_zero, x + u_minus_x(x), atanh_argument(m, likely_rcp(m + 1.0, doubt), tail))
    tail = add_series(u, select(near_zero, u_minus_x(x), tail), near_zero)
    cdef f64 near = x + tail, head = add_binades(exponent, u, tail)
    cdef f64 result = select(near_zero, near, head + tail)
    if any_extreme(x + 1.0, doubt):
        return outlined_f64(extreme_log1p, x)
    return result


cdef inline f64 log1p(f64 x) noexcept nogil:
    cdef mask near_zero = is_near_zero(x)
    if unlikely(all(near_zero)):  # the hints give the registers to the longest path
        return log1p_near_zero(x)
    if unlikely(all(~near_zero)):
        return mixed_log1p(x, every_lane(False))
    return mixed_log1p(x, near_zero)
