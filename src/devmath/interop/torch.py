"""devmath's functions on PyTorch's CPU tensors, which share their memory with the arrays that devmath sees.

`expf`, `ftz.expf`, `convert` and devmath's other functions are here too, and take and return tensors.
"""

from collections.abc import Callable
from functools import update_wrapper
from types import ModuleType
from typing import Any

import ml_dtypes
import numpy as np
import torch

import devmath

from .._spellings import PAIR_NAMES

# The types that PyTorch does not exchange with NumPy. They cross as integers of their size.
_NARROW = {
    getattr(torch, name): np.dtype(getattr(ml_dtypes, name))
    for name in ("bfloat16", "float8_e4m3fn", "float8_e5m2", "float8_e8m0fnu", "float8_e4m3fnuz", "float8_e5m2fnuz")
    if hasattr(torch, name)
}
_TORCH_TYPES = {dtype: torch_dtype for torch_dtype, dtype in _NARROW.items()}

Views = dict[int, torch.Tensor]  # by the id of the array that views each


def as_array(tensor: torch.Tensor) -> np.ndarray:
    """A NumPy view of a CPU tensor. bfloat16 and fp8 get ml_dtypes' types."""
    if tensor.device.type != "cpu":
        raise TypeError(f"devmath takes tensors on the CPU, and got one on {tensor.device}")
    if tensor.requires_grad and torch.is_grad_enabled():
        raise TypeError("devmath has no gradients, and got a tensor that requires one: detach() it")
    tensor = tensor.detach().resolve_neg()
    if tensor.dtype not in _NARROW:
        return tensor.numpy()
    words: np.ndarray = tensor.view(torch.int8 if tensor.itemsize == 1 else torch.int16).numpy()
    return words.view(_NARROW[tensor.dtype])


def as_tensor(array: np.ndarray | np.generic) -> torch.Tensor:
    """A tensor view of an array. Pairs get a last axis of length 2."""
    array = np.asarray(array)
    if array.dtype.names:
        array = array[..., None].view(array.dtype[0])
    if array.dtype in _TORCH_TYPES:
        return torch.from_numpy(array.view(f"i{array.itemsize}")).view(_TORCH_TYPES[array.dtype])
    if array.dtype.type.__module__.startswith("ml_dtypes"):
        raise TypeError(f"PyTorch has no {array.dtype}")
    return torch.from_numpy(array)


class _OnTensors:
    """A function or one of devmath's modules. Its calls, and those of its attributes, take and return tensors."""

    def __init__(self, target: Any) -> None:
        self._target = target
        update_wrapper(self, target, updated=())

    def __repr__(self) -> str:
        return f"{__name__}.wrap({self._target!r})"

    def __reduce__(self) -> Any:
        return wrap, (self._target,)

    def __dir__(self) -> list[str]:
        return dir(self._target)

    def __getattr__(self, name: str) -> Any:
        if name.endswith("__"):
            raise AttributeError(name)
        found = getattr(self._target, name)
        if name.removeprefix("as_") in PAIR_NAMES and callable(found):  # PyTorch has no pairs, so these give arrays
            return lambda tensor: found(as_array(tensor))
        return vars(self).setdefault(name, _for_torch(found, {}))

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        viewed: Views = {}
        # These keep the arrays alive, and so their ids distinct from the results'.
        arrays = _for_numpy(arguments, viewed)
        named_arrays = {name: _for_numpy(value, viewed) for name, value in keywords.items()}
        return _for_torch(self._target(*arrays, **named_arrays), viewed)


def _for_numpy(value: Any, viewed: Views) -> Any:
    if isinstance(value, tuple):
        return tuple(_for_numpy(item, viewed) for item in value)
    if isinstance(value, torch.dtype):
        return as_array(torch.empty(0, dtype=value, device="cpu")).dtype
    if isinstance(value, _OnTensors):  # such as a reduction's `op`
        return value._target
    if not isinstance(value, torch.Tensor):
        return value
    array = as_array(value)
    viewed[id(array)] = value
    return array


def _for_torch(result: Any, viewed: Views) -> Any:
    if isinstance(result, tuple):
        return getattr(result, "_make", tuple)(_for_torch(item, viewed) for item in result)
    if id(result) in viewed:  # an output, whose change autograd must hear of
        torch.autograd.graph.increment_version(viewed[id(result)])
        return viewed[id(result)]
    if isinstance(result, np.ndarray | np.generic):
        return as_tensor(result)
    is_function = callable(result) and not isinstance(result, type)
    return _OnTensors(result) if is_function or isinstance(result, ModuleType) else result


def wrap(function: Callable[..., Any]) -> Any:
    """Makes a function of arrays, such as a `devmath.kernel`, take and return tensors."""
    return _OnTensors(function)


_devmath = _OnTensors(devmath)


def __getattr__(name: str) -> Any:
    return getattr(_devmath, name)


def __dir__() -> list[str]:
    return [*dir(_devmath), "as_array", "as_tensor", "wrap"]
