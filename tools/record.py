"""Records the checksums that ship in the package. Needs a GPU, nvcc and CuPy.

    python tools/record.py [NAME ...] [--output FILE]

With names, the other functions keep their recorded checksums.
"""

import argparse
from functools import partial
from pathlib import Path

from tqdm import tqdm

from devmath.cli.verify import select
from devmath.verification import checksums
from devmath.verification.gpu import Gpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="functions or families (default: all)")
    parser.add_argument("--output", type=Path, default=checksums.RECORDING)
    options = parser.parse_args()

    cases = select(options.names)
    gpu = Gpu(cases)
    sums = dict(checksums.recording().checksums) if options.names else {}
    for case in tqdm(cases, disable=None):
        function, evaluate = case.function, partial(gpu.call, case)
        blocks = range(checksums.sweep_blocks(function))
        sums[str(case)] = [
            checksums.sample_checksum(function, evaluate, gpu.cupy),
            *(checksums.sweep_checksum(function, block, evaluate, gpu.cupy) for block in blocks),
        ]
    checksums.Recording(gpu.name, gpu.toolkit, sums).save(options.output)


if __name__ == "__main__":
    main()
