"""Finds the function that a name on the command line means."""

import difflib
from collections.abc import Iterable

from .._spellings import EXTRAS, rows_by_name
from ..catalogue import Mode


class UsageError(Exception):
    """A mistake to report in one line, without a traceback."""


def find(spelling: str, also_suggested: Iterable[str] = ()) -> tuple[str, Mode | None]:
    """The name and, if it has a prefix such as `ftz.`, the mode."""
    name = spelling.removeprefix("devmath.")
    modes: tuple[Mode, ...] = ("ftz", "fast_math")
    mode = next((mode for mode in modes if name.startswith(f"{mode}.")), None)
    name = name.removeprefix(f"{mode}.")
    if name in EXTRAS:
        raise UsageError(f"{name} is not a ufunc: use it from Python")
    if name not in rows_by_name():
        close = difflib.get_close_matches(name.lower(), [*rows_by_name(), *also_suggested])
        raise UsageError(f"no function is named {name!r}." + (f" Did you mean {' or '.join(close)}?" if close else ""))
    return name, mode
