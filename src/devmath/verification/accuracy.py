"""Measures how far a function's results are from the exact values. Needs mpmath."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import ml_dtypes
import numpy as np

from .. import catalogue
from .._kinds import dtype_of
from .._names import ufunc_for
from ..catalogue import Function
from ..testing import ulp_distance
from . import references
from .bounds import Bound, Measure, bounds_of
from .domains import Columns, input_kinds

APPROXIMATE_FAMILIES = ("library32", "library64", "fast", "ptx", "ptx64")


def approximate_functions() -> list[Function]:
    rows = catalogue.public_functions()
    return [row for row in rows if row.family in APPROXIMATE_FAMILIES and not row.name.startswith("ptx.cvt_")]


class Errors(NamedTuple):
    """One output beside its exact values."""

    results: np.ndarray
    exact: np.ndarray
    """Rounded to float64."""
    remainder: np.ndarray | float = 0.0
    """What that rounding lost, in units of float64's last place."""

    def in_ulps(self) -> np.ndarray:
        """The signed error, in units of the last place that the exact value has in the results' format."""
        info = ml_dtypes.finfo(self.results.dtype)
        binade = (self.exact.view(np.int64) & 0x7FF << 52).view(np.float64)
        with np.errstate(all="ignore"):
            error = (self.results.astype(float) - self.exact) / (np.maximum(binade, float(info.tiny)) * float(info.eps))
        return np.asarray(error - self.remainder * 2.0 ** (info.nmant - 52))

    def size(self, measure: Measure) -> np.ndarray:
        """An overflow is no error if the exact value overflows too. A NaN for a number is an infinite one."""
        with np.errstate(all="ignore"):
            rounded = self.exact.astype(self.results.dtype)
            if measure == "ulp":
                error = ulp_distance(self.results, rounded).astype(float)
            else:
                error = abs(self.results.astype(float) - self.exact) / (abs(self.exact) if measure == "relative" else 1)
                error[np.isinf(rounded) & (self.results == rounded)] = 0
            error[np.isnan(self.results)] = np.inf
        return np.asarray(error)


def _call(ufunc: np.ufunc, columns: Columns) -> tuple[np.ndarray, ...]:
    results = ufunc(*([np.stack(columns, axis=-1)] if ufunc.signature else columns))
    return results if isinstance(results, tuple) else (results,)


def against_mpmath(function: Function, columns: Columns, ufunc: np.ufunc | None = None) -> list[Errors]:
    """`ufunc` may be another build of the function than the default one."""
    results = _call(ufunc or ufunc_for(function.name), columns)
    return [
        Errors(output, *exact) for output, exact in zip(results, references.evaluate(function, columns), strict=True)
    ]


def against_float64(function: Function, columns: Columns) -> list[Errors]:
    """For the narrower formats, devmath's float64 function is a reference that is thousands of times faster."""
    names = function.name, references.reference_name(function) or function.name
    return [Errors(*pair) for pair in zip(*(_call(ufunc_for(name), columns) for name in names), strict=True)]


class Worst(NamedTuple):
    """The result that comes nearest to a bound, or goes furthest past it."""

    share: float
    """The error as a share of the bound."""
    ulps: float
    """The distance from the exact value."""
    error: float
    """In the bound's measure."""
    arguments: list[float]


def _worst(function: Function, bound: Bound, columns: Columns, outputs: list[Errors]) -> Iterator[Worst]:
    arguments = [column.astype(float) for column in columns]
    for errors in outputs:
        with np.errstate(all="ignore"):
            judged = bound.region.contains(*arguments) & ~np.isnan(errors.exact)
            if "ftz" in function.name or function.name == "__nv_rcp64h":
                tiny = float(ml_dtypes.finfo(errors.results.dtype).tiny)
                judged &= np.all([abs(values) >= tiny for values in (*arguments, errors.exact)], axis=0)
            size = errors.size(bound.measure)
            shares = np.where(judged, size / bound.limit(*arguments), -1)
        if judged.any():
            ties = np.flatnonzero(shares == shares.max())
            ulps = np.nan_to_num(abs(errors.in_ulps()[ties]), posinf=0)
            row = ties[ulps.argmax()]
            yield Worst(float(shares[row]), float(ulps.max()), float(size[row]), [float(x[row]) for x in arguments])


def worst_errors(function: Function, columns: Columns, outputs: list[Errors]) -> dict[Bound, Worst]:
    """For each of the function's bounds whose range holds some of the inputs."""
    found = {bound: list(_worst(function, bound, columns, outputs)) for bound in bounds_of(function.name)}
    return {bound: max(by_output) for bound, by_output in found.items() if by_output}


def worst_among(function: Function, rows: Sequence[Sequence[float]]) -> dict[Bound, Worst]:
    """Judges these lists of arguments with mpmath."""
    kinds = input_kinds(function)
    columns = [np.array(values).astype(dtype_of(kind)) for values, kind in zip(np.transpose(rows), kinds, strict=True)]
    return worst_errors(function, columns, against_mpmath(function, columns))
