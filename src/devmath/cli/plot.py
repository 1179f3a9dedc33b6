"""Plot a function's error in ULPs, against mpmath."""

import argparse
import importlib.util
from pathlib import Path
from typing import Any

import numpy as np

from .._kinds import INTEGERS, title
from .._names import ufunc_for
from .._operands import to_kind
from .._spellings import compiled
from ..catalogue import Function
from ._literals import parse
from ._lookup import UsageError, find

MOST_POINTS = 10**6
LINEAR_UP_TO = 100  # ULPs: on a linear axis, larger errors would hide the others


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as erff, sincos, fast_math.expf or ptx.ex2_approx_f32")
    parser.add_argument("low", type=float, metavar="LOW", help="the least input")
    parser.add_argument("high", type=float, metavar="HIGH", help="the greatest input")
    parser.add_argument("--arguments", default="x", help="for several arguments, x and the fixed ones, as in x,2.5")
    parser.add_argument("--log", action="store_true", help="space the inputs logarithmically")
    parser.add_argument("--points", type=int, default=10_000, help="how many inputs (default: %(default)s)")
    parser.add_argument("--output", type=Path, metavar="FILE", help="save the picture instead of opening a window")


def _points(options: argparse.Namespace, kind: str) -> np.ndarray:
    low, high = options.low, options.high
    if not low < high or not np.isfinite(to_kind([low, high], kind, "plot")).all():
        raise UsageError(f"LOW must be below HIGH, and both must be finite in {title(kind)}")
    if not 2 <= options.points <= MOST_POINTS:
        raise UsageError(f"--points must be from 2 to {MOST_POINTS:,}")
    if options.log and low <= 0:
        raise UsageError("--log needs a positive LOW")
    # Evenly spaced inputs would have short fractions, and beat against the function's tables.
    share = np.random.default_rng(0).random(options.points)
    points = low ** (1 - share) * high**share if options.log else low * (1 - share) + high * share
    return np.unique(to_kind(points, kind, "plot"))


def _columns(options: argparse.Namespace, function: Function) -> tuple[np.ndarray, list[np.ndarray]]:
    """The values of x, and those of every argument."""
    texts = options.arguments.split(",")
    kinds = function.outputs * len(texts) if function.generalised else function.inputs
    if len(texts) != len(kinds) or texts.count("x") != 1 or (kind := kinds[texts.index("x")]) in INTEGERS:
        example = ["2"] * len(kinds)
        example[kinds.index(function.outputs[0])] = "x"
        raise UsageError(
            f"{function.name} takes {', '.join(map(title, kinds))}. "
            f"Write x for one floating-point argument and fix any others, as in --arguments {','.join(example)}"
        )
    x, columns = _points(options, kind), []
    for text, kind in zip(texts, kinds, strict=True):
        value = x if text == "x" else parse(text, kind)
        if not np.isfinite(value).all():
            raise UsageError(f"{text} is not finite in {title(kind)}")
        columns.append(np.broadcast_to(value, x.shape))
    return x, columns


def draw(options: argparse.Namespace, figure: Any) -> None:
    from ..verification import accuracy, bounds, references

    name, mode = find(options.name)
    function, effective_mode = compiled(name, mode or "default")[0]
    if not references.reference_name(function):
        raise UsageError(f"{name} has no reference. The math library, its fast forms and approximate PTX have one.")
    x, columns = _columns(options, function)
    try:
        outputs = accuracy.against_mpmath(function, columns, ufunc_for(name, mode or "default"))
    except ValueError as error:
        raise UsageError(str(error)) from error

    axes, x = figure.subplots(), x.astype(float)
    for errors, label in zip(outputs, ["sine: ", "cosine: "] if outputs[1:] else [""], strict=True):
        ulps = errors.in_ulps()
        shown = np.isfinite(ulps)
        if not shown.any():
            raise UsageError(f"{name} has no finite values from {options.low:g} to {options.high:g}")
        worst = np.where(shown, abs(ulps), -1).argmax()
        label += f"largest {abs(ulps[worst]):.4g} ulp, at x = {x[worst]:.9g}"
        if not shown.all():
            label += f" ({np.count_nonzero(~shown):,} points not finite)"
        axes.plot(x[shown], ulps[shown], ".", markersize=2, label=label)
        if abs(ulps[worst]) > LINEAR_UP_TO:
            axes.set_yscale("symlog")
    axes.axhspan(-0.5, 0.5, color="0.9", zorder=0, label="correctly rounded")
    axes.set(xlabel="x", ylabel="result - exact value (ulp)", xscale="log" if options.log else "linear")
    figure.suptitle(f"{options.name}({options.arguments.replace(',', ', ')})")
    figure.legend(loc="outside lower center", ncols=2, markerscale=5, frameon=False)
    documented = [str(bound) for bound in bounds.BOUNDS.get(function.name, []) if bound.documented]
    if documented and effective_mode != "fast_math":
        axes.set_title(f"CUDA's bound, from the correctly rounded result: {'; '.join(documented)}", fontsize="small")


def run(options: argparse.Namespace) -> int:
    if missing := [package for package in ("matplotlib", "mpmath") if not importlib.util.find_spec(package)]:
        raise UsageError(f"it needs {' and '.join(missing)}. Install devmath's `plot` extra.")
    from matplotlib import pyplot
    from matplotlib.figure import Figure

    figure = (Figure if options.output else pyplot.figure)(figsize=(9, 5), layout="constrained")
    draw(options, figure)
    if options.output:
        try:
            figure.savefig(options.output, dpi=150)
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot write {options.output}: {error}") from error
    elif pyplot.get_backend().lower() == "agg":
        raise UsageError("there is no display for a window. Save the picture with --output FILE.")
    else:
        pyplot.show()
    return 0
