"""Float32 exponentials, logarithms, powers and hyperbolic functions."""

from ._library import library
from ._schema import Group

POSITIVE = "1e-6^1e6"
LOG_SPECIALS = "-inf at zero, and NaN below."

GROUP = Group(
    sources=["approximate", "exponential32", "logarithm32", "power32", "hyperbolic32"],
    interleave=4,
    functions=[
        library("expf", "f32->f32", "e**a.", "-20:20", 0.25),
        library("exp2f", "f32->f32", "2**a.", "-20:20", 0.2, kernel="approx_ex2(a, ftz)"),
        library("exp10f", "f32->f32", "10**a.", "-20:20", 0.25),
        library("expm1f", "f32->f32", "e**a - 1, accurate near zero.", "-5:5", 0.15),
        library("logf", "f32->f32", f"Natural logarithm. {LOG_SPECIALS}", POSITIVE, 0.15),
        library("log2f", "f32->f32", f"Base-2 logarithm. {LOG_SPECIALS}", POSITIVE, 0.15),
        library("log10f", "f32->f32", f"Base-10 logarithm. {LOG_SPECIALS}", POSITIVE, 0.15),
        library("log1pf", "f32->f32", "log(1 + a), accurate near zero. -inf at -1, and NaN below.", "-0.9:10", 0.2),
        library(
            "powf",
            "f32 f32->f32",
            "a**b. It is 1 for a = 1 or b = 0, even beside a NaN, and NaN for a finite a < 0 unless b is whole.",
            "0.01^100 -5:5",
            0.7,
            kernel="powf(a, b, ftz)",
        ),
        library(
            "powif",
            "f32 i32[-70..70]->f32",
            "a**b for an integer b, by repeated squaring: its error grows with |b|. A negative b gives 1 / a**-b.",
            "0.5:2 -20:20",
            0.3,
            kernel="powif(a, b, ftz, fast_math)",
            cuda="r = __nv_powif(a, b)",
        ),
        library("sinhf", "f32->f32", "Hyperbolic sine.", "-10:10", 0.5),
        library("coshf", "f32->f32", "Hyperbolic cosine.", "-10:10", 0.5),
        library("tanhf", "f32->f32", "Hyperbolic tangent.", "-5:5", 0.5),
        library("asinhf", "f32->f32", "Inverse hyperbolic sine.", "-100:100", 0.8),
        library("acoshf", "f32->f32", "Inverse hyperbolic cosine. NaN below 1.", "1:100", 0.3),
        library("atanhf", "f32->f32", "Inverse hyperbolic tangent. Infinite at -1 and 1, and NaN beyond.", "-1:1", 0.4),
    ],
)
