"""Finds inputs whose result hangs on the last bits of a float64 polynomial's highest coefficients.

    python tools/sieve.py --output FILE [--seconds S] [--longer S] [POLYNOMIAL ...]

A polynomial is evaluated with one coefficient moved a few units down, and then up. About once in 1e9 the two
round differently all the way to the function's result, and CUDA's result then tells on which side its own sum lies.
That finds every miss of some 1e12 inputs in seconds, and pin.py turns the answers into coefficients.
A polynomial is named by its file, its function and its number there. device_kernels.py says what this needs.
"""

import argparse
import ast
import re
import time
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import device_kernels
import numpy as np

import devmath
from devmath._spellings import rows_by_name
from devmath.verification.gpu import statement

KERNELS = Path(__file__).parents[1] / "cysrc/kernels"
# The functions through which polynomials are seen, the most direct first.
WINDOWS = (
    *("exp", "expm1", "log", "log1p", "sin", "tan", "asin", "acos", "atan", "sinh", "tanh", "erf", "erfcx", "erfinv"),
    *("erfcinv", "pow", "lgamma", "tgamma", "j0", "j1", "y0", "y1", "cyl_bessel_i0", "cyl_bessel_i1"),
)
BLOCKS, THREADS, STEPS, PILOTS, KEPT = 4224, 256, 8192, 512, 50_000
NUDGES = np.array([1, 1 << 8, 1 << 16])  # in units of the polynomial's last place
TARGET = 4e-9  # the share of inputs to keep

HORNER_CALL = r"horner\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
LITERAL = r"-?\d+\.\d+(?:e-\d+)?"
KERNEL_CALL = r"((?:__pyx_f\w+|dm::horner[<:\w>]*)\()"  # in Cython's C++

# Every kernel function gets a Probe. Left to filter, it makes the compiler drop all that follows the polynomial.
PROBE = Template("""
__constant__ f64 MOVED[2][$count];
struct Probe { bool filters; f64 t, p[2]; };
#undef DM_OUTLINED
#define DM_OUTLINED(function, ...) function(probe, __VA_ARGS__)

template <class L, class... C> DM L probed(Probe &probe, L t, C... c) {
    if constexpr (sizeof t == 8 && sizeof...(c) == $count) {
        L given[] = {c...};
        if (given[0].v == $first && given[$count - 2].v == $next_to_last) {
            if (!probe.filters) return probe.p[0];
            probe.t = t.v;
            for (int side = 0; side < 2; side++) {
                probe.p[side] = MOVED[side][$count - 1];
                for (int k = $count - 2; k >= 0; k--) probe.p[side] = fma(probe.p[side], t.v, MOVED[side][k]);
            }
        }
    }
    return dm::horner(t, c...);
}
""")
SEARCH = Template("""
DM f64 second(f64 a) { return 600 / log(a); }  // for pow
DM f64 own(Probe &probe, f64 a) { f64 b = second(a), own_r, own_s; $call; return own_r; }
DM f64 own_given(f64 p, f64 a) { Probe probe = {false, 0, {p}}; return own(probe, a); }
DM f64 within(const u64 *bin, u64 z) { return __longlong_as_double(bin[0] + __umul64hi(z, bin[1] - bin[0])); }

extern "C" __global__ void pilot(const u64 (*bins)[2], f64 (*rows)[5]) {
    u64 state = blockIdx.x * blockDim.x + threadIdx.x;
    f64 *row = rows[state], a = within(bins[blockIdx.x], random_bits(state));
    Probe probe = {true};
    f64 r = own(probe, a);
    r = probe.p[0] ? r : NAN;  // the polynomial was not reached
    row[0] = probe.t, row[1] = probe.p[0];
    for (int k = 0; k < 3; k++) {  // NUDGES
        f64 nudged = __longlong_as_double(__double_as_longlong(row[1]) + (1 << 8 * k));
        row[2 + k] = isfinite(r) && own_given(nudged, a) != r;
    }
}

__device__ __noinline__ void ask(f64 a, Probe probe, u64 *count, f64 (*rows)[4]) {
    f64 low = min(probe.p[0], probe.p[1]), high = max(probe.p[0], probe.p[1]), b = second(a), r;
    f64 if_low = own_given(low, a), if_high = own_given(high, a);
    if (!(if_low < if_high || if_low > if_high)) return;
    $statement;
    f64 row[] = {a, probe.t, high, r == if_high ? 1 : r == if_low ? 0 : NAN};
    if (u64 number = atomicAdd(count, 1); number < $kept) memcpy(rows[number], row, sizeof row);
}

extern "C" __global__ void sieve(const u64 (*bins)[2], u64 seed, u64 *count, f64 (*rows)[4]) {
    u64 state = seed + blockIdx.x * blockDim.x + threadIdx.x, z = random_bits(state);
    u64 bin[] = {bins[blockIdx.x][0], bins[blockIdx.x][1]};
    for (int step = 0; step < $steps; step++) {
        Probe probe = {true};
        f64 a = within(bin, z += 0x9e3779b97f4a7c15);
        own(probe, a);
        if (probe.p[0] < probe.p[1] || probe.p[0] > probe.p[1]) ask(a, probe, count, rows);
    }
}
""")


