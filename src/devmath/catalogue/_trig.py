"""The trigonometric rows, which are the same in both precisions."""

from typing import Any, Literal

from ._library import library
from ._schema import Function, Group

ANGLE, UNIT = "-100:100", "-1:1"
RADIANS = "in radians of any size. NaN at infinity."
HALF_TURNS = "without rounding the product. NaN at infinity."


def trig_group(kind: Literal["f32", "f64"]) -> Group:
    suffix, slowdown = ("f", 1) if kind == "f32" else ("", 2.5)

    if kind == "f32":
        reduced = "t = half_versine(a); t = sfu_rsqrt_even(t); t = reduced_sine(a, t)"
        asin, acos = f"{reduced}; asinf(a, t)", f"{reduced}; acosf(a, t)"
        tan, atan2 = "t = reduce_angle(a, u); t = tangent_series(t); tanf(a, t, u)", "atan2f(a, b, ftz)"
    else:
        asin, acos, tan, atan2 = "asin(a)", "acos(a)", "t = reduce_angle(a, u); tan(a, t, u)", "atan2(a, b)"

    def row(name: str, kernel: str, doc: str, domain: str, cost: float, **fields: Any) -> Function:
        name, both = name + suffix, name.startswith("sincos")
        signature = f"{' '.join(kind for _ in domain.split())}->{kind}{f' {kind}' * both}"
        cuda = f"{name}(a, &r, &s)" if both else ""
        return library(name, signature, doc, domain, cost * slowdown, kernel=kernel, cuda=cuda, **fields)

    return Group(
        sources=["sfu", "trig_reduction", "trig", "inverse_trig"],
        interleave=4 if kind == "f32" else 2,
        functions=[
            row("sin", "sine(a)", f"Sine, {RADIANS}", ANGLE, 0.2),
            row("cos", "cosine(a)", f"Cosine, {RADIANS}", ANGLE, 0.2),
            row("tan", tan, f"Tangent, {RADIANS}", ANGLE, 0.3),
            row("sincos", "sine_and_cosine(a, s)", f"Sine and cosine, {RADIANS}", ANGLE, 0.25),
            row("sinpi", "sine_pi(a)", f"sin(pi * a), {HALF_TURNS} Its zeros have the sign of a.", ANGLE, 0.15),
            row("cospi", "cosine_pi(a)", f"cos(pi * a), {HALF_TURNS} Its zeros are positive.", ANGLE, 0.15),
            row("sincospi", "sine_and_cosine_pi(a, s)", f"sin(pi * a) and cos(pi * a), {HALF_TURNS}", ANGLE, 0.2),
            row("asin", asin, "Arc sine, in [-pi/2, pi/2]. NaN outside [-1, 1].", UNIT, 0.25),
            row("acos", acos, "Arc cosine, in [0, pi]. NaN outside [-1, 1].", UNIT, 0.25),
            row("atan", "arc_tangent(a)", "Arc tangent, in [-pi/2, pi/2].", "-10:10", 0.3),
            row(
                "atan2",
                atan2,
                "The angle of the point (b, a), in [-pi, pi]. The signs of zeros choose the quadrant, as in C.",
                "-10:10 -10:10",
                0.2,
            ),
        ],
    )
