"""What a rewritten kernel talks to. It knows device functions by the Python objects that stand for them."""

import ast
import warnings
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import sigutils
from numba.cuda.simulator import kernel as simulator
from numba.cuda.simulator import kernelapi

from .functions import Functions
from .operators import converted
from .rewriting import DEVICE, definition, rewritten
from .scalars import REALS

HOST_PACKAGES = ("numba", "numpy", "devmath", "pdb")


def scalar_dtype(kind: Any) -> np.dtype | None:
    """The dtype of a real scalar type of NumPy's or Numba's."""
    if isinstance(kind, type):
        return np.dtype(kind) if issubclass(kind, np.integer | np.floating) else None
    if type(kind).__name__ in ("Float", "Integer") and type(kind).__module__.startswith("numba."):
        return np.dtype(kind.name)
    return None


def as_declared(value: Any, kind: Any) -> Any:
    """A scalar that is passed or returned takes the type in the signature, if there is one."""
    dtype = scalar_dtype(kind)
    return converted(value, dtype) if dtype is not None and isinstance(value, REALS) else value


@lru_cache
def declared_types(kernel: Any) -> tuple[Sequence[Any], Any]:
    """The types of the arguments and the result. For a kernel made before `install`, its decorator is read again."""
    signature = getattr(kernel, "declared_signature", None)
    if signature is None:
        try:
            calls = [node for node in definition(kernel.fn.__code__).decorator_list if isinstance(node, ast.Call)]
            scope = {**kernel.fn.__globals__, "cuda": numba.cuda}
            signature = eval(ast.unparse(calls[-1].args[0]), scope) if calls and calls[-1].args else None
        except (OSError, NameError):
            pass
    if isinstance(signature, list) and len(signature) == 1:
        (signature,) = signature
    return sigutils.normalize_signature(signature) if sigutils.is_signature(signature) else ((), None)


def atomic(operation: Callable[..., Any], array: Any, index: Any, *values: Any) -> Any:
    """The values are converted to the array's type first."""
    return operation(array, index, *(as_declared(value, array.dtype.type) for value in values))


class Destination:
    """An array whose stores convert as the GPU does."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __setitem__(self, index: Any, value: Any) -> None:
        dtype = self.array.dtype[index] if isinstance(index, str) else self.array.dtype
        self.array[index] = as_declared(value, dtype.type)


class ModuleStandIn:
    """A module whose functions are the device's. `cuda` means the running kernel's."""

    def __init__(self, device: "Device", module: Any) -> None:
        self._device, self._module = device, module

    def __getattr__(self, name: str) -> Any:
        module = simulator._get_kernel_context() if self._module is numba.cuda else self._module
        return self._device.stand_in(getattr(module if hasattr(module, name) else self._module, name))


class Device(Functions):
    def function(self, callee: Any) -> Any:
        """The callable that does what `callee` does on the GPU."""
        name, owner = getattr(callee, "__name__", ""), getattr(callee, "__self__", None)
        module = getattr(callee, "__module__", None) or ""
        if isinstance(callee, simulator.FakeCUDAKernel):
            return partial(self.call_device_function, callee)
        if isinstance(owner, kernelapi.FakeCUDAFp16):
            return partial(self.fp16, name)
        if isinstance(owner, kernelapi.FakeCUDAAtomic) and name != "compare_and_swap":
            return partial(atomic, callee)
        if isinstance(owner, kernelapi.FakeCUDAModule):
            return getattr(self, f"cuda_{name}", callee)
        if module == "numba.cuda.libdevice":
            return partial(self._libdevice, name)
        if module in ("math", "cmath"):
            return partial(self.math, name if module == "math" else f"cmath.{name}")
        if isinstance(callee, np.ufunc) and not module.startswith("devmath"):
            return partial(self.ufunc, name)
        if (dtype := scalar_dtype(callee)) is not None:
            return lambda value=0: converted(value, dtype)
        if module == "builtins":
            return getattr(self, f"builtin_{name}", callee)
        callee = getattr(callee, "py_func", callee)  # numba.njit makes device functions too
        is_users = isinstance(callee, FunctionType) and module.partition(".")[0] not in HOST_PACKAGES
        return self.emulated(callee) if is_users and DEVICE not in callee.__code__.co_freevars else callee

    def destination(self, array: Any) -> Any:
        return Destination(array) if hasattr(array, "dtype") else array

    def indexer(self) -> Any:
        return np.s_

    def update(self, name: str, array: Any, index: Any, value: Any) -> None:
        self.destination(array)[index] = self.binary(name, array[index], value)

    def emulated(self, original: FunctionType) -> FunctionType:
        try:
            return rewritten(original, self)
        except OSError:
            message = f"{original.__name__} has no source: devmath emulates its calls, but not its operators and casts"
            warnings.warn(message, RuntimeWarning, stacklevel=4)
        used = original.__globals__.keys() & set(original.__code__.co_names)
        scope = original.__globals__ | {name: self.stand_in(original.__globals__[name]) for name in used}
        return FunctionType(original.__code__, scope, original.__name__, original.__defaults__, original.__closure__)

    def stand_in(self, value: Any) -> Any:
        """What a function without source sees in place of a global, or of an attribute of one."""
        if isinstance(value, ModuleType | kernelapi.FakeCUDAFp16):
            return ModuleStandIn(self, value)
        return self.function(value) if callable(value) and scalar_dtype(value) is None else value

    def arguments_for(self, kernel: Any, arguments: Sequence[Any]) -> list[Any]:
        kinds, _ = declared_types(kernel)
        return [*map(as_declared, arguments, kinds), *arguments[len(kinds) :]]

    def call_device_function(self, kernel: Any, *arguments: Any) -> Any:
        emulated = Device(self.flushing, kernel._fastmath).emulated(kernel.fn)
        with kernelapi.swapped_cuda_module(emulated, simulator._get_kernel_context()):
            return as_declared(emulated(*self.arguments_for(kernel, arguments)), declared_types(kernel)[1])
