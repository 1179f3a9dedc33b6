"""Records digests of norm and rnorm, which the element-wise recording leaves out. Needs a GPU, nvcc and CuPy.

    python tools/record_norms.py [--output FILE]

The vectors are all the windows of one array, for each of several sizes.
"""

import argparse
import dataclasses
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from devmath import catalogue
from devmath.catalogue import Function, Mode
from devmath.verification import samples
from devmath.verification.checksums import Case
from devmath.verification.gpu import Gpu

DIGESTS = Path(__file__).parent.parent / "tests/norm_digests.json"
SIZES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 18, 35]
MODES: dict[str, list[Mode]] = {"f32": ["default", "ftz", "fast_math"], "f64": ["default"]}


def components(kind: str) -> np.ndarray:
    """Bit patterns: runs of similar magnitude from every binade, then repeated values, anything, and special values."""
    exponent_bits, fraction_bits = samples.FORMATS[kind]
    binades, unsigned = 2**exponent_bits, samples.bits_type(kind)
    raw, picks = np.random.PCG64(0).random_raw((2, 1 << 16))
    exponents = np.minimum(np.arange(raw.size, dtype=np.uint64) * binades // raw.size + picks % 3, binades - 1)
    similar = raw & np.uint64(~(binades - 1 << fraction_bits) % 2**64) | exponents << fraction_bits
    special = np.array(samples.specials(kind) + [0] * 30, np.uint64)
    nans = raw[:100] | np.uint64(binades - 1 << fraction_bits)
    repeated = similar[raw.size // 2 + np.arange(9999, dtype=np.uint64) // 99 + picks[:9999] % 4]
    return np.concatenate([similar, repeated, raw[:9999], special[picks[:9999] % special.size], nans]).astype(unsigned)


def digest(results: list[Any]) -> str:
    return hashlib.sha256(b"".join(result.tobytes() for result in results)).hexdigest()[:16]


def on_windows(row: Function) -> Function:
    """An element-wise stand-in, which takes the vector of b components that starts at a."""
    (kind,) = row.outputs
    return dataclasses.replace(row, signature=f"{kind} i32->{kind}", cuda=f"r = {row.name}(b, a_array + i)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--output", type=Path, default=DIGESTS, metavar="FILE")
    output = parser.parse_args().output

    rows = map(on_windows, catalogue.generalised_functions())
    cases = [Case(row, mode) for row in rows for mode in MODES[row.outputs[0]]]
    gpu, digests = Gpu(cases), {}
    for case in cases:
        array = components(case.function.outputs[0])
        room = np.arange(array.size, 0, -1, dtype=np.uint32)
        results = [gpu.call(case, [array, np.minimum(room, size)])[0].get()[room >= size] for size in SIZES]
        digests[f"{case.function.name} {case.mode}"] = digest(results)
    output.write_text(json.dumps(digests, indent=1) + "\n")


if __name__ == "__main__":
    main()
