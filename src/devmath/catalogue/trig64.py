"""Float64 trigonometric functions and their inverses."""

from ._trig import trig_group

GROUP = trig_group("f64")
