"""Every catalogue row, on one thread, into preallocated outputs."""

from typing import ClassVar

import devmath
from devmath import catalogue
from devmath._names import ufunc_for

from . import inputs

SIZE = 16384
FAMILIES = sorted({function.family for function in catalogue.functions()})
FUNCTIONS = {function.key: function for function in catalogue.functions()}


class Function:
    params: ClassVar = [list(FUNCTIONS)]
    param_names: ClassVar = ["function"]

    def setup(self, key: str) -> None:
        devmath.set_num_threads(1)
        function = FUNCTIONS[key]
        self.ufunc = ufunc_for(function.name)
        self.operands = inputs.ordinary(function, SIZE) + inputs.outputs(function, SIZE)
        self.ufunc(*self.operands)

    def time_ordinary(self, key: str) -> None:
        self.ufunc(*self.operands)


class Family:
    """All the rows of a family in turn, on special values."""

    params: ClassVar = [FAMILIES]
    param_names: ClassVar = ["family"]

    def setup(self, family: str) -> None:
        devmath.set_num_threads(1)
        self.calls = [
            (ufunc_for(function.name), inputs.awkward(function, SIZE) + inputs.outputs(function, SIZE))
            for function in FUNCTIONS.values()
            if function.family == family
        ]
        self.time_awkward(family)

    def time_awkward(self, family: str) -> None:
        for ufunc, operands in self.calls:
            ufunc(*operands)
