"""Inline assembly that is one instruction of `devmath.ptx`."""

import re
from collections.abc import Sequence

import numpy as np

from ..._kinds import dtype_of
from ..._spellings import rows_by_name
from .._instructions import function

ONE_INSTRUCTION = re.compile(r"[\s{]*([\w.]+)\s+\$0((?:\s*,\s*\$[1-9])+)\s*;[\s}]*")


def execute(assembly: str, operands: Sequence[np.ndarray], outputs: Sequence[np.dtype], pack: int) -> np.ndarray:
    """Registers have no types, so each operand only needs the size that the instruction reads."""
    match = ONE_INSTRUCTION.fullmatch(re.sub(r"//.*", "", assembly))
    opcode, registers = match.groups() if match else ("", "")
    name = f"ptx.{opcode.removesuffix('x2').replace('.', '_')}"
    if name not in rows_by_name():
        raise NotImplementedError(
            f"devmath emulates assembly that is one instruction of devmath.ptx, and got {assembly!r}"
        )

    (row,) = rows_by_name()[name]
    lanes = 2 if opcode.endswith("16x2") else 1
    numbers = [int(number) - 1 for number in re.findall(r"\d", registers)]
    given = [operands[number] for number in numbers if number < len(operands)]
    sizes = [dtype_of(kind).itemsize * lanes for kind in row.inputs + row.outputs]
    dtypes = [*(array.dtype for array in given), *outputs]
    if len(outputs) != 1 or len(given) != len(numbers) or [dtype.itemsize * pack for dtype in dtypes] != sizes:
        raise NotImplementedError(f"the operands, outputs and pack={pack} do not fit the registers of {assembly!r}")
    inputs = [np.ascontiguousarray(array).view(dtype_of(kind)) for array, kind in zip(given, row.inputs, strict=True)]
    result: np.ndarray = function(name)(*inputs)
    return result.view(outputs[0])
