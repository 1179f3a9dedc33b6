"""The row of a math library function."""

from typing import Any

from ._schema import Function

# The names that --use_fast_math redirects to an intrinsic.
_WITH_FAST_FORM = {"sinf", "cosf", "tanf", "sincosf", "tanhf", "expf", "exp10f", "logf", "log2f", "log10f", "powf"}


def library(name: str, signature: str, doc: str, domain: str, cost: float, **fields: Any) -> Function:
    """Unless `fields` say otherwise, the kernel has the function's name and takes just its operands."""
    inputs, outputs = (side.split() for side in signature.split("->"))
    single = outputs[0] == "f32"
    operands = [*"abcd"[: len(inputs)], *"s" * (len(outputs) - 1)]
    defaults: dict[str, Any] = {
        "family": "library32" if single else "library64",
        "kernel": f"{name}({', '.join(operands)})",
        "libdevice": f"__nv_{name}",
        "flushes": single,
        "fast_math": f"__{name}" if name in _WITH_FAST_FORM else "",
    }
    return Function(name=name, signature=signature, doc=doc, domain=domain, cost=cost, **defaults | fields)
