"""Times every function through each way of calling it: python -m benchmarks.interfaces

Each line gives the geometric mean over the functions, and the functions that lose most against their own
contiguous call at 16,384 elements. Calls run on one thread, into preallocated outputs.
"""

import argparse
import time
from collections.abc import Callable
from statistics import geometric_mean
from typing import Any

import numpy as np

import devmath
from devmath import _isa, catalogue
from devmath._names import ufunc_for
from devmath.catalogue import Function

from .suite import inputs

SIZE = 16384
Operands = list[Any] | None


def plain(function: Function, size: int = SIZE) -> list[Any]:
    return inputs.ordinary(function, size) + inputs.outputs(function, size)


def python_scalars(function: Function) -> Operands:
    if not set(function.inputs) <= {"f32", "f64", "i32"} or function.strict:
        return None
    return [array.item() for array in inputs.ordinary(function, 1)]


def strided(function: Function) -> Operands:
    return [array[::2] for array in plain(function, 2 * SIZE)]


def broadcast(function: Function) -> Operands:
    operands, last = plain(function), len(function.inputs) - 1
    operands[last] = operands[last][:1].reshape(())
    return operands if last else None


def in_place(function: Function) -> Operands:
    if function.outputs != function.inputs[:1]:
        return None
    operands = plain(function)
    return [*operands[:-1], operands[0]]


def from_float64(function: Function) -> Operands:
    if set(function.inputs) != {"f32"} or len(ufunc_for(function.name).types) > 1:
        return None
    return [array.astype(np.float64) for array in inputs.ordinary(function, SIZE)] + inputs.outputs(function, SIZE)


def awkward(function: Function) -> Operands:
    return inputs.awkward(function, SIZE) + inputs.outputs(function, SIZE)


# Way: its size, and its operands for a function that can be called that way.
WAYS: dict[str, tuple[int, Callable[[Function], Operands]]] = {
    "contiguous": (SIZE, plain),
    "one element": (1, lambda function: plain(function, 1)),
    "Python scalars": (1, python_scalars),
    "1,000 elements": (1000, lambda function: plain(function, 1000)),
    "strided": (SIZE, strided),
    "broadcast": (SIZE, broadcast),
    "in place": (SIZE, in_place),
    "float64 for float32": (SIZE, from_float64),
    "special values": (SIZE, awkward),
}
LARGE_WAYS: dict[str, tuple[int, Callable[[Function], Operands]]] = {
    f"{size:,} elements": (size, lambda f, size=size: [np.tile(a, size >> 19) for a in plain(f, 1 << 19)])
    for size in (1 << 23, 10 << 23)
}


def nanoseconds(ufunc: np.ufunc, operands: list[Any], size: int) -> float:
    """The best of several calls. An input that is also the output is restored before each."""
    original = operands[0].copy() if operands[0] is operands[-1] and size > 1 else None
    repeats, best = 20 if size < SIZE else 1, float("inf")
    for _ in range(12 if size <= SIZE else 2):
        if original is not None:
            operands[0][:] = original
        start = time.perf_counter_ns()
        for _ in range(repeats):
            ufunc(*operands)
        best = min(best, (time.perf_counter_ns() - start) / repeats)
    return best / size


def report(way: str, times: dict[Function, float], baseline: dict[Function, float]) -> None:
    slowdowns = {function: time / baseline[function] for function, time in times.items()}
    worst = sorted(slowdowns, key=slowdowns.__getitem__)[:-6:-1]
    print(
        f"{way:22}{len(times):5} rows {geometric_mean(times.values()):9.3f} ns "
        f"{geometric_mean(slowdowns.values()):8.2f}x  {', '.join(f'{f.name} {slowdowns[f]:.1f}' for f in worst)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--family", nargs="+", choices=sorted({function.family for function in catalogue.functions()}))
    parser.add_argument("--large", action="store_true", help="also 2**23 elements, and ten times that (slow)")
    options = parser.parse_args()
    functions = [f for f in catalogue.functions() if f.family in (options.family or [f.family])]
    devmath.set_num_threads(1)

    baseline: dict[Function, float] = {}
    for way, (size, operands_for) in (WAYS | LARGE_WAYS if options.large else WAYS).items():
        calls = ((function, operands_for(function)) for function in functions)
        times = {f: nanoseconds(ufunc_for(f.name), operands, size) for f, operands in calls if operands}
        baseline = baseline or times
        if times:
            report(way, times, baseline)
    for isa in _isa.AVAILABLE[_isa.AVAILABLE.index(_isa.CHOSEN) + 1 :]:
        report(isa, {f: nanoseconds(ufunc_for(f.name, isa=isa), plain(f), SIZE) for f in functions}, baseline)


if __name__ == "__main__":
    main()
