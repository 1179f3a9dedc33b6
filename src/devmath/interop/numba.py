"""Gives Numba's CUDA simulator (`NUMBA_ENABLE_CUDASIM=1`) the numerics of an H100."""

from ._patching import Installation, Installer, Patches, require

_HOOKS = [
    "numba.cuda.simulator.kernel:FakeCUDAKernel.py_func",
    "numba.cuda.simulator.kernel:_get_kernel_context",
    "numba.cuda.simulator.kernelapi:FakeCUDAModule.popc",
    "numba.cuda.simulator.kernelapi:FakeCUDAFp16.hfma",
    "numba.cuda.simulator.kernelapi:FakeCUDAAtomic.add",
    "numba.cuda.simulator.kernelapi:swapped_cuda_module",
    "numba.cuda.libdevice:sinf",
]


def _apply(patches: Patches) -> None:
    from numba import cuda

    if cuda.jit.__module__.startswith("numba.cuda.simulator"):  # otherwise kernels go to a real GPU
        require("numba", _HOOKS, "numba 0.68, alone or with numba-cuda 0.30")
        from ._numba import hook_into_simulator

        hook_into_simulator(patches)


_installer = Installer(_apply)


def install() -> Installation:
    """From now on, simulated kernels compute as on the GPU. The result also works as a context manager."""
    return _installer.install()


def uninstall() -> None:
    """Gives the simulator its own numerics back."""
    _installer.uninstall()
