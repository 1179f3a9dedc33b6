"""Integer functions, and the SIMD intrinsics that work on the bytes or halves of a word."""

from collections.abc import Iterator
from itertools import product

from ._schema import Function, Group

EXTREMES = {"min": ("minimum", "smallest"), "max": ("maximum", "largest")}
SIGNS = {"i": "signed", "u": "unsigned"}


def integer(name: str, signature: str, kernel: str, doc: str, libdevice: bool = True, strict: bool = False) -> Function:
    """Sums wrap, so kernels work unsigned: the result takes the row's type here."""
    return Function(
        name=name,
        family="integer",
        signature=signature,
        kernel=f"as_{signature.partition('->')[2]}({kernel})",
        doc=doc,
        libdevice=f"__nv_{name.removeprefix('__')}" if libdevice else "",
        strict=strict,
        cost=0.5 if name == "__fns" else 0.1,
        domain="0:4e9 0:32 -8:8" if name == "__fns" else "",
    )


def comparisons() -> Iterator[Function]:
    doc = "The absolute value. The most negative integer stays as it is."
    for name, kind in ("abs", "i32"), ("abs", "i64"), ("labs", "i64"), ("llabs", "i64"):
        yield integer(name, f"{kind}->{kind}", f"distance(a, {kind}(0))", doc, name == "llabs" or kind == "i32")
    for name, (primitive, meaning) in EXTREMES.items():
        for prefix, kind in {"": "i32", "u": "u32", "ll": "i64", "ull": "u64"}.items():
            row = f"{kind} {kind}->{kind}", f"{primitive}(a, b)", f"The {meaning} of two integers."
            yield integer(prefix + name, *row)
            if prefix:
                yield integer(name, *row, libdevice=False)


def bit_fields() -> Iterator[Function]:
    for suffix, width, variant in ("", 32, ""), ("ll", 64, "_64"):
        for name, signature, kernel, doc in [
            ("brev", "u{0}->u{0}", "reverse_bits", "The {0} bits of a in reverse order."),
            ("clz", "i{0}->i32", f"leading_zeros{variant}", "The number of leading zero bits, from 0 to {0}."),
            (
                "ffs",
                "i{0}->i32",
                f"first_set{variant}",
                "The place of the lowest set bit, from 1 to {0}. Zero gives 0.",
            ),
            ("popc", "u{0}->i32", "count_ones", "The number of set bits, from 0 to {0}."),
        ]:
            call = f"{kernel}(as_u{width}(a))"
            yield integer(f"__{name}{suffix}", signature.format(width), call, doc.format(width))

    doc = "Four of the eight bytes of b:a. Byte k of the result is the one that bits 4k to 4k + 2 of c number."
    yield integer("__byte_perm", "u32 u32 u32->u32", "pick_bytes(a, b, c)", doc)
    doc = (
        "The place of the |c|-th set bit of a, counting from bit b: upward if c > 0 and downward if c < 0. "
        "c = 0 tests bit b alone. Where there is no such bit, 0xffffffff. c = -2**31 gives 0."
    )
    yield integer("__fns", "u32 u32[0..31] i32[-33..33]->u32", "nth_set(a, b, c)", doc, libdevice=False)
    for suffix, count, meaning in ("", "(c & 31)", "c % 32"), ("c", "minimum(c, 32)", "min(c, 32)"):
        for side, start, doc in [
            ("l", f"32 - {count}", f"The high word of b:a, shifted left by {meaning}."),
            ("r", count, f"The low word of b:a, shifted right by {meaning}."),
        ]:
            kernel = f"funnel_right(a, b, {start})"
            yield integer(f"__funnelshift_{side}{suffix}", "u32 u32 u32->u32", kernel, doc, libdevice=False)


def arithmetic() -> Iterator[Function]:
    for sign, signedness in SIGNS.items():
        prefix, word = "__u" if sign == "u" else "__", f"{sign}32"
        for name, kind, kernel, doc in [
            ("hadd", word, "average_down", "Of integers, (a + b) >> 1 without overflow."),
            ("rhadd", word, "average_up", "(a + b + 1) >> 1 without overflow."),
            ("mul24", word, "multiply_24", f"The low word of the product of the low 24 bits, read as {signedness}."),
            ("mulhi", word, "product_high_word", f"The high 32 bits of the {signedness} product."),
            ("mul64hi", f"{sign}64", f"multiply_high_{sign}64", f"The high 64 bits of the {signedness} product."),
        ]:
            yield integer(prefix + name, f"{kind} {kind}->{kind}", f"{kernel}(a, b)", doc)
        yield integer(f"{prefix}sad", f"{word} {word} u32->u32", "as_u32(distance(a, b)) + c", "|a - b| + c, wrapping.")

        for name, kernel, factors in [
            ("__dp4a", "dot_bytes(a, b)", "the bytes of a and b"),
            ("__dp2a_lo", "dot_halves_with_bytes(a, b, 0)", "the halves of a and the two low bytes of b"),
            ("__dp2a_hi", "dot_halves_with_bytes(a, b, 16)", "the halves of a and the two high bytes of b"),
        ]:
            doc = f"c plus the dot product of {factors}, wrapping. An int32 or uint32 operand tells their sign."
            signature = f"{word} {word} {word}->{word}"
            yield integer(name, signature, f"{kernel} + as_u32(c)", doc, libdevice=False, strict=True)


