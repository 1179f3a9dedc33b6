"""`devmath.kernel`: a function that is traced and compiled once for each combination of argument types."""

import sys
from collections.abc import Callable, Hashable
from functools import partial, update_wrapper
from typing import Any, overload

from ..catalogue import Mode
from . import lazy
from .arguments import Signature, example, form, is_ready, read_arguments
from .explain import listing, parameter_names
from .programs import Body, Program, trace
from .tracing import Traced


class Kernel:
    """What `devmath.kernel` returns."""

    __name__: str
    __qualname__: str
    function: Callable[..., Any]

    def __init__(self, function: Callable[..., Any], fmad: bool, ftz: bool, fast_math: bool) -> None:
        if not callable(function):
            raise TypeError(f"kernel takes a function, and got {type(function).__name__}: pass the flags by name")
        function = function.function if isinstance(function, Kernel) else function
        self.__name__ = self.__qualname__ = "kernel"
        update_wrapper(self, function, updated=())
        self.function = function
        self.fmad, self.ftz, self.fast_math = bool(fmad), bool(ftz or fast_math), bool(fast_math)
        self._mode: Mode = "fast_math" if fast_math else "ftz" if ftz else "default"
        self._bodies: dict[Hashable, Body] = {}
        self._programs: dict[Signature, Program] = {}
        self._by_forms: dict[Hashable, Program] = {}  # for arguments that need neither reading nor converting

    def __repr__(self) -> str:
        return f"devmath.kernel({self.__name__}, fmad={self.fmad}, ftz={self.ftz}, fast_math={self.fast_math})"

    def __reduce__(self) -> Any:
        """A decorated function has lost its name to the kernel, so it is found through that."""
        holder: Any = sys.modules.get(self.__module__)
        for name in self.__qualname__.split("."):
            holder = getattr(holder, name, None)
        if holder is self and self.__module__ != "__main__":  # a script's functions may have to travel by value
            return self.__qualname__
        if isinstance(holder, Kernel) and holder.function is self.function:
            self.function.__qualname__ = f"{self.__qualname__}.function"
        return Kernel, (self.function, self.fmad, self.ftz, self.fast_math)

    def _program(self, signature: Signature) -> Program:
        if signature not in self._programs:
            types = signature.kinds, signature.keywords
            if types not in self._bodies:
                self._bodies[types] = trace(self.__name__, self.function, *types, self._mode)
            self._programs[signature] = Program(self.__name__, self._bodies[types], signature, self._mode, self.fmad)
        return self._programs[signature]

    def _run_block(self, signature: Signature, *arrays: Any) -> Any:
        """Unlike a program, this pickles."""
        return self._program(signature).run(arrays, None)

    def __call__(self, /, *arguments: Any, out: Any = None, **named: Any) -> Any:
        values = (*arguments, *named.values()) if named else arguments
        forms = (*map(form, values), *named)
        if program := self._by_forms.get(forms):
            return program.run(values, out)
        if any(isinstance(value, Traced) for value in values):  # a helper of another kernel, whose flags apply
            return self.function(*arguments, **named)

        signature, arrays = read_arguments(self.__name__, values, named)
        program = self._program(signature)
        if any(map(lazy.is_dask_array, values)):
            if out is not None:
                raise TypeError(f"{self.__name__} takes no `out` with Dask arrays")
            return lazy.map_blocks(partial(self._run_block, signature), arrays, program.body)
        if all(map(is_ready, values)):
            self._by_forms[forms] = program
        return program.run(arrays, out)

    def explain(self, /, *arguments: Any, **named: Any) -> None:
        """Prints the operations in the order in which they run.

        For each argument give an example, or the dtype of its array, or `float` or `int` for a Python number.
        """
        signature, _ = read_arguments(self.__name__, [*map(example, (*arguments, *named.values()))], named)
        parameters = [*parameter_names(self.function, len(arguments)), *named]
        print("\n".join(listing(self._program(signature).results, parameters)))


@overload
def kernel(function: Callable[..., Any], fmad: bool = ..., ftz: bool = ..., fast_math: bool = ...) -> Kernel: ...
@overload
def kernel(*, fmad: bool = ..., ftz: bool = ..., fast_math: bool = ...) -> Callable[[Callable[..., Any]], Kernel]: ...
def kernel(
    function: Callable[..., Any] | None = None, fmad: bool = True, ftz: bool = False, fast_math: bool = False
) -> Kernel | Callable[[Callable[..., Any]], Kernel]:
    """Compiles the body of an element-wise CUDA kernel, written in Python, as nvcc would compile it.

    The function takes one thread's values and returns its results. It may use operators, devmath's functions,
    `devmath.where`, `devmath.cast`, helper functions and loops of fixed length. It is run once for each
    combination of argument types, so the variables that it captures are constants from then on.

    The kernel broadcasts its arguments, takes `out=`, pickles, and maps over Dask arrays.
    Its `explain` method prints the operations that it runs.

    Parameters
    ----------
    function : callable, optional
        Without it, the result is a decorator with these flags.
    fmad : bool
        Whether products are fused into sums. False is nvcc's `-fmad=false`.
    ftz : bool
        nvcc's `-ftz=true`: subnormal float32 values count as zero.
    fast_math : bool
        nvcc's `--use_fast_math`: `ftz`, approximate division and square root, and `__expf` for `expf` and so on.

    Examples
    --------
    >>> axpy = devmath.kernel(lambda a, x, y: a * x + y)
    >>> axpy.explain(float, np.float32, np.float32)
    t1 = __fmaf_rn(a, x, y)
    return t1
    """
    if function is None:
        return partial(Kernel, fmad=fmad, ftz=ftz, fast_math=fast_math)
    return Kernel(function, fmad, ftz, fast_math)
