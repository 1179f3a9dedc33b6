"""Reciprocal square roots, cube roots, Euclidean lengths, and the float64 seed instructions."""

from collections.abc import Iterator
from itertools import product

from ._library import library
from ._schema import Function, Group

POSITIVE = "1e-6^1e6"
SEED = "to 20 bits, from the high word of a. Subnormal inputs and results become zeros."


def cube_root(reciprocal: bool) -> str:
    seed = f"n = lg2_fixed(magnitude(a), m); n = seed_argument(a, n, m, {reciprocal}); t = sfu_ex2_fixed(n)"
    return f"{seed}; cube_root_f32(a, t, {reciprocal})"


def roots() -> Iterator[Function]:
    doc = "1 / sqrt(a). Infinite at 0, with its sign, and NaN below."
    yield library("rsqrtf", "f32->f32", doc, POSITIVE, 0.2, kernel="approx_rsqrt(a, ftz)", flushes=False)
    yield library("rsqrt", "f64->f64", doc, POSITIVE, 0.4, kernel="refined_rsqrt(a)")
    doc = "Cube root, with the sign of a."
    yield library("cbrtf", "f32->f32", doc, "-1e3:1e3", 0.3, kernel=cube_root(False))
    yield library("cbrt", "f64->f64", doc, "-1e3:1e3", 0.4)
    doc = "1 / cbrt(a). Infinite at 0, with its sign."
    yield library("rcbrtf", "f32->f32", doc, "-1e3:1e3", 0.3, kernel=cube_root(True))
    yield library("rcbrt", "f64->f64", doc, "-1e3:1e3", 1.5, kernel="cube_root_f64(a, True)")


def lengths() -> Iterator[Function]:
    stems = {"hypot": "ab", "norm3d": "abc", "norm4d": "abcd"}
    for kind, (stem, operands), reciprocal in product(("f32", "f64"), stems.items(), (False, True)):
        components = [*operands, f"{kind}(0.0)"] if stem == "norm3d" else operands
        modes = "False, False" if kind == "f64" else "ftz, False" if reciprocal else "ftz, fast_math"
        name = f"{'r' * reciprocal}{stem}{'f' * (kind == 'f32')}"
        general = f"length_{len(components)}d({', '.join(components)}, {reciprocal}, {modes})"
        yield library(
            name,
            f"{' '.join([kind] * len(operands))}->{kind}",
            f"{'1 / ' * reciprocal}sqrt({' + '.join(f'{x}**2' for x in operands)}), without overflow or underflow on "
            f"the way. {'Zero' if reciprocal else 'Infinite'} if any argument is infinite, even beside a NaN.",
            domain=" ".join(["-10:10"] * len(operands)),
            cost=0.3 if kind == "f32" else 0.6,
            kernel="hypot(a, b)" if name == "hypot" else general,
        )


def ptx64(name: str, kernel: str, doc: str, cuda: str = "") -> Function:
    return Function(
        name=name, family="ptx64", signature="f64->f64", kernel=kernel, doc=doc, cost=0.3, domain=POSITIVE, cuda=cuda
    )


def instruction(text: str, kernel: str, doc: str) -> Function:
    cuda = f'asm("{text} %0,%1;" : "=d"(r) : "d"(a))'
    return ptx64(f"ptx.{text.replace('.', '_')}", kernel, f"The instruction {text}: {doc}", cuda)


GROUP = Group(
    sources=["policy", "sfu", "approximate", "cube_root", "norms", "seeds"],
    interleave=4,
    functions=[
        *roots(),
        *lengths(),
        instruction("rcp.approx.ftz.f64", "rcp_seed(a)", f"1 / a {SEED}"),
        instruction("rsqrt.approx.ftz.f64", "rsqrt_seed(a)", f"1 / sqrt(a) {SEED}"),
        instruction("rsqrt.approx.f64", "refined_rsqrt(a)", "the same as rsqrt(a)."),
        ptx64("__nv_rcp64h", "rcp_seed(a)", f"1 / a {SEED}"),
    ],
)
