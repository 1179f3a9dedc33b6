# Inverse trigonometric functions. The polynomials were fitted to an H100's outputs.
from lanes cimport *
from kernels.policy cimport flip_sign, magnitude, nan_f32
from kernels.sfu cimport sfu_rsqrt_normal


cdef inline f32 asinf(f32 x) noexcept nogil:
    """t + t**3 P(t**2) up to 0.56, and pi/2 - 2 asin(sqrt((1 - x) / 2)) above."""
    cdef f32 a = magnitude(x)
    cdef f32 z = fma(a, -0.5, 0.5)
    cdef f32 seed = sfu_rsqrt_normal(z)
    cdef f32 root = z * seed
    cdef mask large = a > 0.56
    cdef f32 t = select(large, fma(fma(root, seed * -0.5, 0.5), root, root), a)
    cdef f32 square = t * t
    cdef f32 y = fma(horner(square, 0.16667181, 0.074823014, 0.046769053, 0.01877336, 0.05025002) * square, t, t)
    # pi/2 as a product of two floats, which the fma does not round.
    y = select(large, fma(f32(1.6832556), 0.93318945, y * -2.0), y)
    return select(a <= 1.0, flip_sign(y, x), nan_f32())
