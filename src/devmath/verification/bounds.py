"""The largest errors that the CUDA Programming Guide states, with the ranges where they hold."""

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

Measure = Literal["ulp", "absolute", "relative"]
Rule = Callable[..., Any]  # of the function's arguments, as float64 arrays


class Region(NamedTuple):
    text: str
    contains: Rule


EVERYWHERE = Region("", lambda *arguments: True)


class Bound(NamedTuple):
    measure: Measure
    """CUDA counts ULPs as whole steps from the correctly rounded result."""
    text: str
    limit: Rule
    region: Region = EVERYWHERE
    documented: bool = True
    """Where CUDA states nothing, the bound is only what this project tests."""
    instead: "Bound | None" = None
    """Where the GPU itself exceeds the documented bound, a weaker one that it keeps."""

    def __str__(self) -> str:
        return f"{self.text} {self.measure} {self.region.text}".strip()


def ulps(count: int, region: Region = EVERYWHERE) -> Bound:
    return Bound("ulp", str(count), lambda *arguments: count, region)


def _constant(measure: Measure, text: str, region: Region) -> Bound:
    limit = 2 ** float(text[2:]) if text.startswith("2^") else float(text)
    return Bound(measure, text, lambda *arguments: limit, region)


def absolute(text: str, region: Region = EVERYWHERE) -> Bound:
    return _constant("absolute", text, region)


def relative(text: str, region: Region = EVERYWHERE) -> Bound:
    return _constant("relative", text, region)


def own(bound: Bound) -> Bound:
    return bound._replace(documented=False)


def exceeded(bound: Bound, instead: Bound) -> Bound:
    return bound._replace(instead=own(instead))


def inside(low: float, high: float) -> Region:
    return Region(f"on [{low:g}, {high:g}]", lambda x: (low <= x) & (x <= high))


def outside(low: float, high: float) -> Region:
    return Region(f"outside [{low:g}, {high:g}]", lambda x: (x < low) | (high < x))


def _bessel(count: int, beyond: str) -> list[Bound]:
    return [
        ulps(count, Region("for |x| < 8", lambda x: abs(x) < 8)),
        absolute(beyond, Region("beyond", lambda x: abs(x) >= 8)),
    ]


def _bessel_jn(limit: str) -> list[Bound]:
    """The GPU's backward recurrence overflows for a tiny x, and gives NaN."""
    highest = Region("for n = 128 and |x| > 1e-12", lambda n, x: (n == 128) & (abs(x) > 1e-12))
    lower = Region("for n < 128 and |x| > 1e-12", lambda n, x: (n < 128) & (abs(x) > 1e-12))
    documented = absolute(limit, Region("for n = 128", lambda n, x: n == 128))
    return [exceeded(documented, absolute(limit, highest)), own(absolute(limit, lower))]


def _fast_exponential(slope: float) -> list[Bound]:
    return [Bound("ulp", f"2 + floor({slope} |x|)", lambda x: 2 + np.floor(slope * abs(x)))]


TURN = inside(-math.pi, math.pi)._replace(text="on [-π, π]")
NEAR_ONE, FAR_FROM_ONE = inside(0.5, 2), outside(0.5, 2)
BELOW_ORDER = Region("for |x| < n", lambda n, x: abs(x) < n)
FROM_ORDER = Region("for |x| ≥ n", lambda n, x: abs(x) >= n)
FROM_ORDER_AND_ONE = Region("for |x| ≥ max(n, 1)", lambda n, x: abs(x) >= np.maximum(n, 1))
MODEST_POWER = Region("for |log2(x)| < 7 and |y| < 5", lambda x, y: (x > 2**-7) & (x < 2**7) & (abs(y) < 5))
NORMAL_POWER = Region(
    "for |n| < 1024 and |n log2(x)| < 126", lambda x, n: (abs(n) < 1024) & (abs(n * np.log2(abs(x))) < 126)
)
MODEST_DIVISOR = Region("for 2^-126 ≤ |y| ≤ 2^126", lambda x, y: (abs(y) >= 2.0**-126) & (abs(y) <= 2.0**126))

# The functions with one bound for all inputs.
_ULPS = {
    1: "cbrtf rcbrtf expm1f logf log2f log1pf sinpif cospif sincospif "
    "rsqrt cbrt rcbrt rhypot rnorm3d rnorm4d exp exp2 exp10 expm1 log log2 log10 log1p cosh tanh",
    2: "rsqrtf rhypotf rnorm3df rnorm4df expf exp2f exp10f log10f sinf cosf sincosf asinf acosf atanf coshf tanhf erff "
    "erfinvf hypot norm3d norm4d sin cos tan sincos sinpi cospi sincospi asin acos atan atan2 sinh atanh pow erf",
    3: "hypotf norm3df norm4df atan2f sinhf asinhf atanhf asinh acosh",
    4: "tanf acoshf powf erfcf erfcinvf erfcxf erfcx",
    5: "normcdff normcdfinvf tgammaf erfc erfinv normcdf",
    6: "cyl_bessel_i0f cyl_bessel_i1f erfcinv cyl_bessel_i0 cyl_bessel_i1",
    8: "normcdfinv",
    10: "tgamma",
}

