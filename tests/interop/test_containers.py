"""pandas, xarray, masked arrays and Dask give the bits of a call on plain arrays."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from distributed import Client, LocalCluster
from support import as_tuple, bits

import devmath

X = np.linspace(-40, 40, 1000, dtype=np.float32)
Y = np.linspace(0.3, 7, 1000, dtype=np.float32)

# pandas and Dask run code of their own for ufuncs with the names of the last five.
CALLS = [("expf", X), ("float2int_rd", X), ("sincosf", X), ("atan2f", X, Y)]
CALLS += [("remainder", X, Y), ("pow", Y, X), ("abs", X), ("modf", X), ("frexp", X)]
each_call = pytest.mark.parametrize(
    ("function", "arrays"), [pytest.param(getattr(devmath, name), arrays, id=name) for name, *arrays in CALLS]
)


def assert_same(results, expected):
    for result, array in zip(as_tuple(results), as_tuple(expected), strict=True):
        assert np.asarray(result).dtype == array.dtype
        assert bits(np.ravel(result)) == bits(array.ravel())


@each_call
@pytest.mark.parametrize("container", [pd.Series, pd.DataFrame])
def test_pandas(container, function, arrays):
    index = pd.RangeIndex(5, 1005)
    results = function(*(container(array, index) for array in arrays))
    assert_same(results, function(*arrays))
    assert all(type(result) is container and result.index.equals(index) for result in as_tuple(results))


def test_pandas_aligns_and_keeps_missing_values():
    result = devmath.fmaxf(pd.Series([1, 5], ["a", "b"]), pd.Series([2, 3], ["b", "a"]))
    assert result.to_dict() == {"a": 3, "b": 5}
    assert devmath.sqrtf(pd.Series([4, None], dtype="Float32")).tolist() == [2, pd.NA]


@each_call
def test_xarray(function, arrays):
    results = function(*(xr.DataArray(array, {"t": Y}) for array in arrays))
    assert_same(results, function(*arrays))
    assert all(result.dims == ("t",) for result in as_tuple(results))


@each_call
def test_masked_arrays(function, arrays):
    masks = [np.arange(X.size) % period == 0 for period in (3, 5)][: len(arrays)]
    hidden = np.any(masks, axis=0)
    results = as_tuple(function(*map(np.ma.MaskedArray, arrays, masks)))
    assert all((result.mask == hidden).all() for result in results)
    assert_same(tuple(result.compressed() for result in results), function(*(array[~hidden] for array in arrays)))


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(processes=True, **options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def test_dask_on_a_cluster(client):
    """One test, so that one cluster starts however the tests are shared out."""

    def check(function, *arrays):
        chunked = [da.from_array(array, 300) for array in arrays]
        if function.nout == 1:
            lazy = function(*chunked)
        else:
            lazy = da.apply_gufunc(function, f"{','.join(['()'] * function.nin)}->(),()", *chunked)
        assert_same(da.compute(*as_tuple(lazy), scheduler=client), function(*arrays))

    for name, *arrays in CALLS:
        check(getattr(devmath, name), *arrays)
    check(devmath.fast_math.sinf, X)
    check(devmath.ptx.ex2_approx_f32, X)
    check(devmath.hexp, devmath.convert(X, "bfloat16"))
    check(devmath.hcmadd, *(devmath.floats2half2_rn(*pair) for pair in [(X, Y), (Y, X), (Y, Y)]))

    @devmath.kernel
    def swiglu(gate, up):
        return gate / (1 + devmath.expf(-gate)) * up

    lazy = swiglu(da.from_array(X, 300), da.from_array(Y, 300))
    assert_same(lazy.compute(scheduler=client), swiglu(X, Y))
    labelled = xr.apply_ufunc(swiglu, xr.DataArray(da.from_array(X, 300)), 0.3, dask="allowed")
    assert_same(labelled.compute(scheduler=client), swiglu(X, 0.3))
