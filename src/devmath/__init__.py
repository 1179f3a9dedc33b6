"""CUDA's device math library as NumPy ufuncs on the CPU, with the bits of an H100.

Functions go by their CUDA names (`asinf`, `__float2int_rd`) and their libdevice names (`__nv_asinf`).
`devmath.ftz` and `devmath.fast_math` hold the same names as `-ftz=true` and `--use_fast_math` compile them.
"""

from ._isa import instruction_set as instruction_set
from ._names import Namespace
from ._threads import get_num_threads as get_num_threads
from ._threads import set_num_threads as set_num_threads

__version__ = "0.1.0"

_namespace = Namespace(__name__, "default")
__getattr__, __dir__ = _namespace.find, _namespace.names
