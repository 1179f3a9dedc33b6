"""devmath.convert: finds the CUDA functions that take one type to another, and chains them into one plan."""

import importlib
from collections.abc import Callable, Iterable
from functools import cache
from itertools import count
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _isa
from ._driver import Plan
from ._enums import cudaRoundMode, fp4_interpretation_t, fp6_interpretation_t, fp8_interpretation_t
from ._kinds import FLOATS, INTEGERS, bit_width, dtype_of, kind_of
from ._operands import read
from ._plans import add_call, conversions
from ._spellings import rows_by_name
from .catalogue import ROUNDINGS, Function


class Minifloat(NamedTuple):
    family: str
    interpretation: int | None
    roundings: tuple[str, ...]


class Step(NamedTuple):
    row: Function
    enums: tuple[int, ...] = ()


MINIFLOATS = {
    "float8_e4m3fn": Minifloat("fp8", fp8_interpretation_t.E4M3, ("rn",)),
    "float8_e5m2": Minifloat("fp8", fp8_interpretation_t.E5M2, ("rn",)),
    "float6_e2m3fn": Minifloat("fp6", fp6_interpretation_t.E2M3, ("rn", "rz")),
    "float6_e3m2fn": Minifloat("fp6", fp6_interpretation_t.E3M2, ("rn", "rz")),
    "float4_e2m1fn": Minifloat("fp4", fp4_interpretation_t.E2M1, ("rn", "rz")),
    "float8_e8m0fnu": Minifloat("e8m0", None, ("rz", "ru")),
}
ROUND_MODES = dict(zip(("rn", "rz", "ru", "rd"), cudaRoundMode, strict=True))

# How CUDA's function names spell each kind.
WORDS = {"f16": "half", "bf16": "bfloat16", "f32": "float", "f64": "double", "i8": "char", "u8": "uchar"}
WORDS |= {"i16": "short", "u16": "ushort", "i32": "int", "u32": "uint", "i64": "ll", "u64": "ull"}

Route = list[Step]


def convert(
    x: ArrayLike,
    dtype: DTypeLike,
    rounding: Literal["rn", "rz", "ru", "rd"] = "rn",
    saturate: bool | None = None,
    out: np.ndarray | None = None,
) -> Any:
    """Convert between NumPy's and ml_dtypes' types, with the bits that CUDA's conversions give.

    Parameters
    ----------
    x : array_like
        Booleans, integers, float16, bfloat16, float32, float64, float8_e4m3fn, float8_e5m2,
        float8_e8m0fnu, float6_e2m3fn, float6_e3m2fn or float4_e2m1fn.
    dtype : data-type
        Any of those types but bool.
    rounding : {"rn", "rz", "ru", "rd"}
        To nearest even, toward zero, up or down. The value is rounded once.
    saturate : bool, optional
        Whether overflow gives the greatest finite value. By default it does wherever CUDA's own
        types do: for floats of 8 bits or fewer, and from a float to an integer. Only the 8-bit
        floats offer a choice.
    out : ndarray, optional
        Receives the result. Its type must be `dtype`.

    Raises
    ------
    TypeError
        If CUDA lacks one of the types, or any conversion between them.
    ValueError
        If CUDA's conversion lacks this rounding or saturation.

    Examples
    --------
    >>> print(devmath.convert([1.3, 465.0], "float8_e4m3fn"))
    [1.25 448]
    >>> print(devmath.convert([-0.5, 1e10], "int32", rounding="rd"))
    [        -1 2147483647]
    """
    array = np.asanyarray(x)
    if array is not x and array.dtype == np.float64 and read(x).array.dtype == object:
        raise TypeError("convert needs numbers that one type holds exactly, and float64 would round these integers")
    target, run = _converter(array.dtype, dtype, rounding, saturate)  # type: ignore[arg-type]
    if out is not None and (not isinstance(out, np.ndarray) or out.dtype != target):
        raise TypeError(f"convert returns {target}, and out is {getattr(out, 'dtype', type(out).__name__)}")
    return run(array, out=out)


@cache
def _converter(
    source: np.dtype, dtype: Any, rounding: str, saturate: bool | None
) -> tuple[np.dtype, Callable[..., Any]]:
    target = _dtype(dtype)
    source_kind, target_kind = _kind(source), _kind(target)
    if target_kind == "bool" or not target.isnative:
        raise TypeError(f"convert cannot return {target}")
    if rounding not in ROUNDINGS:
        raise ValueError(f"convert takes a rounding of {_choice(ROUNDINGS)}, and got {rounding!r}")
    if saturate not in (None, False, True):
        raise TypeError(f"convert takes a saturate of None, False or True, and got {saturate!r}")

    if source_kind == "bool" or (source_kind in INTEGERS and bit_width(source_kind) < 32):
        source_kind = "i32"  # NumPy widens these exactly
    conversion = f"conversion from {source.name} to {target.name}"
    saturations = _saturations(source_kind, target_kind)
    if saturate is not None and saturate not in saturations:
        raise ValueError(f"CUDA's {conversion} {'never' if saturate else 'always'} saturates")
    if source_kind == target_kind or (source_kind in INTEGERS and target_kind in INTEGERS):
        return target, lambda array, out: _cast(array, target, out)

    saturating = saturations[0] if saturate is None else bool(saturate)
    routes = {mode: route for mode in ROUNDINGS if (route := _route(source_kind, target_kind, mode, saturating))}
    if not routes:
        raise TypeError(f"CUDA has no {conversion}")
    if rounding not in routes:
        raise ValueError(f"CUDA's {conversion} takes a rounding of {_choice(routes)}, and got {rounding!r}")
    return target, _plan(source if source_kind in MINIFLOATS else dtype_of(source_kind), target, routes[rounding]).ufunc


