"""What is known of each formula: its type, its inputs, and the checksum of its results."""

import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import devmath
from devmath._kinds import dtype_of, kind_of
from devmath.verification import samples

RECORDING = Path(__file__).with_name("h100.json")
SAMPLE_SIZE = 1 << 16
FLAG_SETS = {"default": {}, "-fmad=false": {"fmad": False}, "--use_fast_math": {"fast_math": True}}

Value = Any  # one thread's value in a kernel, and a library's array in the benchmark


class Formula(NamedTuple):
    function: Callable[..., Any]
    dtype: np.dtype
    arguments: tuple[str | float, ...]
    """A number is a scalar parameter. "low:high" is a uniform array, and "low^high" a roughly log-uniform one."""
    literals: np.dtype
    """The type of the float literals and the scalar parameters in the CUDA version."""

    def ordinary(self, size: int = SAMPLE_SIZE) -> list[Any]:
        """The same on every machine."""
        return [
            devmath.cast(_draw(span, size, k), self.dtype) if isinstance(span, str) else span
            for k, span in enumerate(self.arguments)
        ]

    def awkward(self, size: int = SAMPLE_SIZE) -> list[Any]:
        """A third of the values are zeros, subnormals, extremes, infinities, NaNs or random bits."""
        arguments, word = self.ordinary(size), f"u{self.dtype.itemsize}"
        specials = np.array(samples.specials(kind_of(self.dtype)), word)
        for k, array in enumerate(arguments):
            if isinstance(array, np.ndarray):
                choice, bits = samples.random_words(np, size, k, 1) % 6, samples.random_words(np, size, k, 2)
                odd = np.where(choice == 0, specials[bits % len(specials)], bits.astype(word))
                np.copyto(array.view(word), odd, where=choice < 2)
        return arguments


FORMULAS: dict[str, Formula] = {}
PATTERNS: dict[str, Formula] = {}  # recorded like the formulas, but not timed


def formula(kind: str, *arguments: str | float, literals: str = "") -> Callable[[Any], Any]:
    def register(function: Any) -> Any:
        FORMULAS[function.__name__] = Formula(function, dtype_of(kind), arguments, dtype_of(literals or kind))
        return function

    return register


def pattern(function: Any) -> Any:
    arguments = ("-2:2",) * function.__code__.co_argcount
    PATTERNS[function.__name__] = Formula(function, dtype_of("f32"), arguments, dtype_of("f32"))
    return function


def _draw(span: str, size: int, stream: int) -> np.ndarray:
    fraction = (samples.random_words(np, size, stream) >> np.uint64(11)) * 2.0**-53
    if "^" in span:  # uniform in the bits, because exp differs between machines
        low, high = np.array(span.split("^"), np.float64).view(np.int64)
        return (low + ((high - low) * fraction).astype(np.int64)).view(np.float64)
    low, high = map(float, span.split(":"))
    return low + (high - low) * fraction


def checksums(formula: Formula, evaluate: Callable[[list[Any]], Sequence[np.ndarray]]) -> list[int]:
    """Of the results for ordinary inputs, for awkward ones with all NaNs taken as one, and for those as they are."""
    ordinary, awkward = np.stack(evaluate(formula.ordinary())), np.stack(evaluate(formula.awkward()))
    with np.errstate(invalid="ignore"):
        one_nan = np.where(np.isnan(awkward), np.array(np.nan, awkward.dtype), awkward)
    return [zlib.crc32(results.tobytes()) for results in (ordinary, one_nan, awkward)]
