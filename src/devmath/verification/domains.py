"""Random numbers from the functions' domains, for measuring errors and times. No recording depends on them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from .._kinds import FLOATS, dtype_of
from ..catalogue import Function
from . import samples

Columns = Sequence[np.ndarray]

VECTOR_LENGTH = 8  # for norm and rnorm


def draw(random: np.random.Generator, span: str, size: int, dtype: DTypeLike) -> np.ndarray:
    """`span` is "low:high" (uniform), "low^high" (log-uniform) or "bits" (any bit pattern)."""
    if span == "bits":
        return np.frombuffer(random.bytes(size * np.dtype(dtype).itemsize), dtype)
    low, high = map(float, span.replace("^", ":").split(":"))
    values = np.exp(random.uniform(np.log(low), np.log(high), size)) if "^" in span else random.uniform(low, high, size)
    return values.astype(dtype)


def input_kinds(function: Function) -> tuple[str, ...]:
    return function.outputs * VECTOR_LENGTH if function.generalised else function.inputs


def regular(columns: Columns) -> list[np.ndarray]:
    """Leaves out zeros, infinities and NaNs, where a result is a convention that only the recordings can check."""
    with np.errstate(invalid="ignore"):
        usable = [np.isfinite(column) & ((column != 0) | (column.dtype.kind == "i")) for column in columns]
    kept = np.all(usable, axis=0)
    return [column[kept] for column in columns]


def random_inputs(function: Function, size: int, random: np.random.Generator) -> list[np.ndarray]:
    """Half come from the function's ordinary domain, and half are any bit pattern."""
    kinds, half = input_kinds(function), size // 2
    columns = []
    for kind, span in zip(kinds, function.domain.split() or ["-10:10"] * len(kinds), strict=True):
        column = draw(random, span, size, dtype_of(kind))
        if kind in FLOATS:
            column[:half] = draw(random, "bits", half, column.dtype)
        columns.append(column)
    if function.name in ("jnf", "jn"):  # the one order with a documented bound, on both sides of its first zero
        columns[0][::4] = 128
        columns[1][half::4] *= 16
    return columns


def varied_inputs(function: Function, size: int, seed: int) -> list[np.ndarray]:
    """Random inputs, and as many from the recordings' sample, which aims at the ends of the formats and at 1."""
    random, kinds = np.random.default_rng(seed), input_kinds(function)
    specs = kinds if function.generalised else function.input_specs
    # A column's first half holds the special values.
    aimed = [samples.column(spec, k, seed, size)[size // 2 :].view(dtype_of(kinds[k])) for k, spec in enumerate(specs)]
    return regular(list(map(np.concatenate, zip(random_inputs(function, size // 2, random), aimed, strict=True))))