def _dtype(dtype: DTypeLike) -> np.dtype:
    if isinstance(dtype, str) and (dtype == "bfloat16" or dtype.startswith(("float8_", "float6_", "float4_"))):
        importlib.import_module("ml_dtypes")  # which teaches NumPy these names
    return np.dtype(dtype)


def _kind(dtype: np.dtype) -> str:
    """The catalogue's kind, or for a minifloat, its name."""
    if dtype.name in MINIFLOATS:
        return dtype.name
    kind = kind_of(dtype) or ""
    # The other types of ml_dtypes have the kind that they widen to.
    if kind not in ("bool", *INTEGERS, *FLOATS) or dtype_of(kind).itemsize != dtype.itemsize:
        raise TypeError(f"convert knows only the types that CUDA has, and got {dtype}")
    return kind


def _choice(options: Iterable[str]) -> str:
    return " or ".join(map(repr, options))


def _saturations(source: str, target: str) -> list[bool]:
    """The values of `saturate` that the conversion has, with its default first."""
    if target in MINIFLOATS:
        return [True, False] if MINIFLOATS[target].family in ("fp8", "e8m0") else [True]
    return [target in INTEGERS and source not in INTEGERS]


def _cast(array: np.ndarray, target: np.dtype, out: np.ndarray | None) -> Any:
    """A copy, or C's cast between integers, which wraps."""
    if out is None:
        return array.astype(target)[()]
    np.copyto(out, array, casting="unsafe")
    return out


def _call(name: str, *enums: int) -> Route:
    """Empty if CUDA has no such function."""
    return [Step(row, enums) for row in rows_by_name().get(name, ())[:1]]


def _then(exact: Route, rest: Route) -> Route:
    """No route, if there is none for the rest of the way."""
    return exact + rest if rest else []


def _route(source: str, target: str, mode: str, saturate: bool) -> Route:
    """Steps that together round once. There are none if CUDA lacks the conversion."""
    if source in MINIFLOATS:
        family, interpretation, _ = MINIFLOATS[source]
        if interpretation is None:
            decode, source = _call("__nv_cvt_e8m0_to_bf16raw"), "bf16"
        else:
            decode, source = _call(f"__nv_cvt_{family}_to_halfraw", interpretation), "f16"
        return decode if source == target else _then(decode, _route(source, target, mode, saturate))
    if target in MINIFLOATS:
        return _route_to_minifloat(source, MINIFLOATS[target], mode, saturate)

    name = f"__{WORDS[source]}2{WORDS[target]}"
    if source in ("f16", "bf16") and target in FLOATS:
        widen = _call(f"__{WORDS[source]}2float")
        return widen if target == "f32" else _then(widen, _route("f32", target, mode, saturate))
    if target == "f64" and bit_width(source) == 32:
        return [Step(row) for row in conversions(source, target)]
    return _call(f"{name}_{mode}") or (_call(name) if mode == "rn" else [])


def _route_to_minifloat(source: str, target: Minifloat, mode: str, saturate: bool) -> Route:
    if mode not in target.roundings:
        return []
    family, interpretation, _ = target
    widen: Route = []
    if source in INTEGERS:
        # Rounding an integer above 2**53 the same way twice is harmless. e8m0 rounds the magnitude.
        if family == "e8m0" and source == "i64":
            widen, source = _call("llabs"), "u64"
        widen, source = widen + _route(source, "f64", mode, saturate), "f64"
    elif family == "e8m0" and source == "f16":
        widen, source = _call("__half2float"), "f32"
    if interpretation is None:
        enums: tuple[int, int] = (saturate, ROUND_MODES[mode])
    else:
        enums = (saturate, interpretation) if family == "fp8" else (interpretation, ROUND_MODES[mode])
    raw = "raw" if source in ("f16", "bf16") else ""
    return _then(widen, _call(f"__nv_cvt_{WORDS[source]}{raw}_to_{family}", *enums))


def _plan(source: np.dtype, target: np.dtype, route: Route) -> Plan:
    plan = Plan("convert", [source], [target])
    free_slots = count(2)
    value = 0
    for step in route:
        slots = [value]
        for enum in step.enums:
            slots.append(next(free_slots))
            plan.add_constant(slots[-1], 4, enum)
        value = 1 if step is route[-1] else next(free_slots)
        add_call(plan, step.row, [*slots, value], "default", _isa.CHOSEN)
    return plan
