"""The mathematical functions that devmath's approximate, in mpmath. Import this only where mpmath is wanted."""

import math
import re
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
from mpmath import mp, mpf

from ..catalogue import Function

Real = Any  # an mpf
PRECISION = 96  # bits


def _solve(function: Callable[[Real], Real], sign: int, target: Real, x: Real) -> Real:
    """Newton's method for erf (sign 1) or erfc (sign -1), from a nearby x."""
    while True:
        step = sign * (function(x) - target) * mp.exp(x * x) * mp.sqrt(mp.pi) / 2
        x -= step
        if abs(step) <= mp.ldexp(abs(x), -PRECISION // 2):
            return x


def erfinv(y: Real) -> Real:
    return _solve(mp.erf, 1, y, y * mp.sqrt(mp.pi) / 2) if abs(y) <= 0.5 else mp.sign(y) * erfcinv(1 - abs(y))


def erfcinv(y: Real) -> Real:
    """mpmath's own erfinv(1 - y) would need a thousand bits in the tail."""
    if y <= 0:
        return mp.nan
    if y >= 0.5:
        return erfinv(1 - y)
    return _solve(mp.erfc, -1, y, -NormalDist().inv_cdf(max(float(y / 2), math.ulp(0))) / mp.sqrt(2))


def erfc(x: Real) -> Real:
    return mp.erfc(min(max(x, -100), 100))  # further out, no format sees a change


def erfcx(x: Real) -> Real:
    if x > 2**50:
        return 1 / (x * mp.sqrt(mp.pi))
    return mp.exp(mp.fmul(x, x, exact=True)) * mp.erfc(max(x, -100))


def norm(*components: Real) -> Real:
    return mp.sqrt(mp.fsum(components, squared=True))


def cbrt(x: Real) -> Real:
    return mp.sign(x) * mp.cbrt(abs(x))


def power(x: Real, y: Real) -> Real:
    if x < 0:
        return power(-x, y) * mp.cospi(y) if mp.isint(y) else mp.nan
    with mp.extraprec(16):
        return mp.exp(y * mp.log(x))


def jn(order: Real, x: Real) -> Real:
    return mp.besselj(order, x) if order >= 0 else mp.nan


def yn(order: Real, x: Real) -> Real:
    return mp.bessely(order, x) if order >= 0 and x > 0 else mp.nan


_NAMED_ALIKE = (
    "exp expm1 log log10 log1p sin cos tan sinpi cospi asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf sqrt"
)

# By the name of the float64 function.
REFERENCES: dict[str, Callable[..., Real]] = {
    **{name: getattr(mp, name) for name in _NAMED_ALIKE.split()},
    "__ddiv_rn": lambda x, y: x / y,
    "__drcp_rn": lambda x: 1 / x,
    "exp2": lambda x: power(mpf(2), x),
    "exp10": lambda x: power(mpf(10), x),
    "log2": lambda x: mp.log(x, 2),
    "pow": power,
    "powi": power,
    "sincos": lambda x: (mp.sin(x), mp.cos(x)),
    "sincospi": lambda x: (mp.sinpi(x), mp.cospi(x)),
    "rsqrt": lambda x: 1 / mp.sqrt(x),
    "cbrt": cbrt,
    "rcbrt": lambda x: 1 / cbrt(x),
    **dict.fromkeys(["hypot", "norm3d", "norm4d", "norm"], norm),
    **dict.fromkeys(["rhypot", "rnorm3d", "rnorm4d", "rnorm"], lambda *components: 1 / norm(*components)),
    "erfc": erfc,
    "erfcx": erfcx,
    "erfinv": erfinv,
    "erfcinv": erfcinv,
    "normcdf": lambda x: erfc(-x / mp.sqrt(2)) / 2,
    "normcdfinv": lambda p: -mp.sqrt(2) * erfcinv(2 * p),
    "tgamma": mp.gamma,
    "lgamma": lambda x: mp.re(mp.loggamma(x)),
    "j0": lambda x: jn(0, x),
    "j1": lambda x: jn(1, x),
    "jn": jn,
    "y0": lambda x: yn(0, x),
    "y1": lambda x: yn(1, x),
    "yn": yn,
    "cyl_bessel_i0": lambda x: mp.besseli(0, x),
    "cyl_bessel_i1": lambda x: mp.besseli(1, x),
}

_SYNONYMS = {"ex2": "exp2", "lg2": "log2", "rcp": "__drcp_rn", "nv_rcp64h": "__drcp_rn"}
_SYNONYMS |= dict.fromkeys(["div", "fdivide"], "__ddiv_rn")


def reference_name(function: Function) -> str | None:
    """The float64 function with the same meaning: exp2 for exp2f and for ptx.ex2_approx_f32."""
    stem = re.sub(r"^__|^ptx\.|_(approx|full)_.*", "", function.name)
    names = (_SYNONYMS.get(name, name) for name in (stem, stem.removesuffix("f")))
    return next((name for name in names if name in REFERENCES), None)


def _split(exact: Real) -> tuple[float, float]:
    if not isinstance(exact, mpf):  # complex: outside the domain
        return math.nan, 0.0
    if not math.isfinite(rough := float(exact)) or mp.mag(exact) < -1100:
        return rough, 0.0
    scaled = exact / math.ulp(rough)
    whole = mp.nint(scaled)  # float() alone rounds subnormals twice
    return float(whole) * math.ulp(rough), float(scaled - whole)


def evaluate(function: Function, columns: Sequence[np.ndarray]) -> np.ndarray:
    """For each output, the float64 values nearest to the exact ones, and what remains in units of their last place.

    Poles and arguments outside the domain give NaN.
    """
    reference = REFERENCES[reference_name(function) or function.name]
    parts = np.full((len(columns[0]), len(function.outputs), 2), np.nan)
    with mp.workprec(PRECISION):
        for row, arguments in enumerate(zip(*(column.astype(float).tolist() for column in columns), strict=True)):
            try:
                exact = reference(*map(mpf, arguments))
            except (ValueError, ZeroDivisionError):
                continue
            parts[row] = [_split(value) for value in (exact if isinstance(exact, tuple) else [exact])]
    return parts.transpose(1, 2, 0)
