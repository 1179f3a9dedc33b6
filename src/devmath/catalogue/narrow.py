"""Conversions to and from the 8-, 6- and 4-bit floats and the e8m0 scale. Their codes are unsigned integers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ._half_formats import BFLOAT16, HALF
from ._schema import Function, Group


class Option(NamedTuple):
    """An enum operand."""

    c_type: str
    values: range
    doc: str

    @property
    def kind(self) -> str:
        return f"i32[{self.values[0]}..{self.values[-1]}]"


SATURATION = Option("__nv_saturation_t", range(2), "NOSAT or SATFINITE")
FP8 = Option("__nv_fp8_interpretation_t", range(2), "E4M3 or E5M2")
FP6 = Option("__nv_fp6_interpretation_t", range(2), "E2M3 or E3M2")
FP4 = Option("__nv_fp4_interpretation_t", range(1), "E2M1")
NEAREST_OR_ZERO = Option("cudaRoundMode", range(2), "cudaRoundNearest or cudaRoundZero")
ZERO_OR_UP = Option("cudaRoundMode", range(1, 3), "cudaRoundZero or cudaRoundPosInf")

FINITE = "Overflow saturates, and NaN gives the greatest positive value."
TARGETS = {
    "fp8": (
        [SATURATION, FP8],
        "It rounds to nearest even. Overflow and infinity give the greatest finite value under SATFINITE, "
        "and otherwise NaN in e4m3 and infinity in e5m2.",
    ),
    "fp6": ([FP6, NEAREST_OR_ZERO], FINITE),
    "fp4": ([FP4, NEAREST_OR_ZERO], FINITE),
    "e8m0": (
        [SATURATION, ZERO_OR_UP],
        "The sign is ignored, and anything up to 2**-127 gives 0. NaN gives 0xff, and so does overflow under NOSAT.",
    ),
}

# CUDA's name for each source: its kind, the C type that it is passed as, and its lanes as float32.
SOURCES = {
    "double": ("f64", "", ["to_odd_f32(a)"]),
    "float": ("f32", "", ["a"]),
    "halfraw": ("f16", "__half_raw", [HALF.widen("a")]),
    "bfloat16raw": ("bf16", "__nv_bfloat16_raw", [BFLOAT16.widen("a")]),
    "float2": ("f32x2", "", ["as_f32(to_u32(a))", "as_f32(to_u32(a >> 32))"]),
    "halfraw2": ("f16x2", "__half2_raw", [HALF.widen("low_lane(a)"), HALF.widen("high_lane(a)")]),
    "bfloat16raw2": ("bf16x2", "__nv_bfloat162_raw", ["as_f32(a << 16)", "as_f32(a & 0xffff0000U)"]),
}


def pitch(target: str) -> int:
    """The bits that each code takes in a pair."""
    return 4 if target == "fp4" else 8


def row(
    name: str, kind: str, options: Sequence[Option], result: str, kernel: str, doc: str, cast: str = ""
) -> Function:
    named = list(zip("bc", options, strict=False))
    arguments = [f"({cast})a" if cast else "a", *(f"({option.c_type}){operand}" for operand, option in named)]
    return Function(
        name=f"__nv_cvt_{name}",
        family="narrow",
        signature=f"{' '.join([kind, *(option.kind for option in options)])}->{result}",
        kernel=kernel,
        doc=" ".join([doc, *(f"{operand} is {option.doc}." for operand, option in named)]),
        limits={position: option.values for position, option in enumerate(options, 1)},
        cost=0.2,
        cuda=f"r = __nv_cvt_{name}({', '.join(arguments)})",
    )


def encodings(target: str) -> Iterator[Function]:
    options, rules = TARGETS[target]
    for source, (kind, cast, values) in SOURCES.items():
        if target == "e8m0" and kind.startswith("f16"):
            continue
        codes = [f"to_{target}({value}, b, c)" for value in values]
        doc = f"The {target} code of a. {rules}"
        if (source, target) == ("double", "fp8"):
            codes, doc = ["double_to_fp8(a, b, c)"], f"{doc} NaN keeps its sign and its leading payload."
        elif target == "fp8":
            doc += " NaN gives 0x7f."
        elif (source, target) == ("double", "e8m0"):
            codes = ["double_to_e8m0(a, b, c)"]
        if len(codes) == 1:
            yield row(f"{source}_to_{target}", kind, options, "u8", f"to_u8({codes[0]})", doc, cast)
        else:
            name = f"{'bfloat162raw' if (kind, target) == ('bf16x2', 'e8m0') else source}_to_{target}x2"
            packed = f"u{2 * pitch(target)}"
            kernel = f"to_{packed}({codes[0]} | {codes[1]} << {pitch(target)})"
            yield row(name, kind, options, packed, kernel, f"In each lane, with x in the low bits: {doc}", cast)


def decodings() -> Iterator[Function]:
    for source, kind, options, f, single, paired in [
        ("fp8", "u8", [FP8], HALF, "halfraw", "halfraw2"),
        ("fp6", "u8[0..63]", [FP6], HALF, "halfraw", "halfraw2"),
        ("fp4", "u8[0..15]", [FP4], HALF, "halfraw", "halfraw2"),
        ("e8m0", "u8", [], BFLOAT16, "bf16raw", "bf162raw"),
    ]:
        low, high = (f"from_{source}(to_u16(a){shift}{', b' * len(options)})" for shift in ("", f" >> {pitch(source)}"))
        special = "Spare high bits are ignored." if "[" in kind else "NaN gives 0x7fff."
        doc = f"The value of the {source} code a, as {f.name}. {special}"
        yield row(f"{source}_to_{single}", kind, options, f.kind, low, doc)
        doc = f"In each lane, with x in the low bits: {doc}"
        yield row(f"{source}x2_to_{paired}", f"u{2 * pitch(source)}", options, f.pair, f"make_pair({low}, {high})", doc)


GROUP = Group(
    sources=["formats", "minifloat"],
    interleave=2,
    functions=[*(function for target in TARGETS for function in encodings(target)), *decodings()],
)
