"""Lets `numba.njit` code call devmath's functions on scalars. Numba finds `register` through an entry point."""

import importlib
from functools import cache
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.typing.templates import signature
from numba.extending import lower_builtin, models, register_model, typeof_impl

from .. import _driver
from .._kinds import INTEGERS, dtype_of, kind_of
from .._spellings import rows_by_name

ENTRY_POINT = "devmath_call_on_scalars"
KINDS = {from_dtype(dtype_of(kind)): kind for kind in ("bool", *INTEGERS, "f32", "f64")}
BYTES = ir.IntType(8).as_pointer()


@cache
def plan_named(name: str) -> _driver.Plan:
    """A name is a function's path and its operands' kinds, such as "devmath.ftz.ldexpf f32 i64"."""
    path, *kinds = name.split()
    module, _, function = path.rpartition(".")
    return _driver.plan_of(getattr(importlib.import_module(module), function), tuple(kinds))


def operand_kind(argument: Any) -> str:
    """An integer literal adapts to the other operands, as a Python int does outside Numba."""
    if isinstance(argument, types.IntegerLiteral) and -(2**31) <= argument.literal_value < 2**31:
        return "int"
    return KINDS[types.unliteral(argument)]


class FunctionType(types.Callable, types.Dummy):
    """The type of one function. It is the receiver of its calls, which tells the lowering what is called."""

    def __init__(self, path: str) -> None:
        self.path = path
        super().__init__(f"Function({path})")

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or any(types.unliteral(argument) not in KINDS for argument in arguments):
            raise TypingError(f"in compiled code, {self.path} takes positional scalars, and got {arguments}")
        try:
            plan = plan_named(" ".join([self.path, *map(operand_kind, arguments)]))
        except TypeError as error:
            raise TypingError(str(error)) from None
        if any(kind_of(dtype) not in KINDS.values() for dtype in plan.dtypes):
            raise TypingError(f"{self.path} works on half precision or pairs, which Numba lacks on the CPU")
        outputs = [from_dtype(dtype) for dtype in plan.dtypes[len(arguments) :]]
        return signature(outputs[0] if len(outputs) == 1 else types.Tuple(outputs), *arguments, recvr=self)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, call: Any) -> type:
        return FunctionType


def lower_call(context: Any, builder: Any, call: Any, values: Any) -> Any:
    function, *arguments = call.args
    name = " ".join([function.path, *map(operand_kind, arguments)])
    plan = plan_named(name)
    held_as = [from_dtype(dtype) for dtype in plan.dtypes]
    slots = [cgutils.alloca_once(builder, context.get_data_type(kind)) for kind in held_as]
    for value, given, kind, slot in zip(values[1:], arguments, held_as, slots, strict=False):
        context.pack_value(builder, kind, context.cast(builder, value, given, kind), slot)
    operands = cgutils.alloca_once_value(
        builder, cgutils.pack_array(builder, [builder.bitcast(s, BYTES) for s in slots])
    )

    site = cgutils.add_global_variable(builder.module, BYTES, "devmath_plan")
    site.linkage, site.initializer = "internal", BYTES(None)
    entry = cgutils.get_or_insert_function(builder.module, ir.FunctionType(ir.IntType(32), [BYTES] * 3), ENTRY_POINT)
    passed = site, context.insert_const_string(builder.module, name), operands
    accepted = builder.call(entry, [builder.bitcast(pointer, BYTES) for pointer in passed])
    limited = any(row.limits for row in rows_by_name().get(function.path.rpartition(".")[2], ()))
    error = ValueError if limited else OverflowError
    with cgutils.if_zero(builder, accepted):
        context.call_conv.return_user_exc(builder, error, (f"an integer is out of range for {function.path}",))

    outputs = list(zip(held_as, slots, strict=True))[len(arguments) :]
    results = [context.unpack_value(builder, kind, slot) for kind, slot in outputs]
    return results[0] if len(results) == 1 else context.make_tuple(builder, call.return_type, results)


def register() -> None:
    binding.add_symbol(ENTRY_POINT, _driver.scalar_entry_point(plan_named))
    register_model(FunctionType)(models.OpaqueModel)
    lower_builtin(FunctionType, FunctionType, types.VarArg(types.Any))(lower_call)
    other_ufuncs = typeof_impl.dispatch(np.ufunc)

    @typeof_impl.register(np.ufunc)
    def typeof_ufunc(ufunc: np.ufunc, context: Any) -> Any:
        module = getattr(ufunc, "__module__", "")
        if module in ("devmath", "devmath.ftz", "devmath.fast_math", "devmath.ptx"):
            return FunctionType(f"{module}.{ufunc.__name__}")
        return other_ufuncs(ufunc, context)
