"""Runs devmath beside a GPU, and counts the results that differ."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from . import samples
from .checksums import Case
from .gpu import Gpu
from .samples import Array

BATCH = 1 << 25
DIFFERENCES_SHOWN = 3


@dataclass
class Tally:
    compared: int = 0
    differing: int = 0
    exhaustive: bool = False
    examples: list[str] = field(default_factory=list)


def _hex(arrays: Sequence[Array], row: int) -> str:
    return ", ".join(f"{int(array[row]):#0{2 + 2 * array.itemsize}x}" for array in arrays)


def inputs_to_compare(case: Case, count: int, exhaustive: bool) -> int:
    return (exhaustive and samples.sweep_size(case.function)) or count


def _batches(gpu: Gpu, case: Case, count: int, seed: int, exhaustive: bool) -> Iterator[list[Array]]:
    total = inputs_to_compare(case, count, exhaustive)
    for start in range(0, total, BATCH):
        size = min(BATCH, total - start)
        if exhaustive and samples.sweep_size(case.function):
            yield samples.sweep(case.function, start, size, gpu.cupy)
        else:
            specs = enumerate(case.function.input_specs)
            yield [samples.column(spec, k, seed * 10**7 + start // BATCH, size, gpu.cupy) for k, spec in specs]


def _tally_batch(
    gpu: Gpu, case: Case, tally: Tally, columns: list[Array], on_host: list[np.ndarray], buffers: list[np.ndarray]
) -> None:
    theirs = gpu.call(case, columns)
    ours = case.on_cpu(on_host, out=[b.view(t.dtype)[: t.size] for b, t in zip(buffers, theirs, strict=False)])
    differs = gpu.cupy.zeros(len(columns[0]), bool)
    for own, wanted in zip(ours, theirs, strict=True):
        uploaded = gpu.cupy.empty_like(wanted)
        uploaded.set(own)  # straight from the pinned buffer, which asarray would first copy
        differs |= uploaded != wanted
    tally.compared += differs.size
    if differs.any():
        rows = gpu.cupy.flatnonzero(differs)
        tally.differing += rows.size
        for row in rows[: DIFFERENCES_SHOWN - len(tally.examples)].tolist():
            tally.examples.append(f"({_hex(on_host, row)}) gives {_hex(ours, row)}, GPU {_hex(theirs, row)}")


def compare(
    gpu: Gpu, cases: Sequence[Case], count: int, seed: int, exhaustive: bool, progress: Callable[[int], object]
) -> Iterator[tuple[Case, Tally]]:
    """Compares `count` fresh inputs per case, or with `exhaustive` every input of the cases that have few enough."""
    import cupyx

    sharing_inputs = defaultdict(list)
    for case in cases:
        sharing_inputs[case.function.input_specs].append(case)
    pinned = [cupyx.empty_pinned(BATCH if exhaustive else min(BATCH, count), np.uint64) for _ in range(6)]

    for group in sharing_inputs.values():
        tallies = {case: Tally(exhaustive=exhaustive and bool(samples.sweep_size(case.function))) for case in group}
        for columns in _batches(gpu, group[0], count, seed, exhaustive):
            on_host = [c.get(out=buffer.view(c.dtype)[: c.size]) for c, buffer in zip(columns, pinned, strict=False)]
            for case, tally in tallies.items():
                _tally_batch(gpu, case, tally, columns, on_host, pinned[4:])
                progress(len(columns[0]))
        yield from tallies.items()
