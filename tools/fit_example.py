"""Recover the polynomial of the float64 sinh below 1, from outputs alone.

devmath stands in for the GPU, so this runs anywhere. For a new CUDA release, pass `main` a
function that evaluates an array on the GPU.
"""

from __future__ import annotations

from collections.abc import Callable
from math import factorial

import numpy as np
from fit import Floats, Formula, Recording, recover, refine

import devmath

TERMS = 7
TAYLOR = [1 / factorial(2 * k + 3) for k in range(TERMS)]
# Both are x + x**3 P(x**2). They round differently, and only one is the library's.
GUESSES = ["fma(horner(s, c, {terms}), s * x, x)", "fma(horner(s, c, {terms}) * s, x, x)"]


def main(gpu: Callable[[Floats], Floats]) -> Floats:
    random = np.random.default_rng(0)

    def record(count: int) -> Recording:
        x = random.uniform(0.01, 1, count)
        return Recording.of([x], gpu(x))

    sample = record(50_000)
    fits = {}
    for guess in (guess.format(terms=TERMS) for guess in GUESSES):
        formula = Formula(f"real s = x * x; return {guess};")
        fits[formula] = recover(formula, list(sample.inputs), sample.outputs, TAYLOR, rounds=6)
        print(f"{guess}: {fits[formula].misses} misses in {len(sample):,}")
    formula = min(fits, key=lambda formula: fits[formula].misses)

    # No miss in the sample does not mean none at all: compare more, and refit on the disagreements.
    constants = fits[formula].constants
    for count in (2_000_000, 8_000_000):
        fresh = record(count)
        wrong = fresh[fresh.misses(formula, constants)]
        print(f"{len(wrong)} disagreements in {count:,} fresh inputs")
        if len(wrong):
            constants = refine(formula, constants, sample, wrong, count)
    print(*constants, sep="\n")
    return constants


if __name__ == "__main__":
    main(devmath.sinh)
