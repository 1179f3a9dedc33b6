"""Fixed costs, memory speed and scaling, beside NumPy's: python -m benchmarks.overheads"""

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
    for label, x in ("one-element array", np.float32([0.5])), ("Python float", 0.5):
        own, peer = best_seconds([partial(devmath.asinf, x), partial(np.sin, x)], 1000, 200)
        print(f"asinf of a {label}: {own * 1e9:.0f} ns, {own / peer:.2f} times np.sin's")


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
    import_time()
    half_pairs(rng)
    memory_speed(rng)
    scaling(rng)


if __name__ == "__main__":
    main()
