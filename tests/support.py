"""What several test files need: comparisons of bits, the processor's floating-point state, and fresh interpreters."""

import ctypes
import ctypes.util
import os
import platform
import subprocess
import sys
from contextlib import contextmanager
from itertools import product

import numpy as np

from devmath import _isa, _kinds
from devmath._names import ufunc_for
from devmath.verification import samples

MOST_LANES = 64
LIBM = ctypes.CDLL(ctypes.util.find_library("m"))

# Where fenv_t keeps the vector unit's control word, and its bits for each state.
if platform.machine() == "x86_64":
    CONTROL_WORD = 7 if sys.platform == "linux" else 1
    STATES = {"default": 0, "down": 0x2000, "up": 0x4000, "zero": 0x6000, "flush": 0x8040}
else:
    CONTROL_WORD = 0 if sys.platform == "linux" else 2
    STATES = {"default": 0, "down": 2 << 22, "up": 1 << 22, "zero": 3 << 22, "flush": 1 << 24}


def environment():
    words = (ctypes.c_uint32 * 16)()
    LIBM.fegetenv(words)
    return words


@contextmanager
def floating_point_state(name):
    saved, changed = environment(), environment()
    changed[CONTROL_WORD] |= STATES[name]
    LIBM.fesetenv(changed)
    try:
        yield
    finally:
        LIBM.fesetenv(saved)


def bits(value):
    """The bit patterns of an array or a scalar, as Python integers."""
    array = np.asarray(value)
    return array.view(f"u{array.itemsize}").tolist()


def typed_sample(function, size, seed=1):
    columns = samples.sample(function, size, seed)
    return [column.view(_kinds.dtype_of(kind)).copy() for column, kind in zip(columns, function.inputs, strict=True)]


def as_tuple(results):
    return results if isinstance(results, tuple) else (results,)


def assert_bits(name, mode, kinds, cases, *expected):
    """Each case is a list of arguments, and `expected` has the bit patterns of each output.

    They run on every instruction set, both among other lanes and alone, where fast paths are taken.
    """
    arguments = zip(zip(*cases, strict=True), kinds, strict=True)
    columns = [np.array(column, _kinds.dtype_of(kind)) for column, kind in arguments]
    for isa, copies in product(_isa.AVAILABLE, (1, MOST_LANES)):
        results = ufunc_for(name, mode, isa)(*(column.repeat(copies) for column in columns))
        for result, wanted in zip(as_tuple(results), expected, strict=True):
            compared = zip(cases, bits(result[::copies]), wanted, strict=True)
            wrong = [(case, hex(got), hex(want)) for case, got, want in compared if got != want]
            assert not wrong, (name, isa, wrong[:3])


def run_python(code, **variables):
    clean = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    return subprocess.run(
        [sys.executable, "-c", code], env=clean | variables, capture_output=True, text=True, timeout=120, check=False
    )
