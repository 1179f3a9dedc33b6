"""The calls of norm and rnorm, the generalised ufuncs."""

from typing import Any

import numpy as np

from . import _driver
from ._dispatch import is_overridden
from ._operands import is_masked_array, to_kind
from ._plans import call_plan
from .catalogue import Function, Mode


class VectorDispatcher:
    """Converts the vectors as a C call would, and leaves the axes to NumPy."""

    def __init__(self, name: str, rows: tuple[tuple[Function, Mode], ...], doc: str, isa: str) -> None:
        ((row, mode),) = rows
        self.name, self.kind = name, row.outputs[0]
        self.ufunc: np.ufunc = _driver.vector_ufunc(name, doc, self, call_plan(name, row, row.inputs, mode, isa))

    def call(self, *arguments: Any, **keywords: Any) -> Any:
        if arguments and not is_overridden(arguments, keywords):
            if is_masked_array(arguments[0]):
                raise TypeError(f"{self.name} reads whole vectors, and got a masked array: fill it first")
            arguments = (to_kind(arguments[0], self.kind, self.name), *arguments[1:])
        return _driver.call_through_numpy(self.ufunc, *arguments, **keywords)
