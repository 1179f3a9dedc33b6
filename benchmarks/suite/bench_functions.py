"""Every catalogue row, on one thread, into preallocated outputs."""

from typing import ClassVar

import devmath
from devmath import catalogue
from devmath._names import ufunc_for

from . import inputs

SIZE = 16384
FAMILIES = sorted({function.family for function in catalogue.functions()})


class Family:
    """All the rows of a family in turn. asv starts a process per case, which is too slow for a case per row."""

    params: ClassVar = [FAMILIES, ["ordinary", "awkward"]]
    param_names: ClassVar = ["family", "values"]

    def setup(self, family: str, values: str) -> None:
        devmath.set_num_threads(1)
        self.calls = [
            (ufunc_for(function.name), getattr(inputs, values)(function, SIZE) + inputs.outputs(function, SIZE))
            for function in catalogue.functions()
            if function.family == family
        ]
        self.time_rows(family, values)

    def time_rows(self, family: str, values: str) -> None:
        for ufunc, operands in self.calls:
            ufunc(*operands)
