"""The loops behind the generalised ufuncs norm and rnorm.

A loop's operands are the address of each vector, the bytes between its components, and their number.
"""

from itertools import product

from ._schema import Function, Group


def length(kind: str, reciprocal: bool) -> Function:
    name = f"{'r' * reciprocal}norm{'f' * (kind == 'f32')}"
    modes = "False, False" if kind == "f64" else "ftz, False" if reciprocal else "ftz, fast_math"
    return Function(
        name=name,
        family=f"library{kind[1:]}",
        signature=f"u64 i64 i64->{kind}",
        kernel=f"vector_length({kind}(0.0), locate(a, b, c), {reciprocal}, {modes})",
        doc=f"{'1 / ' * reciprocal}sqrt(sum(p**2)) over the last axis, without overflow or underflow on the way. "
        f"{'Zero' if reciprocal else 'Infinite'} if any component is infinite, even beside a NaN. "
        "An empty axis raises ValueError.",
        libdevice=f"__nv_{name}",
        generalised=True,
        cost=1.0,  # for each component
    )


GROUP = Group(
    sources=["vector_norms"],
    functions=[length(*choice) for choice in product(("f32", "f64"), (False, True))],
    public=False,
)
