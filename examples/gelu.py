"""The twin of gelu.cu: an element-wise kernel keeps its body."""

from typing import Any

import devmath


@devmath.kernel
def gelu(x: Any) -> Any:
    return 0.5 * x * (1 + devmath.tanhf(0.7978845608 * (x + 0.044715 * x * x * x)))
