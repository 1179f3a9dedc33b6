"""The names in devmath and its namespaces. Everything is made on first use."""

import builtins
import dataclasses
import importlib
import operator
import re
import sys
from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np

from . import _isa, catalogue
from ._dispatch import Dispatcher
from ._docstrings import describe
from ._enums import ENUM_NAMES
from ._kinds import PAIRS, dtype_of
from ._pairs import PAIR_NAMES
from ._vectors import VectorDispatcher
from .catalogue import Function, Mode

Rows = tuple[Function, ...]

SUBMODULES = ["ftz", "fast_math", "ptx"]

# What devmath offers besides the catalogue, and the module that defines it.
EXTRAS = {
    "as_half2": "_pairs",
    "as_bfloat162": "_pairs",
    "as_float2": "_pairs",
    "get_num_threads": "_threads",
    "set_num_threads": "_threads",
    "instruction_set": "_isa",
    "convert": "_convert",
    **dict.fromkeys(ENUM_NAMES, "_enums"),
    **dict.fromkeys(["nan", "nanf", "__nv_nan", "__nv_nanf"], "_tagged_nan"),
}

# pandas and Dask run their own code for a ufunc that is *named* like NumPy's or like an operator.
DISTINCT_PREFIX = "cuda_"


def _plain_form(row: Function) -> list[Function]:
    """A lane-wise pair function also works element by element on plain arrays."""
    if row.lanewise and all(kind in PAIRS for kind in row.inputs + row.outputs):
        return [dataclasses.replace(row, signature=row.signature.replace("x2", ""), lanewise=False)]
    return []


@cache
def rows_by_name() -> dict[str, Rows]:
    """Every spelling of every function. Where two share their rows, the CUDA name comes first."""
    rows: defaultdict[str, Rows] = defaultdict(tuple)
    callable_rows = [*catalogue.functions(), *catalogue.generalised_functions()]
    for row in callable_rows:
        rows[row.name] += (row, *_plain_form(row))
    names = dict(rows)
    for row in callable_rows:
        if row.libdevice:
            names.setdefault(row.libdevice, (row,))
    # Sorted so that float2half_rn is __float2half_rn rather than __nv_float2half_rn.
    for name in sorted((name for name in rows if name.startswith("__")), key=lambda name: name.startswith("__nv_")):
        stem = name.removeprefix("__").removeprefix("nv_")
        names.setdefault(f"fast_{stem}" if rows[name][0].family == "fast" else stem, rows[name])
    return names


@cache
def _first_names() -> dict[Rows, str]:
    return {rows: name for name, rows in reversed(rows_by_name().items())}


def compiled(name: str, mode: Mode) -> tuple[tuple[Function, Mode], ...]:
    """The rows that a name stands for under a mode's flags, each with the plainest mode that gives its results."""
    rows = rows_by_name()[name]
    if mode == "fast_math" and not name.startswith("__nv_"):
        rows = tuple(rows_by_name()[row.fast_math][0] if row.fast_math else row for row in rows)
    return tuple((row, row.effective_mode(mode)) for row in rows)


_made: dict[object, np.ufunc] = {}


def ufunc_for(name: str, mode: Mode = "default", isa: str = _isa.CHOSEN) -> np.ufunc:
    """Spellings and modes that give the same results share one ufunc, named after the first of them."""
    variants = compiled(name, mode)
    if (variants, isa) not in _made:
        rows = tuple(row for row, _ in variants)
        name = _first_names().get(rows, name)
        mode = next(plainest for plainest in ("default", "ftz", mode) if compiled(name, plainest) == variants)
        namespace, _, short = name.rpartition(".")
        taken = isinstance(vars(np).get(short), np.ufunc) or hasattr(operator, short) or hasattr(builtins, short)
        dispatcher = VectorDispatcher if rows[0].generalised else Dispatcher
        ufunc = dispatcher(DISTINCT_PREFIX * taken + short, variants, describe(rows), isa).ufunc
        ufunc.__module__ = f"devmath.{namespace or mode}".removesuffix(".default")
        vars(ufunc)["__qualname__"] = ufunc.__name__
        _made.setdefault((variants, isa), ufunc)
    return _made[variants, isa]


class Namespace:
    """Serves a module's `__getattr__` and `__dir__`."""

    def __init__(self, module: str, mode: Mode, prefix: str = "") -> None:
        self.module, self.mode, self.prefix = module, mode, prefix
        self.others = [] if prefix else [*SUBMODULES, *PAIR_NAMES, *EXTRAS]

    def function_names(self) -> list[str]:
        names = (name.removeprefix(self.prefix) for name in rows_by_name() if name.startswith(self.prefix))
        return [name for name in names if "." not in name]

    def names(self) -> list[str]:
        return sorted({*self.function_names(), *self.others})

    def find(self, name: str) -> Any:
        return vars(sys.modules[self.module]).setdefault(name, self._make(name))

    def _make(self, name: str) -> Any:
        if name == "__all__":
            return [name for name in self.names() if not hasattr(builtins, name)]
        if name in self.others:
            if name in PAIR_NAMES:
                return dtype_of(PAIR_NAMES[name])
            if name in EXTRAS:
                return getattr(importlib.import_module(f"devmath.{EXTRAS[name]}"), name)
            return importlib.import_module(f"devmath.{name}")
        if not name.endswith("__"):
            # Inside a class body, Python turns devmath.__expf into devmath._Class__expf.
            unmangled = [name[match.start() :] for match in re.finditer("(?=__)", name) if name[0] == "_"]
            for spelling in (name, name.removeprefix(DISTINCT_PREFIX), *unmangled):
                if self.prefix + spelling in rows_by_name():
                    return ufunc_for(self.prefix + spelling, self.mode)
        raise AttributeError(f"module {self.module!r} has no attribute {name!r}", name=name, obj=sys.modules[self.module])
