"""The CUDA functions that compilers' instructions equal. `devmath.kernel` and the emulators compute with these."""

# For float, double, a half type and a pair of them. None of these is ever fused.
_NAMES = {
    "add": ("__fadd_rn", "__dadd_rn", "__hadd_rn", "__hadd2_rn"),
    "subtract": ("__fsub_rn", "__dsub_rn", "__hsub_rn", "__hsub2_rn"),
    "multiply": ("__fmul_rn", "__dmul_rn", "__hmul_rn", "__hmul2_rn"),
    "divide": ("__fdiv_rn", "__ddiv_rn", "__hdiv", "__h2div"),
    "fma": ("__fmaf_rn", "__fma_rn", "__hfma", "__hfma2"),
    "min": ("fminf", "fmin", "__hmin", "__hmin2"),
    "max": ("fmaxf", "fmax", "__hmax", "__hmax2"),
    "abs": ("fabsf", "fabs", "__habs", "__habs2"),
    "trunc": ("truncf", "trunc", "htrunc", "h2trunc"),
    "negate": ("", "", "__hneg", "__hneg2"),
    "less": ("", "", "__hlt", "__hblt2"),
    "less_equal": ("", "", "__hle", "__hble2"),
    "equal": ("", "", "__heq", "__hbeq2"),
    "not_equal": ("", "", "__hneu", "__hbneu2"),
}
_COLUMNS = {"f32": 0, "f64": 1, "f16": 2, "bf16": 2, "f16x2": 3, "bf16x2": 3}

RECIPROCAL = "ptx.rcp_approx_ftz_f32"

# A fast logarithm is __log2f times this, and that product can be fused like any other.
LOGARITHM_FACTORS = {"__nv_fast_logf": 0.6931472, "__nv_fast_log10f": 0.30103}


def intrinsic(operation: str, kind: str | None) -> str:
    """The name of the function for operands of this kind, or "" if CUDA has none."""
    return _NAMES[operation][_COLUMNS[kind]] if kind in _COLUMNS and operation in _NAMES else ""
