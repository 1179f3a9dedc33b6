"""How library functions affect the fusing of the code around them, as measured from small kernels' outputs."""

from .graph import Node

# Their last step multiplies by a power of two, and that product can be fused like any other.
END_IN_SCALING = ("expf", "exp10f", "atanhf", "normcdff", "normcdf")

# No product from before a call is fused into a sum after it.
BARRIERS = (
    *("sinf", "cosf", "sincosf", "erff", "erfcxf", "lgammaf"),
    *("sin", "cos", "sincos", "tan", "sinpi", "cospi", "log", "log2", "log10"),
    *("rcbrt", "erfcx", "normcdf", "pow", "atan2"),
)
# The same, but only for the second pass. Divisions that are not approximate belong here too.
LATE_BARRIERS = (
    *("sqrtf", "sqrt", "rsqrt", "hypotf", "__hdiv", "__h2div"),
    *(f"__{kind}{op}_{mode}" for kind in "fd" for op in ("div", "rcp", "sqrt") for mode in ("rn", "rd", "ru", "rz")),
)

# How many ranks a call takes up. Other library functions rank above everything before them, and intrinsics take one.
DEPTHS = {
    **dict.fromkeys(["sqrtf", "rsqrtf", "exp2f", "sqrt", "rsqrt"], 1),
    **{"roundf": 2, "round": 2, "__powf": 2, "cbrtf": 7, "rcbrtf": 7, "expf": 6, "exp10f": 6, "coshf": 9, "tanhf": 9},
    **{"hypotf": 11, "sinhf": 15, "asinf": 15, "acosf": 15, "expm1f": 17, "hypot": 17, "erfcf": 31, "erf": 46},
}
# These also rank above their operands.
FOLLOW_OPERANDS = ("cbrtf", "rcbrtf", "expm1f", "sinhf", "tanhf", "__tanhf", "asinf", "acosf", "copysignf", "copysign")


def depth(call: Node) -> int | None:
    """None for a function with branches of its own."""
    row = call.detail[0]
    branches = row.family.startswith("library") or row.name.startswith(("fmod", "rem"))
    return DEPTHS.get(row.name, None if branches else 1)
