"""Makes the ufunc or other object behind a name, on first use."""

import builtins
import importlib
import operator
import re
import sys
from typing import Any

import numpy as np

from . import _isa
from ._dispatch import Dispatcher
from ._docstrings import describe
from ._kinds import dtype_of
from ._spellings import EXTRAS, PAIR_NAMES, SUBMODULES, compiled, first_names, rows_by_name
from ._vectors import VectorDispatcher
from .catalogue import Mode

# pandas and Dask run their own code for a ufunc that is *named* like NumPy's or like an operator.
DISTINCT_PREFIX = "cuda_"

_made: dict[object, np.ufunc] = {}


def ufunc_for(name: str, mode: Mode = "default", isa: str = _isa.CHOSEN) -> np.ufunc:
    """Spellings and modes that give the same results share one ufunc, named after the first of them."""
    variants = compiled(name, mode)
    if (variants, isa) not in _made:
        rows = tuple(row for row, _ in variants)
        name = first_names().get(rows, name)
        mode = next(plainest for plainest in ("default", "ftz", mode) if compiled(name, plainest) == variants)
        namespace, _, short = name.rpartition(".")
        taken = isinstance(vars(np).get(short), np.ufunc) or hasattr(operator, short) or hasattr(builtins, short)
        dispatcher = VectorDispatcher if rows[0].generalised else Dispatcher
        ufunc = dispatcher(DISTINCT_PREFIX * taken + short, variants, describe(rows), isa).ufunc
        ufunc.__module__ = f"devmath.{namespace or mode}".removesuffix(".default")
        vars(ufunc)["__qualname__"] = ufunc.__name__
        _made.setdefault((variants, isa), ufunc)
    return _made[variants, isa]


def _other(name: str) -> Any:
    if name in PAIR_NAMES:
        return dtype_of(PAIR_NAMES[name])
    if name in EXTRAS:
        return getattr(importlib.import_module(f"devmath.{EXTRAS[name]}"), name)
    return importlib.import_module(f"devmath.{name}")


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
        if not name.endswith("__"):
            # Inside a class body, Python turns devmath.__expf into devmath._Class__expf.
            unmangled = [name[match.start() :] for match in re.finditer("(?=__)", name) if name[0] == "_"]
            for spelling in (name, name.removeprefix(DISTINCT_PREFIX), *unmangled):
                if spelling in self.others:
                    return _other(spelling)
                if self.prefix + spelling in rows_by_name():
                    return ufunc_for(self.prefix + spelling, self.mode)
        module = sys.modules[self.module]
        raise AttributeError(f"module {self.module!r} has no attribute {name!r}", name=name, obj=module)
