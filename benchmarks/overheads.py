"""Fixed costs, layouts, memory speed and scaling, beside NumPy's: python -m benchmarks.overheads"""

import subprocess
import sys
import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

import devmath

from .suite.inputs import aligned, draw

LARGE = 1 << 23


def best_seconds(calls: list[Callable[[], object]], number: int, rounds: int) -> list[float]:
    """The calls take turns, so that noise hits them alike."""
    times = [[timeit.timeit(call, number=number) / number for call in calls] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def one_element() -> None:
    x = np.float32([0.5])
    calls: dict[str, tuple[object, dict[str, object]]] = {
        "a one-element array": (x, {}),
        "a Python float": (0.5, {}),
        "a list": ([0.5], {}),
        "an array, with out= and where=": (x, {"out": x.copy(), "where": x > 0}),
        "an array, with dtype=": (x, {"dtype": np.float32}),
    }
    for label, (operand, keywords) in calls.items():
        own, peer = best_seconds([partial(f, operand, **keywords) for f in (devmath.asinf, np.sin)], 200, 500)
        print(f"asinf of {label}: {own * 1e9:.0f} ns, {own / peer:.2f} times np.sin's")


def layouts(rng: np.random.Generator) -> None:
    x, y, out = (draw(rng, "-1:1", 2 * 128 * 128, np.float32).reshape(128, 256) for _ in range(3))
    square, target = x.reshape(256, 128)[:128], out.reshape(256, 128)[:128]
    calls: dict[str, Callable[[np.ufunc], object]] = {
        "a step of 2": lambda f: f(x[:, ::2], y[:, ::2], out[:, ::2]),
        "a transposed operand": lambda f: f(square, square.T, target),
        "a broadcast row": lambda f: f(square, y[0, :128], target),
        "a broadcast column": lambda f: f(square, y[:, :1], target),
        "reduce along the first axis": lambda f: f.reduce(square, 0),
        "reduce along the last axis": lambda f: f.reduce(square, 1),
        "accumulate along the last axis": lambda f: f.accumulate(square, 1),
    }
    for label, call in calls.items():
        own, peer = best_seconds([partial(call, devmath.__fsub_rz), partial(call, np.subtract)], 3, 99)
        print(f"__fsub_rz, {label}: {own / square.size * 1e9:.2f} ns each, {own / peer:.2f} times np.subtract's")


def import_time() -> None:
    for label, code in ("import", "import devmath"), ("import and first call", "import devmath; devmath.asinf(0.5)"):
        script = f"import numpy, time; start = time.perf_counter(); {code}; print(time.perf_counter() - start)"
        seconds = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(7))
        print(f"{label}: {seconds * 1e3:.0f} ms beyond NumPy's")


def half_pairs(rng: np.random.Generator) -> None:
    a, b, c, out = (draw(rng, "-1:1", 2 * 16384, np.float16) for _ in range(4))
    pairs = [array.view(devmath.half2) for array in (a, b, c, out)]
    own, peer = best_seconds([partial(devmath.__hfma2, *pairs), lambda: np.add(np.multiply(a, b, out), c, out)], 3, 99)
    print(f"__hfma2 on 16,384 pairs: {peer / own:.0f} times as fast as NumPy's half a * b + c")


def memory_speed(rng: np.random.Generator) -> None:
    x, out = draw(rng, "-9:9", LARGE, np.float32), aligned(LARGE, np.float32)
    calls = {"fabsf": out, "floorf": out, "__float2int_rd": out.view(np.int32)}
    peer, *own = best_seconds(
        [partial(np.negative, x, out), *(partial(getattr(devmath, name), x, o) for name, o in calls.items())], 1, 30
    )
    for name, seconds in zip(calls, own, strict=True):
        print(f"{name} on {LARGE:,} elements: {seconds / peer:.2f} times np.negative's time")


def scaling(rng: np.random.Generator) -> None:
    for size in LARGE, 10 * LARGE:
        x, out = draw(rng, "-9:9", size, np.float64), aligned(size, np.float32)
        (seconds,) = best_seconds([partial(devmath.expf, x, out)], 1, 5)
        tracemalloc.start()
        devmath.expf(x, out)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"expf of {size:,} float64 values: {seconds / size * 1e9:.3f} ns each, and {peak} bytes allocated")


def main() -> None:
    rng = np.random.default_rng(0)
    devmath.set_num_threads(1)
    one_element()
    layouts(rng)
    import_time()
    half_pairs(rng)
    memory_speed(rng)
    scaling(rng)


if __name__ == "__main__":
    main()
