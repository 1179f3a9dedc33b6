"""Settles the last bits of polynomials' highest coefficients from sieve.py's answers.

    python tools/pin.py ANSWERS.npz ...

It peels as peel.py does, but from coefficients that are nearly right, and each answer bounds a sum on one side only.
Which coefficient is the first wrong one is not known, so each is tried.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from fit import Floats
from peel import Basis, Bounds, Estimate
from scipy.special import log_ndtr
from sieve import polynomials

BEAM = 3  # values of a coefficient that are followed further
MOST_ERROR = 10_000  # of the first coefficient tried, in units of its last place


def bounds_of(rows: Floats) -> Bounds:
    _, t, threshold, reached = rows.T
    far = 2.0**20 * np.abs(np.spacing(threshold))
    below = np.nextafter(threshold, -np.inf)
    return Bounds(t, np.where(reached, threshold, threshold - far), np.where(reached, threshold + far, below))


def probit(bounds: Bounds, origin: Floats) -> tuple[Estimate, Bounds]:
    """The likeliest polynomial, taking the earlier steps' roundings for Gaussian noise; and the bounds near it."""
    low, high = bounds.edges(origin)
    margin, side = np.minimum(-low, high), np.where(-low < high, 1, -1)
    noise = np.hypot(bounds.noise(origin), 0.3 * np.quantile(-margin[margin < 0], 0.7) if (margin < 0).any() else 0)
    noise = np.maximum(noise, 1e-3 * np.abs(np.spacing(bounds.low)))
    near = np.flatnonzero(margin / noise <= max(30, np.sort(margin / noise)[: 20 * len(origin)][-1]))
    basis = Basis(bounds.t[near])
    design = basis.at(bounds.t[near], len(origin)) * (side / noise)[near, None]
    change, prior = np.zeros(len(origin)), np.eye(len(origin)) / (30 * np.median(noise[near])) ** 2
    for _ in range(12):
        z = np.maximum((margin / noise)[near] + design @ change, -8)
        pull = np.exp(-z * z / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
        precision = (design.T * (pull * (pull + z))) @ design + prior
        change += np.linalg.solve(precision, design.T @ pull - prior @ change)
    return Estimate(basis, origin, change, precision), bounds[near]


def improvements(bounds: Bounds, current: Floats, beam: int) -> Iterator[Floats]:
    """Polynomials that fit better and better, unless the true one differs from `current` before its constant term."""
    if len(current) < 2:
        return
    estimate, near = probit(bounds, current)
    if estimate.first_error > MOST_ERROR * abs(np.spacing(current[0])):
        return
    ranked = sorted([current, *estimate.candidates()], key=near.misses)
    for rank, candidate in enumerate(ranked[:beam]):
        candidate = min([candidate, *estimate.draws(candidate[0])], key=near.misses)
        yield candidate
        for tail in improvements(bounds.without(candidate[:1]), candidate[1:], beam - rank):
            yield np.concatenate([candidate[:1], tail])


def pin(bounds: Bounds, start: Floats) -> tuple[Floats, int]:
    best, fewest = start, bounds.misses(start)
    for beam in (1, 1, BEAM, BEAM):
        levels = [bounds]
        for coefficient in best[:-2]:
            levels.append(levels[-1].without(np.array([coefficient])))
        origin = best
        for k in reversed(range(len(levels))):
            for tail in improvements(levels[k], origin[k:], beam):
                candidate = np.concatenate([origin[:k], tail])
                if (count := bounds.misses(candidate)) < fewest:
                    best, fewest = candidate, count
                if not fewest:
                    return best, 0
    return best, fewest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", metavar="ANSWERS.npz")
    answers = defaultdict(list)
    for file in parser.parse_args().files:
        for name, rows in np.load(file).items():
            answers[name].append(rows)
    for name, start in polynomials():
        if name in answers:
            bounds = bounds_of(np.vstack(answers[name]))
            best, misses = pin(bounds, start)
            print(f"{name}: {bounds.misses(start)} -> {misses} of {len(bounds)} missed", best.tolist(), sep="\n    ")


if __name__ == "__main__":
    main()
