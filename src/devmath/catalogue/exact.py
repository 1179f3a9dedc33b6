"""The floating-point functions whose results are exactly defined."""

from collections.abc import Iterator
from dataclasses import replace

from ._schema import Function, Group

DIVISION = "-1e3:1e3 0.5:9"
EXPONENTS = {"f32": "[-300..300]", "f64": "[-2200..2200]"}
FTZ = {"f32": "ftz", "f64": "False"}
NOT_IN_LIBDEVICE = ("lrint", "lround", "scalbln", "fdivide")


def exact(
    real: str, stem: str, signature: str, kernel: str, doc: str, domain: str = "", flushes: bool = True
) -> Function:
    """`real` is the precision, which the signature writes as T."""
    name = f"{stem}f" if real == "f32" else stem
    return Function(
        name=name,
        family="exact",
        signature=signature.replace("T", real),
        kernel=kernel,
        doc=doc,
        libdevice="" if stem in NOT_IN_LIBDEVICE else f"__nv_{name}",
        flushes=flushes and real == "f32",
        cost=0.2 if domain == DIVISION else 0.1,
        domain=domain,
        cuda=f"r = {name}({'a, b' if signature.startswith('T T') else 'a'}, &s)" if "->T " in signature else "",
    )


def with_first_nan(row: Function) -> Function:
    """Which of two float64 NaNs these rows return depends on the kernel that calls them. `cuda` pins the choice."""
    if row.inputs[0] == "f32":
        return row
    operands = ["a", "isnan(a) && isnan(b) ? a : b", *["&s"] * (len(row.outputs) - 1)]
    doc = f"{row.doc} Of two NaNs it returns a. On the GPU, that choice varies with the calling kernel."
    return replace(row, doc=doc, cuda=f"r = {row.name}({', '.join(operands)})")


def whole_numbers(real: str) -> Iterator[Function]:
    for stem, whole, direction in [
        ("ceil", "ceil(a)", "up"),
        ("floor", "floor(a)", "down"),
        ("trunc", "trunc(a)", "toward zero"),
        ("rint", "rint(a)", "to nearest, with ties to even"),
        ("nearbyint", "rint(a)", "to nearest, with ties to even"),
        ("round", "round_half_away(a)", "to nearest, with ties away from zero"),
    ]:
        doc = f"Round to a whole number, {direction}."
        yield exact(real, stem, "T->T", f"with_device_nan({whole}, a, a)", doc, flushes=stem in ("ceil", "floor"))
        if stem in ("rint", "round"):
            kernel = f"round_to_i64({'a' if stem == 'rint' else whole})"
            doc += " It saturates. NaN gives -2**63."
            for prefix in "l", "ll":
                yield exact(real, prefix + stem, "T->i64", kernel, doc, flushes=False)
    doc = "The fractional part and the whole part of a, both with its sign. An infinity has the fraction 0."
    yield exact(real, "modf", "T->T T", "split_whole(a, s)", doc)


def exponents(real: str) -> Iterator[Function]:
    doc = "r in [0.5, 1) by magnitude and s, such that a = r * 2**s. Zeros, infinities and NaN give s = 0."
    yield exact(real, "frexp", "T->T i32", "split_exponent(a, s)", doc)
    doc = "The exponent floor(log2(|a|))."
    yield exact(real, "logb", "T->T", "real_exponent(a)", f"{doc} Zero gives -inf, and an infinity +inf.")
    doc += " Zero and NaN give -2**31, and an infinity 2**31 - 1."
    yield exact(real, "ilogb", "T->i32", "integer_exponent(a)", doc)
    for stem, kind, exponent in ("ldexp", "i32", "b"), ("scalbn", "i32", "b"), ("scalbln", "i64", "saturate_to_i32(b)"):
        signature, kernel = f"T {kind}{EXPONENTS[real]}->T", f"scale(a, {exponent}, {FTZ[real]})"
        yield exact(real, stem, signature, kernel, "a * 2**b, rounded once.", "-9:9 -30:30")


