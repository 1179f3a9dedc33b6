"""Fuses products into sums as LLVM does, in kernels that are run one operation at a time.

A value remembers how it was made, so that a sum can take a product unrounded. The rules were measured on an H100.
"""

import itertools
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from .._intrinsics import LOGARITHM_FACTORS, RECIPROCAL
from ._instructions import cast, compute, function

_clock = itertools.count(1)

Minus = Callable[[Any], Any]
"""How a compiler negates. Triton flips the sign of a NaN, and NVVM does not."""

# Later choices: a product that has other uses, and one that only the assembler can fuse,
# because it is part of a division or comes from an earlier basic block.
SHARED, LEFT_TO_ASSEMBLER = 1, 2

SHORT_FUNCTION = re.compile(r"__nv_((exp2|r?sqrt)f|(floor|ceil|trunc|rint|fabs|fmin|fmax)f?)")
BRANCHING_FUNCTION = re.compile(r"__nv_(sin|cos|tan)f?")


class _Position(threading.local):
    block = 0
    """Counts the basic blocks that a kernel's thread has left."""


_position = _Position()


@dataclass(slots=True)
class Term:
    value: Any
    rank: tuple[int, int] = (0, 0)
    """When the last load that it depends on ran, and the operations since. It is (0, 0) for a constant."""
    factors: tuple[Any, Any] | None = None
    negative: bool = False
    """It is a product with a minus sign, so that adding it is compiled as a subtraction."""
    choice: int = 0
    """Of two products in a sum, the one with the lower choice fuses."""
    widened: Self | None = None
    """What it was before a cast to a wider type."""
    narrowed: Self | None = None
    """For a sum of widened values, the sum in their own type, which takes the place of a cast back."""
    block: int = field(default_factory=lambda: _position.block)

    @property
    def is_constant(self) -> bool:
        return self.rank == (0, 0)

    def moved(self, move: Callable[[Any], Any]) -> Self:
        """With its elements rearranged, which takes no instruction."""
        factors = self.factors and (move(self.factors[0]), move(self.factors[1]))
        return replace(self, value=move(self.value), factors=factors, widened=None, narrowed=None)


def loaded(value: Any) -> Term:
    return Term(value, (next(_clock), 0))


def derived(value: Any, *operands: Term, **history: Any) -> Term:
    time, depth = max(operand.rank for operand in operands)
    return Term(value, (time, depth + bool(time)), **history)


def converted(x: Term, dtype: np.dtype) -> Term:
    if x.narrowed and x.narrowed.value.dtype == dtype:
        return x.narrowed
    widens = x.value.dtype.kind not in "iub" and dtype.kind == "f" and dtype.itemsize > x.value.itemsize
    return derived(cast(x.value, dtype), x, widened=x if widens else None)


def negation(x: Term, minus: Minus) -> Term:
    factors = x.factors and (minus(x.factors[0]), x.factors[1])
    return replace(x, value=minus(x.value), factors=factors, negative=not x.negative, widened=None, narrowed=None)


def product(x: Term, y: Term) -> Term:
    value = compute("multiply", x.value, y.value)
    constant, other = (x, y) if x.is_constant else (y, x)
    if other.is_constant:
        return Term(value)
    scale = float(constant.value.flat[0]) if constant.is_constant else 0
    if scale == 1 and other.factors:
        return other
    return derived(value, x, y, factors=(x.value, y.value), negative=scale < 0)


def approximate_quotient(x: Term, y: Term, full_range: bool) -> Term:
    """div.full or div.approx: x times the reciprocal of y, with both scaled where y is extreme."""
    size = abs(y.value)
    scale = np.select([size < 2.0**-126, full_range & (size > 2.0**126)], [2.0**24, 0.25], 1).astype(np.float32)
    factors = compute("multiply", x.value, scale), function(RECIPROCAL)(compute("multiply", y.value, scale))
    folded = x.is_constant and y.is_constant
    return derived(compute("multiply", *factors), x, y, factors=None if folded else factors, choice=LEFT_TO_ASSEMBLER)


def library_result(symbol: str, value: Any, operands: list[Term], flushing: bool) -> Term:
    if all(operand.is_constant for operand in operands):
        return Term(value)
    if symbol in LOGARITHM_FACTORS:
        logarithm = function(f"ptx.lg2_approx{'_ftz' * flushing}_f32")(operands[0].value)
        return derived(value, *operands, factors=(logarithm, np.full_like(logarithm, LOGARITHM_FACTORS[symbol])[()]))
    if symbol == "__nv_fast_fdividef" and not flushing:
        return approximate_quotient(operands[0], operands[1], full_range=False)
    _position.block += bool(BRANCHING_FUNCTION.fullmatch(symbol))
    # The code of a long function outranks the loads before it.
    return derived(value, *operands) if SHORT_FUNCTION.fullmatch(symbol) else loaded(value)


def _narrow(x: Term, dtype: np.dtype) -> Term | None:
    if x.is_constant:
        narrow = cast(x.value, dtype)
        return Term(narrow) if np.array_equal(cast(narrow, x.value.dtype), x.value) else None
    return x.widened if x.widened and x.widened.value.dtype == dtype else None


def total(x: Term, y: Term, subtract: bool, minus: Minus) -> Term:
    """x + y or x - y. LLVM sorts the operands of an addition by rank, and fuses the first that is a product."""

    def preference(term: Term) -> tuple[Any, ...]:
        choice = term.choice if term.block == _position.block else LEFT_TO_ASSEMBLER
        return (choice,) if subtract else (choice, term.negative, term.rank)

    chosen = min((term for term in (x, y) if term.factors), key=preference, default=None)
    if chosen is None or chosen.factors is None:
        value = compute("subtract" if subtract else "add", x.value, y.value)
    elif chosen is x:
        value = compute("fma", *chosen.factors, minus(y.value) if subtract else y.value)
    else:
        left, right = chosen.factors
        value = compute("fma", minus(left) if subtract else left, right, x.value)

    result = derived(value, x, y)
    if source := next((term.widened for term in (x, y) if term.widened and term.widened.factors), None):
        narrow_x, narrow_y = (_narrow(term, source.value.dtype) for term in (x, y))
        if narrow_x and narrow_y:
            result.narrowed = total(narrow_x, narrow_y, subtract, minus)
    return result
