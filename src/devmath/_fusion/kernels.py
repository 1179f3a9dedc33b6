"""`devmath.kernel`: a function that is traced and compiled once for each combination of argument types."""

import inspect
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial, update_wrapper
from operator import getitem
from typing import Any, NamedTuple, overload

import numpy as np

from .._driver import Plan
from .._kinds import PAIRS, PYTHON_NUMBERS, dtype_of, title
from .._operands import Operand, as_words, for_parameter, overrides_ufuncs, read
from .._overloads import REAL
from ..catalogue import Mode
from .contract import contract
from .explain import listing
from .graph import UNTYPED, Node
from .lower import lower
from .schedule import schedule
from .simplify import simplify
from .tracing import LITERAL_TYPES, Trace, Traced


class Signature(NamedTuple):
    kinds: tuple[str, ...]
    keywords: tuple[str, ...]
    """The last of the arguments are passed by these."""
    scalars: frozenset[int]
    """The arguments that CUDA would pass by value. The threads load the others."""


class Program(NamedTuple):
    results: list[Node]
    kinds: list[str]
    is_tuple: bool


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
        self.function, self.fmad, self.ftz, self.fast_math = (
            function,
            bool(fmad),
            bool(ftz or fast_math),
            bool(fast_math),
        )
        self._mode: Mode = "fast_math" if fast_math else "ftz" if ftz else "default"
        self._traces: dict[tuple[Any, ...], Program] = {}
        self._plans: dict[Signature, Plan] = {}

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

    def _traced(self, signature: Signature) -> Program:
        kinds, keywords, _ = signature
        if (kinds, keywords) not in self._traces:
            trace = Trace(kinds, self._mode)
            returned = _call(self.function, keywords, *(Traced(trace, node) for node in trace.inputs))
            is_tuple = isinstance(returned, tuple | list)
            if returned is None or (is_tuple and not returned):
                raise TypeError(
                    f"{self.__name__} returns nothing: a kernel returns its results instead of storing them"
                )
            results = [trace.settled(trace.read(value)) for value in (returned if is_tuple else [returned])]
            self._traces[kinds, keywords] = Program(results, [result.kind for result in results], is_tuple)
        return self._traces[kinds, keywords]

    def _compiled(self, signature: Signature) -> list[Node]:
        results = simplify(self._traced(signature).results, self._mode, signature.scalars)
        return lower(contract(results, self._mode, signature.scalars, self.fmad), self._mode)

    def _plan(self, signature: Signature) -> Plan:
        if signature not in self._plans:
            name, outputs = f"{self.__name__}_kernel", self._traced(signature).kinds
            self._plans[signature] = schedule(
                name, signature.kinds, outputs, self._compiled(signature), signature.scalars
            )
        return self._plans[signature]

    def _read(self, values: Sequence[Any], keywords: Iterable[str]) -> tuple[list[Operand], Signature]:
        if not values:
            raise TypeError(f"{self.__name__} needs at least one argument")
        operands = [read(_without_data(value) if overrides_ufuncs(value) else value) for value in values]
        for _, kind in operands:
            if kind not in (*REAL, *PAIRS):
                raise TypeError(f"{self.__name__} takes real numbers and pairs, and got {kind}")
        # Without any array, NumPy's scalars stand for elements of arrays.
        has_array = any(array.ndim for array, _ in operands)
        scalars = (
            k for k, (array, kind) in enumerate(operands) if not array.ndim and (has_array or kind in PYTHON_NUMBERS)
        )
        kinds = tuple(LITERAL_TYPES.get(kind, kind) for _, kind in operands)
        return operands, Signature(kinds, tuple(keywords), frozenset(scalars))

    def __call__(self, /, *arguments: Any, out: Any = None, **named: Any) -> Any:
        values = (*arguments, *named.values())
        if any(isinstance(value, Traced) for value in values):  # a helper of another kernel, whose flags apply
            return self.function(*arguments, **named)
        operands, signature = self._read(values, named)
        program = self._traced(signature)
        if any(map(_is_dask_array, values)):
            if out is not None:
                raise TypeError(f"{self.__name__} takes no `out` with Dask arrays")
            results = _map_blocks(partial(_call, self, signature.keywords), values, program)
        else:
            arrays = [
                value if overrides_ufuncs(value) else _for_plan(operand, kind, self.__name__)
                for value, operand, kind in zip(values, operands, signature.kinds, strict=True)
            ]
            results = self._run(self._plan(signature), arrays, program.kinds, out)
        return tuple(results) if program.is_tuple else results[0]

    def _run(self, plan: Plan, arrays: Sequence[Any], kinds: Sequence[str], out: Any) -> list[Any]:
        """The plan's ufunc sees pairs as words."""
        given = (None,) * len(kinds) if out is None else out if isinstance(out, tuple) else (out,)
        if len(given) != len(kinds):
            raise ValueError(f"{self.__name__} has {len(kinds)} results, and `out` holds {len(given)}")
        results = (
            plan.ufunc(*arrays) if out is None else plan.ufunc(*arrays, out=tuple(map(self._target, given, kinds)))
        )
        return [
            array if array is not None else result.view(dtype_of(kind)) if kind in PAIRS else result
            for array, result, kind in zip(given, results if len(kinds) > 1 else [results], kinds, strict=True)
        ]

    def _target(self, array: Any, kind: str) -> Any:
        if array is None or kind not in PAIRS:
            return array
        if getattr(array, "dtype", None) != dtype_of(kind):
            raise TypeError(f"{self.__name__} returns {title(kind)}, and `out` does not hold that type")
        return as_words(array, kind)

    def explain(self, /, *arguments: Any, **named: Any) -> None:
        """Prints the operations in the order in which they run.

        For each argument give an example, or the dtype of its array, or `float` or `int` for a Python number.
        """
        _, signature = self._read([_example(value) for value in (*arguments, *named.values())], named)
        parameters = [*_parameter_names(self.function, len(arguments)), *named]
        print("\n".join(listing(self._compiled(signature), parameters)))


def _example(value: Any) -> Any:
    if value is float or value is int:
        return value()
    return np.empty(0, value) if isinstance(value, type | str | np.dtype) else value


def _without_data(value: Any) -> Any:
    """Another library's array may be lazy."""
    return np.empty((0,) * value.ndim, value.dtype) if isinstance(getattr(value, "dtype", None), np.dtype) else value


def _call(function: Callable[..., Any], keywords: Sequence[str], *values: Any) -> Any:
    positional = len(values) - len(keywords)
    return function(*values[:positional], **dict(zip(keywords, values[positional:], strict=True)))


def _for_plan(operand: Operand, kind: str, name: str) -> np.ndarray:
    held = "f64" if kind == UNTYPED else kind
    array, _ = for_parameter(operand, held, name)
    return array.astype(dtype_of(held), copy=False) if operand.kind in PYTHON_NUMBERS else array


def _parameter_names(function: Callable[..., Any], count: int) -> list[str]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        parameters = {}.values()
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)][:count]
    return [*names, *(f"arg{k}" for k in range(len(names), count))]


def _is_dask_array(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("dask.array"), "Array", ()))


def _map_blocks(function: Callable[..., Any], values: Sequence[Any], program: Program) -> list[Any]:
    from dask.array.core import elemwise

    dtypes = [dtype_of(kind) for kind in program.kinds]
    if not program.is_tuple:
        return [elemwise(function, *values, dtype=dtypes[0])]
    tuples = elemwise(function, *values, dtype=object)
    return [tuples.map_blocks(getitem, k, meta=np.empty((0,) * tuples.ndim, dtype)) for k, dtype in enumerate(dtypes)]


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
