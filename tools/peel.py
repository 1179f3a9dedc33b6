"""Recover a long Horner polynomial from recorded outputs, one coefficient at a time.

    bounds = Bounds.behind(lambda p: p * t, t, outputs)  # the outputs are t * P(t)
    coefficients, misses = peel(bounds, count=17)

For polynomials of 15 to 24 terms that decay slowly, such as the Bessel functions', where a joint
search (fit.py) stalls. Every step of Horner's rule is monotonic in the step before. So once the
first k coefficients are known, each output confines the partial sum that starts at coefficient k
to an interval, and the rounding noise of k steps is gone. A fit to these intervals confines
coefficient k to some thousands of values, and only the right one predicts the next step's roundings.

Bounds that are empty refute the guessed form before anything is fitted. The fit leaves about
`count / len(outputs)` of fresh inputs wrong: add the inputs on which the GPU disagrees, and repeat.
Needs a long double that is wider than a double.

Peeling stalls where late steps are noisier than early ones, as in float64 I0 and I1 above 11. Those
were settled from the other end, which this tool does not do. Over a narrow window of inputs, the
noisiest step's rounding error is a sawtooth whose frequency is the slope of its partial sum. A
Fourier transform of the residuals finds it, and wider windows then fix the sum itself.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from fit import Floats, Formula
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

MOST_TERMS = 24
MOST_ROWS = 100_000  # in one regression
MOST_CANDIDATES = 10_000  # for one coefficient
DRAWS = 200  # of the other coefficients, once one is chosen
PASSES = 4

_STEP = Formula("return fma(x, y, c[0]);", arity=2)
_VALUE = Formula(f"return horner(x, c, {MOST_TERMS});")
# y minus the unrounded polynomial, by the compensated Horner scheme.
_RESIDUAL = Formula(
    f"""real sum = 0, error = 0;
    for (int k = {MOST_TERMS - 1}; k >= 0; k--) {{
        real product = sum * x, next = product + c[k], part = next - product;
        error = error * x + (fma(sum, x, -product) + ((product - (next - part)) + (c[k] - part)));
        sum = next;
    }}
    return y - sum - error;""",
    arity=2,
)


def _padded(coefficients: Floats) -> Floats:
    return np.concatenate([coefficients, np.zeros(MOST_TERMS - len(coefficients), coefficients.dtype)])


def _first_reaching(function: Callable[[Floats], Floats], targets: Floats) -> Floats:
    """The least finite p with function(p) >= target, for a function that does not decrease."""
    signed = np.dtype(f"i{targets.itemsize}")

    def floats(ranks: NDArray[np.int64]) -> Floats:
        return np.copysign(np.abs(ranks).astype(signed).view(targets.dtype), ranks).astype(targets.dtype)

    above = np.full(len(targets), np.finfo(targets.dtype).max.view(signed), np.int64)
    below = -above
    for _ in range(8 * targets.itemsize):
        middle = (below >> 1) + (above >> 1) + (below & above & 1)
        reached = function(floats(middle)) >= targets
        below, above = np.where(reached, below, middle), np.where(reached, middle, above)
    return floats(above)


@dataclass(frozen=True)
class Bounds:
    """At each t, the polynomial's rounded value lies from `low` to `high`."""

    t: Floats
    low: Floats
    high: Floats

    @classmethod
    def behind(cls, finish: Callable[[Floats], Floats], t: Floats, outputs: Floats) -> Bounds:
        """Bounds on the p for which finish(p) gives the outputs. `finish` is monotonic in each element."""
        return cls(t, outputs, outputs)._preimage(finish)

    def _preimage(self, function: Callable[[Floats], Floats]) -> Bounds:
        large = np.full_like(self.t, 2.0**60)
        with np.errstate(all="ignore"):
            sign = np.where(function(large) >= function(-large), 1, -1).astype(self.t.dtype)
            least, most = np.sort([sign * self.low, sign * self.high], axis=0)
            low = _first_reaching(lambda p: sign * function(p), least)
            high = -_first_reaching(lambda p: -sign * function(-p), -most)
        return Bounds(self.t, low, high)

    def __len__(self) -> int:
        return len(self.t)

    def __getitem__(self, rows: slice | NDArray[np.intp] | NDArray[np.bool_]) -> Bounds:
        return Bounds(self.t[rows], self.low[rows], self.high[rows])

    def thinned(self) -> Bounds:
        return self[:: len(self) // MOST_ROWS + 1]

    def without(self, constant: Floats) -> Bounds:
        """Bounds on the next partial sum, given this one's constant term as an array of one."""
        inner = self._preimage(lambda p: _STEP(np.array([p, self.t]), constant))
        return inner[(inner.low <= inner.high) & (inner.high < 2.0**60) & (inner.low > -(2.0**60))]

    def misses(self, coefficients: Floats) -> int:
        values = _VALUE(self.t[None], _padded(coefficients))
        return int(np.count_nonzero((values < self.low) | (values > self.high)))

    def edges(self, coefficients: Floats) -> Floats:
        """Two rows: the least and the most by which the unrounded polynomial may be changed."""
        return np.array([
            _RESIDUAL(np.array([self.t, bound]), _padded(coefficients)).astype(np.float64)
            + (np.nextafter(bound, outward) - bound) / 2
            for bound, outward in ((self.low, -np.inf), (self.high, np.inf))
        ])  # fmt: skip

    def noise(self, coefficients: Floats) -> Floats:
        """The standard deviation that the roundings of the earlier steps leave in the last one."""
        t = self.t.astype(np.float64)
        partial, variance = np.full_like(t, coefficients[-1]), np.zeros_like(t)
        for coefficient in coefficients[-2:0:-1]:
            partial = partial * t + coefficient
            variance = (variance + np.spacing(partial.astype(self.t.dtype)).astype(np.float64) ** 2 / 12) * t * t
        return np.sqrt(variance)


class Basis:
    """Chebyshev polynomials over the inputs' range, in which the regressions are well conditioned."""

    def __init__(self, t: Floats) -> None:
        self.centre, self.radius = (float(t.max()) + float(t.min())) / 2, (float(t.max()) - float(t.min())) / 2
        self.grid = self.centre - self.radius * np.cos(np.linspace(0, np.pi, 400))

    def at(self, t: Floats, count: int) -> Floats:
        return chebyshev.chebvander((t.astype(np.float64) - self.centre) / self.radius, count - 1)

    def powers(self, count: int) -> Floats:
        """Column k is t**k in this basis."""
        columns = np.zeros((count, count), np.longdouble)
        for k in range(count):
            columns[: k + 1, k] = chebyshev.chebpow(np.array([self.centre, self.radius], np.longdouble), k, count)
        return columns


class Estimate:
    """A Gaussian for the coefficients: `origin` plus `change`, with the given precision in the basis."""

    def __init__(self, basis: Basis, origin: Floats, change: Floats, precision: Floats) -> None:
        count, root = len(origin), np.linalg.cholesky(precision).T
        self.origin = origin
        self.curve_error = np.linalg.norm(np.linalg.solve(root.T, basis.at(basis.grid, count).T), axis=0)
        # Orthogonalised from the highest power down, row k gives coefficient k in terms of those below.
        columns, self.rows = root @ basis.powers(count), np.zeros((count, count), np.longdouble)
        for k in reversed(range(count)):
            for _ in range(2):
                overlap = columns[:, k + 1 :].T @ columns[:, k]
                columns[:, k] -= columns[:, k + 1 :] @ overlap
                self.rows[k + 1 :, k] += overlap
            self.rows[k, k] = np.linalg.norm(columns[:, k])
            columns[:, k] /= self.rows[k, k]
        self.targets = columns.T @ (root @ change)
        self.first, self.first_error = origin[0] + self.targets[0] / self.rows[0, 0], float(1 / self.rows[0, 0])

    def completed(self, firsts: Floats, spread: float = 0) -> Floats:
        """For each constant term, the other coefficients, rounded in turn: the likeliest, or a draw around them."""
        targets = self.targets + np.random.default_rng(0).normal(0, spread, (len(firsts), len(self.origin)))
        rounded = np.zeros((len(firsts), len(self.origin)), self.origin.dtype)
        rounded[:, 0] = firsts
        for k in range(1, len(self.origin)):
            changes = rounded[:, :k].astype(np.longdouble) - self.origin[:k]
            rounded[:, k] = self.origin[k] + (targets[:, k] - changes @ self.rows[k, :k]) / self.rows[k, k]
        return rounded

    def likeliest(self) -> Floats:
        return self.completed(np.array([self.first])).ravel()

    def candidates(self) -> Floats:
        reach = 5 * self.first_error + 2 * abs(np.spacing(self.origin[0]))
        firsts = (self.first + np.linspace(-reach, reach, MOST_CANDIDATES)).astype(self.origin.dtype)
        return self.completed(np.unique(firsts))

    def draws(self, first: float) -> Floats:
        return self.completed(np.full(DRAWS, first), spread=0.7)


def _fit_centres(bounds: Bounds, basis: Basis, count: int) -> Estimate:
    """Least squares through the intervals' centres, refined until it is good to the last place."""
    coefficients, terms = np.zeros(count, bounds.t.dtype), basis.at(bounds.t, count)
    widths = bounds.high.astype(np.float64) - bounds.low + np.abs(np.spacing(bounds.low))
    for _ in range(4):
        errors = np.hypot(widths / np.sqrt(12), bounds.noise(coefficients))
        design, centres = terms / errors[:, None], bounds.edges(coefficients).mean(axis=0) / errors
        precision = design.T @ design
        estimate = Estimate(basis, coefficients, np.linalg.solve(precision, design.T @ centres), precision)
        coefficients = estimate.likeliest()
    return estimate


def _fit_edges(bounds: Bounds, basis: Basis, origin: Floats, curve_error: Floats) -> tuple[Estimate, Bounds]:
    """A fit that penalises only coming near an interval's edge, and the samples that are near one."""
    count, (low, high), noise = len(origin), bounds.edges(origin), bounds.noise(origin)
    doubt = np.interp(bounds.t, basis.grid, curve_error)
    distance = np.abs(np.minimum(-low, high)) / (4 * noise + 10 * doubt)
    near = np.flatnonzero(distance <= max(1, np.sort(distance)[:6 * count][-1]))  # fmt: skip
    near = near[:: len(near) // MOST_ROWS + 1]
    blur = np.hypot(noise[near], 2 * doubt[near])
    design, low, high = basis.at(bounds.t[near], count) / blur[:, None], low[near] / blur + 1.5, high[near] / blur - 1.5
    anchor = basis.at(basis.grid, count) / curve_error[:, None]
    prior = anchor.T @ anchor / (20 * len(anchor))

    def loss(change: Floats) -> float:
        moved = design @ change
        return float(
            np.sum(np.maximum(low - moved, 0) ** 2 + np.maximum(moved - high, 0) ** 2) + change @ prior @ change
        )

    change = np.zeros(count)
    for _ in range(8):
        under, over = np.maximum(low - design @ change, 0), np.maximum(design @ change - high, 0)
        precision = (design.T * (np.sign(under) + np.sign(over))) @ design + prior
        step = np.linalg.solve(precision, design.T @ (under - over) - prior @ change)
        change = min((change + step / 2**k for k in range(8)), key=loss)
    return Estimate(basis, origin, change, precision / 1.5), bounds[near]


def _tune(bounds: Bounds, coefficients: Floats, k: int, reach: float) -> Floats:
    """Searches along one coefficient. A tiny one has too many values to try, but acts like a real number."""
    for scale in reach / 8.0 ** np.arange(10):
        trials = np.tile(coefficients, (9, 1))
        trials[:, k] += scale * np.array([0, 1, -1, 2, -2, 4, -4, 8, -8]) / 8
        coefficients = min(trials, key=bounds.misses)
    return coefficients


def _descend(bounds: Bounds, basis: Basis, start: Floats, curve_error: Floats) -> Floats:
    """Settles each coefficient in turn, and returns the best polynomial met on the way."""
    current, best, inner, tiny = start.copy(), start, bounds, {}
    for k in range(len(start) - 1):
        tail = current[k:]
        for _ in range(4):
            estimate, near = _fit_edges(inner, basis, tail, curve_error)
            tail, curve_error = estimate.likeliest(), np.maximum(estimate.curve_error, curve_error / 4)
        current[k:] = min([current[k:].copy(), *estimate.candidates()], key=near.misses)
        current[k:] = min([current[k:].copy(), *estimate.draws(current[k])], key=near.misses)
        if 10 * estimate.first_error > MOST_CANDIDATES * abs(np.spacing(current[k])):
            tiny[k] = estimate.first_error
        best = min(best, current.copy(), key=bounds.misses)
        if bounds.misses(best) == 0:
            return best
        inner = inner.without(current[k : k + 1])
        curve_error = curve_error / np.maximum(np.abs(basis.grid), basis.radius / len(start))
    for k, error in tiny.items():
        best = _tune(bounds, best, k, 3 * error)
    return best


def peel(bounds: Bounds, count: int, start: Floats | None = None) -> tuple[Floats, int]:
    """The `count` coefficients, from the constant term up, and the number of bounds that they miss."""
    if empty := np.count_nonzero(bounds.low > bounds.high):
        raise ValueError(f"{empty} outputs cannot come from this form, whatever the polynomial")
    if not 2 <= count <= MOST_TERMS:
        raise ValueError(f"count must be from 2 to {MOST_TERMS}, not {count}")
    basis = Basis(bounds.t)
    estimate = _fit_centres(bounds.thinned(), basis, count)
    best = estimate.likeliest() if start is None else np.asarray(start, bounds.t.dtype)
    for _ in range(PASSES):
        if bounds.misses(best) == 0:
            break
        best = _descend(bounds, basis, best, estimate.curve_error)
    return best, bounds.misses(best)
