"""The errors for Python that has no meaning in a kernel. Each says what to write in its place."""

from typing import Any

import numpy as np

from .._kinds import title
from .._spellings import rows_by_name

_CUDA_STEMS = {"absolute": "fabs", "maximum": "fmax", "minimum": "fmin", "power": "pow", "remainder": "fmod"}
_SPELLINGS = {
    **{"add": "a + b", "subtract": "a - b", "multiply": "a * b", "divide": "a / b", "negative": "-x"},
    **{"less": "a < b", "less_equal": "a <= b", "greater": "a > b", "greater_equal": "a >= b"},
    **{"equal": "a == b", "not_equal": "a != b", "square": "x * x", "reciprocal": "1 / x"},
    **{"logical_and": "a & b", "logical_or": "a | b", "logical_not": "~x"},
    **{"bitwise_and": "a & b", "bitwise_or": "a | b", "bitwise_xor": "a ^ b", "invert": "~x"},
    **{"where": "devmath.where(condition, a, b)", "astype": "devmath.cast(x, dtype)"},
    "clip": "devmath.min(devmath.max(x, low), high)",
    "sum": "a loop of fixed length, or a reduction from devmath.warp outside the kernel",
}


def numpy_function(name: str, kind: str) -> TypeError:
    stem = _CUDA_STEMS.get(name, name.replace("arc", "a"))
    spellings = {"f64": [stem], "f16": [f"h{stem}"], "bf16": [f"h{stem}"]}.get(kind, [])
    twins = [f"devmath.{twin}" for twin in [*spellings, f"{stem}f", stem] if twin in rows_by_name()]
    instead = _SPELLINGS.get(name) or next(iter(twins), "it with operators and devmath's functions")
    return TypeError(f"a kernel cannot call {name}, which is not a CUDA function: write {instead}")


def branch() -> TypeError:
    return TypeError(
        "a kernel cannot branch on a traced value. For `if`, write devmath.where(condition, a, b). "
        "For `and`, `or` and `not`, write &, | and ~. For Python's min and max, write devmath.min and devmath.max."
    )


def power() -> TypeError:
    return TypeError("C has no ** operator: write x * x, devmath.powf(x, y) or devmath.pow(x, y)")


def concrete_value() -> TypeError:
    return TypeError(
        "a traced value has no number yet. For a cast, write devmath.cast(x, np.float32). "
        "For math.exp and the like, write devmath.expf. "
        "A loop's length must be a constant: capture it rather than pass it."
    )


def indexing() -> TypeError:
    return TypeError(
        "a kernel sees one element of each argument: index outside it, and pass x[..., 0] and x[..., 1] separately. "
        "A pair's lanes are .x and .y."
    )


def needs_integers(symbol: str) -> TypeError:
    instead = {"%": "write devmath.fmodf(a, b)", "//": "write devmath.floorf(a / b)"}
    bits = "parenthesise comparisons, as in (a < b) & (b < c), or take the bits with devmath.__float_as_uint"
    return TypeError(f"{symbol} takes integers: {instead.get(symbol, bits)}")


def pair_cast(source: str, target: str) -> TypeError:
    return TypeError(f"{title(source)} cannot be cast to {title(target)}: use .x and .y, or a function for pairs")


def unusable_operand(value: Any) -> TypeError:
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return TypeError("a kernel cannot capture an array or a list: pass it as an argument, or loop over its numbers")
    return TypeError(f"a kernel computes with traced values and real numbers, and got {type(value).__name__}")
