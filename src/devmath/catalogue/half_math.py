"""Elementary functions of half and bfloat16, and their rounding to whole numbers."""

from collections.abc import Iterator

from ._half_formats import FORMATS, HALF, HalfFormat
from ._schema import Function, Group

POSITIVE = "1e-3^1e3"
LOG2_OF_BASE = {"": 1.4426950408889634, "2": 1.0, "10": 3.321928094887362}
WHOLE_NUMBERS = {"trunc": "toward zero", "floor": "down", "ceil": "up", "rint": "to nearest even"}


def functions(f: HalfFormat) -> Iterator[Function]:
    def rows(stem: str, kernel: str, formula: str, domain: str, note: str = "") -> Iterator[Function]:
        doc = f"{formula}, correctly rounded to nearest even. NaN is 0x7fff.{note}"
        return f.single_and_paired(f"h{stem}", f"h2{stem}", 1, kernel, doc, domain=domain, cost=0.2)

    x = f.widen("a")
    yield from rows("sqrt", f.narrow(f"sqrt({x})"), "sqrt(a)", POSITIVE)
    yield from rows("rsqrt", f.narrow(f"1.0 / sqrt({x})"), "1 / sqrt(a)", POSITIVE)
    yield from rows("rcp", f.narrow(f"1.0 / {x}"), "1 / a", POSITIVE)
    for suffix, log2_base in LOG2_OF_BASE.items():
        operands = f"{x}, {log2_base}, {f.constant}"
        yield from rows(f"exp{suffix}", f"half_exponential({operands})", f"{suffix or 'e'}**a", "-4:4")
        yield from rows(f"log{suffix}", f"half_logarithm({operands})", f"log{suffix}(a)", POSITIVE)
    for stem, name in ("sin", "sine"), ("cos", "cosine"):
        kernel = f"half_{name}({x})" if f is HALF else f"bfloat16_{name}({x}, fast_math)"
        yield from rows(stem, kernel, f"{stem}(a)", "-9:9", f" Under fast_math, bfloat16 uses __{stem}f.")
    kernel = f"half_tanh({x}, {'fast_math' if f is HALF else False}, {f.constant})"
    yield from rows("tanh", kernel, "tanh(a)", "-5:5", " Under fast_math, half uses __tanhf.")

    kernel, doc = f"tanh_truncated(a, {f.constant})", "About tanh(a): the special function unit's result, truncated."
    yield from f.single_and_paired(
        "htanh_approx", "h2tanh_approx", 1, kernel, doc, rounding="rz", domain="-5:5", cost=0.3
    )
    for stem, direction in WHOLE_NUMBERS.items():
        doc = f"a, rounded {direction} to a whole number. NaN gives 0x7fff."
        yield from f.single_and_paired(f"h{stem}", f"h2{stem}", 1, f.narrow(f"{stem}({x})"), doc)


GROUP = Group(
    sources=["formats", "half_math", "approximate"],
    interleave=2,
    functions=[row for f in FORMATS for row in functions(f)],
)
