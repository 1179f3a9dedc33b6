"""Where devmath takes hold of Triton's interpreter."""

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np
import triton.language as tl
from triton import knobs
from triton.language.extra import libdevice as stubs
from triton.language.extra.cuda import libdevice
from triton.runtime import interpreter
from triton.runtime.jit import _normalize_ty

from .._instructions import cast
from .._patching import Patches
from .builder import DeviceBuilder
from .handles import handle_of, numpy_type, values, widened
from .rewriting import Rewriter

ANNOTATED_FLOATS = {"fp16": tl.float16, "bf16": tl.bfloat16, "fp64": tl.float64}


def library_function(name: str) -> Callable[..., Any]:
    """Triton's own declaration, which picks the symbol, called as its compiler would call it."""
    declaration = getattr(getattr(libdevice, name, None), "__wrapped__", None)

    def call(*arguments: Any, _semantic: Any = interpreter.interpreter_semantic, **keywords: Any) -> Any:
        if declaration is None:
            raise NotImplementedError(f"Triton has no libdevice.{name} for CUDA")
        return declaration(*arguments, _semantic=_semantic, **keywords)

    return call


def device_argument(value: Any, annotation: Any = None) -> Any:
    """A Python float reaches a kernel as float32, unless the parameter's annotation names another type."""
    if isinstance(value, tuple):
        items = [device_argument(item) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    dtype = ANNOTATED_FLOATS.get(annotation, tl.float32)
    if isinstance(value, float) or (isinstance(value, int) and annotation in ("fp32", *ANNOTATED_FLOATS)):
        return tl.tensor(handle_of(cast(np.array([value], float), numpy_type(dtype)), dtype), dtype)
    return value


def fuses(requested: bool | None) -> bool:
    wanted = knobs.language.default_fp_fusion if requested is None else requested
    return bool(wanted) and not getattr(knobs.language, "force_disable_fp_fusion", False)


class DeviceExecutor(interpreter.GridExecutor):  # type: ignore[misc]
    def __call__(self, *arguments: Any, **keywords: Any) -> None:
        interpreter.interpreter_builder.fuses = fuses(keywords.get("enable_fp_fusion"))
        signature = inspect.signature(self.fn)
        bound = signature.bind(*arguments, **{name: keywords[name] for name in keywords.keys() & signature.parameters})
        bound.apply_defaults()
        for name in bound.arguments.keys() - self.constexprs:
            annotation = _normalize_ty(self.fn.__annotations__.get(name, ""))
            bound.arguments[name] = device_argument(bound.arguments[name], annotation)
        super().__call__(*bound.args, **bound.kwargs)


class DeviceReductions(interpreter.ReduceOps):  # type: ignore[misc]
    def min_max(self, tensor: Any, val_reduce_op: Any, idx_reduce_op: Any = None) -> Any:
        """The GPU passes over NaNs, which some versions of the interpreter return and others warn of."""
        ignoring_nan = np.fmax if val_reduce_op in (np.max, np.nanmax) else np.fmin
        return super().min_max(tensor, ignoring_nan.reduce, idx_reduce_op)

    def sum(self, tensor: Any) -> Any:
        """The interpreter would add the bit patterns of bfloat16 values. The order stays NumPy's."""
        if not tensor.dtype.is_bf16():
            return super().sum(tensor)
        total = np.sum(widened(values(tensor.handle)), axis=self.axis, keepdims=self.keep_dims)
        rounded = cast(np.asarray(total), numpy_type(tl.bfloat16))
        return self.to_tensor(rounded.view(np.uint16), tl.bfloat16)


def hook_into_interpreter(patches: Patches) -> None:
    patches.set(interpreter.interpreter_builder, "__class__", DeviceBuilder)
    patches.set(interpreter, "GridExecutor", DeviceExecutor)
    patches.set(interpreter, "ReduceOps", DeviceReductions)
    patches.set(interpreter.FunctionRewriter, "ast_transformer", Rewriter())
    patches.set(interpreter.InterpretedFunction, "rewritten_fn", {})
    for module in (stubs, libdevice):
        for name, function in vars(module).items():
            if isinstance(function, FunctionType) and function.__module__ == module.__name__ and name[0] != "_":
                patches.redirect(function, library_function(name))