def simd(name: str, kind: str, lane_type: str, kernel: str, doc: str) -> Function:
    """`kernel` is a template, whose {a}, {b} and {c} are the operands as `lane_type`, and whose {zero} is 0."""
    operands = {operand: f"as_{lane_type}({operand})" for operand in "abc" if f"{{{operand}}}" in kernel}
    part = {"8x4": "byte", "16x2": "16-bit half"}.get(lane_type[1:])
    return Function(
        name=f"__v{name}",
        family="simd",
        signature=f"{' '.join([kind] * len(operands))}->{kind}",
        kernel=f"as_{kind}({kernel.format(**operands, zero=f'{lane_type}(0)')})",
        doc=f"For each {SIGNS[lane_type[0]]} {part}: {doc}." if part else f"{doc}.",
    )


# Operation: the signs that it takes, its kernel and its meaning. In a name, {} stands for the sign's letter.
PACKED = {
    "abs": ("i", "distance({a}, {zero})", "|a|, wrapping"),
    "absss": ("i", "maximum({a}, subtract_saturated({zero}, {a}))", "|a|, saturating"),
    "neg": ("u", "-{a}", "-a, wrapping"),
    "negss": ("i", "subtract_saturated({zero}, {a})", "-a, saturating"),
    "add": ("u", "{a} + {b}", "a + b, wrapping"),
    "sub": ("u", "{a} - {b}", "a - b, wrapping"),
    "add{}s": ("iu", "add_saturated({a}, {b})", "a + b, saturating"),
    "sub{}s": ("iu", "subtract_saturated({a}, {b})", "a - b, saturating"),
    "absdiff{}": ("iu", "distance({a}, {b})", "|a - b|, as an unsigned number"),
    "avgs": ("i", "packed_average_away({a}, {b})", "(a + b) / 2, with ties away from zero"),
    "avgu": ("u", "average({a}, {b})", "(a + b) / 2, rounded up"),
    "haddu": ("u", "packed_average_down({a}, {b})", "(a + b) / 2, rounded down"),
    "min{}": ("iu", "minimum({a}, {b})", "min(a, b)"),
    "max{}": ("iu", "maximum({a}, {b})", "max(a, b)"),
}
RELATIONS = {"eq": "==", "ne": "!=", "lt{}": "<", "le{}": "<=", "gt{}": ">", "ge{}": ">="}


def packed() -> Iterator[Function]:
    for shape, total in ("16x2", "sum_halves"), ("8x4", "sum_bytes"):
        operations = PACKED | {"sad{}": ("iu", f"{total}(as_u32(distance({{a}}, {{b}})))", "|a - b|, all summed")}
        for name, relation in RELATIONS.items():
            signs, test = "iu" if "{}" in name else "u", f"({{a}} {relation} {{b}})"
            operations[f"cmp{name}"] = signs, test, f"all ones if a {relation} b, and otherwise 0"
            operations[f"set{name}"] = signs, f"{test} & 1", f"1 if a {relation} b, and otherwise 0"
        for name, (signs, kernel, doc) in operations.items():
            for sign in signs:
                yield simd(name.format(sign.replace("i", "s")) + shape[-1], "u32", sign + shape, kernel, doc)


def dynamic_programming() -> Iterator[Function]:
    for (extreme, (pick, _)), sign, shape in product(EXTREMES.items(), SIGNS, ("32", "16x2")):
        lane_type, suffix = sign + shape, sign.replace("i", "s") + shape
        kind = lane_type if shape == "32" else "u32"
        wrapped_sum = f"as_{lane_type}(as_u{shape}({{a}}) + as_u{shape}({{b}}))"
        for name, kernel, formula, note in [
            (f"i{extreme}", f"{pick}({{a}}, {{b}})", f"{extreme}(a, b)", ""),
            (f"i{extreme}3", f"{pick}({pick}({{a}}, {{b}}), {{c}})", f"{extreme}(a, b, c)", ""),
            (f"iadd{extreme}", f"{pick}({wrapped_sum}, {{c}})", f"{extreme}(a + b, c)", ", where the sum wraps"),
        ]:
            if "{c}" in kernel:
                yield simd(f"{name}_{suffix}", kind, lane_type, kernel, formula + note)
            if sign == "i":
                yield simd(
                    f"{name}_{suffix}_relu", kind, lane_type, f"maximum({kernel}, 0)", f"max({formula}, 0){note}"
                )


GROUP = Group(
    sources=["bit_fields", "integer_arithmetic"],
    functions=[*comparisons(), *bit_fields(), *arithmetic(), *packed(), *dynamic_programming()],
)
