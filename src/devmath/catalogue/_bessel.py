"""The Bessel functions' rows, which are the same in both precisions."""

from collections.abc import Iterator
from typing import Literal

from ._library import library
from ._schema import Function, Group

# The time for one element grows with the order, and a call can only be interrupted between blocks.
HIGHEST_ORDER = 100_000

_POLE = "-inf at zero, NaN below, and 0 at infinity."
_ORDERS = f"A negative order gives NaN, and one above {HIGHEST_ORDER:,} raises ValueError."
# Inside float64 J and Y of orders 0 and 1, the operand's NaN meets that of the reciprocal's seed.
# The `cuda` statements pin the first, so that comparisons with a GPU do not depend on register allocation.
_EITHER_NAN = (
    " A NaN keeps its payload; on the GPU it may instead become 0x7fffffff00000000, depending on the calling kernel."
)


def _rows(real: str) -> Iterator[Function]:
    single = real == "f32"
    suffix, cost = ("f", 1.0) if single else ("", 3.0)
    ftz, fast_math = ("ftz", "fast_math") if single else ("False", "False")
    nan_note = "" if single else _EITHER_NAN
    for name, kernel, doc, domain in [
        ("j0", "bessel_j0(a)", "first kind, of order 0. 0 at infinity.", "0:30"),
        ("j1", f"bessel_j1(a, {ftz})", "first kind, of order 1. 0 at infinity.", "0:30"),
        ("y0", "bessel_y0(a)", f"second kind, of order 0. {_POLE}", "0.1:30"),
        ("y1", f"bessel_y1(a, {fast_math})", f"second kind, of order 1. {_POLE}", "0.1:30"),
    ]:
        yield library(
            name + suffix,
            f"{real}->{real}",
            f"Bessel function of the {doc}{nan_note}",
            domain,
            cost,
            kernel=kernel,
            cuda="" if single else f"r = isnan(a) ? a + a : {name}(a)",
        )
    for name, doc in [
        ("jn", "first kind, of order a, at b. From order 2 on, a zero or tiny b gives NaN."),
        ("yn", f"second kind, of order a, at b. {_POLE}"),
    ]:
        yield library(
            name + suffix,
            f"i32[-2..60] {real}->{real}",
            f"Bessel function of the {doc} {_ORDERS} Orders 0 and 1 give the bits of "
            f"{name[0]}0{suffix} and {name[0]}1{suffix}.",
            "2:20 0.1:30",
            8 * cost,
            kernel=f"bessel_{name}(a, b, {ftz}, {fast_math})",
            limits={0: range(-(2**31), HIGHEST_ORDER + 1)},
            cuda="" if single else f"r = isnan(b) && (a == 0 || a == 1) ? b + b : {name}(a, b)",
        )
    for order, kernel in enumerate(["bessel_i0(a)", f"bessel_i1(a, {ftz})"]):
        doc = f"Modified Bessel function of the first kind, of order {order}."
        yield library(f"cyl_bessel_i{order}{suffix}", f"{real}->{real}", doc, "0:30", 0.7 * cost, kernel=kernel)


def bessel_group(real: Literal["f32", "f64"]) -> Group:
    return Group(
        sources=["bessel", "bessel_recurrence", "modified_bessel"],
        interleave=4 if real == "f32" else 2,
        functions=list(_rows(real)),
    )
