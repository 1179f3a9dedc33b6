"""A kernel's function for one signature: traced, rewritten as the compiler would, and run as one plan."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .._driver import Plan
from .._kinds import PAIRS, dtype_of, title
from .._operands import as_words
from ..catalogue import Mode
from .arguments import Signature, held_as
from .contract import contract
from .graph import Node
from .lower import lower
from .schedule import schedule
from .simplify import simplify
from .tracing import Traced, node_of
from .typed_graph import TypedGraph


class Body(NamedTuple):
    """What a function returned when it was traced."""

    results: list[Node]
    pack: Callable[[Sequence[Any]], Any] | None
    """Makes the tuple or named tuple that holds the results, unless there is a bare one."""


def trace(name: str, function: Callable[..., Any], kinds: Sequence[str], keywords: Sequence[str], mode: Mode) -> Body:
    graph = TypedGraph(kinds, mode)
    values, positional = [Traced(graph, node) for node in graph.inputs], len(kinds) - len(keywords)
    returned = function(*values[:positional], **dict(zip(keywords, values[positional:], strict=True)))
    pack = getattr(returned, "_make", tuple) if isinstance(returned, tuple | list) else None
    if returned is None or (pack and not returned):
        raise TypeError(f"{name} returns nothing: a kernel returns its results instead of storing them")
    return Body([graph.settled(node_of(value, graph)) for value in (returned if pack else [returned])], pack)


class Program:
    def __init__(self, name: str, body: Body, signature: Signature, mode: Mode, fmad: bool) -> None:
        kinds, _, scalars = signature
        self.name, self.body = name, body
        self.results = lower(contract(simplify(body.results, mode, scalars), mode, scalars, fmad), mode)
        self._inputs, self._outputs = kinds, [result.kind for result in body.results]
        self._has_pairs = any(kind in PAIRS for kind in (*kinds, *self._outputs))
        plan = Plan(f"{name}_kernel", [dtype_of(held_as(kind)) for kind in kinds], [*map(dtype_of, self._outputs)])
        schedule(plan, len(kinds), self.results, scalars)
        self._ufunc = plan.ufunc

    def run(self, arrays: Sequence[Any], out: Any) -> Any:
        count, pack = len(self._outputs), self.body.pack
        if out is not None and len(out := out if isinstance(out, tuple) else (out,)) != count:
            raise ValueError(f"{self.name} has {count} results, so `out` must be a tuple of {count}")
        if self._has_pairs:
            results = self._run_on_words(arrays, out or (None,) * count)
        else:
            results = self._ufunc(*arrays, out=out) if out else self._ufunc(*arrays)
        return pack(results if count > 1 else [results]) if pack else results

    def _run_on_words(self, arrays: Sequence[Any], out: Sequence[Any]) -> Any:
        """The plan's ufunc sees pairs as unsigned integers."""
        arrays = [as_words(x, kind) if kind in PAIRS else x for x, kind in zip(arrays, self._inputs, strict=True)]
        words = self._ufunc(*arrays, out=tuple(map(self._as_target, out, self._outputs)))
        results = [
            given if given is not None else result.view(dtype_of(kind)) if kind in PAIRS else result
            for given, result, kind in zip(out, words if len(out) > 1 else [words], self._outputs, strict=True)
        ]
        return results if len(out) > 1 else results[0]

    def _as_target(self, array: Any, kind: str) -> Any:
        if array is None or kind not in PAIRS:
            return array
        if getattr(array, "dtype", None) != dtype_of(kind):
            raise TypeError(f"{self.name} returns {title(kind)}, and `out` does not hold that type")
        return as_words(array, kind)
