"""Signs, minima, maxima, classification and comparisons of half and bfloat16."""

from collections.abc import Iterator

from ._half_formats import FORMATS, HalfFormat
from ._schema import Function, Group

# CUDA's name, the operator, the kernels' relation, and the order of its operands.
RELATIONS = [
    ("eq", "==", "EQUAL", "a", "b"),
    ("ne", "!=", "UNEQUAL", "a", "b"),
    ("lt", "<", "LESS", "a", "b"),
    ("le", "<=", "LESS_OR_EQUAL", "a", "b"),
    ("gt", ">", "LESS", "b", "a"),
    ("ge", ">=", "LESS_OR_EQUAL", "b", "a"),
]


def signs_and_extrema(f: HalfFormat) -> Iterator[Function]:
    for stem, value, formula in ("neg", "a ^ SIGN_16", "-a"), ("abs", "a & MAGNITUDE_16", "|a|"):
        kernel = f"canonical_half({value}, {f.constant})"
        yield from f.single_and_paired(f"__h{stem}", f"__h{stem}2", 1, kernel, f"{formula}. NaN gives 0x7fff.")
    for stem, which in ("max", "greater"), ("min", "lesser"):
        for suffix, nan in ("", "One NaN is ignored, and two give 0x7fff"), ("_nan", "Any NaN gives 0x7fff"):
            kernel = f"extremum(a, b, {stem == 'max'}, {bool(suffix)}, {f.constant})"
            doc = f"The {which} of a and b, with -0 below +0. {nan}."
            yield from f.single_and_paired(f"__h{stem}{suffix}", f"__h{stem}2{suffix}", 2, kernel, doc)


def classification(f: HalfFormat) -> Iterator[Function]:
    test = f"is_nan(as_i16(a), {f.constant})"
    yield f.row("__hisnan", f"{f.kind}->bool", f"to_bool(as_u16({test}))", "Whether a is NaN.")
    doc = "1.0 in each lane that is NaN, and 0.0 in the others."
    yield f.row("__hisnan2", f"{f.pair}->{f.pair}", f"one_where({test}, {f.constant})", doc, lanewise=True)
    doc = "1 for +infinity, -1 for -infinity, and 0 for anything else."
    yield f.row("__hisinf", f"{f.kind}->i32", f"infinity_sign(a, {f.constant})", doc)


def comparisons(f: HalfFormat) -> Iterator[Function]:
    singles, pairs = f"{f.kind} {f.kind}", f"{f.pair} {f.pair}"
    for unordered in False, True:
        for stem, operator, relation, first, second in RELATIONS:
            name = stem + "u" * unordered
            claim = f"a {operator} b{', or either is NaN' if unordered else ', and neither is NaN'}"
            test, paired_test = (
                f"compare(as_{lanes}({first}), as_{lanes}({second}), {relation}, {unordered}, {f.constant})"
                for lanes in ("i16", "i16x2")
            )
            yield f.row(f"__h{name}", f"{singles}->bool", f"to_bool(as_u16({test}))", f"Whether {claim}.")
            doc = f"Whether, in both lanes, {claim}."
            yield f.row(f"__hb{name}2", f"{pairs}->bool", f"in_both_lanes({paired_test})", doc)
            doc = f"1.0 in each lane where {claim}, and 0.0 in the others."
            yield f.row(f"__h{name}2", f"{pairs}->{f.pair}", f"one_where({test}, {f.constant})", doc, lanewise=True)
            doc = f"0xffff in each lane where {claim}, and 0 in the others."
            yield f.row(f"__h{name}2_mask", f"{pairs}->u32", f"as_u32({paired_test})", doc)


GROUP = Group(
    sources=["formats", "half_order"],
    interleave=2,
    functions=[row for f in FORMATS for rows in (signs_and_extrema, classification, comparisons) for row in rows(f)],
)