BOUNDS: dict[str, list[Bound]] = {
    **{name: [ulps(count)] for count, names in _ULPS.items() for name in names.split()},
    "lgammaf": [ulps(6, outside(-10.001, -2.264))],
    "lgamma": [ulps(4, outside(-23.0001, -2.2637))],
    **{name: _bessel(9, "2.2e-6") for name in ("j0f", "j1f", "y0f", "y1f")},
    **{name: _bessel(7, "5e-12") for name in ("j0", "j1", "y0", "y1")},
    "jnf": _bessel_jn("2.2e-6"),
    "jn": _bessel_jn("5e-12"),
    "ynf": [
        Bound("ulp", "ceil(2 + 2.5 n)", lambda n, x: np.ceil(2 + 2.5 * n), BELOW_ORDER),
        exceeded(absolute("2.2e-6", FROM_ORDER), absolute("2.2e-6", FROM_ORDER_AND_ONE)),
    ],
    "yn": [absolute("5e-12", Region("for |x| > 1.5 n", lambda n, x: abs(x) > 1.5 * n))],
    # Each squaring doubles the relative error so far.
    "powif": [own(Bound("ulp", "1 + |n|", lambda x, n: 1 + abs(n), NORMAL_POWER))],
    "powi": [own(Bound("ulp", "1 + |n|", lambda x, n: 1 + abs(n), NORMAL_POWER))],
    **{name: [own(ulps(4))] for name in ("normf", "rnormf", "norm", "rnorm")},
    "__sinf": [absolute("2^-21.41", TURN)],
    "__cosf": [absolute("2^-21.19", TURN)],
    "__sincosf": [absolute("2^-21.19", TURN)],
    "__tanf": [own(absolute("2^-19", inside(-1, 1)))],
    "__tanhf": [relative("2^-11")],
    "__expf": _fast_exponential(1.173),
    "__exp10f": _fast_exponential(2.97),
    "__logf": [ulps(3, FAR_FROM_ONE), absolute("2^-21.41", NEAR_ONE)],
    "__log2f": [ulps(2, FAR_FROM_ONE), absolute("2^-22", NEAR_ONE)],
    "__log10f": [ulps(3, FAR_FROM_ONE), exceeded(absolute("2^-24", NEAR_ONE), absolute("2^-23.5", NEAR_ONE))],
    "__powf": [own(relative("2^-17", MODEST_POWER))],
    "__fdividef": [ulps(2, MODEST_DIVISOR)],
    "ptx.ex2_approx_f16": [own(ulps(1))],
    "ptx.ex2_approx_ftz_bf16": [own(ulps(1))],
    "ptx.tanh_approx_f16": [ulps(1)],
    "ptx.tanh_approx_bf16": [ulps(1)],
    **{
        name: [own(relative("2^-19"))] for name in ("ptx.rcp_approx_ftz_f64", "ptx.rsqrt_approx_ftz_f64", "__nv_rcp64h")
    },
}

# An instruction has the bound of the function that it computes. For rcp, sqrt and div.full, those are 1 / x, sqrtf
# and x / y under -prec-div=false and -prec-sqrt=false.
_INSTRUCTIONS = {
    "ex2_approx": BOUNDS["exp2f"],
    "lg2_approx": BOUNDS["__log2f"],
    "rsqrt_approx": BOUNDS["rsqrtf"],
    "sin_approx": BOUNDS["__sinf"],
    "cos_approx": BOUNDS["__cosf"],
    "div_approx": BOUNDS["__fdividef"],
    "rcp_approx": [ulps(1)],
    "sqrt_approx": [ulps(1)],
    "div_full": [ulps(2)],
}
BOUNDS |= {f"ptx.{stem}{ftz}_f32": bounds for stem, bounds in _INSTRUCTIONS.items() for ftz in ("", "_ftz")}
BOUNDS |= {"ptx.tanh_approx_f32": BOUNDS["__tanhf"], "ptx.rsqrt_approx_f64": BOUNDS["rsqrt"]}


def bounds_of(name: str) -> list[Bound]:
    """All that are measured: the bounds of a function, and those that hold in their place."""
    return [*BOUNDS[name], *(bound.instead for bound in BOUNDS[name] if bound.instead)]
