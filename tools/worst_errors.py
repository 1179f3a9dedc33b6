"""Searches for each approximate function's worst errors, and saves them for the accuracy page and the tests.

    python tools/worst_errors.py [NAME ...]

All functions take a few minutes. With names, the others keep their saved results.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from devmath.catalogue import Function
from devmath.verification import accuracy, domains

SAVED = Path(__file__).with_suffix(".json")
JUDGED = 20_000  # inputs for mpmath
SCREENED = 1 << 25  # inputs for the float64 function, where that is wider
BLOCK = 1 << 15
CANDIDATES = 20  # of those, how many mpmath judges for each bound


def screen(function: Function) -> tuple[int, list[list[float]]]:
    """The number of inputs tried, and the worst of them."""
    random, count, found = np.random.default_rng(0), 0, defaultdict(list)
    for _ in range(SCREENED // BLOCK):
        columns = domains.regular(domains.random_inputs(function, BLOCK, random))
        count += len(columns[0])
        outputs = accuracy.against_float64(function, columns)
        for bound, worst in accuracy.worst_errors(function, columns, outputs).items():
            found[bound].append(worst)
    return count, [worst.arguments for by_block in found.values() for worst in sorted(by_block)[-CANDIDATES:]]


def search(function: Function) -> dict[str, Any]:
    count, candidates = (0, []) if function.outputs[0] == "f64" else screen(function)
    varied = np.transpose(domains.varied_inputs(function, JUDGED, seed=0)).tolist()
    worst = accuracy.worst_among(function, candidates + varied)
    return {"inputs": count + len(varied), "worst": {str(bound): list(found) for bound, found in worst.items()}}


def saved() -> dict[str, Any]:
    return json.loads(SAVED.read_text())


def main() -> None:
    functions = {function.name: function for function in accuracy.approximate_functions()}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    names = parser.parse_args().names or list(functions)
    if unknown := set(names) - set(functions):
        parser.error(f"not an approximate function: {', '.join(sorted(unknown))}")
    results = saved() | {name: search(functions[name]) for name in tqdm(names, disable=None)}
    lines = [f"{json.dumps(name)}: {json.dumps(results[name])}" for name in functions if name in results]
    SAVED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