class Polynomial(NamedTuple):
    name: str
    coefficients: np.ndarray


def polynomials() -> Iterator[Polynomial]:
    """Those whose coefficients are too long for float32. Where coefficients are selected, each choice is one."""
    for path in sorted(KERNELS.glob("*.pxd")):
        for function, body in re.findall(r"^cdef inline \w+ (\w+)\((.*?)(?=^cdef |\Z)", path.read_text(), re.M | re.S):
            for number, call in enumerate(re.findall(HORNER_CALL, body)):
                terms = [re.findall(LITERAL, ast.unparse(term)) for term in ast.parse(call, mode="eval").body.args[1:]]
                for variant, column in enumerate(zip(*terms, strict=False)):
                    if len(column) > 4 and max(map(len, column)) > 17:
                        yield Polynomial(f"{path.stem}.{function}.{number + variant}", np.array(column, float))


def partial_sums(coefficients: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Row k is the sum that starts at coefficient k, roughly."""
    return np.array([np.polynomial.polynomial.polyval(t, coefficients[k:]) for k in range(len(coefficients))])


def sources(polynomial: Polynomial) -> Iterator[str]:
    """A search through each function whose code holds the polynomial."""
    c = polynomial.coefficients.tolist()
    for name in WINDOWS:
        (function,) = (row for row in rows_by_name()[name] if row.family == "library64")
        code, call = device_kernels.translated(function)
        if repr(abs(c[-2])) in code:
            code, call = (re.sub(KERNEL_CALL, r"\1probe, ", text) for text in (code, call))
            code = re.sub(r"probe, (void)?\)", "probe)", code)
            code = re.sub(r"^(DM [^(]*\()probe", r"\1Probe &probe", code, flags=re.M).replace("dm::horner", "probed")
            probe = PROBE.substitute(count=len(c), first=c[0], next_to_last=c[-2])
            search = SEARCH.substitute(call=call, statement=statement(function), kept=KEPT, steps=STEPS)
            yield code.replace(device_kernels.PRELUDE, device_kernels.PRELUDE + probe) + search


def input_bins() -> np.ndarray:
    """Narrow ranges of both signs, as pairs of bit patterns."""
    steps = np.arange(1, 2048) / 64, 2 ** (np.arange(-160, 80) / 8), 2.0 ** np.arange(-1020, -20, 5)
    edges = np.unique(np.concatenate([*steps, 1 - 2 ** (np.arange(-100, -12) / 2)])).view(np.uint64)
    bins = np.stack([edges[:-1], edges[1:]], axis=1)
    return np.concatenate([bins, bins | np.uint64(1 << 63)])


class Search:
    def __init__(self, polynomial: Polynomial, module: Any) -> None:
        """Measures how likely each bin's results are to change, per unit added to each coefficient."""
        import cupy

        self.cupy, self.module, self.coefficients, self.bins = cupy, module, polynomial.coefficients, input_bins()
        self.move(0, 0)
        rows = cupy.zeros((len(self.bins), PILOTS, 5))
        module.get_function("pilot")((len(self.bins),), (PILOTS,), (cupy.asarray(self.bins), rows))
        shown = (rows[..., 2:].mean(axis=1).get() / NUDGES).max(axis=1)
        shown *= np.minimum(1, np.diff(self.bins)[:, 0] / 1e11)  # a bin of few numbers is soon used up
        example = rows[cupy.arange(len(rows)), rows[..., 4].argmax(axis=1), :2].get()  # one that shows
        self.t, p = np.where(shown > 0, example.T, [[0], [1]])
        # Near a zero of the polynomial, its last place is no measure: the steps before it round more coarsely.
        places = np.spacing(np.maximum(np.abs(p), np.abs(self.coefficients[0]) / 8))
        self.odds = shown / places * np.abs(self.t) ** np.arange(len(self.coefficients))[:, None]

    def move(self, level: int, amount: float) -> None:
        moved = np.stack([self.coefficients] * 2)
        moved[:, level] += [-amount, amount]
        self.cupy.ndarray(moved.shape, float, self.module.get_global("MOVED")).set(moved)

    def aim(self) -> np.ndarray:
        """Moves the lowest coefficient that two units leave below the target. Returns the weights of the bins."""
        sums = np.abs(partial_sums(self.coefficients, self.t))
        for level, odds in enumerate(self.odds):
            weights = odds / odds.sum()
            amount = TARGET / 2 / (weights @ odds)
            if amount > 2 * np.spacing(max(weights @ sums[level], abs(self.coefficients[level]))):
                break
        self.move(level, max(amount, np.spacing(abs(self.coefficients[level]))))
        return weights

    def run(self, seconds: float, random: np.random.Generator) -> tuple[int, np.ndarray]:
        """How many inputs were tried, and rows of an input, its t, a sum, and whether CUDA's reaches that sum."""
        weights, count, rows = self.aim(), self.cupy.zeros(1, np.uint64), self.cupy.zeros((KEPT, 4))
        tried, deadline = 0, time.monotonic() + seconds
        while int(count[0]) < KEPT and time.monotonic() < deadline:
            bins = self.cupy.asarray(random.choice(self.bins, BLOCKS, p=weights))
            seed = random.integers(2**63, dtype=np.uint64)
            self.module.get_function("sieve")((BLOCKS,), (THREADS,), (bins, seed, count, rows))
            tried += BLOCKS * THREADS * STEPS
        return tried, np.unique(rows[: int(count[0])].get(), axis=0)


def evaluate(coefficients: np.ndarray, t: np.ndarray) -> np.ndarray:
    total = np.full_like(t, coefficients[-1])
    for c in coefficients[-2::-1]:
        total = devmath.fma(total, t, c)
    return total


def misses(coefficients: np.ndarray, rows: np.ndarray) -> np.ndarray:
    _, t, threshold, reached = rows.T
    return (evaluate(coefficients, t) >= threshold) != reached


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="POLYNOMIAL", help="or the start of its name (default: all)")
    parser.add_argument("--seconds", type=float, default=3, help="for each polynomial")
    parser.add_argument("--longer", type=float, default=0, help="more seconds for one that misses")
    parser.add_argument("--output", type=Path, metavar="FILE", required=True, help="gets the answers of those")
    options = parser.parse_args()
    chosen = [polynomial for polynomial in polynomials() if polynomial.name.startswith((*options.names,) or "")]
    candidates = [list(sources(polynomial))[:4] for polynomial in chosen]
    modules = device_kernels.modules(source for group in candidates for source in group)

    random, answers = np.random.default_rng(), {}
    for polynomial, group in zip(chosen, candidates, strict=True):
        searches = (Search(polynomial, module) for module in [next(modules) for _ in group])
        search = next((search for search in searches if search.odds.any()), None)
        if not search:
            print(f"{polynomial.name:40} shows in no function")
            continue
        tried, rows = search.run(options.seconds, random)
        if misses(polynomial.coefficients, rows).any():
            more, more_rows = search.run(options.longer, random)
            tried, rows = tried + more, np.unique(np.vstack([rows, more_rows]), axis=0)
            answers[polynomial.name] = rows
            np.savez_compressed(options.output, **answers)
        wrong = misses(polynomial.coefficients, rows).sum()
        print(f"{polynomial.name:40} {wrong:,} of {len(rows):,} differ, sieved from {tried:,}", flush=True)


if __name__ == "__main__":
    main()
