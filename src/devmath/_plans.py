"""Builds the driver's plans: checks and conversions for the arguments, then the function's loop."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count

from . import _isa, catalogue
from ._driver import HELD_AS, Plan
from ._kinds import FLOATS, INTEGERS, PAIRS, bit_width, bounds, dtype_of, title
from .catalogue import ROUNDINGS, Function, Mode


def carrier(kind: str, parameter: str, limited: bool = False) -> str:
    """The type in which an operand reaches the driver. NumPy widens small integers, which is exact."""
    if kind == "longdouble":
        return parameter
    if kind == "bool" or (kind in INTEGERS and bit_width(kind) < 32):
        same_width = parameter in INTEGERS and kind != "bool" and bit_width(kind) == bit_width(parameter)
        return kind if same_width and not limited else "i32"
    return HELD_AS.get(kind, kind)


def accepted(parameter: str, limit: range | None) -> range:
    """Without a limit, an integer parameter takes whatever fits it as signed or as unsigned."""
    return limit or range(-(1 << bit_width(parameter) - 1), 1 << bit_width(parameter))


def misfit(name: str, value: int, parameter: str, limit: range | None) -> Exception:
    """The error for an integer that is not accepted."""
    shown = value if abs(value) < 1 << 256 else f"a {value.bit_length()}-bit integer"
    if limit:
        return ValueError(f"{name} got {shown} for a parameter that runs from {limit[0]} to {limit[-1]}")
    return OverflowError(f"{name} takes {title(parameter)}, and {shown} does not fit {bit_width(parameter)} bits")


def add_call(plan: Plan, row: Function, slots: Sequence[int], mode: Mode, isa: str, only_operand: int = -1) -> None:
    """Adds the row's loop, with its inputs and then its outputs in `slots`."""
    address, lanes = _isa.locate(row.loop, isa)
    per_item = bit_width(row.inputs[0]) // bit_width(row.loop.inputs[0])
    plan.add_loop(
        address,
        slots,
        [bit_width(kind) // 8 for kind in row.inputs + row.outputs],
        lanes=lanes,
        per_item=per_item,
        rounding=list(ROUNDINGS).index(row.rounding),
        ftz=mode != "default",
        fast_math=mode == "fast_math",
        cost=row.cost,
        only_operand=only_operand,
    )


def add_check(
    plan: Plan, name: str, slot: int, source: str, parameter: str, limit: range | None, only_operand: int = -1
) -> None:
    """Refuses the integers that the parameter does not accept."""
    values, (least, greatest) = accepted(parameter, limit), bounds(source)

    def refuse(bits: int) -> Exception:
        return misfit(name, (bits - least) % (1 << bit_width(source)) + least, parameter, limit)

    if least not in values or greatest not in values:
        low, high = max(values[0], least), min(values[-1], greatest)
        plan.add_check(slot, bit_width(source) // 8, low, high, refuse, only_operand)


@cache
def _conversion_rows() -> dict[str, Function]:
    return {row.signature: row for row in catalogue.groups()["arguments"].functions}


def conversions(source: str, target: str) -> list[Function]:
    """The rows that take `source` to `target`, as a C call would."""
    if source == target or (source in INTEGERS and target in INTEGERS and bit_width(source) == bit_width(target)):
        return []
    if target in PAIRS:
        return [*conversions(source, target[:-2]), _conversion_rows()[f"{target[:-2]}->{target}"]]
    return [_conversion_rows()[f"{source}->{target if target in FLOATS else f'u{bit_width(target)}'}"]]


def add_argument(
    plan: Plan,
    name: str,
    operand: int,
    source: str,
    parameter: str,
    free_slots: Iterator[int],
    isa: str,
    limit: range | None = None,
) -> int:
    """Checks and converts an input, and returns the slot that then holds it."""
    if parameter in INTEGERS:
        add_check(plan, name, operand, source, parameter, limit, operand)
    slot = operand
    for row in conversions(source, parameter):
        converted = next(free_slots)
        add_call(plan, row, [slot, converted], "default", isa, operand)
        slot = converted
    return slot


@cache
def call_plan(name: str, row: Function, kinds: tuple[str, ...], mode: Mode, isa: str) -> Plan:
    sources = [carrier(kind, row.inputs[k], k in row.limits) for k, kind in enumerate(kinds)]
    plan = Plan(name, [dtype_of(kind) for kind in sources], [dtype_of(kind) for kind in row.outputs])
    operands = len(row.inputs) + len(row.outputs)
    free_slots = count(operands)
    slots = [
        add_argument(plan, name, k, source, row.inputs[k], free_slots, isa, row.limits.get(k))
        for k, source in enumerate(sources)
    ]
    add_call(plan, row, [*slots, *range(len(slots), operands)], mode, isa)
    return plan


@cache
def conversion_plan(name: str, source: str, target: str) -> Plan:
    """A plan that only converts. There must be something to convert."""
    plan = Plan(name, [dtype_of(source)], [dtype_of(target)])
    if target in INTEGERS:
        add_check(plan, name, 0, source, target, None)
    (row,) = conversions(source, target)
    add_call(plan, row, [0, 1], "default", _isa.CHOSEN)
    return plan
