import pickle

import ml_dtypes
import numpy as np
import pytest
import torch
from support import bits

import devmath
from devmath.interop import torch as dt

TYPES = ["float64", "float32", "float16", "bfloat16", "float8_e4m3fn", "float8_e5m2"]
VALUES = np.linspace(-3, 3, 24).reshape(4, 6)


@pytest.mark.parametrize("name", TYPES)
def test_views_share_memory_and_keep_strides(name):
    tensor = torch.from_numpy(VALUES).to(getattr(torch, name)).T[::2]
    array = dt.as_array(tensor)
    assert array.dtype.name == name
    assert array.astype(float).tolist() == tensor.double().tolist()
    again = dt.as_tensor(array)
    assert (again.data_ptr(), again.stride(), again.dtype) == (tensor.data_ptr(), tensor.stride(), tensor.dtype)


@pytest.mark.parametrize("name", TYPES)
def test_tensors_go_in_and_come_back(name):
    array = devmath.convert(VALUES, name)
    tensor = dt.convert(torch.from_numpy(VALUES), getattr(torch, name))
    assert tensor.dtype == getattr(torch, name)
    assert bits(dt.as_array(tensor)) == bits(array)
    assert bits(dt.fast_math.sinf(tensor).numpy()) == bits(devmath.fast_math.sinf(array))


def test_bfloat16_chooses_its_overload():
    one = torch.ones(3, dtype=torch.bfloat16)
    result = dt.__hfma(one, one, 2**-7)
    assert (result.dtype, result.tolist()) == (torch.bfloat16, [1 + 2**-7] * 3)


def test_two_outputs_and_no_dimensions():
    fraction, exponent = dt.frexpf(torch.tensor(12.0))
    assert (fraction.shape, fraction.item(), exponent.dtype, exponent.item()) == ((), 0.75, torch.int32, 4)


def test_out_is_written_in_place_and_autograd_notices():
    weight, x = torch.ones(4, requires_grad=True), torch.zeros(4)
    loss = (weight * x).sum()
    assert dt.expf(x, out=x) is x
    assert x.tolist() == [1] * 4
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_pairs_are_a_last_axis():
    x = torch.tensor([[1, 2], [3, 4]], dtype=torch.bfloat16)
    assert dt.lowhigh2highlow(dt.as_bfloat162(x)).tolist() == [[2, 1], [4, 3]]


def test_a_kernel_is_wrapped():
    kernel = devmath.kernel(lambda x: x * devmath.tanhf(x))
    x = VALUES.astype(np.float32)
    assert bits(dt.wrap(kernel)(torch.from_numpy(x)).numpy()) == bits(kernel(x))


def test_functions_compose():
    x = torch.arange(32.0)
    square = dt.kernel(fmad=False)(lambda x: x * dt.fabsf(x))
    results = square(x)[5], dt.warp.reduce_down(x, dt.fmaxf), dt.fmaxf.reduce(x)
    assert torch.stack(results).tolist() == [25, 31, 31]


def test_functions_are_listed_and_pickle():
    assert {"expf", "wrap"} <= {*dir(dt)}
    assert pickle.loads(pickle.dumps(dt.ftz.sqrtf))(torch.tensor(4.0)).equal(torch.tensor(2.0))


def test_flush_denormal_changes_nothing():
    tiny = torch.tensor([1], dtype=torch.int32).view(torch.float32)
    torch.set_flush_denormal(True)
    try:
        doubled = dt.fadd_rn(tiny, tiny)
    finally:
        torch.set_flush_denormal(False)
    assert doubled.view(torch.int32).item() == 2


def test_refusals():
    parameter = torch.ones(2, requires_grad=True)
    with pytest.raises(TypeError, match="no gradients"):
        dt.expf(parameter)
    with torch.no_grad():
        assert dt.logf(parameter).tolist() == [0, 0]
    with pytest.raises(TypeError, match="on the CPU, and got one on meta"):
        dt.expf(torch.ones(2, device="meta"))
    with pytest.raises(TypeError, match="PyTorch has no float6_e2m3fn"):
        dt.convert(torch.ones(2), ml_dtypes.float6_e2m3fn)
