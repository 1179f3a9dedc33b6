import builtins
import operator
import pickle
from pathlib import Path

import numpy as np
import pytest
from support import as_tuple, run_python

import devmath as dm
from devmath import catalogue
from devmath._spellings import rows_by_name

NAMESPACES = [dm, dm.ftz, dm.fast_math]


@pytest.mark.parametrize("namespace", NAMESPACES, ids=lambda module: module.__name__)
def test_every_name_is_a_documented_ufunc_that_pickles(namespace):
    for name in rows_by_name():
        ufunc = operator.attrgetter(name)(namespace)
        assert type(ufunc) is np.ufunc
        assert pickle.loads(pickle.dumps(ufunc)) is ufunc
        assert not isinstance(vars(np).get(ufunc.__name__), np.ufunc) and not hasattr(operator, ufunc.__name__)
        assert "In CUDA:" in ufunc.__doc__ and "H100" in ufunc.__doc__


def test_the_catalogue_has_no_signature_twice():
    signatures = [(function.name, function.inputs) for function in catalogue.functions()]
    assert len(signatures) == len(set(signatures))


def test_spellings():
    assert dm.__nv_asinf is dm.asinf
    assert dm.float2int_rd is dm.__float2int_rd is dm.__nv_float2int_rd
    assert dm.fast_expf is dm.__expf is dm.__nv_fast_expf is not dm.expf
    assert dm.hadd2 is dm.__hadd2
    assert dm.cvt_float_to_fp8 is dm.__nv_cvt_float_to_fp8
    assert dm.float2half_rn is dm.__float2half_rn is not dm.__nv_float2half_rn
    assert dm.half2float is dm.__half2float is not dm.__nv_half2float


def test_flags_leave_other_functions_the_same_objects():
    assert dm.ftz.__dadd_rn is dm.fast_math.__dadd_rn is dm.__dadd_rn
    assert dm.ftz.ptx is dm.ptx and dm.ftz.half2 == dm.half2
    assert dm.ftz.__fadd_rn is dm.fast_math.__fadd_rn is not dm.__fadd_rn
    assert dm.ftz.__fadd_rn(1e-40, 0) == 0 != dm.__fadd_rn(1e-40, 0)


def test_fast_math_redirects_cuda_names_only():
    assert dm.fast_math.expf is dm.ftz.__expf
    assert dm.fast_math.__nv_sinf is dm.ftz.sinf is not dm.fast_math.sinf


def test_names_work_inside_a_class():
    class Outer__Kernel:
        exp, add, nan = dm.__expf, dm.ftz.__fadd_rn, dm.__nv_nan

    assert Outer__Kernel.exp is dm.__expf and Outer__Kernel.add is dm.ftz.__fadd_rn and Outer__Kernel.nan is dm.nan


@pytest.mark.parametrize("namespace", [*NAMESPACES, dm.ptx], ids=lambda module: module.__name__)
def test_import_star_shadows_no_builtin(namespace):
    imported = {}
    exec(f"from {namespace.__name__} import *", imported)
    assert len(imported) > 25 and not imported.keys() & vars(builtins).keys()
    assert set(dir(namespace)) >= set(namespace.__all__)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="'devmath' has no attribute 'asnif'"):
        dm.asnif  # noqa: B018


def test_nothing_is_imported_before_it_is_needed():
    code = """
import sys, devmath, numpy
assert not [name for name in sys.modules if name.startswith("devmath._kernels.")]
assert devmath.__hadd(numpy.float16(1), 2.0) == 3 and devmath.__hadd2(devmath.as_half2([1, 2]), 1)["y"] == 3
assert "ml_dtypes" not in sys.modules
"""
    assert run_python(code).stderr == ""


def test_every_name_of_the_libdevice_6_5_guide_works():
    names = Path(__file__).with_name("libdevice_6_5.txt").read_text().split()
    assert len(set(names)) == 319
    for name in names:
        function = getattr(dm, name)
        results = function(*[1] * function.nin) if isinstance(function, np.ufunc) else function("")
        assert all(isinstance(result, np.number) for result in as_tuple(results))
