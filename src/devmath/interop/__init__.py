"""devmath inside other packages, each of which is imported only when it is used.

`triton` and `numba` give the GPU's numerics to those packages' CPU emulators. `torch` takes and returns tensors.
"""

import importlib
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    if name in ("numba", "torch", "triton"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
