"""A launch's options and scalar arguments, as a compiled kernel receives them."""

import inspect
from typing import Any

import numpy as np
import triton.language as tl
from triton import knobs
from triton.runtime import interpreter
from triton.runtime.jit import _normalize_ty

from .._instructions import cast
from .handles import handle_of, numpy_type

ANNOTATED_FLOATS = {"fp16": tl.float16, "bf16": tl.bfloat16, "fp64": tl.float64}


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
