import numba
import numpy as np
import pytest
from numba.core.errors import TypingError
from support import as_tuple, bits, floating_point_state, run_python, typed_sample

import devmath
from devmath import expf
from devmath._spellings import rows_by_name


def test_every_spelling_in_a_parallel_loop():
    @numba.njit(parallel=True)
    def evaluate(x):
        out = np.empty((5, x.size), np.float32)
        for i in numba.prange(x.size):
            out[0, i] = expf(x[i])
            out[1, i] = devmath.ftz.expf(x[i])
            out[2, i] = devmath.fast_math.expf(x[i])
            out[3, i] = devmath.ptx.ex2_approx_f32(x[i])
            out[4, i] = devmath.__fadd_rd(x[i], 0.1)
        return out

    (x,) = typed_sample(rows_by_name()["expf"][0], 5000)
    functions = [expf, devmath.ftz.expf, devmath.fast_math.expf, devmath.ptx.ex2_approx_f32]
    assert bits(evaluate(x)) == bits([*(function(x) for function in functions), devmath.__fadd_rd(x, 0.1)])


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("asinf", (0.3,)),
        ("sinf", (2**60 + 2**36 + 1,)),
        ("sincos", (1e22,)),
        ("frexpf", (np.float32(1e-40),)),
        ("jn", (np.int8(3), 2.5)),
        ("popc", (-1,)),
        ("isnan", (np.float32("nan"),)),
        ("max", (np.uint32(2**31), True)),
        ("cvt_float_to_fp8", (500.0, devmath.fp8_interpretation_t.E4M3 + 1, 0)),
    ],
)
def test_types_are_those_of_a_call_from_python(name, arguments):
    function = getattr(devmath, name)
    compiled = numba.njit(lambda *arguments: function(*arguments))
    expected = as_tuple(function(*(np.array(argument) for argument in arguments)))
    assert as_tuple(compiled(*arguments)) == expected
    returned = compiled.nopython_signatures[0].return_type
    assert [str(kind) for kind in (returned if len(expected) > 1 else [returned])] == [e.dtype.name for e in expected]


def test_an_integer_literal_adapts():
    assert numba.njit(lambda x: devmath.min(x, 7))(np.uint32(2**31)) == 7
    assert numba.njit(lambda x: devmath.max(x, -1))(np.uint32(5)) == devmath.max(np.uint32(5), -1)


def test_the_floating_point_state_does_not_matter():
    compiled = numba.njit("float32(float64)")(lambda x: devmath.expf(x))
    with floating_point_state("up"):
        result = compiled(0.1)
    assert result == devmath.expf(0.1)


def test_values_out_of_range_raise():
    with pytest.raises(OverflowError, match=r"out of range for devmath\.__popc"):
        numba.njit(lambda n: devmath.popc(n))(2**40)
    with pytest.raises(ValueError, match="out of range"):
        numba.njit(lambda n: devmath.cvt_float_to_fp8(1.0, 0, n))(5)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: devmath.popc(x), "__popc takes"),
        (lambda x: devmath.expf(np.full(3, x)), "takes positional scalars"),
        (lambda x: devmath.powf(x), "takes 2 arguments, and got 1"),
        (lambda x: devmath.hexp(x), "half precision"),
        (lambda x: devmath.normf(x), "not an elementwise"),
    ],
)
def test_refusals(function, message):
    with pytest.raises(TypingError, match=message):
        numba.njit(function)(1.0)


def test_numpys_ufuncs_still_compile():
    assert numba.njit(lambda x: np.sqrt(x))(4.0) == 2


def test_cached_code_runs_in_a_new_process(tmp_path):
    (tmp_path / "cached.py").write_text(
        "import devmath, numba\n"
        "@numba.njit(cache=True, parallel=True)\n"
        "def fill(out):\n"
        "    for i in numba.prange(out.size):\n"
        "        out[i] = devmath.tanhf(i / 64)\n"
    )
    code = f"""
import sys; sys.path.insert(0, {str(tmp_path)!r})
import cached, devmath, numpy as np
out = np.empty(200, np.float32)
cached.fill(out)
print(len(cached.fill.stats.cache_hits), (out == devmath.tanhf(np.arange(200) / 64)).all())
"""
    assert [run_python(code).stdout for _ in range(2)] == ["0 True\n", "1 True\n"]
