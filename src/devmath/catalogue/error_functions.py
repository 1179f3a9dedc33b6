"""The error function, its complements and inverses, and the normal distribution."""

from ._library import library
from ._schema import Group

# Name, meaning, ordinary arguments, and the cost in float32 and in float64.
_FUNCTIONS = [
    ("erf", "The error function, from -1 at -inf to 1 at +inf.", "-4:4", 0.4, 1.2),
    ("erfc", "1 - erf(x), accurate for large x. It falls from 2 at -inf to +0 at +inf.", "-4:8", 1.0, 2.0),
    ("erfcx", "exp(x**2) * erfc(x), without overflow for large x. +inf gives +0, and -inf +inf.", "-3:20", 1.0, 2.0),
    ("normcdf", "The standard normal distribution function, from +0 at -inf to 1 at +inf.", "-6:6", 1.0, 2.0),
    ("erfinv", "The inverse of erf. It is infinite at -1 and 1, and NaN beyond them.", "-0.999:0.999", 0.5, 1.5),
    ("erfcinv", "The inverse of erfc. It is +inf at 0, -inf at 2, and NaN beyond them.", "2e-6:1.999998", 0.5, 1.5),
    ("normcdfinv", "The inverse of normcdf. It is -inf at 0, +inf at 1, and NaN beyond.", "1e-6:0.999999", 0.5, 1.5),
]
_ONE_KERNEL_FOR_BOTH = {"erfc", "normcdf"}
_OPERANDS = {"erfcinv": "flush_least_negatives(a, 31, ftz)", "normcdfinv": "flush_least_negatives(a, 15, ftz)"}

GROUP = Group(
    sources=["policy", "erf", "erfc", "erfinv32", "erfinv64"],
    interleave=4,
    functions=[
        library(
            name + suffix,
            signature,
            doc,
            domain,
            cost,
            kernel=f"{name if name in _ONE_KERNEL_FOR_BOTH else name + suffix}({_OPERANDS.get(name + suffix, 'a')})",
        )
        for name, doc, domain, cost32, cost64 in _FUNCTIONS
        for suffix, signature, cost in (("f", "f32->f32", cost32), ("", "f64->f64", cost64))
    ],
)
