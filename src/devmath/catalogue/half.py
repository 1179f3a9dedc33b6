"""Half and bfloat16 arithmetic."""

from collections.abc import Iterator

from ._schema import Function, Group

OPERATIONS = {"add": "a + b", "sub": "a - b", "mul": "a * b", "fma": "a * b + c"}


def pair(name: str, lane: str, arity: int, kernel: str, doc: str) -> Function:
    return Function(
        name=name,
        family="half" if lane == "f16" else "bfloat16",
        signature=f"{' '.join([f'{lane}x2'] * arity)}->{lane}x2",
        kernel=kernel,
        doc=doc,
        lanewise=True,
    )


def arithmetic() -> Iterator[Function]:
    for operation, formula in OPERATIONS.items():
        arity = 3 if operation == "fma" else 2
        value = f"half_{operation}({', '.join('abc'[:arity])}, HALF)"
        doc = f"{formula} in each lane, rounded once to nearest even"
        yield pair(f"__h{operation}2", "f16", arity, f"narrow({value}, HALF)", f"{doc}.")
        doc += ", and clamped to [0, 1]. NaN gives +0."
        yield pair(f"__h{operation}2_sat", "f16", arity, f"narrow(saturate({value}), HALF)", doc)
    doc = "a + b in each lane, rounded once to nearest even."
    yield pair("__hadd2", "bf16", 2, "narrow(half_add(a, b, BFLOAT16), BFLOAT16)", doc)


def to_float(kind: str) -> Function:
    return Function(
        name="__half2float",
        family="half",
        signature=f"{kind}->f32",
        kernel="canonical(widen(a, HALF))",
        doc="Convert a half, or its bits as uint16, to float32. NaN gives 0x7fffffff.",
        strict=True,
        cuda="r = __half2float(__ushort_as_half(a))" if kind == "u16" else "",
    )


GROUP = Group(
    sources=["policy", "formats", "half_arithmetic"],
    interleave=2,
    functions=[
        *arithmetic(),
        pair("__hneg2", "f16", 1, "half_negate(a, HALF)", "-a in each lane. NaN gives 0x7fff."),
        Function(
            name="__float2half_rn",
            family="half",
            signature="f32->f16",
            kernel="narrow(a, HALF)",
            doc="Convert to half, rounding to nearest even. NaN gives 0x7fff.",
        ),
        to_float("f16"),
        to_float("u16"),
    ],
)
