"""CUDA's device math library as NumPy ufuncs on the CPU, with the bits of an H100.

Functions go by their CUDA names (`asinf`, `__float2int_rd`) and their libdevice names (`__nv_asinf`).
`devmath.ftz` and `devmath.fast_math` hold the same names as `-ftz=true` and `--use_fast_math` compile them.
"""

from . import _threads  # noqa: F401  (it applies the environment's limit)
from ._names import Namespace

__version__ = "0.1.0"

_namespace = Namespace(__name__, "default")
__getattr__, __dir__ = _namespace.find, _namespace.names
