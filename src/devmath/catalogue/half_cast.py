"""Conversions to and from half and bfloat16, and the movement of lanes between pairs."""

from collections.abc import Iterator

from ._half_formats import FORMATS, HALF, HalfFormat
from ._schema import ROUNDINGS, Function, Group

INTEGERS = {"short": "i16", "ushort": "u16", "int": "i32", "uint": "u32", "ll": "i64", "ull": "u64"}
BYTES = {"char": "i8", "uchar": "u8"}
SHORT_RANGES = {"i8": "-128, 127", "u8": "0, 255", "i16": "-32768, 32767", "u16": "0, 65535"}


def narrowed(f: HalfFormat, value: str, mode: str) -> str:
    """A half is rounded by the processor, so its modes share a loop."""
    if f is HALF or mode == "rn":
        return f.narrow(value)
    return f"narrow_rounded({value}, {f.constant}, { {'rd': 'DOWN', 'ru': 'UP', 'rz': 'ZERO'}[mode] })"


def from_floats(f: HalfFormat) -> Iterator[Function]:
    for mode, direction in ROUNDINGS.items():
        doc = f"Convert to {f.name}, rounding {direction}. NaN gives 0x7fff."
        for name in [f"__float2{f.name}_{mode}", *[f"__float2{f.name}"] * (mode == "rn")]:
            yield f.row(name, f"f32->{f.kind}", narrowed(f, "a", mode), doc, rounding=mode)
    doc = f"Convert to {f.name}, rounding once to nearest even. NaN keeps its sign and its leading payload."
    yield f.row(f"__double2{f.name}", f"f64->{f.kind}", f"from_double(a, {f.constant})", doc, cost=0.2)

    first, second, how = f.narrow("a"), f.narrow("b"), "rounded to nearest even. NaN gives 0x7fff."
    yield f.row(f"__float2{f.name}2_rn", f"f32->{f.pair}", f"make_pair({first}, {first})", f"a in both lanes, {how}")
    doc = f"The pair (a, b), {how}"
    yield f.row(f"__floats2{f.name}2_rn", f"f32 f32->{f.pair}", f"make_pair({first}, {second})", doc)
    yield f.row(f"__float22{f.name}2_rn", f"f32x2->{f.pair}", first, f"Each lane of a float2, {how}", lanewise=True)


def to_floats(f: HalfFormat) -> Iterator[Function]:
    kernel = f"to_float(a, {f.constant})"
    if f is HALF:
        doc = "Convert a half, or its bits as uint16, to float32. NaN gives 0x7fffffff."
        yield f.row("__half2float", "f16->f32", kernel, doc, strict=True)
        yield f.row("__half2float", "u16->f32", kernel, doc, strict=True, cuda="r = __half2float(__ushort_as_half(a))")
    else:
        yield f.row("__bfloat162float", "bf16->f32", kernel, "Convert to float32. NaN keeps its bits.")
    nan = "A half NaN gives 0x7fffffff, and a bfloat16 NaN keeps its bits."
    yield f.row(f"__{f.name}22float2", f"{f.pair}->f32x2", kernel, f"Each lane as float32. {nan}", lanewise=True)
    for side, field in ("low", "x"), ("high", "y"):
        kernel = f"to_float({side}_lane(a), {f.constant})"
        yield f.row(f"__{side}2float", f"{f.pair}->f32", kernel, f"a.{field} as float32. {nan}")


def to_integers(f: HalfFormat) -> Iterator[Function]:
    for integer, kind in (INTEGERS | BYTES).items():
        if kind in SHORT_RANGES:
            kernel = f"to_{kind}(round_between({f.widen('a')}, {SHORT_RANGES[kind]}))"
        else:
            kernel = f"round_to_{kind}({f.widen('a')})"
        for mode in ["rz"] if integer in BYTES else ROUNDINGS:
            nan = "the top bit alone" if "64" in kind else "0"
            doc = f"Convert to an integer, rounding {ROUNDINGS[mode]} and saturating. NaN gives {nan}."
            yield f.row(f"__{f.name}2{integer}_{mode}", f"{f.kind}->{kind}", kernel, doc, rounding=mode, domain="0:99")


def from_integers(f: HalfFormat) -> Iterator[Function]:
    for integer, kind in INTEGERS.items():
        value = "to_f32(to_i32(a))" if kind in SHORT_RANGES else "to_odd_f32(a)"
        for mode, direction in ROUNDINGS.items():
            doc = f"Convert an integer to {f.name}, rounding once, {direction}."
            yield f.row(
                f"__{integer}2{f.name}_{mode}", f"{kind}->{f.kind}", narrowed(f, value, mode), doc, rounding=mode
            )


def movements(f: HalfFormat) -> Iterator[Function]:
    """These keep every bit, so both formats share their loops."""
    one, pair = f.kind, f.pair
    for name, signature, kernel, meaning in [
        (f"make_{f.name}2", f"{one} {one}->{pair}", "make_pair(a, b)", "The pair (a, b)"),
        (f"__halves2{f.name}2", f"{one} {one}->{pair}", "make_pair(a, b)", "The pair (a, b)"),
        (f"__{f.name}2{f.name}2", f"{one}->{pair}", "make_pair(a, a)", "The pair (a, a)"),
        (f"__low2{f.name}", f"{pair}->{one}", "low_lane(a)", "a.x"),
        (f"__high2{f.name}", f"{pair}->{one}", "high_lane(a)", "a.y"),
        (f"__low2{f.name}2", f"{pair}->{pair}", "a << 16 | a & 0xffff", "The pair (a.x, a.x)"),
        (f"__high2{f.name}2", f"{pair}->{pair}", "a >> 16 | a & 0xffff0000U", "The pair (a.y, a.y)"),
        (f"__lows2{f.name}2", f"{pair} {pair}->{pair}", "b << 16 | a & 0xffff", "The pair (a.x, b.x)"),
        (f"__highs2{f.name}2", f"{pair} {pair}->{pair}", "a >> 16 | b & 0xffff0000U", "The pair (a.y, b.y)"),
        ("__lowhigh2highlow", f"{pair}->{pair}", "a << 16 | a >> 16", "The pair (a.y, a.x)"),
        (f"__{f.name}_as_short", f"{one}->i16", "as_i16(a)", "The same bits as int16"),
        (f"__{f.name}_as_ushort", f"{one}->u16", "a", "The same bits as uint16"),
        (f"__short_as_{f.name}", f"i16->{one}", "as_u16(a)", f"The same bits as {f.name}"),
        (f"__ushort_as_{f.name}", f"u16->{one}", "a", f"The same bits as {f.name}"),
    ]:
        yield f.row(name, signature, kernel, f"{meaning}.", cost=0.05)


GROUP = Group(
    sources=["formats", "cast", "half_cast"],
    functions=[
        row
        for f in FORMATS
        for rows in (from_floats, to_floats, to_integers, from_integers, movements)
        for row in rows(f)
    ],
)
