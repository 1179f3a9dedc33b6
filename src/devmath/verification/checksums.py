"""Checksums of a function's results, which the CPU and the GPU compute alike, and the file that records them."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from .. import _isa, catalogue
from .._kinds import dtype_of
from .._names import ufunc_for
from ..catalogue import Function, Mode
from . import samples

RECORDING = Path(__file__).with_name("h100.npz")
MODES: tuple[Mode, ...] = get_args(Mode)
SAMPLE_SIZE = 1 << 18
SWEEP_BLOCK = 1 << 26  # inputs per recorded checksum
PIECE = 1 << 16  # inputs whose results stay in cache
WEIGHTS = samples.random_words(np, 2 * PIECE, 0).astype(np.uint32) | 1


class Case(NamedTuple):
    """A function under one set of compiler flags."""

    function: Function
    mode: Mode

    def __str__(self) -> str:
        return self.function.key if self.mode == "default" else f"{self.mode}.{self.function.key}"

    def on_cpu(
        self, columns: list[np.ndarray], isa: str = _isa.CHOSEN, out: list[np.ndarray] | None = None
    ) -> list[np.ndarray]:
        """The bit patterns that devmath returns for these bit patterns."""
        function = self.function
        out = out or [np.empty(len(columns[0]), samples.bits_type(kind)) for kind in function.outputs]
        typed = map(np.ndarray.view, columns + out, map(dtype_of, function.inputs + function.outputs))
        ufunc_for(function.name, self.mode, isa)(*typed)
        return out


def cases() -> Iterator[Case]:
    """Every mode for the functions of float32, and for the few others that a flag changes."""
    for function in catalogue.functions():
        flagged = "f32" in function.signature and function.family != "ptx"
        flagged |= bool(function.fast_math) or function.effective_mode("fast_math") != "default"
        yield from (Case(function, mode) for mode in (MODES if flagged else MODES[:1]))


def piece_sums(bits: np.ndarray) -> np.ndarray:
    """For each piece, the sum modulo 2**32 of its 32-bit words times the weights. gpu.py does the same on a GPU."""
    words = bits.view(np.uint32).reshape(max(1, bits.size // PIECE), -1)
    mixed = words >> np.uint32(15)  # or else two wrong sign bits would cancel
    mixed ^= words
    mixed *= WEIGHTS[: words.shape[1]]
    return mixed.sum(axis=1, dtype=np.uint32)


def fold(sums_by_output: Sequence[np.ndarray]) -> int:
    sums = np.concatenate(sums_by_output)
    return int((sums * WEIGHTS[: sums.size]).sum(dtype=np.uint32))


def sweep_blocks(function: Function) -> int:
    return -(-samples.sweep_size(function) // SWEEP_BLOCK)


def block_size(function: Function) -> int:
    return min(SWEEP_BLOCK, samples.sweep_size(function))


class Recording(NamedTuple):
    gpu: str
    toolkit: str
    checksums: dict[str, list[int]]
    """For each case, the checksum of its sample and then of each block of its sweep."""

    def save(self, path: Path) -> None:
        lengths = {case: len(sums) for case, sums in self.checksums.items()}
        index = json.dumps({"gpu": self.gpu, "toolkit": self.toolkit, "lengths": lengths})
        flat = np.array([value for sums in self.checksums.values() for value in sums], np.uint32)
        np.savez_compressed(path, index=np.frombuffer(index.encode(), np.uint8), checksums=flat)


@cache
def recording() -> Recording:
    with np.load(RECORDING) as file:
        index, flat = json.loads(file["index"].tobytes()), iter(file["checksums"].tolist())
    checksums = {case: [next(flat) for _ in range(length)] for case, length in index["lengths"].items()}
    return Recording(index["gpu"], index["toolkit"], checksums)


def sample_matches(case: Case, isa: str = _isa.CHOSEN) -> bool:
    outputs = case.on_cpu(samples.sample(case.function, SAMPLE_SIZE), isa)
    return fold([piece_sums(output) for output in outputs]) == recording().checksums[str(case)][0]


def block_matches(case: Case, block: int) -> bool:
    size = block_size(case.function)
    step = min(size, PIECE)
    pieces = [
        [piece_sums(output) for output in case.on_cpu(samples.sweep(case.function, start, step))]
        for start in range(block * size, (block + 1) * size, step)
    ]
    checksum = fold([np.concatenate(sums) for sums in zip(*pieces, strict=True)])
    return checksum == recording().checksums[str(case)][1 + block]
