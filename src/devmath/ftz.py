"""devmath's functions as nvcc compiles them with `-ftz=true`."""

from ._names import Namespace

_namespace = Namespace(__name__, "ftz")
__getattr__, __dir__ = _namespace.find, _namespace.names
