"""What a rewritten kernel talks to. It knows device functions by the Python objects that stand for them."""

import warnings
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.cuda.simulator import kernel as simulator
from numba.cuda.simulator import kernelapi

from .declarations import Destination, as_declared, atomic, declared_arguments, declared_types, scalar_dtype
from .functions import Functions
from .operators import converted
from .rewriting import DEVICE, rewritten

HOST_PACKAGES = ("numba", "numpy", "devmath", "pdb")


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

    def call_device_function(self, kernel: Any, *arguments: Any) -> Any:
        emulated = Device(self.flushing, kernel._fastmath).emulated(kernel.fn)
        with kernelapi.swapped_cuda_module(emulated, simulator._get_kernel_context()):
            return as_declared(emulated(*declared_arguments(kernel, arguments)), declared_types(kernel)[1])
