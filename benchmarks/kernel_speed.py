"""Times devmath.kernel beside NumPy, eager PyTorch and jax.jit: python -m benchmarks.kernel_speed

Times are nanoseconds per element, the least of several calls, of which the first compiles.
Every library runs the same expression, and allocates its own results.
The process is confined to as many cores as it has threads, which also limits JAX. NumPy never uses more than one.
The last line gives the fixed costs: of a kernel's first call, and of a later call on one element.
"""

import argparse
import math
import os
import time
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from statistics import median
from types import FunctionType
from typing import Any

import numpy as np

import devmath
from examples.formulas import FORMULAS, Formula

from .peer_speed import summary

Call = Callable[[], Any]

RENAMED = {"fabs": "abs", "fmax": "maximum", "fmin": "minimum", "rint": "round", "normcdf": "ndtr"}


def library_function(name: str, xp: Any, special: Any) -> Callable[..., Any]:
    """A library's own spelling of a CUDA function."""
    stem = name.removeprefix("h")
    stem = stem if stem in ("erf", "normcdf") else stem.removesuffix("f")
    stem = RENAMED.get(stem, stem)
    if stem == "sincos":
        return lambda x: (xp.sin(x), xp.cos(x))
    if stem in ("rsqrt", "cbrt") and not hasattr(xp, stem):
        return (lambda x: 1 / xp.sqrt(x)) if stem == "rsqrt" else lambda x: x ** (1 / 3)
    function = getattr(xp, stem, None) or getattr(special, stem)
    if xp.__name__ == "torch":
        function = torch_function(stem, function, xp)
    scalar = getattr(math, stem, function)
    return lambda *values: (scalar if all(isinstance(value, float) for value in values) else function)(*values)


def torch_function(stem: str, function: Callable[..., Any], torch: Any) -> Callable[..., Any]:
    """Some of PyTorch's functions refuse Python numbers."""
    if stem in ("maximum", "minimum"):
        clamp = torch.clamp_min if stem == "maximum" else torch.clamp_max
        return lambda a, b: (
            clamp(b, a) if isinstance(a, float) else clamp(a, b) if isinstance(b, float) else function(a, b)
        )
    return (lambda a, b: function(torch.as_tensor(a), b)) if stem == "copysign" else function


def ported(function: Any, xp: Any, special: Any) -> FunctionType:
    """The same code, calling another library."""
    scope = dict(function.__globals__)
    for name in set(function.__code__.co_names) & scope.keys():
        if name == "where":
            scope[name] = xp.where
        elif name == "cast":
            scope[name] = lambda x, dtype: xp.asarray(x, dtype=getattr(xp, np.dtype(dtype).name, dtype))
        elif isinstance(scope[name], np.ufunc):
            scope[name] = library_function(name, xp, special)
        elif isinstance(scope[name], FunctionType):
            scope[name] = ported(scope[name], xp, special)
    return FunctionType(function.__code__, scope)


def contenders(formula: Formula, size: int) -> dict[str, Call]:
    import scipy.special
    import torch

    def converted(convert: Callable[[np.ndarray], Any]) -> list[Any]:
        return [convert(value) if isinstance(value, np.ndarray) else value for value in arguments]

    arguments = formula.ordinary(size)
    tensors = converted(lambda array: torch.from_numpy(array.view(np.uint8)).view(getattr(torch, array.dtype.name)))
    calls: dict[str, Call] = {
        "devmath": partial(devmath.kernel(formula.function), *arguments),
        "numpy": partial(ported(formula.function, np, scipy.special), *arguments),
        "torch": partial(ported(formula.function, torch, torch.special), *tensors),
    }
    if find_spec("jax"):
        import jax
        import jax.scipy.special

        jax.config.update("jax_enable_x64", True)
        compiled, placed = jax.jit(ported(formula.function, jax.numpy, jax.scipy.special)), converted(jax.numpy.array)
        calls["jax.jit"] = lambda: jax.block_until_ready(compiled(*placed))
    return calls


def head(results: Any) -> np.ndarray:
    first = (results[0] if isinstance(results, tuple) else results)[:1024]
    return np.array(first.tolist(), np.float64)


def measure(name: str, size: int, repeats: int, clock: Callable[[], float]) -> dict[str, float]:
    calls = contenders(FORMULAS[name], size)
    best = dict.fromkeys(calls, math.inf)
    heads = {}
    for library, call in [*calls.items()] * repeats:
        start = clock()
        results = call()
        best[library] = min(best[library], (clock() - start) * 1e9 / size)
        heads[library] = head(results)
        del results
    for library, values in heads.items():
        if np.isclose(values, heads["devmath"], 0.05, 0.05, equal_nan=True).mean() < 0.99:
            raise AssertionError(f"{name}: devmath and {library} compute different things")
    return best


def fixed_costs(formula: Formula) -> tuple[float, float]:
    """The seconds of a first call and of a later one."""
    arguments = formula.ordinary(1)
    first = timeit.repeat(lambda: devmath.kernel(formula.function)(*arguments), number=1, repeat=3)
    later = timeit.repeat(partial(devmath.kernel(formula.function), *arguments), number=20, repeat=50)
    return min(first), min(later) / 20


def spread(seconds: Sequence[float], unit: float) -> str:
    return f"{min(seconds) / unit:.1f} to {max(seconds) / unit:.1f}, median {median(seconds) / unit:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=2**23, help="elements per call")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", nargs="+", metavar="NAME", choices=FORMULAS, default=list(FORMULAS))
    options = parser.parse_args()

    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.threads])
    import torch

    torch.set_num_threads(options.threads)
    devmath.set_num_threads(options.threads)
    np.seterr(all="ignore")
    clock = time.process_time if options.threads == 1 else time.perf_counter  # CPU time ignores other programs

    over_eager, over_jax = {}, {}
    for name in options.only:
        times = measure(name, options.size, options.repeats, clock)
        over_eager[name] = min(times["numpy"], times["torch"]) / times["devmath"]
        if "jax.jit" in times:
            over_jax[name] = times["jax.jit"] / times["devmath"]
        cells = "".join(f"{library:>9} {nanoseconds:7.2f}" for library, nanoseconds in times.items())
        print(f"{name:28}{cells}{over_eager[name]:8.2f}x", flush=True)
    for peer, ratios in ("the faster of NumPy and PyTorch", over_eager), ("jax.jit", over_jax):
        if ratios:
            print(f"Against {peer}: {summary(ratios)}")
    first, later = zip(*(fixed_costs(FORMULAS[name]) for name in options.only), strict=True)
    print(f"First call, ms: {spread(first, 1e-3)}. Later call, microseconds: {spread(later, 1e-6)}")


if __name__ == "__main__":
    main()
