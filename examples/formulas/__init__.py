"""Realistic element-wise formulas, which the tests compare with an H100 and the benchmark times.

`tools/record_kernels.py` translates each into CUDA, line for line, and records checksums of the GPU's results.
"""

from . import activations, finance, graphics, optimisers, physics
from .registry import FORMULAS, Formula

__all__ = ["FORMULAS", "Formula", "activations", "finance", "graphics", "optimisers", "physics"]
