# Cube roots: a seed 2**(k * log2(x) / 3) from the special function unit, and one refining step.
from lanes cimport *
from kernels.approximate cimport approx_lg2
from kernels.policy cimport (
    FRACTION_32, INFINITY, MIN_NORMAL_64, SIGN_32, canonical, flip_sign, high_word, is_positive_normal, magnitude,
    nan_from,
)
from kernels.seeds cimport from_high_word, is_positive_normal_f64, refined_rcp
from kernels.sfu cimport ex2_argument, lg2_from_fixed, lg2_size, sfu_ex2_normal, sfu_lg2_normal

cdef extern from *:
    """
    constexpr int32_t THIRD_16 = 21846;  // e * THIRD_16 >> 16 is e / 3 for any exponent field. The bias is 3 * 341.
    static const float CUBE_ROOTS_OF_2[8] = {1.0f, 1.2599211f, 1.587401f};
    """
    const int32_t THIRD_16
    const float *CUBE_ROOTS_OF_2


cdef inline real cube_root_special(real x, real root, bint reciprocal) noexcept nogil:
    """Gives the root of |x| its sign, and replaces it for zeros, infinities and NaN."""
    cdef mask ordinary = (x != 0.0) & (magnitude(x) < INFINITY)
    root = select(ordinary, flip_sign(root, x), 1.0 / x if reciprocal else x)
    if real is f32:
        return canonical(root)
    else:
        return nan_from(x, root)


cdef inline f32 refined_root(f32 x, f32 seed, bint reciprocal) noexcept nogil:
    """Newton's step, from a seed for |x|**(-1/3) if the reciprocal is wanted, and otherwise for |x|**(-2/3)."""
    if reciprocal:
        return flip_sign(fma(fma(-magnitude(x) * seed, seed * seed, 1.0), seed * (1.0 / 3.0), seed), x)
    cdef f32 root = x * seed
    return fma(fma(root * seed, root, -1.0) * (-1.0 / 3.0), root, root)


cdef inline u32 seed_argument(f32 x, u32 log2_x, u32 fraction, bint reciprocal) noexcept nogil:
    """The seed's ex2 argument for normal x, given lg2_fixed(|x|)."""
    if reciprocal:
        return ex2_argument(lg2_from_fixed(magnitude(x), log2_x, fraction) * (-1.0 / 3.0))
    # Inverting takes a unit off a whole negative argument, and no cube root shows it.
    return as_u32(to_i32(lg2_size(log2_x, fraction) * (2.0 / 3.0)) ^ ~(as_i32(log2_x) >> 31))


cdef inline f32 extreme_cube_root(f32 x, bint reciprocal) noexcept nogil:
    cdef f32 a = magnitude(x)
    cdef f32 seed = sfu_ex2_normal(approx_lg2(a, False) * (-1.0 / 3.0 if reciprocal else -2.0 / 3.0))
    return cube_root_special(x, refined_root(a, seed, reciprocal), reciprocal)


cdef inline f32 cube_root_f32(f32 x, f32 seed, bint reciprocal) noexcept nogil:
    if any(~is_positive_normal(magnitude(x))):
        return outlined_f32(extreme_cube_root, x, reciprocal)
    return refined_root(x, seed, reciprocal)


cdef inline f64 cube_root_normal(f64 a, bint reciprocal) noexcept nogil:
    """For positive normal a, which is m * 8**k with 1/4 <= m < 2. A float32 seed has an exact square."""
    cdef u64 k = (multiply_words((bits(a) >> 52) + 2, u64(THIRD_16)) >> 16) - 341 << 52
    cdef f64 m = as_f64(bits(a) - k - k - k)
    cdef f64 seed = to_f64(sfu_ex2_normal(sfu_lg2_normal(to_f32(m)) * (-1.0 / 3.0 if reciprocal else 1.0 / 3.0)))
    cdef f64 square = seed * seed, product, error
    if reciprocal:
        # (1 - e)**(-1/3) = 1 + e/3 + 2 e**2 / 9 + ..., with e = 1 - m * seed**3 from an exact product.
        product = m * seed
        error = fma(-fma(m, seed, -product), square, fma(-product, square, 1.0))
        return as_f64(bits(fma(fma(error, 2.0 / 9.0, 1.0 / 3.0), error * seed, seed)) - k)
    # Halley's step.
    error = fma(-square, seed, m) * refined_rcp(fma(square, seed + seed, m))
    return as_f64(bits(fma(error, seed, seed)) + k)


cdef inline f64 cube_root_f64(f64 x, bint reciprocal) noexcept nogil:
    cdef mask subnormal = magnitude(x) < MIN_NORMAL_64
    cdef f64 root = cube_root_normal(magnitude(select(subnormal, x * 2.0**54, x)), reciprocal)
    if any(~is_positive_normal_f64(magnitude(x))):
        return cube_root_special(x, select(subnormal, root * (2.0**18 if reciprocal else 2.0**-18), root), reciprocal)
    return flip_sign(root, x)


cdef inline f64 cbrt(f64 x) noexcept nogil:
    """A shortcut to `cube_root_f64`, which is within 2**-67.6 of the true root before its last rounding.

    This series is within 2**-68.6. So wherever moving it by 2**-66 either way does not change its
    rounding, which is all but one input in 5000, the two agree.
    """
    cdef u32 high = high_word(x)
    cdef u32 exponent = high >> 20 & 0x7ff
    cdef u32 third = as_u32(dot_pairs(as_i32(exponent), i32(THIRD_16))) >> 16
    # The Chebyshev interpolant on [1, 2], cut to a high word, leaves |error| < 2**-16.8.
    cdef f32 estimate = lookup(CUBE_ROOTS_OF_2, exponent - third - third - third) * horner(
        as_f32(high << 3 & FRACTION_32 | 0x3f800000),
        0.47514695, 0.8317431, -0.46029773, 0.1966548, -0.04831832, 0.005072953,
    )
    cdef f64 seed = from_high_word((bits(estimate) >> 3) + (third + (896 - 341) << 20) | high & SIGN_32)
    cdef f64 error = fma(-seed * seed, seed, x) / x
    cdef f64 series = horner(error, 1.0 / 3.0, 2.0 / 9.0, 14.0 / 81.0)
    cdef f64 root = fma(fma(series, error, 2.0**-66), seed, seed)
    # Infinities and NaN fail the first test. Near the subnormals, the residual would underflow.
    if any(root != fma(fma(series, error, -2.0**-66), seed, seed)) or any(exponent < 64):
        return outlined_f64(cube_root_f64, x, False)
    return root
