"""Threads, processes, signals, settings and very large or unusual memory."""

import ctypes
import mmap
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import bits, run_python

import devmath as dm
from devmath import _isa

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits")


def test_eight_threads_call_at_once(four_threads):
    values = np.random.default_rng(0).uniform(-1, 1, 1 << 20)
    names = ["asinf", "__fsqrt_rd", "__fsqrt_ru", "__double2float_rz"] * 8
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda name: getattr(dm, name)(values).tobytes(), names))
    assert results == [getattr(dm, name)(values).tobytes() for name in names]


def test_fork_after_threaded_use():
    code = """
import os, numpy, devmath
x = numpy.linspace(-1, 1, 1 << 22)
before = devmath.asinf(x)
if (child := os.fork()) == 0:
    os._exit(int(not (devmath.asinf(x) == before).all()))
print(os.waitpid(child, 0)[1])
"""
    assert run_python(code, DEVMATH_NUM_THREADS="4").stdout == "0\n"


@linux_only
def test_a_call_succeeds_when_no_thread_can_start():
    code = """
import resource, threading, numpy, devmath
x = numpy.linspace(-1, 1, 1 << 22, dtype="f4")
out, expected = numpy.zeros_like(x), devmath.asinf(x)
devmath.set_num_threads(4)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (1 << 20), -1))  # no room for a stack
try:
    threading.Thread().start()
except RuntimeError:
    devmath.asinf(x, out)
print(memoryview(out) == memoryview(expected))
"""
    assert run_python(code, DEVMATH_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1").stdout == "True\n"


@pytest.mark.parametrize("inner", [10**12, 10**4])
def test_an_interrupt_ends_a_call_that_would_take_hours(inner):
    code = f"""
import signal, numpy, devmath
from numpy.lib.stride_tricks import as_strided
x, out = (as_strided(numpy.zeros(10**4, "f4"), (10**13 // {inner}, {inner}), (0, 4 * ({inner} < 10**5))) for _ in "xo")
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.2)
devmath.asinf(x, out=out)
"""
    assert "KeyboardInterrupt" in run_python(code).stderr


def test_more_than_2_to_the_31_elements():
    values = np.zeros(2**31 + 70, np.float16)  # untouched pages take no memory
    values[[5, 2**31 - 1, -1]] = np.nan
    assert np.flatnonzero(dm.__hisnan(values)).tolist() == [5, 2**31 - 1, 2**31 + 69]


def test_read_only_and_memory_mapped_arrays(tmp_path):
    values = np.linspace(-1, 1, 5000, dtype=np.float32)
    values.tofile(tmp_path / "in")
    out = np.memmap(tmp_path / "out", np.float32, "w+", shape=5000)
    dm.asinf(np.memmap(tmp_path / "in", np.float32, "r"), out=out)
    assert bits(out) == bits(dm.asinf(values))


@pytest.mark.parametrize("step", [1, 2, -1])
def test_nothing_is_touched_past_either_end(step):
    memory = np.frombuffer(mmap.mmap(-1, 3 * mmap.PAGESIZE), np.float32).reshape(3, -1)
    for guard in memory[0], memory[2]:
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(guard.ctypes.data), mmap.PAGESIZE, 0) == 0
    for size in range(1, 140):
        for edge in memory[1, :size], memory[1, -size:]:
            edge[:] = 4
            assert (dm.__fsqrt_rn(edge[::step], out=edge[::step]) == 2).all()
            assert (dm.__log2f(edge[::step], out=edge[::step]) == 1).all()


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"DEVMATH_NUM_THREADS": "3", "OMP_NUM_THREADS": "1"}, 3),
        ({"OMP_NUM_THREADS": "1,4"}, 1),
        ({"OMP_NUM_THREADS": "many", "DEVMATH_NUM_THREADS": ""}, None),
    ],
)
@linux_only
def test_thread_variables(variables, expected):
    printed = run_python("import devmath; print(devmath.get_num_threads())", **variables).stdout
    assert int(printed) == (expected or len(os.sched_getaffinity(0)))


@pytest.mark.parametrize("setting", ["DEVMATH_NUM_THREADS=0", "DEVMATH_NUM_THREADS=two", "DEVMATH_ISA=avx9"])
def test_a_bad_variable_is_named(setting):
    name, value = setting.split("=")
    message = run_python("import devmath", **{name: value}).stderr.splitlines()[-1]
    assert message.startswith(f"ValueError: {name}") and value in message


@pytest.mark.parametrize("isa", _isa.AVAILABLE)
def test_the_instruction_set_can_be_chosen(isa):
    code = "import sys, devmath; devmath.__expf(1); print(*(m for m in sys.modules if '_kernels.' in m))"
    assert {module.rpartition("_")[2] for module in run_python(code, DEVMATH_ISA=isa).stdout.split()} == {isa}


def test_set_num_threads_refuses_nonsense():
    with pytest.raises(ValueError, match="at least 1"):
        dm.set_num_threads(0)
    with pytest.raises(TypeError):
        dm.set_num_threads(1.5)
