"""Runs catalogue functions on the GPU that is present, compiled by the nvcc that is installed."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from .._docstrings import C_TYPES
from ..catalogue import Function
from .checksums import PIECE, WEIGHTS, Case
from .samples import Array, bits_type

FLAGS = {"default": [], "ftz": ["-ftz=true"], "fast_math": ["--use_fast_math"]}
HEADERS = ["cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h", "cuda_fp6.h", "cuda_fp4.h"]
CASES_PER_FILE = 80
THREADS_PER_BLOCK = 256

PIECE_SUMS = """
extern "C" __global__ void piece_sums(const unsigned *words, const unsigned *weights, int count, unsigned *sums) {
  unsigned sum = 0;
  words += (size_t)blockIdx.x * count;
  for (int j = threadIdx.x; j < count; j += blockDim.x) sum += (words[j] ^ words[j] >> 15) * weights[j];
  for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
  if (threadIdx.x % 32 == 0) atomicAdd(sums + blockIdx.x, sum);
}
"""


class GpuUnavailableError(RuntimeError):
    pass


def statement(function: Function) -> str:
    """CUDA's computation of r, and of s, from a, b, c and d."""
    return function.cuda or f"r = {function.name}({', '.join('abcd'[: len(function.inputs)])})"


def kernel_source(name: str, function: Function) -> str:
    inputs = list(zip("abcd", function.inputs, strict=False))
    outputs = list(zip("rs", function.outputs, strict=False))
    call = statement(function)
    # The headers do not declare libdevice's own names.
    undeclared = [called for called in re.findall(r"(__nv_\w+)\(", call) if not called.startswith("__nv_cvt_")]
    arrays = ", ".join(f"{kind} *{v}_array" for v, kind in inputs + outputs)
    return "\n".join(
        [
            *(
                f'extern "C" __device__ {outputs[0][1]} {called}({", ".join(function.inputs)});'
                for called in undeclared
            ),
            f'extern "C" __global__ void {name}({arrays}, u64 n) {{',
            "  u64 i = u64(blockIdx.x) * blockDim.x + threadIdx.x;",
            "  if (i >= n) return;",
            *(f"  {kind} {v} = {v}_array[i];" for v, kind in inputs),
            *(f"  {kind} {v};" for v, kind in outputs),
            f"  {call};",
            *(f"  {v}_array[i] = {v};" for v, _ in outputs),
            "}\n",
        ]
    )


class Gpu:
    """The first CUDA device, with a kernel for each of the cases."""

    def __init__(self, cases: Sequence[Case]) -> None:
        try:
            import cupy
        except ImportError as error:
            raise GpuUnavailableError("CuPy is not installed. Install devmath's `gpu` extra.") from error
        try:
            self.name: str = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
        except RuntimeError as error:
            raise GpuUnavailableError(f"No CUDA device is available: {error}") from error
        if not shutil.which("nvcc"):
            raise GpuUnavailableError("nvcc is not on the PATH. Install the CUDA toolkit.")
        self.cupy = cupy
        self._piece_sums, self._weights = cupy.RawKernel(PIECE_SUMS, "piece_sums"), cupy.asarray(WEIGHTS)
        self.architecture = f"sm_{cupy.cuda.Device().compute_capability}"
        self.toolkit = "CUDA " + re.findall(r"V([\d.]+)", subprocess.check_output(["nvcc", "--version"], text=True))[0]

        by_mode = [[case for case in cases if case.mode == mode] for mode in FLAGS]
        counts = [-(-len(same) // CASES_PER_FILE) for same in by_mode]
        batches = [same[k::count] for same, count in zip(by_mode, counts, strict=True) for k in range(count)]
        self.kernels: dict[Case, Any] = {}
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
            paths = [Path(folder, f"{number}.cu") for number in range(len(batches))]
            for batch, cubin in zip(batches, pool.map(self._compile, batches, paths), strict=True):
                module = cupy.RawModule(path=str(cubin))
                self.kernels |= {case: module.get_function(f"kernel_{k}") for k, case in enumerate(batch)}

    def _compile(self, batch: Sequence[Case], path: Path) -> Path:
        """CuPy's own compiler is no use here: it always flushes subnormals."""
        headers = HEADERS if any(case.function.family == "narrow" for case in batch) else HEADERS[:2]
        lines = [f"#include <{header}>" for header in headers]
        lines += [f"using {kind} = {c_type};" for kind, c_type in C_TYPES.items() if kind != "bool"]
        path.write_text(
            "\n".join(lines + [kernel_source(f"kernel_{k}", case.function) for k, case in enumerate(batch)])
        )
        cubin = path.with_suffix(".cubin")
        command = [
            "nvcc",
            "-w",
            "-cubin",
            f"-arch={self.architecture}",
            *FLAGS[batch[0].mode],
            str(path),
            "-o",
            str(cubin),
        ]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            raise GpuUnavailableError(f"{self.toolkit} cannot compile these functions:\n{result.stderr}")
        return cubin

    def call(self, case: Case, columns: list[Array]) -> list[Array]:
        """The bit patterns that the GPU returns for these bit patterns. The results stay on the device."""
        size = len(columns[0])
        outputs = [self.cupy.empty(size, bits_type(kind)) for kind in case.function.outputs]
        arguments = (*map(self.cupy.ascontiguousarray, map(self.cupy.asarray, columns)), *outputs, np.uint64(size))
        self.kernels[case]((-(-size // THREADS_PER_BLOCK),), (THREADS_PER_BLOCK,), arguments)
        return outputs

    def piece_sums(self, bits: Array) -> np.ndarray:
        """checksums.piece_sums of an array on the device."""
        sums = self.cupy.zeros(max(1, bits.size // PIECE), np.uint32)
        self._piece_sums((sums.size,), (1024,), (bits, self._weights, np.int32(bits.nbytes // 4 // sums.size), sums))
        return np.asarray(sums.get())
