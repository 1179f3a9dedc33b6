"""Recover the constants of a guessed formula from a function's recorded outputs.

    formula = Formula("real s = x * x; return fma(horner(s, c, 7) * s, x, x);")
    result = recover(formula, [x], outputs, start=taylor_coefficients)

Works for float32 and float64, and needs NumPy and a C compiler. docs/fitting.md explains the
method and how to read a fit that fails; fit_example.py is a complete use.
"""

from __future__ import annotations

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

BINS = 64  # stretches of the first argument, each with its own noise level
SMOOTH_SAMPLES = 20_000  # enough for the first guess, which only has to come within an ULP
FRAGILE_SAMPLES = 20_000  # the most inputs on which one round compares its candidates
CANDIDATES = 600  # per round
POLISH_TRIALS = 50_000

SOURCE = """
#include <stdint.h>
#include <string.h>
#include <tgmath.h>
typedef {real} real;
#undef fma /* tgmath's would compute in double if any operand were an integer literal */
#define fma(a, b, c) _Generic((real)0, float: fmaf, double: fma)(a, b, c)
static inline real horner(real x, const real *c, int count) {{
    real sum = c[count - 1];
    for (int k = count - 2; k >= 0; k--) sum = fma(sum, x, c[k]);
    return sum;
}}
{prelude}
static inline real formula(const real *c, {parameters}) {{ {body} }}
void evaluate(long n, const real *in, const real *c, real *restrict out) {{
    for (long i = 0; i < n; i++) out[i] = formula(c, {arguments});
}}
"""


class Formula:
    """A C function body over the arguments `x`, `y`, `z`, `w` and the constants `c[]`.

    `real` is the type of the outputs, and `horner(x, c, count)` a polynomial that starts with
    its constant term. Nothing is contracted: write each `fma`. A float32 formula is also run
    in float64 for its derivatives, so write literals as `(real)0.5`, and round with `rint`.
    `prelude` is C source for helpers.
    """

    def __init__(self, body: str, arity: int = 1, prelude: str = "") -> None:
        self._loops = {
            np.dtype(dtype): _compile(
                SOURCE.format(
                    real=real,
                    prelude=prelude,
                    body=body,
                    parameters=", ".join(f"real {name}" for name in "xyzw"[:arity]),
                    arguments=", ".join(f"in[{k} * n + i]" for k in range(arity)),
                )
            )
            for dtype, real in ((np.float32, "float"), (np.float64, "double"))
        }

    def __call__(self, inputs: Floats, constants: Floats) -> Floats:
        """Evaluate in the type of `constants`. `inputs` has one row per argument."""
        inputs = np.ascontiguousarray(inputs, constants.dtype)
        constants = np.ascontiguousarray(constants)
        out = np.empty(inputs.shape[1], constants.dtype)
        self._loops[out.dtype](out.size, inputs.ctypes.data, constants.ctypes.data, out.ctypes.data)
        return out


def _compile(source: str) -> Callable[[int, int, int, int], None]:
    with tempfile.TemporaryDirectory() as folder:
        library = str(Path(folder, "formula.so"))
        flags = ["-O3", "-march=native", "-ffp-contract=off", "-fno-math-errno", "-shared", "-fPIC"]
        command = [os.environ.get("CC", "cc"), *flags, "-xc", "-", "-lm", "-o", library]
        subprocess.run(command, input=source, text=True, check=True)
        loop = ctypes.CDLL(library).evaluate
    loop.argtypes = [ctypes.c_long, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p]
    loop.restype = None
    return loop


