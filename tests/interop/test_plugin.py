"""The ways in: `pytest --devmath`, the manual's examples, and a plain import."""

import re
import runpy
from pathlib import Path

from support import run_python

from .probes import recorded

PAGE = Path(__file__).parents[2] / "docs/integrations.md"

USERS_TESTS = """
import numpy as np, triton, triton.language as tl
from numba import cuda
from triton.language.extra.libdevice import cbrt

@cuda.jit
def numba_kernel(x):
    x[0] = cuda.cbrt(x[0])

@triton.jit
def triton_kernel(value):
    assert cbrt(value) == -2

def test_both():
    x = np.array([-8.0])
    numba_kernel[1, 1](x)
    assert x[0] == -2
    triton_kernel[1,](-8.0)
"""


def test_the_option_sets_the_variables_and_installs(tmp_path):
    (tmp_path / "conftest.py").write_text("import numba.cuda, triton")
    (tmp_path / "test_kernels.py").write_text(USERS_TESTS)
    result = run_python(f"""
import os, sys, pytest
del os.environ["TRITON_INTERPRET"], os.environ["NUMBA_ENABLE_CUDASIM"]
os.chdir({str(tmp_path)!r})
sys.exit(pytest.main(["--devmath"]))
""")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "devmath: H100 numerics for triton and numba" in result.stdout


def test_the_manuals_kernels(tmp_path):
    """Kernels need a source file, which the manual's other examples do without."""
    scripts = re.findall(r"```py\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert len(scripts) == 2
    for number, script in enumerate(scripts):
        path = tmp_path / f"example{number}.py"
        path.write_text(script)
        runpy.run_path(str(path))


def test_the_manual_lists_where_tritons_libdevice_differs():
    page = PAGE.read_text(encoding="utf-8")
    recordings = [recorded(name)["differences"] for name in ("triton", "triton_3.9", "triton_libdevice")]
    for symbol in set().union(*recordings):
        counts = [differences.get(symbol, [0, 0]) for differences in recordings]
        cells = [f"{ordinary:,}" if ordinary else "extremes" if extreme else "none" for ordinary, extreme in counts]
        row = f" | {' | '.join(cells)} |" if any(ordinary for ordinary, _ in counts) else ""
        assert f"`{symbol.removeprefix('__nv_')}`{row}" in page


def test_no_other_package_is_imported_until_it_is_used():
    code = """
import sys, devmath
devmath.interop.triton, devmath.interop.numba
print({"numba", "torch", "triton"} & {*sys.modules})
"""
    assert run_python(code).stdout == "set()\n"
