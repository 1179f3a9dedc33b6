"""Keeps with each floating-point value how it was made, which decides what is fused."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import triton.language as tl
from triton.runtime.interpreter import InterpreterBuilder, interpreter_semantic

from .._contraction import SHARED, Term, derived, loaded
from .._instructions import cast
from .handles import Handle, handle_of, numpy_type, values


def rearranging(name: str) -> Callable[..., Handle]:
    def create(self: "HistoryBuilder", *arguments: Any) -> Handle:
        def move(array: np.ndarray) -> np.ndarray:
            return values(plain(self, *(handle_of(array, source.dtype) if a is source else a for a in arguments)))

        plain, source = getattr(InterpreterBuilder, name), arguments[name == "create_splat"]
        if source.dtype.scalar.is_standard_floating():
            return self.handle(self.term(source).moved(move), source.dtype)
        return plain(self, *arguments)

    return create


def constant(dtype: tl.dtype) -> Callable[..., Handle]:
    """Triton rounds a constant to float32 on its way to a narrower type."""

    def get(self: "HistoryBuilder", value: float) -> Handle:
        held = cast(np.array([value], np.float64), np.dtype(np.float64 if dtype.is_fp64() else np.float32))
        return self.handle(Term(cast(held, numpy_type(dtype))), dtype)

    return get


class HistoryBuilder(InterpreterBuilder):  # type: ignore[misc]
    """The operations that make or move values without computing."""

    fuses = True

    def term(self, handle: Handle) -> Term:
        """A value that comes from elsewhere counts as loaded when it is first seen."""
        if "devmath" not in handle.attr:
            handle.set_attr("devmath", loaded(values(handle)))
        term: Term = handle.attr["devmath"]
        return term if self.fuses else replace(term, factors=None)

    def handle(self, term: Term, dtype: tl.dtype) -> Handle:
        handle = handle_of(term.value, dtype)
        handle.set_attr("devmath", term)
        return handle

    def share(self, value: Any) -> Any:
        if isinstance(value, tl.tensor) and value.dtype.is_standard_floating():
            term = self.term(value.handle)
            value.handle.set_attr("devmath", replace(term, choice=max(term.choice, SHARED)))
        return value

    def iterate(
        self, arg1: Any, arg2: Any = None, step: Any = None, *hints: Any, **named_hints: Any
    ) -> Iterator[tl.tensor]:
        """`tl.range`, whose counter is a tensor. The interpreter would leave it to Python's arithmetic."""
        bounds = (*((0, arg1) if arg2 is None else (arg1, arg2)), 1 if step is None else step)
        tensors = [interpreter_semantic.to_tensor(bound) for bound in bounds]
        dtype = reduce(interpreter_semantic.integer_promote_impl, (tensor.dtype for tensor in tensors), tl.int32)
        for count in range(*(int(tensor.handle.data.item()) for tensor in tensors)):
            yield tl.tensor(handle_of(np.array([count], numpy_type(dtype)), dtype), dtype)

    get_fp16, get_bf16, get_fp32, get_fp64 = map(constant, (tl.float16, tl.bfloat16, tl.float32, tl.float64))
    create_splat = rearranging("create_splat")
    create_broadcast = rearranging("create_broadcast")
    create_expand_dims = rearranging("create_expand_dims")
    create_reshape = rearranging("create_reshape")
    create_trans = rearranging("create_trans")

    def get_null_value(self, dtype: tl.dtype) -> Handle:
        zero = super().get_null_value(dtype)
        return self.handle(Term(values(zero)), dtype) if dtype.scalar.is_standard_floating() else zero

    def create_masked_load(self, *arguments: Any, **keywords: Any) -> Handle:
        result = super().create_masked_load(*arguments, **keywords)
        return self.handle(loaded(values(result)), result.dtype) if result.dtype.is_standard_floating() else result

    def create_select(self, condition: Handle, lhs: Handle, rhs: Handle) -> Handle:
        result = super().create_select(condition, lhs, rhs)
        if result.dtype.is_standard_floating() and not (self.term(lhs).is_constant and self.term(rhs).is_constant):
            return self.handle(derived(values(result), self.term(lhs), self.term(rhs)), result.dtype)
        return result
