"""Float32 exponentials, logarithms, powers and hyperbolic functions."""

from ._library import library
from ._schema import Function, Group

POSITIVE = "1e-6^1e6"
LOG_SPECIALS = "-inf at zero, and NaN below."
EX2 = "t = sfu_ex2_fixed(n)"
KERNELS = {
    "expf": "n = exponential_argument(a, BASE_E); exponential(a, n, BASE_E)",
    "exp2f": "n = ex2_argument(a); approx_ex2(a, n, ftz)",
    "exp10f": "n = exponential_argument(a, BASE_10); exponential(a, n, BASE_10)",
    "powf": "t = log_divisor_inverse(a); t = log2_for_power(a, t, u); powf(a, b, t, u, ftz)",
    "sinhf": f"n = quarter_exp_argument(a); {EX2}; sinhf(a, t)",
    "coshf": f"n = quarter_exp_argument(a); {EX2}; coshf(a, t)",
    "tanhf": f"n = growth_argument(a); {EX2}; tanhf(a, t)",
    "asinhf": "t = one_plus_square(a); t = one_plus_root(t); t = asinh_excess(a, t); asinhf(a, t)",
}


def staged(name: str, signature: str, doc: str, domain: str, cost: float) -> Function:
    return library(name, signature, doc, domain, cost, kernel=KERNELS[name])


GROUP = Group(
    sources=["sfu", "approximate", "exponential32", "logarithm32", "power32", "hyperbolic32"],
    interleave=4,
    functions=[
        staged("expf", "f32->f32", "e**a.", "-20:20", 0.2),
        staged("exp2f", "f32->f32", "2**a.", "-20:20", 0.15),
        staged("exp10f", "f32->f32", "10**a.", "-20:20", 0.2),
        library("expm1f", "f32->f32", "e**a - 1, accurate near zero.", "-5:5", 0.15),
        library("logf", "f32->f32", f"Natural logarithm. {LOG_SPECIALS}", POSITIVE, 0.15),
        library("log2f", "f32->f32", f"Base-2 logarithm. {LOG_SPECIALS}", POSITIVE, 0.15),
        library("log10f", "f32->f32", f"Base-10 logarithm. {LOG_SPECIALS}", POSITIVE, 0.15),
        library("log1pf", "f32->f32", "log(1 + a), accurate near zero. -inf at -1, and NaN below.", "-0.9:10", 0.2),
        staged(
            "powf",
            "f32 f32->f32",
            "a**b. It is 1 for a = 1 or b = 0, even beside a NaN, and NaN for a finite a < 0 unless b is whole.",
            "0.01^100 -5:5",
            0.4,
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
        staged("sinhf", "f32->f32", "Hyperbolic sine.", "-10:10", 0.35),
        staged("coshf", "f32->f32", "Hyperbolic cosine.", "-10:10", 0.3),
        staged("tanhf", "f32->f32", "Hyperbolic tangent.", "-5:5", 0.3),
        staged("asinhf", "f32->f32", "Inverse hyperbolic sine.", "-100:100", 0.4),
        library("acoshf", "f32->f32", "Inverse hyperbolic cosine. NaN below 1.", "1:100", 0.3),
        library("atanhf", "f32->f32", "Inverse hyperbolic tangent. Infinite at -1 and 1, and NaN beyond.", "-1:1", 0.4),
    ],
)
