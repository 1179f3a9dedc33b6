"""Realistic element-wise formulas, which the tests compare with an H100 and the benchmark times.

`tools/record_kernels.py` translates each into CUDA, line for line, and records checksums of the GPU's results.
"""

from . import activations, finance, graphics, held_out, optimisers, patterns, physics  # noqa: F401  (they register)
from .registry import FORMULAS, PATTERNS, Formula

__all__ = ["FORMULAS", "PATTERNS", "Formula"]
