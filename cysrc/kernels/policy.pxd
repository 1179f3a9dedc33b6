# The GPU's rules for NaNs, subnormals and saturation, and the access to bits that they need.
from lanes cimport *
from wide cimport high_word

cdef extern from *:
    """
    constexpr uint32_t SIGN_32 = 0x80000000, INFINITY_32 = 0x7f800000, FRACTION_32 = 0x7fffff, NAN_32 = 0x7fffffff;
    constexpr uint64_t SIGN_64 = 1ull << 63, INFINITY_64 = 0x7ffull << 52, FRACTION_64 = (1ull << 52) - 1;
    constexpr uint64_t QUIET_64 = 1ull << 51, NAN_64 = 0xfff8ull << 48;
    constexpr float MIN_NORMAL_32 = 0x1p-126f;
    constexpr double MIN_NORMAL_64 = 0x1p-1022;
    """
    const uint32_t SIGN_32, INFINITY_32, FRACTION_32, NAN_32
    const uint64_t SIGN_64, INFINITY_64, FRACTION_64, QUIET_64, NAN_64
    const float MIN_NORMAL_32, INFINITY
    const double MIN_NORMAL_64


cdef inline real like(real x, double value) noexcept nogil:
    """`value` in every lane, with the type of x."""
    if real is f32:
        return f32(value)
    else:
        return f64(value)


cdef inline real magnitude(real x) noexcept nogil:
    return from_bits(bits(x) & (~SIGN_32 if real is f32 else ~SIGN_64))


cdef inline real flip_sign(real x, real by) noexcept nogil:
    """x, negated where `by` has its sign bit set."""
    return from_bits(bits(x) ^ bits(by) & (SIGN_32 if real is f32 else SIGN_64))


cdef inline real copy_sign(real x, real sign) noexcept nogil:
    return flip_sign(magnitude(x), sign)


cdef inline mask sign_bit(real x) noexcept nogil:
    if real is f32:
        return as_i32(x) < 0
    else:
        return as_i64(x) < 0


cdef inline mask is_positive_normal(f32 x) noexcept nogil:
    return bits(x) - 0x00800000 < 0x7f000000


cdef inline u32 low_word(f64 x) noexcept nogil:
    return to_u32(bits(x))


cdef inline f64 from_words(u32 high, u32 low) noexcept nogil:
    return as_f64(to_u64(high) << 32 | to_u64(low))


cdef inline f32 nan_f32() noexcept nogil:
    return as_f32(u32(NAN_32))


cdef inline f64 nan_f64() noexcept nogil:
    return as_f64(u64(NAN_64))


cdef inline f32 canonical(f32 x) noexcept nogil:
    """Float32 arithmetic has one NaN."""
    return replace_nan(x, nan_f32())


cdef inline f64 quiet(f64 nan) noexcept nogil:
    return as_f64(bits(nan) | QUIET_64)


cdef inline f64 nan_from(f64 operand, f64 otherwise) noexcept nogil:
    return select(operand != operand, quiet(operand), otherwise)


cdef inline f64 propagate(f64 result, f64 first, f64 second, f64 third) noexcept nogil:
    """Float64 arithmetic returns its first NaN operand, quieted, and NAN_64 when it has none."""
    if any(result != result):
        return select(result != result, nan_from(first, nan_from(second, nan_from(third, nan_f64()))), result)
    return result


cdef inline f32 flush(f32 x, bint ftz) noexcept nogil:
    """Under ftz, a subnormal becomes the zero of its sign."""
    if ftz:
        return select(bits(x) & INFINITY_32 == 0, as_f32(bits(x) & SIGN_32), x)
    return x


cdef inline f32 saturate(f32 x) noexcept nogil:
    """Clamps to [0, 1]. NaN and -0 give +0."""
    return minimum(maximum(x, 0.0), 1.0)


cdef inline f64 flush_least_negatives(f64 x, uint64_t count, bint ftz) noexcept nogil:
    """Under ftz, the float64 logarithm takes the few numbers just below zero for zero. Here they are `count`."""
    if ftz:
        return select(bits(x) - SIGN_64 <= count, 0.0, x)
    return x
