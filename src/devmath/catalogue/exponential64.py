"""Float64 exponentials, log1p and hyperbolic functions."""

from ._library import library
from ._schema import Group

GROUP = Group(
    sources=["exponential64", "logarithm64", "hyperbolic64"],
    interleave=2,
    functions=[
        library("exp", "f64->f64", "e**a. It is 0 from -745 down.", "-20:20", 0.3),
        library("exp2", "f64->f64", "2**a.", "-20:20", 0.3),
        library("exp10", "f64->f64", "10**a.", "-20:20", 0.3),
        library("expm1", "f64->f64", "e**a - 1, accurate near zero.", "-5:5", 0.3),
        library("log1p", "f64->f64", "log(1 + a), accurate near zero. -inf at -1, and NaN below.", "-0.9:10", 0.8),
        library("sinh", "f64->f64", "Hyperbolic sine.", "-10:10", 0.6),
        library("cosh", "f64->f64", "Hyperbolic cosine.", "-10:10", 0.5, kernel="t = quarter_exp_f64(a); cosh(a, t)"),
        library("tanh", "f64->f64", "Hyperbolic tangent.", "-5:5", 0.7, kernel="t = tanh_divisor(a); tanh(a, t)"),
        library(
            "asinh",
            "f64->f64",
            "Inverse hyperbolic sine.",
            "-100:100",
            1.4,
            kernel="t = asinh_divisor(a); t = expm1_of_asinh(a, t); asinh(a, t)",
        ),
        library("acosh", "f64->f64", "Inverse hyperbolic cosine. NaN below 1.", "1:100", 1.0),
        library("atanh", "f64->f64", "Inverse hyperbolic tangent. Infinite at -1 and 1, and NaN beyond.", "-1:1", 1.2),
    ],
)
