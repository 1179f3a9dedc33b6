"""Which of a name's rows a call means, by C's rules."""

from collections.abc import Sequence

from ._kinds import (
    FLOATS,
    INTEGER_RANKS,
    INTEGERS,
    LITERAL_TYPES,
    PAIRS,
    PYTHON_INTEGERS,
    PYTHON_NUMBERS,
    bit_width,
    title,
)
from .catalogue import Function

WHOLE = ("bool", *INTEGERS, *PYTHON_INTEGERS)
REAL = (*WHOLE, *FLOATS, "longdouble", "float")


def accepts(parameter: str, kind: str) -> bool:
    if parameter in PAIRS:
        return kind == parameter or kind in PYTHON_NUMBERS
    return kind in (REAL if parameter in FLOATS else WHOLE)


def refusal(name: str, rows: Sequence[Function], got: Sequence[str], reason: str = "") -> TypeError:
    takes = " or ".join(f"({', '.join(map(title, row.inputs))})" for row in rows)
    return TypeError(f"{name} takes {takes}, and got ({', '.join(got)}){reason and ': '}{reason}")


def preferences(kinds: Sequence[str]) -> list[str]:
    """Parameter types for these operands, best first: C's usual conversions, with Python's numbers adapting."""
    if floats := [kind for kind in kinds if kind in FLOATS or kind == "longdouble"]:
        narrow = "bf16" if "bf16" in floats else "f16"
        if "f64" in floats or "longdouble" in floats:
            return ["f64", "f32", narrow]
        return ["f32", "f64", narrow] if "f32" in floats else [narrow, "f32", "f64"]
    as_float = ["f64", "f32", "f16"]
    if "float" in kinds:
        return as_float
    arrays = [kind if bit_width(kind) >= 32 else "i32" for kind in kinds if kind == "bool" or kind in INTEGERS]
    common = max(arrays or [LITERAL_TYPES.get(kind, "i32") for kind in kinds], key=INTEGER_RANKS.index)
    # Without the common type, the narrowest that holds it (abs of a uint32), or else any integer.
    return [*INTEGER_RANKS[INTEGER_RANKS.index(common) :], *reversed(INTEGER_RANKS), *INTEGERS, *as_float]


def choose(name: str, rows: Sequence[Function], kinds: Sequence[str]) -> Function:
    got = [title(kind) for kind in kinds]
    viable = [row for row in rows if all(map(accepts, row.inputs, kinds))]
    if not viable:
        raise refusal(name, rows, got)

    if all(kind in WHOLE for kind in kinds) and all(row.strict for row in viable):
        told = [row for row in viable if row.inputs[0] in kinds]
        if not told:
            wanted = " or ".join(title(row.inputs[0]) for row in viable if row.inputs[0] in INTEGERS)
            raise refusal(name, rows, got, f"integers need an operand of type {wanted} to tell what they mean")
        return max(told, key=lambda row: INTEGERS.index(row.inputs[0]))

    overloaded = [k for k in range(len(kinds)) if len({row.inputs[k] for row in viable}) > 1]
    if not overloaded:
        return viable[0]
    deciding = [kinds[k] for k in overloaded]
    by_type = {row.inputs[overloaded[0]]: row for row in viable}
    if {"f16", "bf16"} <= set(deciding) & by_type.keys():
        raise refusal(name, rows, got, "half and bfloat16 do not mix")
    return next(by_type[kind] for kind in [*preferences(deciding), "bf16", *PAIRS] if kind in by_type)
