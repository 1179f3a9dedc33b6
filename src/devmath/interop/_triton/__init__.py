"""Where devmath takes hold of Triton's interpreter."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from triton.language.extra import libdevice as stubs
from triton.language.extra.cuda import libdevice
from triton.runtime import interpreter

from .._patching import Patches
from .builder import DeviceBuilder
from .launch import DeviceExecutor
from .reductions import DeviceReductions, DeviceScans
from .rewriting import Rewriter


def library_function(name: str) -> Callable[..., Any]:
    """Triton's own declaration, which picks the symbol, called as its compiler would call it."""
    declaration = getattr(getattr(libdevice, name, None), "__wrapped__", None)

    def call(*arguments: Any, _semantic: Any = interpreter.interpreter_semantic, **keywords: Any) -> Any:
        if declaration is None:
            raise NotImplementedError(f"Triton has no libdevice.{name} for CUDA")
        return declaration(*arguments, _semantic=_semantic, **keywords)

    return call


def hook_into_interpreter(patches: Patches) -> None:
    patches.set(interpreter.interpreter_builder, "__class__", DeviceBuilder)
    patches.set(interpreter, "GridExecutor", DeviceExecutor)
    patches.set(interpreter, "ReduceOps", DeviceReductions)
    patches.set(interpreter, "ScanOps", DeviceScans)
    patches.set(interpreter.FunctionRewriter, "ast_transformer", Rewriter())
    patches.set(interpreter.InterpretedFunction, "rewritten_fn", {})
    for module in (stubs, libdevice):
        for name, function in vars(module).items():
            if isinstance(function, FunctionType) and function.__module__ == module.__name__ and name[0] != "_":
                patches.redirect(function, library_function(name))
