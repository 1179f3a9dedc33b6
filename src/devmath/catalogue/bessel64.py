"""Float64 Bessel functions."""

from ._bessel import bessel_group

GROUP = bessel_group("f64")
