"""Check this installation against checksums from an H100, or against your own GPU."""

import argparse
import secrets
import signal
from collections.abc import Sequence
from multiprocessing import Pool

from tqdm import tqdm

from .. import _isa
from .._spellings import rows_by_name
from .._threads import get_num_threads, set_num_threads
from ..verification import checksums, comparison
from ..verification.checksums import Case
from ..verification.comparison import Tally
from ..verification.gpu import Gpu, GpuUnavailableError
from ..verification.samples import sweep_size
from ._lookup import UsageError, find

CASES = list(checksums.cases())
FAMILIES = sorted({case.function.family for case in CASES})
SAMPLES = 1 << 20


def count(text: str) -> int:
    """Such as 3e7."""
    if not 1 <= float(text) <= 1e13:
        raise argparse.ArgumentTypeError("must be from 1 to 1e13")
    return int(float(text))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = f"functions, or the families {', '.join(FAMILIES)} (default: all)"
    parser.add_argument("names", nargs="*", metavar="NAME", help=names)
    parser.add_argument("--exhaustive", action="store_true", help="try every input where they have at most 32 bits")
    parser.add_argument("--gpu", action="store_true", help="compare with this machine's GPU and nvcc, through CuPy")
    parser.add_argument("--samples", type=count, help=f"with --gpu, fresh inputs per function (default: {SAMPLES:,})")
    parser.add_argument("--seed", type=int, help="with --gpu, the seed of those inputs (default: a random one)")


def _named(spelling: str) -> list[Case]:
    if spelling in FAMILIES:
        return [case for case in CASES if case.function.family == spelling]
    name, mode = find(spelling, FAMILIES)
    cases = [case for case in CASES if case.function in rows_by_name()[name]]
    if not cases:
        raise UsageError(f"{name} takes a vector, so only the test suite checks it")
    return [case for case in cases if case.mode == mode] or cases


def select(names: Sequence[str]) -> list[Case]:
    return list(dict.fromkeys(case for name in names for case in _named(name))) if names else CASES


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent ends the pool
    set_num_threads(1)


def _block_matches(task: tuple[int, int]) -> bool:
    number, block = task
    return checksums.block_matches(CASES[number], block)


def _line(case: Case, tally: Tally) -> str:
    rate = "100%" if not tally.differing else f"{100 - 100 * tally.differing / tally.compared:.10g}%"
    return f"{case!s:60} {rate:>14}  {tally.differing:,} of {'all ' * tally.exhaustive}{tally.compared:,} differ"


def _failed_sweeps(cases: Sequence[Case]) -> list[Case]:
    """Reports each sweep as it ends."""
    blocks = {case: range(checksums.sweep_blocks(case.function)) for case in cases if sweep_size(case.function)}
    tasks = [(CASES.index(case), block) for case in blocks for block in blocks[case]]
    failed = []
    with Pool(get_num_threads(), _start_worker) as pool:
        results = iter(tqdm(pool.imap(_block_matches, tasks), "sweeps", len(tasks), disable=None))
        for case in blocks:
            if wrong := [block for block in blocks[case] if not next(results)]:
                failed.append(case)
                tqdm.write(f"{case}: its sweep differs, first in the block at {wrong[0] * checksums.SWEEP_BLOCK:#x}")
            else:
                tqdm.write(_line(case, Tally(sweep_size(case.function), exhaustive=True)))
    return failed


def _against_recording(cases: Sequence[Case], exhaustive: bool) -> int:
    failed = [case for case in tqdm(cases, "samples", disable=None) if not checksums.sample_matches(case)]
    for case in failed:
        print(f"{case}: its sample differs")
    if exhaustive:
        failed += _failed_sweeps([case for case in cases if case not in failed])
    recording = checksums.recording()
    print(f"{len(cases) - len(failed)} of {len(cases)} match {recording.gpu}, {recording.toolkit} (on {_isa.CHOSEN})")
    return int(bool(failed))


def _against_gpu(cases: Sequence[Case], count: int, seed: int, exhaustive: bool) -> int:
    try:
        gpu = Gpu(cases)
    except GpuUnavailableError as error:
        raise UsageError(str(error)) from error
    total = sum(comparison.inputs_to_compare(case, count, exhaustive) for case in cases)
    exact = 0
    with tqdm(desc="inputs", total=total, unit_scale=True, disable=None) as bar:
        for case, tally in comparison.compare(gpu, cases, count, seed, exhaustive, bar.update):
            tqdm.write("\n    ".join([_line(case, tally), *tally.examples]))
            exact += not tally.differing
    print(f"{exact} of {len(cases)} match {gpu.name}, {gpu.toolkit} (seed {seed})")
    return int(exact < len(cases))


def run(options: argparse.Namespace) -> int:
    cases = select(options.names)
    if options.gpu:
        seed = secrets.randbelow(10**6) if options.seed is None else options.seed
        return _against_gpu(cases, options.samples or SAMPLES, seed, options.exhaustive)
    if options.samples or options.seed is not None:
        raise UsageError("--samples and --seed need --gpu: the recorded checksums cover fixed inputs")
    return _against_recording(cases, options.exhaustive)
