"""The gamma function and its logarithm."""

from ._library import library
from ._schema import Group

GAMMA = "The gamma function. Infinite at 0, with its sign, and NaN at the negative integers and at -inf."
LOG_GAMMA = (
    "log(abs(gamma(a))). Infinite at 0, the negative integers and both infinities. "
    "Its error is absolute near the zeros below -2."
)

GROUP = Group(
    sources=["gamma", "log_gamma"],
    interleave=4,
    functions=[
        library("tgammaf", "f32->f32", GAMMA, "0.1:30", 1.5, kernel="tgammaf(a, ftz)"),
        library("tgamma", "f64->f64", GAMMA, "0.1:30", 4.0),
        library("lgammaf", "f32->f32", LOG_GAMMA, "0.1^100", 1.2, kernel="log_gamma(a)"),
        library("lgamma", "f64->f64", LOG_GAMMA, "0.1^100", 3.0, kernel="log_gamma(a)"),
    ],
)
