"""Float64 logarithms and powers. log1p is in exponential64.py, because it runs faster with a lower interleave."""

from ._library import library
from ._schema import Group

POSITIVE = "1e-6^1e6"
LOG_SPECIALS = "-inf at zero, and NaN below. Under ftz, the 31 numbers just below zero count as zero."

GROUP = Group(
    sources=["logarithm64", "power64"],
    interleave=4,
    functions=[
        library("log", "f64->f64", f"Natural logarithm. {LOG_SPECIALS}", POSITIVE, 0.5, kernel="log(a, ftz)"),
        library("log2", "f64->f64", f"Base-2 logarithm. {LOG_SPECIALS}", POSITIVE, 0.5, kernel="log2(a, ftz)"),
        library("log10", "f64->f64", f"Base-10 logarithm. {LOG_SPECIALS}", POSITIVE, 0.5, kernel="log10(a, ftz)"),
        library(
            "pow",
            "f64 f64->f64",
            "a**b. It is 1 for a = 1 or b = 0, even beside a NaN, and NaN for a finite a < 0 unless b is whole. "
            "Of two NaNs it returns b; on the GPU, that choice depends on the calling code.",
            "0.01^100 -5:5",
            1.2,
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
    ],
)
