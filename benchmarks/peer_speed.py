"""Times devmath beside the fastest of NumPy, SciPy, PyTorch and ml_dtypes: python -m benchmarks.peer_speed

Times are nanoseconds per element: the least of many interleaved samples, written into preallocated outputs.
The ratio is the fastest peer's time over devmath's.
"""

import argparse
import csv
import math
import re
import time
import timeit
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

import ml_dtypes  # noqa: F401  (it registers its dtypes' names)
import numpy as np
import scipy.special
import torch

import devmath

from .peers import ROWS, TABLES, Row
from .suite.inputs import aligned, draw

PASSES, ROW_SECONDS, SAMPLE_SECONDS = 3, 0.06, 3e-4
REVERSED = np.array([int(f"{byte:08b}"[::-1], 2) for byte in range(256)], np.uint8)


class Contender(NamedTuple):
    library: str
    timer: timeit.Timer
    out: np.ndarray


def contenders(row: Row, size: int, seed: int, threads: int) -> list[Contender]:
    """Every spelling of the row, all reading the same inputs. devmath comes last."""
    torch.set_num_threads(threads)
    devmath.set_num_threads(threads)
    rng = np.random.default_rng(seed)
    inputs = {key: draw(rng, span, size, row.input_type) for key, span in zip("xyz", row.ranges, strict=False)}
    out, arguments = aligned(size, row.output_type), ", ".join(inputs)
    arrays = inputs | {"o": out, "t": aligned(size, row.input_type), "w": aligned(size, "float64")}
    arrays |= {f"{key}8": array.view(np.uint8) for key, array in arrays.items()}
    scope: dict[str, Any] = {"np": np, "sp": scipy.special, "torch": torch, "devmath": devmath, "REVERSED": REVERSED}
    for key, array in arrays.items():
        scope[key] = array
        scope[key.upper()] = torch.from_numpy(array.view(np.uint8)).view(getattr(torch, array.dtype.name))

    found = []
    exotic = any(name.startswith(("bfloat", "float8")) for name in (row.input_type, row.output_type))
    for code in row.spellings:
        library = {"np": "ml_dtypes" if exotic else "numpy", "sp": "scipy"}.get(code[:2], "torch")
        if re.fullmatch(r"[\w.]+", code):
            code += f"({arguments.upper()}, out=O)" if library == "torch" else f"({arguments}, out=o)"
        found.append(Contender(library, timeit.Timer(code, globals=scope), out))
    if row.family == "fp8":
        return [*found, Contender("devmath", timeit.Timer("devmath.convert(x, o.dtype, out=o)", globals=scope), out)]
    dtype = getattr(devmath, row.name)(*(array[:1] for array in inputs.values())).dtype
    scope["d"] = own = out if dtype == out.dtype else aligned(size, dtype)
    return [*found, Contender("devmath", timeit.Timer(f"devmath.{row.name}({arguments}, out=d)", globals=scope), own)]


def measure(row: Row, size: int, seed: int, threads: int, best: dict[str, float]) -> None:
    """Lowers each library's time in `best` by one pass."""
    entries, seconds, heads = contenders(row, size, seed, threads), [], []
    for entry in entries:
        seconds.append(entry.timer.timeit(1))
        heads.append(entry.out[:1024].astype(np.float64))
    slack = {"convert": 0, "fp8": 0, "integer": 0, "half": 2e-2}.get(row.family, 1e-3)
    if row.comparable and not np.allclose(heads[-1], heads[0], slack, slack):
        raise AssertionError(f"{row.label}: devmath and {entries[0].library} compute different things")

    deadline = time.perf_counter() + ROW_SECONDS * threads
    while time.perf_counter() < deadline:
        for k, (library, timer, _) in enumerate(entries):
            calls = max(1, int(SAMPLE_SECONDS / seconds[k]))
            if threads > 1:  # let the previous library's workers stop spinning, then wake this one's
                time.sleep(0.01)
                timer.timeit(calls - 1)
            seconds[k] = min(seconds[k], timer.timeit(calls) / calls)
            best[library] = min(best.get(library, math.inf), seconds[k] * 1e9 / size)


def summary(ratios: dict[str, float]) -> str:
    worst = min(ratios, key=ratios.__getitem__)
    return f"geometric mean {geometric_mean(ratios.values()):.2f}x, worst {ratios[worst]:.2f}x ({worst})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=16384, help="elements per call")
    parser.add_argument("--threads", type=int, default=1, help="threads for PyTorch and devmath")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--family", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--only", nargs="+", metavar="NAME", choices={row.name for row in ROWS})
    parser.add_argument("--tsv", type=Path, metavar="FILE", help="also write the table here")
    options = parser.parse_args()
    rows = [row for row in ROWS if row.family in options.family and row.name in (options.only or [row.name])]
    if not rows:
        parser.error("none of those functions is in those families")

    times: dict[str, dict[str, float]] = {row.label: {} for row in rows}
    for row in rows * PASSES:  # whole passes, so that one noisy moment cannot spoil a function
        measure(row, options.size, options.seed, options.threads, times[row.label])

    table, ratios = [["family", "function", "peer", "peer_ns", "devmath_ns", "ratio"]], {}
    for row in rows:
        own = times[row.label].pop("devmath")
        peer, theirs = min(times[row.label].items(), key=lambda item: item[1])
        ratios[row.label] = theirs / own
        table.append([row.family, row.label, peer, f"{theirs:.3f}", f"{own:.3f}", f"{theirs / own:.2f}"])
    for family, label, *cells in table:
        print(f"{family:10}{label:22}{''.join(f'{cell:>11}' for cell in cells)}")
    for family in dict.fromkeys(row.family for row in rows):
        print(f"{family:10}{summary({row.label: ratios[row.label] for row in rows if row.family == family})}")
    print(f"{'all':10}{summary(ratios)}, at {options.size} elements on {options.threads} thread(s)")
    if options.tsv:
        with options.tsv.open("w", newline="") as file:
            csv.writer(file, delimiter="\t", lineterminator="\n").writerows(table)


if __name__ == "__main__":
    main()
