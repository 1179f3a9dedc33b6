"""The error function, its complements and inverses, and the normal distribution."""

from ._library import library
from ._schema import Group

# Name, meaning, ordinary arguments, and the cost in float32 and in float64.
_FUNCTIONS = [
    ("erf", "The error function, from -1 at -inf to 1 at +inf.", "-4:4", 0.3, 1.0),
    ("erfc", "1 - erf(x), accurate for large x. It falls from 2 at -inf to +0 at +inf.", "-4:8", 1.0, 2.0),
    ("erfcx", "exp(x**2) * erfc(x), without overflow for large x. +inf gives +0, and -inf +inf.", "-3:20", 1.0, 2.0),
    ("normcdf", "The standard normal distribution function, from +0 at -inf to 1 at +inf.", "-6:6", 1.0, 2.0),
    ("erfinv", "The inverse of erf. It is infinite at -1 and 1, and NaN beyond them.", "-0.999:0.999", 0.5, 1.5),
    ("erfcinv", "The inverse of erfc. It is +inf at 0, -inf at 2, and NaN beyond them.", "2e-6:1.999998", 0.5, 1.5),
    ("normcdfinv", "The inverse of normcdf. It is -inf at 0, +inf at 1, and NaN beyond.", "1e-6:0.999999", 0.5, 1.5),
]
# The kernels that are not just the function's name.
_KERNELS = {
    "erff": "n = erff_exponent(a); erff(a, n)",
    **dict.fromkeys(("erfcf", "erfc"), "t = erfc_inverse(a); erfc(a, t)"),
    **dict.fromkeys(("normcdff", "normcdf"), "t = normcdf_inverse(a, u); normcdf(a, u, t)"),
    "erfinvf": "t = erfinvf_logarithm(a); erfinvf(a, t)",
    "erfcinv": "erfcinv(flush_least_negatives(a, 31, ftz))",
    "normcdfinv": "normcdfinv(flush_least_negatives(a, 15, ftz))",
}

GROUP = Group(
    sources=["policy", "erf", "erfc", "erfinv32", "erfinv64"],
    interleave=4,
    functions=[
        library(name + suffix, signature, doc, domain, cost, kernel=_KERNELS.get(name + suffix, f"{name}{suffix}(a)"))
        for name, doc, domain, cost32, cost64 in _FUNCTIONS
        for suffix, signature, cost in (("f", "f32->f32", cost32), ("", "f64->f64", cost64))
    ],
)
