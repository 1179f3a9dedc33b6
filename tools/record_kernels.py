"""Records what a GPU returns for the kernels and the formulas in examples/. Needs a GPU, nvcc and CuPy.

PYTHONPATH=. python tools/record_kernels.py
"""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cupy
import numpy as np
from cuda_twin import C_TYPES, Translator

import devmath
import examples
from examples.formulas import FORMULAS, PATTERNS, Formula, registry

THREADS = 256
RECORDED = FORMULAS | PATTERNS


class Launch(NamedTuple):
    blocks: int
    threads: int
    inputs: list[np.ndarray]
    outputs: list[np.ndarray]
    sizes: tuple[int, ...] = ()


def launches() -> Iterator[tuple[str, Launch]]:
    rng = np.random.default_rng(0)

    def normal(dtype: type, *shape: int) -> np.ndarray:
        return (3 * rng.standard_normal(shape)).astype(dtype)

    x = normal(np.float32, 2048)
    yield "gelu", Launch(8, 256, [x], [np.empty_like(x)])
    x = normal(np.float32, 24, 150)
    yield "softmax", Launch(24, 32, [x], [np.empty_like(x)], (150,))
    x = normal(np.float16, 16, 600)
    yield "rms_norm", Launch(16, 128, [x, normal(np.float16, 600)], [np.empty_like(x)], (600,))
    a, x, y = (devmath.as_half2(normal(np.float16, size, 2)) for size in (1, 1024, 1024))
    yield "half2_axpy", Launch(4, 256, [a, x, y], [np.empty_like(x)])
    x = normal(np.float32, 64, 32) ** 3
    yield "fp8_quantise", Launch(64, 32, [x], [np.empty_like(x, np.uint8), np.empty(64, np.float32)])
    low, high = np.sort(normal(np.float64, 2, 512), axis=0)
    yield "interval", Launch(2, 256, [low, high], [np.empty_like(low), np.empty_like(low)])


def build(source: str, flags: str = "default") -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path, cubin = Path(folder, "kernels.cu"), Path(folder, "kernels.cubin")
        path.write_text(source)
        architecture = f"-arch=sm_{cupy.cuda.Device().compute_capability}"
        subprocess.run(["nvcc", "-cubin", architecture, *[flags] * (flags != "default"), path, "-o", cubin], check=True)
        module = cupy.RawModule(path=str(cubin))
        module.compile()
        return module


def run(function: Callable[..., None], launch: Launch, arguments: list[Any]) -> None:
    """Fills the launch's outputs. `arguments` come before them."""
    results = [cupy.empty(array.nbytes, np.uint8) for array in launch.outputs]
    given = [cupy.asarray(a.view(np.uint8)) if a.ndim else a.view(f"u{a.itemsize}") for a in arguments]
    function((launch.blocks,), (launch.threads,), (*given, *results, *map(np.int32, launch.sizes)))
    for array, result in zip(launch.outputs, results, strict=True):
        array.view(np.uint8).flat = result.get()


def record_examples(path: Path) -> None:
    arrays: dict[str, Any] = {}
    for name, launch in launches():
        run(build(examples.RECORDING.with_name(f"{name}.cu").read_text()).get_function(name), launch, launch.inputs)
        arrays |= {f"{name} input {k}": array for k, array in enumerate(launch.inputs)}
        arrays |= {f"{name} output {k}": array for k, array in enumerate(launch.outputs)}
    np.savez_compressed(path, **arrays)


def formulas_source() -> str:
    kernels = [
        Translator(f.function, C_TYPES[f.literals.name]).kernel(
            C_TYPES[f.dtype.name], [isinstance(a, str) for a in f.arguments]
        )
        for f in RECORDED.values()
    ]
    return "\n".join(["#include <cuda_bf16.h>", "#include <cuda_fp16.h>", *kernels])


def on_gpu(module: Any, formula: Formula, arguments: list[Any]) -> list[np.ndarray]:
    size, count = max(map(np.size, arguments)), Translator(formula.function, "").result_count()
    results = np.empty((count, size), formula.dtype)
    typed = [a if isinstance(a, np.ndarray) else np.array(a).astype(formula.literals)[()] for a in arguments]
    run(
        module.get_function(f"{formula.function.__name__}_kernel"),
        Launch(size // THREADS, THREADS, [], [results]),
        typed,
    )
    return list(results)


def record_formulas(path: Path) -> None:
    sums: dict[str, dict[str, list[int]]] = {name: {} for name in RECORDED}
    for flags in registry.FLAG_SETS:
        module = build(formulas_source(), flags)
        for name, formula in RECORDED.items():
            sums[name][flags] = registry.checksums(formula, partial(on_gpu, module, formula))
    path.write_text("{\n" + ",\n".join(f'"{name}": {json.dumps(row)}' for name, row in sums.items()) + "\n}\n")


if __name__ == "__main__":
    record_examples(examples.RECORDING)
    record_formulas(registry.RECORDING)