def remainders(real: str) -> Iterator[Function]:
    undefined = "An infinite a or a zero b gives NaN."
    doc = f"a - q * b exactly, where q is a / b rounded toward zero. It has the sign of a. {undefined}"
    yield with_first_nan(exact(real, "fmod", "T T->T", "truncated_remainder(a, b)", doc, DIVISION))
    doc = f"a - q * b exactly, where q is the integer nearest to a / b, with ties to even. {undefined}"
    yield with_first_nan(exact(real, "remainder", "T T->T", "nearest_remainder(a, b)", doc, DIVISION))
    doc += " The second result has the sign of q and the three low bits of |q|."
    yield with_first_nan(exact(real, "remquo", "T T->T i32", "remainder_and_quotient(a, b, s)", doc, DIVISION))


def arithmetic(real: str) -> Iterator[Function]:
    # These share their kernels with the intrinsics that round to nearest.
    root, quotient, fused = {
        "f32": (
            "approx_sqrt(a, True) if fast_math else canonical(sqrt(a))",
            "canonical(divide_f32(a, b, ftz))",
            "canonical(fma_f32(a, b, c, ftz))",
        ),
        "f64": ("sqrt_f64(a)", "divide_f64(a, b)", "fma_f64(a, b, c)"),
    }[real]
    doc = "The square root, correctly rounded." + " Fast math makes it approximate." * (real == "f32")
    yield exact(real, "sqrt", "T->T", root, doc, "1e-6^1e6")
    division = exact(real, "fdivide", "T T->T", quotient, "a / b, correctly rounded.", "-9:9 0.01^100", flushes=False)
    yield replace(division, fast_math="__fdividef") if real == "f32" else division
    yield exact(real, "fma", "T T T->T", fused, "a * b + c, rounded once.", flushes=False)
    yield exact(real, "fdim", "T T->T", "positive_difference(a, b)", "a - b if that is positive, and otherwise +0.")


def signs_and_order(real: str) -> Iterator[Function]:
    nan = "A float32 NaN becomes 0x7fffffff, and a float64 NaN keeps its sign."
    ties = "A number wins over NaN, and -0 is below +0."
    for overloaded, signature, kernel, doc in [
        ("abs", "T->T", "absolute_value(a)", f"The absolute value. {nan}"),
        ("min", "T T->T", "smaller(a, b)", f"The smaller of two floats. {ties}"),
        ("max", "T T->T", "larger(a, b)", f"The larger of two floats. {ties}"),
    ]:
        row = exact(real, f"f{overloaded}", signature, kernel, doc)
        yield from (row, replace(row, name=overloaded, libdevice=""))
    doc = "The bits of a with the sign of b, NaN included."
    yield exact(real, "copysign", "T T->T", "copy_sign(a, b)", doc, flushes=False)
    doc = "The neighbour of a in the direction of b, or b if they are equal."
    yield with_first_nan(exact(real, "nextafter", "T T->T", f"next_after(a, b, {FTZ[real]})", doc))


def classification(real: str) -> Iterator[Function]:
    for name, single, double, test, meaning in [
        ("isnan", "isnanf", "isnand", "a != a", "is NaN"),
        ("isinf", "isinff", "isinfd", "magnitude(a) == INFINITY", "is infinite"),
        ("isfinite", "finitef", "isfinited", "magnitude(a) < INFINITY", "is neither infinite nor NaN"),
        ("signbit", "signbitf", "signbitd", "sign_bit(a)", "has its sign bit set, zeros and NaN included"),
    ]:
        yield Function(
            name=name, family="exact", signature=f"{real}->bool", kernel=f"to_bool({test})", doc=f"Whether a {meaning}."
        )
        libdevice = f"__nv_{single if real == 'f32' else double}"
        yield Function(
            name=libdevice,
            family="exact",
            signature=f"{real}->i32",
            kernel=f"select({test}, i32(1), 0)",
            doc=f"1 if a {meaning}, and otherwise 0.",
            libdevice=libdevice,
        )


TOPICS = whole_numbers, exponents, remainders, arithmetic, signs_and_order, classification

GROUP = Group(
    sources=["policy", "arithmetic", "approximate", "cast", "float_parts", "remainder"],
    functions=[
        *(row for topic in TOPICS for real in ("f32", "f64") for row in topic(real)),
        Function(
            name="__saturatef",
            family="exact",
            signature="f32->f32",
            kernel="saturate(a)",
            doc="a clamped to [0, 1]. NaN and -0 give +0.",
            libdevice="__nv_saturatef",
            flushes=True,
            domain="-1:2",
        ),
    ],
)
