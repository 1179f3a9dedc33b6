"""The interpreter's floating-point operations, as Triton compiles them for an H100."""

import operator
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
import triton.language as tl

from .. import _contraction as contraction
from .._contraction import derived
from .._instructions import cast, compute, function, libdevice, remainder
from . import assembly
from .erf import triton_erff
from .handles import Handle, handle_of, numpy_type, values, widened
from .history import HistoryBuilder

LOG2_E = np.float32(1.442695)
COMPARISONS = (np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal)
BITWISE = (np.bitwise_and, np.bitwise_or, np.bitwise_xor)


def elementwise(operation: Callable[..., np.ndarray]) -> Callable[..., Handle]:
    def create(self: "DeviceBuilder", *operands: Handle) -> Handle:
        terms = [self.term(operand) for operand in operands]
        return self.handle(derived(operation(*(term.value for term in terms)), *terms), operands[0].dtype)

    return create


def library_call(name: str, single: Callable[[np.ndarray], np.ndarray] | None = None) -> Callable[..., Handle]:
    """libdevice's function, unless `single` takes its place in float32."""

    def create(self: "DeviceBuilder", x: Handle) -> Handle:
        symbol = f"__nv_{name}{'f' * x.dtype.is_fp32()}"
        operation = single if single and x.dtype.is_fp32() else libdevice(symbol, True)
        return self.handle(contraction.library_result(symbol, operation(values(x)), [self.term(x)], True), x.dtype)

    return create


