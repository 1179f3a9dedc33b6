"""Compiles devmath's own kernels for the GPU, to run there beside CUDA's functions, with no transfers.

It needs a GPU, nvcc, CuPy, and the C++ that a build leaves in build/cython.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from devmath import catalogue
from devmath.catalogue import Function

TOOLS = Path(__file__).parent
TRANSLATED = TOOLS.parent / "build/cython/build/generated"
FLAGS = ["-w", "-cubin", "-std=c++20", "-arch=native", f"-I{TOOLS}"]

PRELUDE = """#include "cuda_lanes.cuh"
using f64 = double; using i32 = int; using u64 = unsigned long long;

DM u64 random_bits(u64 &state) {
    u64 z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9, z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}
"""


def translated(function: Function) -> tuple[str, str]:
    """What the row's loop needs of Cython's C++, and a statement that computes own_r and own_s from a, b, c and d."""
    group = catalogue.group_of()[function.loop]
    text = (TRANSLATED / f"{group}.cpp").read_text()
    constants = text[text.index("/* Early includes */") : text.index("#ifdef _OPENMP")]
    constants = re.sub(r'#include ".*"|alignas\(64\)', "", constants)
    constants = re.sub(r"(static const|constexpr)(?= \w+ \w+\[)", "__device__ constexpr", constants)
    enums = re.findall(r"^enum \w* \{\n.*?^\};", text[text.index("/*--- Type declarations") :], re.M | re.S)

    definition = r"^static (?:CYTHON_INLINE )?([^\n(]*?(__pyx_f\w+)\([^\n]*\)) (\{\n.*?^\})"
    found = {name: (head, body) for head, name, body in re.findall(definition, text, re.M | re.S)}
    number = list(dict.fromkeys(row.loop for row in catalogue.groups()[group].functions)).index(function.loop)
    needed = [name for name in found if name.endswith(f"_loop_{number}")]
    for name in needed:
        needed += set(re.findall(r"__pyx_f\w+", found[name][1])) - set(needed)
    functions = [f"DM {found[name][0]};" for name in needed] + ["DM " + " ".join(found[name]) for name in needed]

    code = re.sub(r"\bpow\(2\.0, ", "ldexp(1.0, (int)", "\n".join([PRELUDE, constants, *enums, *functions]))
    arrays = ", ".join(f"(char *)&{name}" for name in [*"abcd"[: len(function.inputs)], "own_r", "own_s"])
    return code, f"char *arrays[] = {{{arrays}}}; {needed[0]}(arrays, 1, 0, 0)"


def modules(sources: Iterable[str]) -> Iterator[Any]:
    """Each source as a CuPy module. Later ones compile while the caller uses the first."""
    import cupy

    def compiled(number: int, source: str) -> str:
        path = Path(folder, f"{number}.cu")
        path.write_text(source)
        subprocess.run(["nvcc", *FLAGS, path, "-o", f"{path}bin"], check=True)
        return f"{path}bin"

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        for job in [pool.submit(compiled, *numbered) for numbered in enumerate(sources)]:
            module = cupy.RawModule(path=job.result())
            module.compile()  # loads it while its file exists
            yield module