@dataclass(frozen=True)
class Recording:
    """Inputs, one row per argument, and the finite outputs that the GPU gave for them."""

    inputs: Floats
    outputs: Floats

    @classmethod
    def of(cls, columns: Sequence[Floats], outputs: Floats) -> Recording:
        if not np.isfinite(outputs).all():
            raise ValueError("only finite outputs can be fitted: leave the special values out")
        return cls(np.array(columns, outputs.dtype), outputs)

    def __len__(self) -> int:
        return len(self.outputs)

    def __getitem__(self, rows: slice | NDArray[np.intp] | NDArray[np.bool_]) -> Recording:
        return Recording(np.ascontiguousarray(self.inputs[:, rows]), self.outputs[rows])

    def thinned(self, count: int) -> Recording:
        return self[:: max(1, len(self) // count)]

    def in_ulps(self, differences: Floats) -> Floats:
        return differences.astype(np.float64) / np.spacing(np.abs(self.outputs))

    def errors(self, formula: Formula, constants: Floats) -> Floats:
        return self.in_ulps(self.outputs - formula(self.inputs, constants))

    def misses(self, formula: Formula, constants: Floats) -> NDArray[np.bool_]:
        return np.not_equal(formula(self.inputs, constants), self.outputs)


@dataclass(frozen=True)
class Result:
    constants: Floats
    misses: int

    def __str__(self) -> str:
        return "\n".join([f"{self.misses} misses", *(float(c).hex() for c in self.constants)])


def recover(
    formula: Formula, columns: Sequence[Floats], outputs: Floats, start: Sequence[float], rounds: int = 20
) -> Result:
    """The constants that reproduce the most outputs. Taylor coefficients will do for `start`."""
    recording = Recording.of(columns, outputs)
    random = np.random.default_rng(0)
    constants = _smooth_fit(formula, recording.thinned(SMOOTH_SAMPLES), start).astype(outputs.dtype)
    model = _LinearModel(formula, recording, constants)
    # Rounding the constants one by one spoilt the smooth fit; the lattice rounds them together.
    constants = model.estimate(constants, recording, len(recording)).likeliest()

    best = Result(constants, len(recording) + 1)
    fragile = np.zeros(len(recording), bool)  # inputs that some plausible constants get wrong
    for _ in range(rounds):
        wrong = recording.misses(formula, constants)
        best = min(best, Result(constants, int(wrong.sum())), key=lambda result: result.misses)
        if not best.misses:
            break
        estimate = model.estimate(constants, recording[wrong], len(recording))
        fragile |= wrong
        for _ in range(4):
            fragile |= recording.misses(formula, estimate.nearest(estimate.centre + estimate.noise(random)))
        constants = _search(formula, recording[fragile].thinned(FRAGILE_SAMPLES), estimate, random)
    return best


def refine(formula: Formula, constants: Floats, sample: Recording, disagreements: Recording, compared: int) -> Floats:
    """Better constants, from all the disagreements among `compared` inputs tried beside the GPU.

    `sample` holds some 20,000 inputs drawn like those. With some hundreds of disagreements, one
    step divides their rate by about ten; then compare more inputs, and repeat.
    """
    return _LinearModel(formula, sample, constants).estimate(constants, disagreements, compared).likeliest()


def polish(formula: Formula, constants: Floats, sample: Recording, hard: Recording, miss_rate: float) -> Result:
    """Walk the lattice until the `hard` inputs, the disagreements of every comparison so far, all match.

    This finishes what `refine` leaves: a few dozen disagreements, or a rate that has stopped falling.
    Those of earlier constants matter as much as the latest, because they keep the walk from overshooting.
    `miss_rate`, that of `constants` on fresh inputs, sets the length of the steps.
    """
    random = np.random.default_rng(0)
    # With unit weights, a step of 1e-9 moves the outputs by that many ULPs, and so changes one in a billion.
    lattice = _Estimate(constants, _LinearModel(formula, sample, constants).metric(np.ones(BINS)), 0 * constants)
    point, best = lattice.centre, Result(constants, int(hard.misses(formula, constants).sum()))
    for _ in range(POLISH_TRIALS):
        if not best.misses:
            break
        size = miss_rate * 10 ** random.uniform(-3.5, 0.5)
        step = size * random.normal(size=point.size) * (random.random(point.size) < 0.6)
        candidate = lattice.nearest(point + step)
        if (count := int(hard.misses(formula, candidate).sum())) <= best.misses:
            point, best = lattice.position(candidate), Result(candidate, count)
    return best


def _slopes(formula: Formula, recording: Recording, constants: Floats) -> Floats:
    """Each output's derivative in ULPs by each constant, from central differences in float64."""
    origin = constants.astype(np.float64)
    probe = recording.thinned(2000)
    # A step that moves the outputs by 2^-25 of their size drowns the rounding and is still linear.
    wanted = 2.0**-25 / np.finfo(recording.outputs.dtype).eps

    def change(part: Recording, step: Floats) -> Floats:
        return part.in_ulps(formula(part.inputs, origin + step) - formula(part.inputs, origin - step))

    columns = []
    for value, axis in zip(origin, np.eye(origin.size), strict=True):
        step = abs(value) * 2.0**-30 or 2.0**-70
        for _ in range(4):
            step *= wanted / max(np.quantile(np.abs(change(probe, step * axis)), 0.98), wanted * 2.0**-20)
        columns.append(change(recording, step * axis) / ((value + step) - (value - step)))
    return np.stack(columns, axis=1)


def _smooth_fit(formula: Formula, recording: Recording, start: Sequence[float]) -> Floats:
    """Gauss-Newton on the errors in ULPs, with the constants as real numbers."""
    constants = np.array(start, np.float64)
    for _ in range(4):
        q, r = np.linalg.qr(_slopes(formula, recording, constants))
        constants += np.linalg.solve(r, q.T @ recording.errors(formula, constants))
    return constants


class _LinearModel:
    """How the outputs respond to the constants, near a good guess.

    The residuals are those of the formula as rounded, not of a smooth version of it. Their mean
    is still linear in the constants' error, but their variance is the miss rate, which falls as
    the fit improves. Repeating the least squares therefore gains digits like 1/n, not 1/sqrt(n).
    """

    def __init__(self, formula: Formula, sample: Recording, constants: Floats) -> None:
        self.formula = formula
        sample = sample.thinned(5 * SMOOTH_SAMPLES)
        self.edges = np.quantile(sample.inputs[0], np.arange(1, BINS) / BINS)
        # Powers of x are nearly dependent, so all sums are taken in an orthonormal basis.
        q, self.to_orthonormal = np.linalg.qr(_slopes(formula, sample, constants))
        bins = np.digitize(sample.inputs[0], self.edges)
        self.grams = np.array([q[bins == k].T @ q[bins == k] for k in range(BINS)]) / len(sample)

    def metric(self, weights: Floats) -> Floats:
        """The matrix that takes a change of the constants to a vector as long as the outputs' weighted RMS change."""
        return np.asarray(np.linalg.cholesky(np.tensordot(weights, self.grams, 1)).T @ self.to_orthonormal)

    def estimate(self, constants: Floats, wrong: Recording, compared: int) -> _Estimate:
        """Weighted least squares. Outputs that match add nothing to the right-hand side."""
        errors = wrong.errors(self.formula, constants)
        bins = np.digitize(wrong.inputs[0], self.edges)
        squares = np.bincount(bins, errors**2, BINS)
        weights = compared / BINS / (squares + 0.1 * squares.mean() + 0.3)  # no bin is noiseless
        gradient = _slopes(self.formula, wrong, constants).T @ (errors * weights[bins])
        metric = self.metric(compared * weights)
        return _Estimate(constants, metric, np.linalg.solve(metric.T, gradient))


class _Estimate:
    """Where the true constants lie, in a metric's coordinates. A fit's own has an uncertainty of 1 in every direction.

    The representable neighbours of the current constants form a lattice there. One constant's
    last place is a long step, which others must undo; the reduced basis lists such joint moves.
    """

    def __init__(self, origin: Floats, metric: Floats, centre: Floats) -> None:
        last_places = np.spacing(np.abs(origin)).astype(np.float64)
        counts, basis = _reduce_lattice((metric * last_places).T)
        rotation, self.triangle = np.linalg.qr(basis.T)
        self.origin, self.moves = origin, counts * last_places
        self.metric, self.centre = rotation.T @ metric, rotation.T @ centre

    def position(self, constants: Floats) -> Floats:
        return np.asarray(self.metric @ (constants - self.origin))

    def nearest(self, point: Floats) -> Floats:
        """Representable constants close to a point, by Babai's nearest planes."""
        steps = np.zeros(point.size)
        for k in reversed(range(point.size)):
            steps[k] = np.rint((point[k] - self.triangle[k] @ steps) / self.triangle[k, k])
        return (self.origin + steps @ self.moves).astype(self.origin.dtype)

    def likeliest(self) -> Floats:
        return self.nearest(self.centre)

    def noise(self, random: np.random.Generator) -> Floats:
        """A step of the size of the uncertainty, or of the lattice's spacing where that is coarser."""
        spread = np.maximum(1, 0.3 * np.abs(np.diag(self.triangle)) * (random.random(self.centre.size) < 0.3))
        return np.asarray(random.normal(scale=spread))


def _search(formula: Formula, fragile: Recording, estimate: _Estimate, random: np.random.Generator) -> Floats:
    """The candidate with the fewest misses: draws from the estimate, then a walk around the best."""
    best, fewest = estimate.centre, len(fragile) + 1
    for trial in range(CANDIDATES):
        if trial < CANDIDATES // 2:
            point = estimate.centre + random.uniform(0, 1.5) * estimate.noise(random)
        else:
            point = best + 10 ** random.uniform(-1.3, 0.2) * estimate.noise(random)
        constants = estimate.nearest(point)
        # Staying put would repeat this round, so the walk leaves even a local minimum.
        if (constants != estimate.origin).any() and (count := fragile.misses(formula, constants).sum()) <= fewest:
            best, fewest = point, count
    return estimate.nearest(best)


def _reduce_lattice(rows: Floats) -> tuple[Floats, Floats]:
    """Lenstra-Lenstra-Lovász reduction: the integer transform, and the short basis it gives."""
    basis = rows.astype(np.longdouble)
    transform = np.eye(len(basis), dtype=np.longdouble)
    orthogonal = basis.copy()

    def along(vector: Floats, j: int) -> np.longdouble:
        return np.longdouble(vector @ orthogonal[j] / (orthogonal[j] @ orthogonal[j]))

    k = 0
    while k < len(basis):
        for j in 2 * list(reversed(range(k))):  # the second pass removes the first one's rounding
            multiple = np.rint(along(basis[k], j))
            basis[k] -= multiple * basis[j]
            transform[k] -= multiple * transform[j]
        orthogonal[k] = basis[k]
        for j in range(k):
            orthogonal[k] -= along(orthogonal[k], j) * orthogonal[j]
        lengths = (orthogonal**2).sum(axis=1)
        if k and lengths[k] < (0.99 - along(basis[k], k - 1) ** 2) * lengths[k - 1]:
            for matrix in (basis, transform):
                matrix[[k - 1, k]] = matrix[[k, k - 1]]
            k -= 1
        else:
            k += 1
    return transform.astype(np.float64), basis.astype(np.float64)