def propagating_nan(instruction: str, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    nan = np.array(np.nan) if x.dtype == np.float64 else compute("add", x, y)
    return np.where(np.isnan(widened(x)) | np.isnan(widened(y)), nan, compute(instruction, x, y))


class DeviceBuilder(HistoryBuilder):
    # Whatever is not overridden below ends in these two.

    def binary_op(self, lhs: Handle, rhs: Handle, op: np.ufunc) -> Handle:
        if not lhs.dtype.scalar.is_floating() or op in BITWISE:
            return super().binary_op(lhs, rhs, op)
        if op not in COMPARISONS:
            raise NotImplementedError(f"devmath does not emulate this use of {op.__name__} on {lhs.dtype}")
        return handle_of(op(widened(values(lhs)), widened(values(rhs))), tl.int1)

    def unary_op(self, arg: Handle, op: np.ufunc) -> Handle:
        if arg.dtype.scalar.is_floating():
            raise NotImplementedError(f"devmath does not emulate this use of {op.__name__} on {arg.dtype}")
        return super().unary_op(arg, op)

    # Conversions

    def cast_impl(self, source: Handle, dtype: tl.dtype) -> Handle:
        if source.dtype.scalar.is_floating() or dtype.scalar.is_floating():
            return self.handle(contraction.converted(self.term(source), numpy_type(dtype)), dtype)
        return super().cast_impl(source, dtype)

    def create_fp_to_fp(self, source: Handle, dtype: tl.dtype, rounding: Any) -> Handle:
        x, target = values(source), dtype.scalar
        if getattr(rounding, "name", None) != "RTZ":
            if source.dtype.is_fp8e5() and target.is_bf16():
                # Triton shifts the bits into place and rescales, so infinities and NaNs become numbers.
                bits = x.view(np.uint8).astype(np.uint16)
                shifted = (bits << 8 & 0x8000 | bits << 5 & 0x0FE0).view(numpy_type(target))
                return handle_of(function("__hmul_rn")(shifted, 2.0**112), target)
            return self.cast_impl(source, target)
        if not source.dtype.is_fp32() or target.is_fp8e4nv():
            raise NotImplementedError(f"Triton cannot compile a cast from {source.dtype} to {target} toward zero")
        if target.is_fp8e5():  # the high half of a float16
            return handle_of((function("__float2half_rz")(x).view(np.uint16) >> 8).astype(np.uint8), target)
        return handle_of(cast(x, numpy_type(target), "rz"), target)

    # Arithmetic

    def create_fadd(self, lhs: Handle, rhs: Handle) -> Handle:
        return self.handle(contraction.total(self.term(lhs), self.term(rhs), False, operator.neg), lhs.dtype)

    def create_fsub(self, lhs: Handle, rhs: Handle) -> Handle:
        result = self.handle(contraction.total(self.term(lhs), self.term(rhs), True, operator.neg), lhs.dtype)
        if self.term(lhs).is_constant and not widened(values(lhs)).any():
            result.set_attr("devmath.negates", rhs)
        return result

    def create_fneg(self, arg: Handle) -> Handle:
        result = self.handle(contraction.negation(self.term(arg), operator.neg), arg.dtype)
        result.set_attr("devmath.negates", arg)
        return result

    def create_fmul(self, lhs: Handle, rhs: Handle) -> Handle:
        return self.handle(contraction.product(self.term(lhs), self.term(rhs)), lhs.dtype)

    def create_fdiv(self, lhs: Handle, rhs: Handle, full_range: bool = True) -> Handle:
        if lhs.dtype.is_fp64():
            return self.create_precise_divf(lhs, rhs)
        return self.handle(contraction.approximate_quotient(self.term(lhs), self.term(rhs), full_range), lhs.dtype)

    def create_approx_divf(self, lhs: Handle, rhs: Handle) -> Handle:
        return self.create_fdiv(lhs, rhs, full_range=False)

    create_precise_divf = elementwise(lambda x, y: compute("divide", x, y))
    create_frem = elementwise(lambda x, y: np.where(np.isinf(y), x, remainder(x, y)))
    create_fma = elementwise(lambda x, y, z: compute("fma", x, y, z))
    create_minnumf = elementwise(lambda x, y: compute("min", x, y))
    create_maxnumf = elementwise(lambda x, y: compute("max", x, y))
    create_minimumf = elementwise(lambda x, y: propagating_nan("min", x, y))
    create_maximumf = elementwise(lambda x, y: propagating_nan("max", x, y))

    def create_clampf(self, arg: Handle, low: Handle, high: Handle, propagation: Any) -> Handle:
        least = self.create_minnumf if propagation == tl.PropagateNan.NONE else self.create_minimumf
        greatest = self.create_maxnumf if propagation == tl.PropagateNan.NONE else self.create_maximumf
        constants = self.term(low).is_constant and self.term(high).is_constant
        if low.attr.get("devmath.negates") is not high and not (constants and np.all(values(low) == -values(high))):
            return least(greatest(arg, low), high)
        # Symmetric limits take one instruction, min.xorsign.abs.
        magnitude = values(least(self.create_fabs(arg), self.create_fabs(high)))
        flips = np.signbit(values(arg)) != np.signbit(values(high))
        return handle_of(np.where(flips & (magnitude == magnitude), -magnitude, magnitude), arg.dtype)

    def create_umulhi(self, lhs: Handle, rhs: Handle) -> Handle:
        high = function("__umulhi" if lhs.dtype.primitive_bitwidth == 32 else "__umul64hi")
        return handle_of(high(values(lhs), values(rhs)), lhs.dtype)

    def create_dot(self, a: Handle, b: Handle, *rest: Any) -> Handle:
        """NumPy still does the sums, but on numbers rather than bit patterns."""
        a, b = (self.cast_impl(x, tl.float32) if x.dtype.is_bf16() or x.dtype.is_fp8() else x for x in (a, b))
        result = super().create_dot(a, b, *rest)
        return handle_of(result.data.astype(numpy_type(result.dtype)), result.dtype)

    # Functions

    def create_exp(self, x: Handle) -> Handle:
        if x.dtype.is_fp64():
            return library_call("exp")(self, x)
        power = function("ptx.ex2_approx_f32")(compute("multiply", values(x), LOG2_E))
        return self.handle(derived(power, self.term(x)), x.dtype)

    create_erf = library_call("erf", triton_erff)
    create_precise_sqrt = library_call("sqrt", lambda x: function("__fsqrt_rn")(x))
    create_exp2, create_log, create_log2 = map(library_call, ("exp2", "log", "log2"))
    create_sin, create_cos, create_sqrt, create_rsqrt = map(library_call, ("sin", "cos", "sqrt", "rsqrt"))
    create_floor, create_ceil = map(library_call, ("floor", "ceil"))

    def create_extern_elementwise(
        self, library: str, path: str, symbol: str, arguments: Sequence[Handle], dtype: tl.dtype, pure: bool
    ) -> Handle:
        terms = [self.term(argument) for argument in arguments]
        value = libdevice(symbol, True)(*(term.value for term in terms)).astype(numpy_type(dtype))
        return self.handle(contraction.library_result(symbol, value, terms, True), dtype)

    def create_inline_asm(
        self,
        text: str,
        constraints: str,
        arguments: Sequence[Handle],
        dtypes: Sequence[tl.dtype],
        pure: bool,
        pack: int,
    ) -> Any:
        output = assembly.execute(text, [*map(values, arguments)], [*map(numpy_type, dtypes)], pack)
        return SimpleNamespace(get_result=lambda index: handle_of(output, dtypes[index]))
