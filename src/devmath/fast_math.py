"""devmath's functions as nvcc compiles them with `--use_fast_math`."""

from ._names import Namespace

_namespace = Namespace(__name__, "fast_math")
__getattr__, __dir__ = _namespace.find, _namespace.names
