"""Single PTX instructions, spelled with underscores for dots: `ex2.approx.ftz.f32` is `ex2_approx_ftz_f32`."""

from ._names import Namespace

_namespace = Namespace(__name__, "default", prefix="ptx.")
__getattr__, __dir__ = _namespace.find, _namespace.names
