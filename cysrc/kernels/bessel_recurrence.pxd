# The Bessel functions of any order, by the recurrence C[k+1] + C[k-1] = (2k / x) C[k].
#
# It is stable upward for Y, and for J while k < x. Beyond that, J comes from Miller's algorithm.
# The order of the roundings, and the thresholds, were identified from an H100's outputs.
from lanes cimport *
from kernels.bessel cimport M_2_PI, POLE_ONLY_64, bessel_j0, bessel_j1, bessel_y0, bessel_y1, quotient
from kernels.either_precision cimport nan_where
from kernels.policy cimport INFINITY, like, magnitude


cdef inline real as_order(i32 n, real x) noexcept nogil:
    """n in the type of x, so that the loops' masks have one width."""
    if real is f32:
        return to_f32(n)
    else:
        return to_f64(n)


cdef inline int largest(i32 n) noexcept nogil:
    """The largest lane, or zero if all are negative. For n < 2**17."""
    cdef int bit, found = 0
    for bit in range(16, -1, -1):
        found |= any(n >= found | 1 << bit) << bit
    return found


cdef inline real recur_upward(i32 n, real previous, real current, real two_over_x, bint divide_last) noexcept nogil:
    """C[n], from C[0] and C[1]. With `divide_last`, as in jnf alone, k C[k] is rounded instead of 2k / x."""
    cdef real order = as_order(n, current)
    cdef real following
    cdef int k
    current = select(order == 0.0, previous, current)
    for k in range(1, largest(n)):
        if divide_last:
            following = fma(current * <float>k, two_over_x, -previous)
        else:
            following = fma(two_over_x * <float>k, current, -previous)
        previous = current
        current = select(order > <float>k, following, current)
    return current


cdef inline i32 miller_start(i32 n, real x) noexcept nogil:
    """An even order far enough above n for the precision of x."""
    return n + to_i32(sqrt(to_f32(n * (40 if real is f32 else 60)))) & ~1


cdef inline real miller(i32 n, real x, bint ftz, bint fast_math) noexcept nogil:
    """J[n]: recurs downward from 0 and 1, and scales so that J0 + 2 J2 + 2 J4 + ... = 1.

    A lane holds zeros until its own start. A tiny x overflows in spite of the rescaling, and gives NaN.
    """
    cdef i32 first = miller_start(n, x)
    cdef real order = as_order(n, x), start = as_order(first, x)
    cdef real two_over_x = quotient(like(x, 2.0), x, False, fast_math)
    cdef real above = like(x, 0.0), current = like(x, 0.0), wanted = like(x, 0.0), total = like(x, 0.0)
    cdef real ratio, below, scale
    cdef mask large
    cdef int k
    for k in range(largest(first), 0, -1):
        # Only float32 divides at each step, and fast_math turns that into the same product.
        ratio = like(x, 2 * k) / x if real is f32 and not fast_math else two_over_x * <float>k
        current = select(start == <float>k, 1.0, current)
        below = fma(ratio, current, -above)
        above = current
        current = below
        large = to_f32(magnitude(current)) > 1e15  # float64 makes this test in float32 too
        if any(large):
            scale = select(large, like(x, 1e-15), 1.0)
            above = above * scale
            current = current * scale
            wanted = wanted * scale
            total = total * scale
        wanted = select(order == <float>(k - 1), current, wanted)
        if k & 1:
            total = fma(current, 2.0, total)
    return quotient(wanted, total - current, ftz, fast_math)


cdef inline mask upward_is_stable(i32 n, real x) noexcept nogil:
    if real is f32:
        return magnitude(x) > to_f32(select(n < 5, n, n + 1))
    else:
        return magnitude(x) > to_f64(n - 1)


cdef inline real invalid_where(mask invalid, real result) noexcept nogil:
    """A new NaN, with no operand's payload."""
    return nan_where(invalid, like(result, 0.0), result)


cdef inline real bessel_jn(i32 n, real x, bint ftz, bint fast_math) noexcept nogil:
    cdef mask downward = (n > 1) & ~upward_is_stable(n, x)
    cdef real two_over_x, result = x
    if not all(downward):
        two_over_x = quotient(like(x, 2.0), x, ftz, fast_math)
        result = recur_upward(select(downward, 0, n), bessel_j0(x), bessel_j1(x, ftz), two_over_x, real is f32)
    if not all(~downward):
        result = select(downward, miller(select(downward, n, 0), x, ftz, fast_math), result)
    return invalid_where(n < 0, nan_where(result != result, x, result))


cdef inline real bessel_yn(i32 n, real x, bint ftz, bint fast_math) noexcept nogil:
    cdef real two_over_x = quotient(like(x, 2.0), magnitude(x), ftz, fast_math)
    cdef real result = recur_upward(n, bessel_y0(x), bessel_y1(x, fast_math), two_over_x, False)
    cdef mask higher = n > 1
    # Once it has overflowed, the recurrence subtracts infinities.
    result = select(higher & (result != result), -INFINITY, result)
    if real is f64:
        # The GPU gives every order the pole of Y1 here, which is finite for some x, and +inf at -0.
        if any(x < POLE_ONLY_64):
            result = select(higher & (x < POLE_ONLY_64), -M_2_PI / x, result)
    return invalid_where((n < 0) | higher & ~(x >= 0.0), result)
