"""Records what the kernels in tests/interop give on a GPU. Needs Triton, PyTorch and numba-cuda.

    python tools/record_interop.py {triton,triton_libdevice,numba} [--output FOLDER]

`triton` is stock Triton. For `triton_libdevice`, set TRITON_LIBDEVICE_PATH to CUDA 13.0's libdevice.10.bc.
Both also count where the GPU's libdevice differs from devmath's, for the table in docs/integrations.md.
"""

import argparse
import importlib
import importlib.metadata
import json
import multiprocessing
import operator
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from devmath._kinds import dtype_of
from devmath.interop._instructions import libdevice

vars(np).setdefault("row_stack", np.vstack)  # numba-cuda 0.30 needs it, and NumPy 2.5 lacks it
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
probes = importlib.import_module("interop.probes")

Entries = dict[str, dict[str, Any]]
Job = Callable[[], Entries]

PROBES_PER_KERNEL = 12
SURVEY_SIZE = 1 << 16


def is_extreme(bits: np.ndarray, kind: str) -> np.ndarray:
    """NaNs, and float32 values so small or large that a subnormal may arise on the way."""
    exponent = bits >> 23 & 0xFF if kind == "f32" else 127
    extreme: np.ndarray = probes.is_nan(bits, kind) | (bits << 1 != 0) & (abs(np.int32(exponent) - 127) > 60)
    return extreme


def differences(symbol: str, probe: Any, bits: np.ndarray) -> list[int]:
    """How many of the GPU's results differ from the emulator's: among ordinary values, and among extreme ones."""
    columns = list(zip(probe.columns(bits.size), probe.inputs, strict=True))
    emulated = libdevice(symbol, flushing=True)(*(column.view(dtype_of(kind)) for column, kind in columns))
    emulated = emulated.astype(dtype_of(probe.output)).view(bits.dtype)
    different = probe.comparable(emulated) != probe.comparable(bits)
    extreme = np.any([is_extreme(*pair) for pair in [*columns, (bits, probe.output), (emulated, probe.output)]], axis=0)
    return [int(np.sum(different & ~extreme)), int(np.sum(different & extreme))]


def run_probes(run: Callable[..., list[np.ndarray]], batch: list[Any], rows: slice, symbols: dict[Any, str]) -> Entries:
    outputs = dict(zip(batch, run(batch, size=SURVEY_SIZE), strict=True))
    return {
        "digests": {str(probe): probes.digest(probe.comparable(bits)[rows]) for probe, bits in outputs.items()},
        "differences": {
            symbols[probe]: differences(symbols[probe], probe, outputs[probe]) for probe in batch if probe in symbols
        },
    }


def run_program(run: Callable[[str], np.ndarray], name: str) -> Entries:
    return {"digests": {name: probes.digest(run(name))}}


def batches(all_probes: Iterable[Any], key: Callable[[Any], object]) -> Iterator[list[Any]]:
    groups = defaultdict(list)
    for probe in all_probes:
        groups[key(probe)].append(probe)
    for group in groups.values():
        yield from (group[start : start + PROBES_PER_KERNEL] for start in range(0, len(group), PROBES_PER_KERNEL))


def triton_jobs(library_only: bool) -> Iterator[Job]:
    module, kernels = (importlib.import_module(f"interop.triton_{name}") for name in ("probes", "kernels"))
    for name in kernels.PROGRAMS:
        if not library_only or name.startswith(("asin", "gelu erf")):
            yield partial(run_program, partial(kernels.run, device="cuda"), name)
    symbols = {probe: symbol for symbol, probe in module.library().items()}
    others = [] if library_only else [*module.operations(), *module.casts(), *module.contractions(), *module.assembly()]
    for batch in batches([*others, *symbols], lambda probe: probe.option):
        yield partial(run_probes, partial(module.run, device="cuda"), batch, slice(probes.SIZE), symbols)


def numba_jobs() -> Iterator[Job]:
    module, kernels = (importlib.import_module(f"interop.numba_{name}") for name in ("probes", "kernels"))
    yield from (partial(run_program, kernels.run, name) for name in kernels.PROGRAMS)
    chosen = [
        *module.operators(),
        *module.intrinsics(),
        *module.math_module(),
        *module.contractions(),
        *module.library(),
    ]
    for batch in batches(module.in_both_modes(chosen), lambda probe: (*probe.inputs, probe.output, probe.option)):
        yield partial(run_probes, module.run, batch, slice(0, module.SIZE, module.STEP), {})


def save(path: Path, package: str, results: Iterable[Entries]) -> None:
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    recording: dict[str, Any] = {
        "gpu": subprocess.check_output(query, text=True).splitlines()[0],
        "version": importlib.metadata.version(package),
        "digests": {},
        "differences": {},
    }
    for entries in results:
        recording["digests"] |= entries["digests"]
        recording["differences"] |= {
            name: counts for name, counts in entries.get("differences", {}).items() if any(counts)
        }
    path.write_text(json.dumps(recording, indent=0, sort_keys=True) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recording", choices=["triton", "triton_libdevice", "numba"])
    parser.add_argument("--output", type=Path, default=probes.RECORDINGS)
    options = parser.parse_args()

    package = "numba-cuda" if options.recording == "numba" else "triton"
    jobs = triton_jobs(options.recording != "triton") if package == "triton" else numba_jobs()
    with multiprocessing.get_context("spawn").Pool() as pool:  # the compilers are slow, and use one core each
        save(options.output / f"{options.recording}.json", package, pool.imap_unordered(operator.call, jobs))


if __name__ == "__main__":
    main()
