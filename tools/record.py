"""Records the checksums that ship in the package. Needs a GPU, nvcc and CuPy.

    python tools/record.py [NAME ...] [--output FILE]

With names, the other functions keep their recorded checksums.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from tqdm import tqdm

from devmath.cli import UsageError
from devmath.cli.verify import select
from devmath.verification import checksums, samples
from devmath.verification.checksums import Case
from devmath.verification.gpu import Gpu, GpuUnavailableError


def record(gpu: Gpu, cases: list[Case]) -> dict[str, list[int]]:
    def checksum(case: Case, columns: list[samples.Array]) -> int:
        return checksums.fold([gpu.piece_sums(output) for output in gpu.call(case, columns)])

    sums = {str(case): [checksum(case, samples.sample(case.function, checksums.SAMPLE_SIZE))] for case in cases}
    sharing_inputs = defaultdict(list)
    for case in cases:
        if samples.sweep_size(case.function):
            sharing_inputs[case.function.inputs].append(case)
    for group in tqdm(sharing_inputs.values(), "sweeps", disable=None):
        function, size = group[0].function, checksums.block_size(group[0].function)
        for block in range(checksums.sweep_blocks(function)):
            columns = samples.sweep(function, block * size, size, gpu.cupy)
            for case in group:
                sums[str(case)].append(checksum(case, columns))
    return sums


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="functions or families (default: all)")
    parser.add_argument("--output", type=Path, default=checksums.RECORDING, metavar="FILE")
    options = parser.parse_args()

    try:
        cases = select(options.names)
        gpu = Gpu(cases)
    except (UsageError, GpuUnavailableError) as error:
        parser.error(str(error))
    kept = checksums.recording().checksums if options.names else {}
    checksums.Recording(gpu.name, gpu.toolkit, kept | record(gpu, cases)).save(options.output)


if __name__ == "__main__":
    main()
