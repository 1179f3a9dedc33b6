"""Float64 exponentials, logarithms, powers and hyperbolic functions."""

from ._library import library
from ._schema import Group

POSITIVE = "1e-6^1e6"
LOG_SPECIALS = "-inf at zero, and NaN below. Under ftz, the 31 numbers just below zero count as zero."
FLUSHED = "flush_least_negatives(a, 31, ftz)"

GROUP = Group(
    sources=["policy", "exponential64", "logarithm64", "power64", "hyperbolic64"],
    interleave=2,
    functions=[
        library("exp", "f64->f64", "e**a. It is 0 from -745 down.", "-20:20", 0.3),
        library("exp2", "f64->f64", "2**a.", "-20:20", 0.3),
        library("exp10", "f64->f64", "10**a.", "-20:20", 0.3),
        library("expm1", "f64->f64", "e**a - 1, accurate near zero.", "-5:5", 0.3),
        library("log", "f64->f64", f"Natural logarithm. {LOG_SPECIALS}", POSITIVE, 0.6, kernel=f"log({FLUSHED})"),
        library("log2", "f64->f64", f"Base-2 logarithm. {LOG_SPECIALS}", POSITIVE, 0.6, kernel=f"log2({FLUSHED})"),
        library("log10", "f64->f64", f"Base-10 logarithm. {LOG_SPECIALS}", POSITIVE, 0.6, kernel=f"log10({FLUSHED})"),
        library("log1p", "f64->f64", "log(1 + a), accurate near zero. -inf at -1, and NaN below.", "-0.9:10", 0.9),
        library(
            "pow",
            "f64 f64->f64",
            "a**b. It is 1 for a = 1 or b = 0, even beside a NaN, and NaN for a finite a < 0 unless b is whole. "
            "Of two NaNs it returns b; on the GPU, that choice depends on the calling code.",
            "0.01^100 -5:5",
            1.7,
            cuda="r = pow(isnan(a) && isnan(b) ? b : a, b)",
        ),
        library(
            "powi",
            "f64 i32[-70..70]->f64",
            "a**b for an integer b, by repeated squaring: its error grows with |b|. A negative b gives 1 / a**-b.",
            "0.5:2 -20:20",
            0.4,
            cuda="r = __nv_powi(a, b)",
        ),
        library("sinh", "f64->f64", "Hyperbolic sine.", "-10:10", 0.6),
        library("cosh", "f64->f64", "Hyperbolic cosine.", "-10:10", 0.6),
        library("tanh", "f64->f64", "Hyperbolic tangent.", "-5:5", 0.8),
        library("asinh", "f64->f64", "Inverse hyperbolic sine.", "-100:100", 1.9),
        library("acosh", "f64->f64", "Inverse hyperbolic cosine. NaN below 1.", "1:100", 1.0),
        library("atanh", "f64->f64", "Inverse hyperbolic tangent. Infinite at -1 and 1, and NaN beyond.", "-1:1", 1.2),
    ],
)
