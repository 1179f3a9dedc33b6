# Float32 exponentials. The reductions and the polynomial were fitted to an H100's outputs.
# exp2f is the instruction ex2.approx, in approximate.pxd.
from lanes cimport *
from kernels.policy cimport SIGN_32, canonical, magnitude, saturate
from kernels.sfu cimport sfu_ex2, sfu_ex2_fixed

cdef extern from *:
    """
    constexpr float LN2_32 = 0x1.62e43p-1f, LOG2E_32 = 0x1.715476p0f;
    constexpr float SHIFTER_32 = 0x1.8p23f;  // adding it rounds to an integer, and leaves that in the low bits
    struct Base { float high, low; };  // their sum is its base-2 logarithm
    constexpr Base BASE_E = {LOG2E_32, 1.925963e-08f}, BASE_10 = {3.321928f, 7.059537e-08f};
    """
    const float LN2_32, LOG2E_32, SHIFTER_32

    ctypedef struct Base:
        float high, low
    const Base BASE_E, BASE_10


cdef inline f32 add_to_exponent(f32 x, u32 n) noexcept nogil:
    """x * 2**n, where both it and x are normal. Only the low nine bits of n count."""
    return as_f32(bits(x) + (n << 23))


cdef inline u32 scaled_argument(f32 fixed, u32 n) noexcept nogil:
    """The argument for sfu_ex2(fixed / 2**23) * 2**n, where the first is above -1 and the result normal."""
    cdef i32 whole = to_i32(fixed)
    return as_u32(whole + (whole >> 31)) + (n << 23)


cdef inline f32 truncated_reduction(f32 x, i32 &n) noexcept nogil:
    """x - n ln 2 for x >= 0, with n truncated and at most 126: the reduction inside sinhf, coshf and erfcf."""
    n = minimum(to_i32(x * LOG2E_32), 126)
    return fma(to_f32(n), 1.9046542e-09, fma(to_f32(n), -LN2_32, x))


cdef inline f32 shifted_binade(f32 position) noexcept nogil:
    """SHIFTER_32 + floor(252 * position) - 126, which maps [0, 1] to the exponents from -126 to 126."""
    cdef f32 nearest
    if STATIC_ROUNDING:
        return fma_rounded(position, 252.0, SHIFTER_32 - 126, DOWN)
    nearest = fma(position, 252.0, SHIFTER_32 - 126)
    return as_f32(as_i32(nearest) + (as_i32(fma(position, 252.0, SHIFTER_32 - 126 - nearest)) >> 31))


cdef inline f32 binade_position(f32 x, Base base) noexcept nogil:
    return fma(x, base.high / <float>252, 0.5)


cdef inline f32 extreme_exponential(f32 x, Base base) noexcept nogil:
    """`exponential` for any x. The exponent saturates, and the product underflows or overflows."""
    cdef f32 shifted = shifted_binade(saturate(binade_position(x, base)))
    cdef f32 fraction = fma(x, base.low, fma(x, base.high, SHIFTER_32 - shifted))
    return canonical(sfu_ex2(fraction) * add_to_exponent(f32(1.0), bits(shifted)))


cdef inline u32 exponential_argument(f32 x, Base base) noexcept nogil:
    """b**x = 2**n * ex2(x log2(b) - n), with n near floor(x log2(b))."""
    cdef f32 shifted = shifted_binade(binade_position(x, base))
    cdef f32 minus_n = fma(shifted, -(2.0**23), SHIFTER_32 * 2.0**23)  # from here on, in units of 2**-23
    return scaled_argument(fma(x, base.low * 2.0**23, fma(x, base.high * 2.0**23, minus_n)), bits(shifted))


cdef inline f32 exponential(f32 x, u32 argument, Base base) noexcept nogil:
    if any(~(magnitude(x) < 125 / base.high)):
        return outlined_f32(extreme_exponential, x, base)
    return sfu_ex2_fixed(argument)


cdef inline f32 expf(f32 x) noexcept nogil:
    return exponential(x, exponential_argument(x, BASE_E), BASE_E)


cdef inline f32 scaled_expm1(f32 x, f32 scale) noexcept nogil:
    """scale * (e**x - 1), for a power of two: 2**n (e**r - 1) + (2**n - 1), with r = x - n ln 2.

    n stays 0 up to |x| = 0.41, a little past ln(2) / 2, where the two terms would cancel.
    """
    cdef f32 shifted = select(magnitude(x) < 0.41, SHIFTER_32, x * LOG2E_32 + SHIFTER_32)
    cdef f32 n = shifted - SHIFTER_32
    cdef f32 r = fma(n, -1.4286068e-06, fma(n, -0.69314575, x))
    cdef f32 reduced = fma(horner(r, 0.49999994, 0.16666397, 0.04166783, 0.008382413, 0.0013879507) * r, r, r)
    cdef f32 power = add_to_exponent(scale, bits(shifted))
    return as_f32(bits(fma(reduced, power, power - scale)) | bits(x) & SIGN_32)  # -0 keeps its sign


cdef inline f32 extreme_expm1(f32 x) noexcept nogil:
    """`expm1f` for any x. Halving keeps 2**128 finite."""
    cdef f32 scale = select(x > 1.0, f32(0.5), 1.0)
    return canonical(scaled_expm1(minimum(89.0, maximum(-87.0, x)), scale) / scale)


cdef inline f32 expm1f(f32 x) noexcept nogil:
    if any(~(magnitude(x) <= 87.0)):
        return outlined_f32(extreme_expm1, x)
    return scaled_expm1(x, f32(1.0))
