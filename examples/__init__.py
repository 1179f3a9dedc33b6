"""CUDA kernels beside their Python twins. `python -m examples` compares the twins with an H100's recorded output."""

import importlib
from pathlib import Path

import numpy as np

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("*.cu"))
RECORDING = Path(__file__).with_name("h100.npz")


def recorded(name: str, role: str) -> tuple[np.ndarray, ...]:
    """The arrays that the CUDA kernel read ("input") or wrote ("output")."""
    with np.load(RECORDING) as file:
        return tuple(file[key] for key in sorted(file) if key.startswith(f"{name} {role} "))


def run_twin(name: str) -> tuple[np.ndarray, ...]:
    results = getattr(importlib.import_module(f".{name}", __name__), name)(*recorded(name, "input"))
    return results if isinstance(results, tuple) else (results,)
