"""Gives Triton's interpreter (`TRITON_INTERPRET=1`) the numerics of an H100."""

from ._patching import Installation, Installer, Patches, require

_BUILDER_HOOKS = """
    binary_op unary_op cast_impl get_fp16 get_fp32 get_fp64 get_null_value create_fp_to_fp create_masked_load
    create_splat create_broadcast create_expand_dims create_reshape create_trans create_select create_fadd create_fsub
    create_fmul create_fdiv create_frem create_precise_divf create_fma create_fabs create_minnumf create_maxnumf
    create_minimumf create_maximumf create_clampf create_umulhi create_dot create_exp create_exp2 create_log
    create_log2 create_sin create_cos create_sqrt create_precise_sqrt create_rsqrt create_erf create_floor create_ceil
    create_extern_elementwise create_inline_asm
"""
_INTERPRETER_HOOKS = """
    interpreter_semantic TensorHandle.set_attr GridExecutor ReduceOps.sum ReduceOps.min_max ScanOps.cumsum
    ScanOps.cumprod ASTTransformer FunctionRewriter.ast_transformer InterpretedFunction.rewritten_fn _get_np_dtype
"""
_OTHER_HOOKS = [
    "triton.language.extra.cuda.libdevice:asin.__wrapped__",
    "triton.runtime.jit:_normalize_ty",
    "triton.knobs:language.default_fp_fusion",
]


def _apply(patches: Patches) -> None:
    hooks = [*_INTERPRETER_HOOKS.split(), *(f"interpreter_builder.{name}" for name in _BUILDER_HOOKS.split())]
    require("triton", [*(f"triton.runtime.interpreter:{hook}" for hook in hooks), *_OTHER_HOOKS], "3.4 to 3.9")
    from ._triton import hook_into_interpreter

    hook_into_interpreter(patches)


_installer = Installer(_apply)


def install() -> Installation:
    """From now on, interpreted kernels compute as on the GPU. The result also works as a context manager."""
    return _installer.install()


def uninstall() -> None:
    """Gives the interpreter its own numerics back."""
    _installer.uninstall()
