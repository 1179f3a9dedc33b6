"""Where devmath takes hold of Numba's simulator."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import cuda
from numba.core import sigutils
from numba.cuda.simulator import kernel as simulator

from .._patching import Patches
from .declarations import declared_arguments
from .device import Device


def hook_into_simulator(patches: Patches) -> None:
    plain_jit, plain_call = cuda.jit, simulator.FakeCUDAKernel.__call__

    def jit(func_or_sig: Any = None, *arguments: Any, **options: Any) -> Any:
        """The simulator forgets a signature, and in this form of the call, `fastmath`."""
        if callable(func_or_sig) and not sigutils.is_signature(func_or_sig):
            return plain_jit(None, *arguments, **options)(func_or_sig)

        def decorate(function: Callable[..., Any]) -> Any:
            kernel = plain_jit(func_or_sig, *arguments, **options)(function)
            kernel.declared_signature = func_or_sig
            return kernel

        return decorate

    def call(kernel: Any, *arguments: Any) -> Any:
        """Launches a copy, so that the user's kernel is never changed."""
        twin = object.__new__(type(kernel))
        vars(twin).update(vars(kernel))
        twin.fn = Device(kernel._fastmath, kernel._fastmath).emulated(kernel.fn)
        at_run_time = [np.float64(argument) if type(argument) is float else argument for argument in arguments]
        return plain_call(twin, *declared_arguments(kernel, at_run_time))

    patches.set(cuda, "jit", jit)
    patches.set(simulator.FakeCUDAKernel, "__call__", call)
