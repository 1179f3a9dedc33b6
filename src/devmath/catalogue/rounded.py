"""IEEE arithmetic with a named rounding mode."""

from collections.abc import Iterator

from ._schema import ROUNDINGS, Function, Group

# Operation: its formula, its ordinary inputs, and its kernels in float32 and float64.
OPERATIONS = {
    "add": ("a + b", "-9:9 -9:9", "canonical(a + b)", "add_f64(a, b)"),
    "sub": ("a - b", "-9:9 -9:9", "canonical(a - b)", "subtract_f64(a, b)"),
    "mul": ("a * b", "-9:9 -9:9", "canonical(multiply_f32(a, b, ftz))", "multiply_f64(a, b)"),
    "div": ("a / b", "-9:9 0.01^100", "canonical(divide_f32(a, b, ftz))", "divide_f64(a, b)"),
    "rcp": ("1 / a", "0.01^100", "canonical(divide_f32(f32(1.0), a, ftz))", "divide_f64(f64(1.0), a)"),
    "sqrt": ("The square root of a", "1e-6^1e6", "canonical(sqrt(a))", "sqrt_f64(a)"),
    "fma": ("a * b + c", "-9:9 -9:9 -9:9", "canonical(fma_f32(a, b, c, ftz))", "fma_f64(a, b, c)"),
}


def rounded(stem: str, kind: str, operation: str, kernel: str, mode: str) -> Function:
    formula, domain, *_ = OPERATIONS[operation]
    ieee = stem.endswith("ieee")
    return Function(
        name=f"__{stem}_{mode}",
        family="rounded",
        signature=f"{' '.join([kind] * len(domain.split()))}->{kind}",
        kernel=kernel,
        doc=f"{formula}, rounded once, {ROUNDINGS[mode]}.{' Subnormals are never flushed.' * ieee}",
        libdevice="" if ieee else f"__nv_{stem}_{mode}",
        rounding=mode,
        flushes=kind == "f32" and not ieee and operation not in ("mul", "div", "rcp", "fma"),
        domain=domain,
    )


def arithmetic() -> Iterator[Function]:
    for mode in ROUNDINGS:
        for operation, (_, _, single, double) in OPERATIONS.items():
            yield rounded("fmaf" if operation == "fma" else f"f{operation}", "f32", operation, single, mode)
            yield rounded("fma" if operation == "fma" else f"d{operation}", "f64", operation, double, mode)
        yield rounded("fmaf_ieee", "f32", "fma", "canonical(fma(a, b, c))", mode)


GROUP = Group(
    sources=["policy", "arithmetic"],
    functions=[
        *arithmetic(),
        Function(
            name="__frsqrt_rn",
            family="rounded",
            signature="f32->f32",
            kernel="canonical(nearest_rsqrt(a))",
            doc="1 / sqrt(a), rounded once, to nearest even.",
            libdevice="__nv_frsqrt_rn",
            flushes=True,
            cost=0.5,
            domain="1e-6^1e6",
        ),
    ],
)
