"""Numba's device functions: `math`, NumPy's ufuncs on scalars, built-ins, `cuda.*` and `cuda.fp16.*`."""

import math
from typing import Any

import numpy as np

from .._instructions import function
from .operators import Operators, add, converted, instruction, multiply, promoted
from .scalars import FLOAT16, FLOAT32, FLOAT64, FLOATS, INTEGERS, typed

LIBRARY = {
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "ceil", "copysign", "cos", "cosh", "erf", "erfc", "exp",
    "exp2", "expm1", "fabs", "floor", "fmod", "frexp", "hypot", "lgamma", "log", "log10", "log1p", "log2", "modf",
    "nextafter", "remainder", "sin", "sinh", "sqrt", "tan", "tanh", "tgamma", "trunc",
}  # fmt: skip
FAST = {"cos", "exp", "log", "log10", "log2", "sin", "tan"}
HALF = {"ceil", "cos", "exp", "exp2", "fabs", "floor", "log", "log10", "log2", "sin", "sqrt", "tanh", "trunc"}

# The ufuncs that Numba compiles to the functions of `math`.
UFUNCS = {"deg2rad": "radians", "rad2deg": "degrees"} | {
    name: name.replace("arc", "a")
    for name in """sin cos tan sinh cosh tanh arcsin arccos arctan arctan2 arcsinh arccosh arctanh hypot log log2 log10
        degrees radians""".split()  # noqa: SIM905
}


def unsigned_value(x: Any) -> int:
    return int(x) % (1 << 8 * int(typed(x).itemsize))


class Functions(Operators):
    def math(self, name: str, *arguments: Any) -> Any:
        name = {"gamma": "tgamma"}.get(name, name)
        if name == "ldexp" or (name == "pow" and isinstance(arguments[1], np.integer) and arguments[1].itemsize <= 4):
            return self._library(name.replace("pow", "powi"), *promoted(arguments[0]), arguments[1])
        x, *others = promoted(*arguments)
        if name in ("isnan", "isinf", "isfinite"):
            return getattr(math, name)(x)
        if x.dtype == FLOAT16:
            if name in HALF:
                return function("habs" if name == "fabs" else f"h{name}")(x)
            x, *others = (converted(value, FLOAT32) for value in (x, *others))
        if name in ("degrees", "radians"):
            return multiply(converted(getattr(math, name)(1), x.dtype), x)
        if name == "pow":
            return self._power(x, *others)
        if name not in LIBRARY or len(others) != function(name).nin - 1:
            raise NotImplementedError(f"devmath does not emulate this call of {name}")
        fast = self.fast and x.dtype == FLOAT32
        if fast and name == "tanh":
            return function("ptx.tanh_approx_f32")(x)
        return self._library(f"fast_{name}" if fast and name in FAST else name, x, *others)

    def ufunc(self, name: str, *arguments: Any) -> Any:
        if name not in UFUNCS or not all(map(np.isscalar, arguments)):
            raise NotImplementedError(f"devmath does not emulate this call of numpy.{name}")
        if name == "tanh":  # which fastmath leaves alone
            return self._library(name, *promoted(*arguments))
        return self.math(UFUNCS[name], *arguments)

    def fp16(self, name: str, *arguments: Any) -> Any:
        x, *others = (converted(argument, FLOAT16) for argument in arguments)
        if name in ("hadd", "hsub"):
            return add(x, *others, subtract=name == "hsub")  # type: ignore[misc]
        return multiply(x, *others) if name == "hmul" else function(name)(x, *others)

    def builtin_float(self, x: Any = 0.0) -> Any:
        return float(x) if isinstance(x, str) else promoted(x)[0]

    def builtin_int(self, x: Any = 0) -> Any:
        return int(converted(x, np.dtype(np.int64)) if isinstance(x, FLOATS) else x)

    def builtin_abs(self, x: Any) -> Any:
        return abs(x) if isinstance(x, INTEGERS) else self.math("fabs", x)

    def _extreme(self, name: str, *values: Any) -> Any:
        """min or max. Those of float32 and float64 ignore a NaN, and the others are Python's."""
        first, *rest = values if len(values) > 1 else values[0]
        for value in rest:
            pair = (
                [first, value]
                if isinstance(first, INTEGERS) and isinstance(value, INTEGERS)
                else promoted(first, value)
            )
            if all(typed(operand).dtype in (FLOAT32, FLOAT64) for operand in (first, value)):
                first = self._library(f"f{name}", *pair)
            else:
                first = min(pair) if name == "min" else max(pair)
        return first

    def builtin_min(self, *values: Any) -> Any:
        return self._extreme("min", *values)

    def builtin_max(self, *values: Any) -> Any:
        return self._extreme("max", *values)

    def builtin_pow(self, x: Any, y: Any) -> Any:
        return self.binary("Pow", x, y)

    def builtin_divmod(self, x: Any, y: Any) -> Any:
        return self.binary("FloorDiv", x, y), self.binary("Mod", x, y)

    def builtin_round(self, x: Any, ndigits: Any = None) -> Any:
        if ndigits is None:
            return int(function("llrint")(converted(x, FLOAT64)))
        if abs(ndigits) > 22:
            raise NotImplementedError("devmath emulates round for up to 22 digits")
        scale, (there, back) = float(10 ** abs(int(ndigits))), ("Mult", "Div") if ndigits >= 0 else ("Div", "Mult")
        scaled = self.binary(there, x, scale)
        if not math.isfinite(scaled):
            return x
        return converted(self.binary(back, self.builtin_round(scaled), scale), typed(x).dtype)

    def cuda_fma(self, x: Any, y: Any, z: Any) -> Any:
        return instruction("fma", x, y, z)

    def cuda_cbrt(self, x: Any) -> Any:
        return self._library("cbrt", *promoted(x))

    def cuda_popc(self, x: Any) -> Any:
        return typed(x).dtype.type(unsigned_value(x).bit_count())

    def cuda_clz(self, x: Any) -> Any:
        return typed(x).dtype.type(8 * typed(x).itemsize - unsigned_value(x).bit_length())

    def cuda_ffs(self, x: Any) -> Any:
        return np.uint32(function("__ffsll")(unsigned_value(x)))

    def cuda_brev(self, x: Any) -> Any:
        """Numba converts every type but uint64 to uint32."""
        return function("__brevll")(x) if isinstance(x, np.uint64) else function("__brev")(int(x) % 2**32)
