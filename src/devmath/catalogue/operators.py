"""The C operators that no CUDA function spells. Only `devmath.kernel` calls them."""

from collections.abc import Iterator

from ._schema import Function, Group

RELATIONS = {"less": "<", "less_equal": "<=", "equal": "==", "not_equal": "!="}
LOGIC = {"and": "&", "or": "|", "xor": "^"}
WRAPPING = {"add": "+", "subtract": "-", "multiply": "*"}
SIGNED_FMAS = {f"fma({a}, b, {c})": (a, c) for a, c in [("-a", "c"), ("a", "-c"), ("-a", "-c")]}


def operator(name: str, signature: str, kernel: str, flushes: bool = False, cost: float = 0.05) -> Function:
    return Function(
        name=name, family="operators", signature=signature, kernel=kernel, doc="", flushes=flushes, cost=cost
    )


def moves() -> Iterator[Function]:
    """These serve every type of their size."""
    for word in "u8", "u16", "u32", "u64":
        yield operator("copy", f"{word}->{word}", "a")
        yield operator("select", f"bool {word} {word}->{word}", f"select(to_{word}(a) != 0, b, c)")


def comparisons() -> Iterator[Function]:
    for name, symbol in RELATIONS.items():
        for kind in "f32", "f64", "i32", "u32", "i64", "u64":
            yield operator(name, f"{kind} {kind}->bool", f"to_bool(a {symbol} b)", flushes=kind == "f32")
    for name, symbol in LOGIC.items():
        yield operator(name, "bool bool->bool", f"a {symbol} b")


def integers(width: int) -> Iterator[Function]:
    """Where the sign does not matter, the unsigned row serves both types."""
    signed, word = f"i{width}", f"u{width}"
    both_signed, both_words = f"{signed} {signed}->{signed}", f"{word} {word}->{word}"
    for name, symbol in (WRAPPING | LOGIC).items():
        yield operator(name, both_words, f"a {symbol} b")

    # The GPU reads a count as uint32, and shifts everything out when it is too large.
    count = f"to_{word}(minimum(b, {width - 1}))"
    yield operator("shift_left", f"{word} u32->{word}", f"select(b < {width}, a << {count}, 0)")
    yield operator("shift_right", f"{word} u32->{word}", f"select(b < {width}, a >> {count}, 0)")
    yield operator("shift_right", f"{signed} u32->{signed}", f"a >> as_{signed}({count})")

    yield operator("divide", both_words, "unsigned_quotient(a, b)", cost=0.5)
    yield operator("divide", both_signed, "signed_quotient(a, b)", cost=0.5)
    yield operator("remainder", both_words, "left_over(a, b, unsigned_quotient(a, b))", cost=0.5)
    rest = f"left_over(as_{word}(a), as_{word}(b), as_{word}(signed_quotient(a, b)))"
    yield operator("remainder", both_signed, f"as_{signed}({rest})", cost=0.5)


def floats() -> Iterator[Function]:
    yield operator("negate", "f32->f32", "canonical(-a)", flushes=True)
    yield operator("negate", "f64->f64", "nan_from(a, -a)")
    for name, (a, c) in SIGNED_FMAS.items():
        yield operator(name, "f32 f32 f32->f32", f"canonical(fma_f32({a}, b, {c}, ftz))")
        yield operator(name, "f64 f64 f64->f64", f"propagate(fma({a}, b, {c}), a, c, b)")
    yield operator("scaled_product", "f32 f32 f32->f32", "canonical(scaled_product(a, b, c, ftz))", flushes=True)
    yield operator("unfused_pow", "f64 f64->f64", "power_f64(a, b, False)", cost=1.7)
    yield operator("cast", "f32->f64", "to_f64(a)", flushes=True)


def promotions() -> Iterator[Function]:
    for kind in "i8", "u8", "i16", "u16":
        yield operator("cast", f"{kind}->i32", "to_i32(a)")


GROUP = Group(
    sources=["policy", "arithmetic", "power64", "operators"],
    functions=[*moves(), *comparisons(), *integers(32), *integers(64), *floats(), *promotions()],
    public=False,
)
