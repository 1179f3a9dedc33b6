"""Inverse trigonometric functions."""

from ._schema import Function, Group

GROUP = Group(
    sources=["inverse_trig"],
    interleave=2,
    functions=[
        Function(
            name="asinf",
            family="library32",
            signature="f32->f32",
            kernel="asinf(a)",
            doc="Arc sine, in [-pi/2, pi/2]. NaN outside [-1, 1].",
            libdevice="__nv_asinf",
            flushes=True,
            cost=0.4,
            domain="-1:1",
        ),
    ],
)
