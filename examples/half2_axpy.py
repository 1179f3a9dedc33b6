"""The twin of half2_axpy.cu. `devmath.as_half2` views float16 of shape (..., 2) as its arguments."""

import devmath


@devmath.kernel
def half2_axpy(a, x, y):
    return a * x + y
