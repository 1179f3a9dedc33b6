"""Every function, declared once. Loops, names, docstrings, stubs, tests and benchmarks all come from here.

Each public module of this package defines a GROUP, which is compiled into one extension per instruction set.
The build imports this package too, so it needs nothing outside the standard library.
"""

import importlib
import pkgutil
from functools import cache

from ._schema import ROUNDINGS, Function, Group, Loop, Mode

__all__ = ["ROUNDINGS", "Function", "Group", "Loop", "Mode"]


@cache
def groups() -> dict[str, Group]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    return {name: importlib.import_module(f".{name}", __name__).GROUP for name in names}


@cache
def functions() -> list[Function]:
    """The element-wise rows that users can call."""
    return [function for group in groups().values() if group.public for function in group.functions]


@cache
def generalised_functions() -> list[Function]:
    return [function for group in groups().values() for function in group.functions if function.generalised]


def public_functions() -> list[Function]:
    return [*functions(), *generalised_functions()]


@cache
def group_of() -> dict[Loop, str]:
    return {function.loop: name for name, group in groups().items() for function in group.functions}
