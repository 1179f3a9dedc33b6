"""The driver: sizes, layouts and conversions, with a cheap function and a dear one."""

from typing import ClassVar

import numpy as np

import devmath


class Layout:
    params: ClassVar = [["__fadd_rz", "powf"], [1, 1000, 1 << 23], ["contiguous", "strided", "broadcast", "float64"]]
    param_names: ClassVar = ["function", "size", "layout"]

    def setup(self, name: str, size: int, layout: str) -> None:
        values = np.random.default_rng(0).uniform(0.5, 2, (2, 2 * size)).astype("f8" if layout == "float64" else "f4")
        a, b = values[:, ::2] if layout == "strided" else values[:, :size]
        self.ufunc = getattr(devmath, name)
        self.operands = a, 1.5 if layout == "broadcast" else b, np.ones(size, np.float32)
        self.ufunc(*self.operands)

    def time_call(self, name: str, size: int, layout: str) -> None:
        self.ufunc(*self.operands)


def timeraw_import() -> tuple[str, str]:
    return "import devmath", "import numpy"
