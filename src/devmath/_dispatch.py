"""The uncommon calls of a public ufunc, and its methods. The driver handles the common calls alone."""

from collections.abc import Callable, Sequence
from functools import cache, partial, wraps
from types import MethodType
from typing import Any

import numpy as np

from . import _driver
from ._kinds import PAIRS, PYTHON_NUMBERS, dtype_of, kind_of, title
from ._operands import Operand, as_words, for_parameter, overrides_ufuncs, read, to_kind
from ._overloads import choose, refusal
from ._plans import call_plan
from .catalogue import Function, Mode

METHODS = ("reduce", "accumulate", "reduceat", "outer", "at")


def _as_tuple(out: Any) -> tuple[Any, ...]:
    return out if isinstance(out, tuple) else (out,)


def is_overridden(arguments: Sequence[Any], keywords: dict[str, Any]) -> bool:
    return any(map(overrides_ufuncs, (*arguments, *keywords.values(), *_as_tuple(keywords.get("out")))))


class Dispatcher:
    """Picks a row and a plan for each call, and hands the call to that plan's private ufunc."""

    def __init__(self, name: str, rows: Sequence[tuple[Function, Mode]], doc: str, isa: str) -> None:
        self.name, self.modes, self.isa = name, dict(rows), isa
        self.rows = tuple(self.modes)
        self._choose = cache(partial(choose, name))
        first = self.rows[0]
        native_plans = [
            self._plan(row, row.inputs)
            for row in self.rows
            if not any(kind == "bf16" or kind in PAIRS for kind in row.inputs + row.outputs)
        ]
        self.ufunc: np.ufunc = _driver.public_ufunc(
            name, doc, len(first.inputs), len(first.outputs), self, native_plans
        )
        for method in METHODS:
            setattr(self.ufunc, method, self._deferring(method))

    def _deferring(self, method: str) -> Callable[..., Any]:
        """The method, unless an operand has its own `__array_ufunc__`. Being bound, it pickles as NumPy's does."""
        numpys, own = getattr(self.ufunc, method), getattr(self, method)
        unsupported = self.ufunc.nout > 1 and method != "outer"
        unsupported |= self.ufunc.nin > 2 if method == "at" else self.ufunc.nin != 2

        @wraps(getattr(np.ufunc, method))
        def deferring(_: np.ufunc, /, *arguments: Any, **keywords: Any) -> Any:
            return (numpys if unsupported or is_overridden(arguments, keywords) else own)(*arguments, **keywords)

        return MethodType(deferring, self.ufunc)

    def _plan(self, row: Function, kinds: Sequence[str]) -> _driver.Plan:
        return call_plan(self.name, row, tuple(kinds), self.modes[row], self.isa)

    def plan_for(self, kinds: Sequence[str]) -> _driver.Plan:
        return self._plan(self._choose(self.rows, tuple(kinds)), kinds)

    def _rows_for(self, dtype: Any, signature: Any) -> tuple[Function, ...]:
        """The rows that `dtype=` or `signature=` leave."""
        if dtype is not None and signature is not None:
            raise TypeError("cannot specify both 'signature' and 'dtype'")
        if dtype is not None:
            signature = (None,) * self.ufunc.nin + (dtype,) * self.ufunc.nout
        elif signature is None:
            return self.rows
        entries: Sequence[Any] = signature.replace("->", "") if isinstance(signature, str) else signature
        if len(entries) != self.ufunc.nargs:
            raise ValueError(f"a signature of {self.name} has {self.ufunc.nargs} types, and got {signature!r}")
        wanted = [None if entry is None else np.dtype(getattr(entry, "type", entry)) for entry in entries]
        rows = tuple(
            row
            for row in self.rows
            if all(w is None or kind_of(w) == kind for w, kind in zip(wanted, row.inputs + row.outputs, strict=True))
        )
        if not rows:
            returns = " or ".join(dict.fromkeys(", ".join(map(title, row.outputs)) for row in self.rows))
            asked = ", ".join("any" if entry is None else str(entry) for entry in wanted)
            raise TypeError(f"{self.name} has no loop for the types ({asked}): it returns {returns}")
        return rows

    def _prepare(
        self, inputs: Sequence[Any], rows: tuple[Function, ...]
    ) -> tuple[Function, np.ufunc, list[np.ndarray]]:
        operands = [read(value) for value in inputs]
        row = self._choose(rows, tuple([operand.kind for operand in operands]))
        for (array, kind), parameter in zip(operands, row.inputs, strict=True):
            if parameter in PAIRS and kind in PYTHON_NUMBERS and array.ndim:
                got = [title(operand.kind) for operand in operands]
                raise refusal(self.name, rows, got, f"make pairs of a list with as_{title(parameter)}")
        ready = [for_parameter(each, row.inputs[k], self.name, row.limits.get(k)) for k, each in enumerate(operands)]
        return row, self._plan(row, [kind for _, kind in ready]).ufunc, [array for array, _ in ready]

    def _with_output(self, kind: str, out: Any, run: Callable[[Any], Any]) -> Any:
        """Runs a private ufunc with one output, which sees pairs as words."""
        if kind not in PAIRS:
            return run(out)
        if out is None or out is Ellipsis:
            return run(out).view(dtype_of(kind))
        if not isinstance(out, np.ndarray) or kind_of(out.dtype) != kind:
            raise TypeError(
                f"{self.name} returns {title(kind)}, and out is {getattr(out, 'dtype', type(out).__name__)}"
            )
        words = as_words(out, kind)
        run(words)
        if out.dtype != dtype_of(kind):
            out[...] = words.view(dtype_of(kind))
        return out

    def call(self, *arguments: Any, **keywords: Any) -> Any:
        nin = self.ufunc.nin
        miscounted = not nin <= len(arguments) <= self.ufunc.nargs or (len(arguments) > nin and "out" in keywords)
        if miscounted or is_overridden(arguments, keywords):
            return _driver.call_through_numpy(self.ufunc, *arguments, **keywords)
        rows = self._rows_for(keywords.pop("dtype", None), keywords.pop("signature", None))
        row, private, arrays = self._prepare(arguments[:nin], rows)
        if row.outputs[0] not in PAIRS:
            return private(*arrays, *arguments[nin:], **keywords)
        (out,) = arguments[nin:] or _as_tuple(keywords.pop("out", None))
        return self._with_output(row.outputs[0], out, lambda out: private(*arrays, out=out, **keywords))

    def outer(self, first: Any, second: Any, /, **keywords: Any) -> Any:
        (array, kind), other = read(first), read(second)
        spread = array[(..., *(None,) * other.array.ndim)] if array.ndim else array
        return self.call(Operand(spread, kind), other, **keywords)

    def at(self, array: np.ndarray, indices: Any, /, *other: Any) -> None:
        if not isinstance(array, np.ndarray) or len(other) != self.ufunc.nin - 1:
            return np.ufunc.at(self.ufunc, array, indices, *other)
        row, private, (_, *others) = self._prepare([array, *other], self.rows)
        (kind,) = row.outputs
        if (kind in PAIRS) != (row.inputs[0] in PAIRS) or not np.can_cast(dtype_of(kind), array.dtype, "same_kind"):
            raise TypeError(f"{self.name}.at returns {title(kind)}, which an array of {array.dtype} cannot hold")
        self._with_output(kind, array, lambda target: private.at(target, indices, *others))

    def _fold(self, method: str, given: Any, *arguments: Any, dtype: Any, out: Any, **keywords: Any) -> Any:
        """Folds need one type throughout, so the whole array is converted first."""
        operand = read(given)
        row = self._choose(self._rows_for(dtype, None), (operand.kind,) * 2)
        kind = row.outputs[0]
        if set(row.inputs) != {kind}:
            raise TypeError(f"{self.name}.{method} needs a function that returns the type of both its inputs")

        def prepared(value: Any) -> np.ndarray:
            array = to_kind(value, kind, self.name)
            return as_words(array, kind) if kind in PAIRS else array

        if keywords.get("initial") is not None:
            keywords["initial"] = prepared(keywords["initial"])[()]
        fold, array = getattr(self._plan(row, row.inputs).ufunc, method), prepared(operand)
        (out,) = _as_tuple(out)
        return self._with_output(kind, out, lambda out: fold(array, *arguments, dtype=array.dtype, out=out, **keywords))

    def reduce(
        self,
        array: Any,
        axis: Any = 0,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        return self._fold("reduce", array, axis, dtype=dtype, out=out, keepdims=keepdims, initial=initial, where=where)

    def accumulate(self, array: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Any:
        return self._fold("accumulate", array, axis, dtype=dtype, out=out)

    def reduceat(self, array: Any, indices: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Any:
        return self._fold("reduceat", array, indices, axis, dtype=dtype, out=out)
