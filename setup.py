"""Builds the driver once, and each catalogue group's kernels once per instruction set.

DEVMATH_BUILD narrows a development build to the modules that match one of its patterns:
`DEVMATH_BUILD="cast_v4 roots_*" python setup.py build_ext --inplace`.
"""

import os
import platform
import runpy
import shlex
import subprocess
import sysconfig
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

if platform.machine() == "x86_64":
    INSTRUCTION_SETS = {
        "vbmi": ["-march=x86-64-v4", "-mavx512vbmi", "-mavx512vbmi2", "-mavx512vnni"],
        "v4": ["-march=x86-64-v4"],
        "v3": ["-march=x86-64-v3"],
        "portable": ["-march=x86-64-v2"],
    }
else:
    INSTRUCTION_SETS = {"portable": []}

# Without -ffp-contract=off, a * b + c would be fused on some instruction sets and not on others.
FLAGS = ["-std=c++20", "-g0", "-ffp-contract=off", "-fwrapv", "-fvisibility=hidden", "-Wno-psabi", "-Wno-unused"]
DIRECTIVES = {"language_level": 3, "cdivision": True, "cpow": True, "auto_pickle": False, "emit_code_comments": False}
GENERATED = Path("build/generated")
HEADERS = [str(header) for header in Path("cysrc/lanes").glob("*.hpp")]
PATTERNS = os.environ.get("DEVMATH_BUILD", "*").split()

generate = runpy.run_path("cysrc/generate.py")


@cache
def tuning_flags() -> list[str]:
    """Left alone, GCC rebuilds integer constants inside loops, and serialises the registers that we interleave."""
    compiler = shlex.split(os.environ.get("CXX") or sysconfig.get_config_var("CXX"))
    if platform.machine() != "x86_64" or "clang" in subprocess.check_output([*compiler, "--version"], text=True):
        return []
    return ["-mtune-ctrl=^inter_unit_moves_to_vec", "-fno-tree-ter", "-fschedule-insns", "-fsched-pressure"]


def wanted(module: str) -> bool:
    return any(fnmatch(module, pattern) for pattern in PATTERNS)


def translate(sources: dict[str, Path]) -> list[Path]:
    modules = [Extension(name, [str(source)], language="c++") for name, source in sources.items()]
    translated = cythonize(
        modules, include_path=["cysrc", str(GENERATED)], build_dir="build/cython", compiler_directives=DIRECTIVES
    )
    return [Path(module.sources[0]) for module in translated]


def driver(source: Path) -> Extension:
    return Extension(
        "devmath._driver",
        [str(source)],
        include_dirs=["cysrc/lanes", numpy.get_include()],
        define_macros=[(macro, "NPY_2_1_API_VERSION") for macro in ("NPY_NO_DEPRECATED_API", "NPY_TARGET_VERSION")],
        extra_compile_args=[*FLAGS, "-O3", *INSTRUCTION_SETS["portable"]],
        depends=["cysrc/lanes/fpstate.hpp"],
    )


def kernels(source: Path, isa: str, interleave: int) -> Extension:
    """Compiles a translated group under another module name. Setuptools names objects after sources: hence the stub."""
    name = f"{source.stem}_{isa}"
    stub = source.with_stem(name)
    generate["write"](stub, f'#define PyInit_{source.stem} PyInit_{name}\n#include "{source.name}"\n')
    return Extension(
        f"devmath._kernels.{name}",
        [str(stub)],
        include_dirs=["cysrc/lanes", str(GENERATED)],
        define_macros=[("DM_INTERLEAVE", str(interleave)), ("CYTHON_INLINE", "inline __attribute__((always_inline))")],
        extra_compile_args=[*FLAGS, "-O2", *tuning_flags(), *INSTRUCTION_SETS[isa]],
        depends=[str(source), *HEADERS],
    )


def extensions() -> list[Extension]:
    groups = generate["generate"](GENERATED)
    names = [name for name in groups if any(wanted(f"{name}_{isa}") for isa in INSTRUCTION_SETS)]
    drivers = translate({"devmath._driver": Path("cysrc/driver/_driver.pyx")} if wanted("driver") else {})
    return [driver(source) for source in drivers] + [
        kernels(source, isa, groups[source.stem].interleave)
        for source in translate({name: GENERATED / f"{name}.pyx" for name in names})
        for isa in INSTRUCTION_SETS
        if wanted(f"{source.stem}_{isa}")
    ]


if __name__ == "__main__":
    setup(ext_modules=extensions(), options={"build_ext": {"parallel": os.cpu_count()}})
