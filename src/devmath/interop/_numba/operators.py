"""Python's operators, and casts, as Numba compiles them for a GPU."""

import operator
from dataclasses import replace
from typing import Any

import numpy as np

from .. import _contraction as contraction
from .._contraction import derived
from .._instructions import cast, compute, libdevice, negated, remainder
from .scalars import FLOAT16, FLOAT32, FLOAT64, INTEGERS, REALS, Constant, common_float, term, tracked, typed

PYTHON_OPERATORS = {
    "Add": operator.add, "Sub": operator.sub, "Mult": operator.mul, "Div": operator.truediv, "Pow": operator.pow,
    "FloorDiv": operator.floordiv, "Mod": operator.mod, "LShift": operator.lshift, "RShift": operator.rshift,
    "BitAnd": operator.and_, "BitOr": operator.or_, "BitXor": operator.xor, "MatMult": operator.matmul,
}  # fmt: skip


def integer_operator(name: str, x: Any, y: Any) -> Any:
    """Integers widen to 64 bits, and wrap there."""
    if name.startswith("Bit") and isinstance(x, bool | np.bool_) and isinstance(y, bool | np.bool_):
        return PYTHON_OPERATORS[name](x, y)
    result = int(PYTHON_OPERATORS[name](int(x), int(y)))
    if isinstance(x, np.unsignedinteger) and (name.endswith("Shift") or isinstance(y, np.unsignedinteger)):
        return np.uint64(result % 2**64)
    result = (result + 2**63) % 2**64 - 2**63
    return Constant(result) if isinstance(x, Constant) and isinstance(y, Constant) else result


def converted(value: Any, dtype: np.dtype) -> Any:
    source = typed(value).dtype
    if source == dtype:
        return tracked(term(value))
    if source == FLOAT16 and dtype.kind in "iu":
        whole = cast(value, np.dtype(f"{dtype.kind}{max(dtype.itemsize, 2)}"), "rn")
        return np.clip(whole, np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)
    if source == FLOAT16 and dtype == FLOAT64 and value != value:  # one instruction, which keeps the payload
        bits = int(value.view(np.uint16))
        return np.uint64(bits >> 15 << 63 | 0x7FF8 << 48 | (bits & 0x3FF) << 42).view(np.float64)
    return tracked(contraction.converted(term(value), dtype))


def promoted(*values: Any) -> list[Any]:
    dtype = common_float(*values)
    return [converted(value, dtype) for value in values]


def instruction(name: str, *operands: Any) -> Any:
    terms = [term(operand) for operand in promoted(*operands)]
    return tracked(derived(compute(name, *(operand.value for operand in terms)), *terms))


def add(x: Any, y: Any, subtract: bool = False) -> Any:
    return tracked(contraction.total(term(x), term(y), subtract, negated))


def multiply(x: Any, y: Any) -> Any:
    return tracked(contraction.product(term(x), term(y)))


class Operators:
    """The public methods are called by rewritten kernels."""

    def __init__(self, flushing: bool, fast: bool) -> None:
        """`flushing` is the kernel's fastmath, which sets NVVM's options. `fast` is that of the function at hand."""
        self.flushing, self.fast = bool(flushing), bool(fast)  # the option may be a set of flags

    def constant(self, value: Any) -> Any:
        if isinstance(value, np.floating):
            return tracked(contraction.Term(value))
        return Constant(value) if type(value) is int else value

    def load(self, value: Any) -> Any:
        return tracked(term(value)) if isinstance(value, np.floating) else value

    def rounded(self, value: Any) -> Any:
        return tracked(replace(term(value), factors=None)) if isinstance(value, np.floating) else value

    def comparable(self, value: Any) -> Any:
        """NumPy would round a Python float to the other operand's type."""
        return float(value) if isinstance(value, np.floating) else value

    def negative(self, x: Any) -> Any:
        if isinstance(x, np.integer):  # unlike the other operators, this one does not widen
            return np.int64(integer_operator("Sub", 0, x)).astype(x.dtype)
        if isinstance(x, np.floating):
            return tracked(contraction.negation(term(x), negated))
        return Constant(-x) if isinstance(x, Constant) else -x

    def binary(self, name: str, x: Any, y: Any) -> Any:
        if isinstance(x, INTEGERS) and isinstance(y, INTEGERS) and name != "Div":
            return integer_operator(name, x, y)
        if not all(isinstance(operand, (*REALS, complex, np.number)) for operand in (x, y)):
            return PYTHON_OPERATORS[name](x, y)
        if name == "Pow" and isinstance(y, INTEGERS):
            return self._whole_power(promoted(x)[0], y)
        x, y = promoted(x, y)
        match name:
            case "Add" | "Sub":
                return add(x, y, name == "Sub")
            case "Mult":
                return multiply(x, y)
            case "Div":
                return self._divide(x, y)
            case "Pow":
                return self._power(x, y)
            case "FloorDiv" | "Mod":
                return self._divmod(x, y)[name == "Mod"]
        return PYTHON_OPERATORS[name](x, y)

    def _libdevice(self, name: str, *operands: Any) -> Any:
        symbol, terms = f"__nv_{name}", [term(operand) for operand in operands]
        result = libdevice(symbol, self.flushing)(*operands)
        if isinstance(result, tuple):
            return result
        result = np.int32(result) if isinstance(result, np.bool_) else result
        return tracked(contraction.library_result(symbol, result, terms, self.flushing))

    def _library(self, name: str, x: Any, *others: Any) -> Any:
        """libdevice's function for the precision of x, by its float64 name."""
        return self._libdevice(name + "f" * (x.dtype == FLOAT32), x, *others)

    def _divide(self, x: Any, y: Any) -> Any:
        if x.dtype == FLOAT32 and self.fast:
            return self._library("fast_fdivide", x, y)
        return instruction("divide", x, y)

    def _power(self, x: Any, y: Any) -> Any:
        return self._library("fast_pow" if self.fast and x.dtype == FLOAT32 else "pow", x, y)

    def _whole_power(self, x: Any, exponent: Any) -> Any:
        """By squaring, from the lowest bit up."""
        if exponent > 2**16 or exponent < -(2**16):
            power = self._power(*promoted(x, float(exponent)))
            return converted(power, x.dtype)
        result = converted(1.0, x.dtype)
        for bit in reversed(f"{abs(int(exponent)):b}"):
            if bit == "1":
                result = multiply(result, x)
            x = self.rounded(multiply(x, x)) if abs(int(exponent)) != 2 else multiply(x, x)
        return converted(self.binary("Div", 1.0, result), x.dtype) if exponent < 0 else result

    def _divmod(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Python's floored division and its remainder, from the truncated remainder."""
        rest = remainder(x, y)
        if x.dtype == FLOAT32 and x < 0 and rest != rest:
            rest = -rest
        if y == 0:
            return instruction("divide", x, y), rest
        one = x.dtype.type(1)
        quotient = instruction("divide", instruction("subtract", x, rest), y)
        if rest == 0:
            rest = x.dtype.type(-0.0 if y < 0 else 0.0)
        elif (y < 0) != (rest < 0):
            quotient, rest = add(quotient, one, subtract=True), add(rest, y)
        if quotient == 0:
            return instruction("divide", multiply(x.dtype.type(0), x), y), rest
        whole = self._library("floor", quotient)
        return add(whole, one) if add(quotient, whole, subtract=True) > 0.5 else whole, rest
