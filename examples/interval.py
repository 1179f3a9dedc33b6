"""The twin of interval.cu: directed rounding, helper functions, a loop and two results."""

from typing import Any, NamedTuple

import devmath
from devmath import __dadd_rd, __dadd_ru, __dmul_rd, __dmul_ru, fmax, fmin


class Interval(NamedTuple):
    low: Any
    high: Any


def add(a: Interval, b: Interval) -> Interval:
    return Interval(__dadd_rd(a.low, b.low), __dadd_ru(a.high, b.high))


def multiply(a: Interval, b: Interval) -> Interval:
    return Interval(
        fmin(*(fmin(__dmul_rd(end, b.low), __dmul_rd(end, b.high)) for end in a)),
        fmax(*(fmax(__dmul_ru(end, b.low), __dmul_ru(end, b.high)) for end in a)),
    )


@devmath.kernel
def interval(low: Any, high: Any) -> Interval:
    x, y = Interval(low, high), Interval(1, 1)
    for c in -2.5, 0.75, -3.0:
        y = add(multiply(y, x), Interval(c, c))
    return y
