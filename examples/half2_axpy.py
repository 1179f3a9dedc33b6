"""The twin of half2_axpy.cu. `devmath.as_half2` views float16 of shape (..., 2) as its arguments."""

from typing import Any

import devmath


@devmath.kernel
def half2_axpy(a: Any, x: Any, y: Any) -> Any:
    return a * x + y
