"""Half and bfloat16 arithmetic."""

from collections.abc import Iterator

from ._half_formats import FORMATS, HalfFormat
from ._schema import Function, Group

OPERATORS = {"add": "+", "sub": "-", "mul": "*"}


def arithmetic(f: HalfFormat) -> Iterator[Function]:
    def rows(stem: str, suffix: str, arity: int, value: str, doc: str) -> Iterator[Function]:
        return f.single_and_paired(f"__h{stem}{suffix}", f"__h{stem}2{suffix}", arity, f.narrow(value), doc)

    a, b, fma = f.widen("a"), f.widen("b"), f"half_fma(a, b, c, {f.constant})"
    plain, clamped = "rounded once to nearest even. NaN is 0x7fff.", "rounded and clamped to [0, 1]. NaN gives +0."
    for stem, operator in OPERATORS.items():
        value, formula = f"{a} {operator} {b}", f"a {operator} b"
        yield from rows(stem, "", 2, value, f"{formula}, {plain}")
        yield from rows(stem, "_rn", 2, value, f"{formula}, {plain} CUDA's compiler never fuses this form.")
        yield from rows(stem, "_sat", 2, f"saturate({value})", f"{formula}, {clamped}")
    yield from rows("fma", "", 3, fma, f"a * b + c, {plain}")
    yield from rows("fma", "_sat", 3, f"saturate({fma})", f"a * b + c, {clamped}")
    yield from rows("fma", "_relu", 3, f"relu({fma})", f"a * b + c, or +0 if that is not positive, {plain}")
    yield from f.single_and_paired("__hdiv", "__h2div", 2, f.narrow(f"{a} / {b}"), f"a / b, {plain}")
    doc = "a * b + c for complex numbers x + iy. Each part is two fused multiply-adds, with the term in a.x first."
    signature = f"{f.pair} {f.pair} {f.pair}->{f.pair}"
    yield f.row("__hcmadd", signature, f"complex_fma(a, b, c, {f.constant})", doc, cost=0.4)


GROUP = Group(
    sources=["policy", "formats", "half_arithmetic"],
    functions=[row for f in FORMATS for row in arithmetic(f)],
)
