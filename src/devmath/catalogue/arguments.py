"""The conversions that bring an argument to its parameter's type. Only the driver calls them."""

from collections.abc import Iterator
from itertools import product

from ._half_formats import FORMATS
from ._schema import Function, Group

HALVES = {f.kind: f.constant for f in FORMATS}
INTEGERS = ["i32", "u32", "i64", "u64"]


def conversion(source: str, target: str, kernel: str) -> Function:
    return Function(name="convert", family="arguments", signature=f"{source}->{target}", kernel=kernel, doc="")


def conversions() -> Iterator[Function]:
    for source, target in product([*HALVES, "f32", "f64", *INTEGERS], [*HALVES, "f32", "f64"]):
        value = f"to_float(a, {HALVES[source]})" if source in HALVES else "a"
        if target not in HALVES:
            kernel = f"to_{target}({value})"
        elif source == "f64":
            kernel = f"from_double(a, {HALVES[target]})"
        elif source in INTEGERS:
            kernel = f"narrow(to_odd_f32(a), {HALVES[target]})"
        else:
            kernel = f"narrow({value}, {HALVES[target]})"
        if source != target:
            yield conversion(source, target, kernel)
    for source, target in product(INTEGERS, ["u8", "u16", "u32", "u64"]):
        yield conversion(source, target, f"to_{target}(a)")
    for lane in HALVES:
        yield conversion(lane, f"{lane}x2", "to_u32(a) << 16 | to_u32(a)")
    yield conversion("f32", "f32x2", "bits(from_words(bits(a), bits(a)))")


GROUP = Group(sources=["policy", "formats", "half_cast"], functions=list(conversions()), public=False)
