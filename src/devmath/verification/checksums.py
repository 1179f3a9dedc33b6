"""Checksums of a function's results, which the CPU and the GPU compute alike, and the file that records them."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np

from .. import _isa, catalogue
from .._kinds import bit_width, dtype_of
from .._names import ufunc_for
from ..catalogue import Function, Mode
from . import samples
from .samples import Array

RECORDING = Path(__file__).with_name("h100.npz")
MODES: tuple[Mode, ...] = ("default", "ftz", "fast_math")
SAMPLE_SIZE = 1 << 18
SWEEP_BLOCK = 1 << 26  # inputs per recorded checksum
PIECE = 1 << 16  # inputs whose results stay in cache

Evaluate = Callable[[list[Array]], list[Array]]


class Case(NamedTuple):
    """A function under one set of compiler flags."""

    function: Function
    mode: Mode

    def __str__(self) -> str:
        return self.function.key if self.mode == "default" else f"{self.mode}.{self.function.key}"

    def on_cpu(self, columns: list[np.ndarray], isa: str = _isa.CHOSEN, out: list[np.ndarray] | None = None) -> list[np.ndarray]:
        """The bit patterns that devmath returns for these bit patterns."""
        function = self.function
        out = out or [np.empty(len(columns[0]), f"u{bit_width(kind) // 8}") for kind in function.outputs]
        typed = map(np.ndarray.view, columns + out, map(dtype_of, function.inputs + function.outputs))
        ufunc_for(function.name, self.mode, isa)(*typed)
        return out


def cases() -> Iterator[Case]:
    """Flags matter only to functions that take or return float32, and never to a PTX instruction."""
    for function in catalogue.functions():
        flagged = "f32" in function.signature and function.family != "ptx"
        yield from (Case(function, mode) for mode in (MODES if flagged else MODES[:1]))


@cache
def _weights(xp: ModuleType) -> Array:
    return xp.asarray(samples.random_words(np, 2 * PIECE, 0).astype(np.uint32) | 1)


def piece_sums(outputs: list[Array], xp: ModuleType = np) -> Array:
    """For each piece, the sum modulo 2**32 of its 32-bit words times odd weights."""
    total = 0
    for weight, bits in zip(_weights(np), outputs, strict=False):
        words = bits.view(np.uint32).reshape(max(1, bits.size // PIECE), -1)
        mixed = words >> np.uint32(15)  # or else two wrong sign bits would cancel
        mixed ^= words
        mixed *= _weights(xp)[: words.shape[1]]
        total = mixed.sum(axis=1, dtype=np.uint32) * weight + total
    return total


def _fold(sums: Array, xp: ModuleType) -> int:
    return int((sums * _weights(xp)[: sums.size]).sum(dtype=np.uint32))


def sample_checksum(function: Function, evaluate: Evaluate, xp: ModuleType = np) -> int:
    return _fold(piece_sums(evaluate([xp.asarray(c) for c in samples.sample(function, SAMPLE_SIZE)]), xp), xp)


def sweep_blocks(function: Function) -> int:
    return -(-samples.sweep_size(function) // SWEEP_BLOCK)


def sweep_checksum(function: Function, block: int, evaluate: Evaluate, xp: ModuleType = np) -> int:
    size = min(SWEEP_BLOCK, samples.sweep_size(function))
    step = min(size, PIECE) if xp is np else size
    starts = range(block * size, (block + 1) * size, step)
    return _fold(xp.concatenate([piece_sums(evaluate(samples.sweep(function, s, step, xp)), xp) for s in starts]), xp)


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
def recording(path: Path = RECORDING) -> Recording:
    with np.load(path) as file:
        index, flat = json.loads(file["index"].tobytes()), iter(file["checksums"].tolist())
    checksums = {case: [next(flat) for _ in range(length)] for case, length in index["lengths"].items()}
    return Recording(index["gpu"], index["toolkit"], checksums)


def sample_matches(case: Case, isa: str = _isa.CHOSEN) -> bool:
    return sample_checksum(case.function, lambda columns: case.on_cpu(columns, isa)) == recording().checksums[str(case)][0]


def block_matches(case: Case, block: int) -> bool:
    return sweep_checksum(case.function, block, case.on_cpu) == recording().checksums[str(case)][1 + block]
