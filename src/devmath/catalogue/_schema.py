"""What a catalogue row holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

Mode = Literal["default", "ftz", "fast_math"]

# CUDA's suffixes, in the order of the lane layer's NEAREST, DOWN, UP and ZERO.
ROUNDINGS = {"rn": "to nearest even", "rd": "down", "ru": "up", "rz": "toward zero"}

# The lane type through which a kernel sees each type that has none of its own.
_LANE_TYPES = {"bool": "u8", "f16": "u16", "bf16": "u16", "f16x2": "u32", "bf16x2": "u32", "f32x2": "u64"}
_HALF_OF = {"f16x2": "u16", "bf16x2": "u16", "f32x2": "f32", "u32": "u16", "u16": "u8"}


class Loop(NamedTuple):
    """A compiled loop: a kernel expression, and the lane types that it takes and gives."""

    kernel: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    flushes: bool

    @property
    def key(self) -> str:
        return f"{self.kernel}: {' '.join(self.inputs)}->{' '.join(self.outputs)}{' flushes' * self.flushes}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Function:
    """One signature of one CUDA function."""

    name: str
    family: str
    signature: str
    """Such as "f32 i32[-300..300]->f32". A range in brackets is the part of a type that tests sample."""
    kernel: str
    """A Cython expression in the inputs a, b, c and d, and the flags ftz and fast_math (which implies ftz).
    Its value is the first output. A second one is passed by reference as s.

    Statements may come before it, each ending in a semicolon. Each is a stage, which runs over a whole block before
    the next. They hand values on in t and u, which have the first output's type, and in the u32 m and n."""
    doc: str
    """The meaning and the special cases, for the docstring and the reference."""
    libdevice: str = ""
    rounding: str = "rn"
    """The processor's rounding mode while the kernel runs."""
    flushes: bool = False
    """Under ftz, subnormal float32 inputs and outputs become zeros, outside the kernel."""
    fast_math: str = ""
    """The function that --use_fast_math puts in the place of this CUDA name."""
    lanewise: bool = False
    """The kernel sees one half of each operand at a time. A row made only of pairs then also takes plain arrays."""
    in_cuda: bool = True
    """False for that form on plain arrays."""
    generalised: bool = False
    """The function takes a vector along the last axis. The signature is then that of its loop: see vector_norms.py."""
    strict: bool = False
    """Integers select this row only through an array of exactly its type."""
    limits: Mapping[int, range] = field(default_factory=dict)
    """The values allowed for an integer input, by position. Others raise ValueError."""
    cost: float = 0.1
    """Rough nanoseconds per element. It decides from what size threads pay."""
    domain: str = ""
    """Ordinary values of each input, for measurements: "low:high" is uniform and "low^high" log-uniform."""
    cuda: str = ""
    """The CUDA statement that computes r (and s) from a, b, c and d, unless it is the plain call."""
    match_rate: float | None = None
    """For a function that is not exact, the measured share of results with the GPU's bits."""

    @cached_property
    def input_specs(self) -> tuple[str, ...]:
        """The input types, with their ranges."""
        return tuple(self.signature.partition("->")[0].split())

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(spec.partition("[")[0] for spec in self.input_specs)

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        return tuple(self.signature.partition("->")[2].split())

    @property
    def key(self) -> str:
        return f"{self.name}({self.signature})"

    @cached_property
    def loop(self) -> Loop:
        seen_as = _HALF_OF if self.lanewise else _LANE_TYPES
        inputs, outputs = (tuple(seen_as.get(kind, kind) for kind in kinds) for kinds in (self.inputs, self.outputs))
        return Loop(self.kernel, inputs, outputs, self.flushes)

    def effective_mode(self, mode: Mode) -> Mode:
        """The plainest mode in which the kernel gives the same results as in `mode`."""
        if mode == "fast_math" and re.search(r"\bfast_math\b", self.kernel):
            return mode
        return "ftz" if mode != "default" and (self.flushes or re.search(r"\bftz\b", self.kernel)) else "default"


@dataclass(frozen=True, kw_only=True)
class Group:
    """The rows that are compiled together."""

    sources: Sequence[str]
    """The files of cysrc/kernels whose names the kernel expressions use."""
    functions: Sequence[Function]
    interleave: Literal[1, 2, 4] = 1
    """Registers per float32 value (at most 2 with AVX2). With more, long chains run faster and compile slower."""
    public: bool = True
