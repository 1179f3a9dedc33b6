"""Chooses the instruction set, and finds each loop's code for it."""

import importlib
import os
from functools import cache

from . import _driver, catalogue

# Importing a kernel module runs code built for its instruction set, so the processor is asked first.
LEVELS = {"vbmi": 5, "v4": 4, "v3": 3, "portable": 2}
AVAILABLE = [isa for isa, level in LEVELS.items() if level <= _driver.processor_level()]
CHOSEN: str = os.environ.get("DEVMATH_ISA") or AVAILABLE[0]
if CHOSEN not in AVAILABLE:
    raise ValueError(f"DEVMATH_ISA is {CHOSEN!r}, but this processor runs only {', '.join(AVAILABLE)}")


def instruction_set() -> str:
    """The build in use: "vbmi" or "v4" (AVX-512), "v3" (AVX2) or "portable". `DEVMATH_ISA` overrides the choice."""
    return CHOSEN


@cache
def _load(group: str, isa: str) -> tuple[dict[str, int], int]:
    module = importlib.import_module(f"devmath._kernels.{group}_{isa}")
    return dict(zip(module.keys.split("\n"), module.addresses, strict=True)), module.lane_count


def locate(loop: catalogue.Loop, isa: str) -> tuple[int, int]:
    """The loop's address, and how many elements it takes at a time."""
    addresses, lanes = _load(catalogue.group_of()[loop], isa)
    return addresses[loop.key], lanes
