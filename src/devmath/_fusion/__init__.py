"""Turns a Python function into a plan of the driver that gives what nvcc's build of it gives.

`kernels` takes the calls, and `programs` holds the pipeline. `tracing` records the function as a `typed_graph`.
`simplify` and `contract` rewrite that as the compiler would, by rules that were inferred from the outputs of small
kernels. `lower` picks a loop for each operation, and `schedule` assigns the slots.
"""

from .conditionals import cast, where
from .kernels import Kernel, kernel

__all__ = ["Kernel", "cast", "kernel", "where"]
