import sys
from multiprocessing.pool import ThreadPool

import pytest
from support import run_python

from devmath.cli import main, verify
from devmath.verification import checksums


def test_info_through_python_m():
    printed = run_python("import runpy, sys; sys.argv[1:] = ['info']; runpy.run_module('devmath', run_name='__main__')")
    assert "H100" in printed.stdout and "CUDA 13.0" in printed.stdout and printed.returncode == 0


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("asinf 0.5", "0.5235988  0x3f060a92  float32"),
        ("asinf 0x3f000000", "0x3f060a92"),
        ("asinf -0x1p-1", "0xbf060a92"),
        ("asinf -0", "0x80000000"),
        ("__float2int_rd -inf", "-2147483648  0x80000000  int32"),
        ("__float_as_uint 1.00000005960464477539062500000001", "0x3f800001"),
        ("ftz.__fmul_rn 1e-40 1", "0x00000000"),
        ("__hadd2 1,2 0.5", "(1.5, 2.5)  0x41003e00  half2"),
        ("__hadd bf16:1 2", "0x4040  bfloat16"),
        ("__hadd 7 9", "8  0x00000008  int32"),
        ("__half2float 0x3c00", "0x3f800000"),
        ("popc -1", "32"),
        ("popc 0b101", "2  0x00000002"),
        ("asinf 0.5f", "0x3f060a92"),
        ("__half2float 1", "0x3f800000"),
        ("isnan 0x7fc00000", "True"),
        ("isnan 0x000000007fc00000", "False"),
        ("__hadd 0x3c00 0x3c00", "2.0  0x4000  float16"),
        ("__hadd2 bfloat16:1,2 -1,2", "(0.0, 4.0)  0x40800000  bfloat162"),
        ("max 1 18446744073709551615", "0xffffffffffffffff  uint64"),
        ("__dp4a u32:255 255 1", "65026"),
        ("cvt_float_to_fp8 1e9 SATFINITE E4M3", "0x7e"),
        ("frexpf 8", "0.5  0x3f000000  float32\n4  0x00000004  int32"),
    ],
)
def test_eval(command, printed, capsys):
    assert main(["eval", *command.split()]) == 0
    assert printed in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("eval asnif 1", "Did you mean asinf"),
        ("eval asinf", "takes 1 value"),
        ("eval asinf abc", "cannot read 'abc' as float32"),
        ("eval asinf 1e999999999", "exponent"),
        ("eval popc 1.5", "cannot read '1.5' as uint32"),
        ("eval popc 0x100000000", "does not fit"),
        ("eval asinf f9:1", "takes (float32), not f9"),
        ("eval __hadd f16:1 bf16:1", "not f16 with bf16"),
        ("eval asinf -0x3f000000", "cannot read"),
        ("eval __hadd2 1, 1", "cannot read '1,' as half2"),
        ("eval cvt_float_to_fp8 1 1 5", "from 0 to 1"),
        ("eval ASINF 1", "Did you mean asinf"),
        ("eval nanf 1", "from Python"),
        ("eval __dp4a 1 2 3", "Name a type"),
        ("eval normf 1", "vector"),
        ("verify asnif", "Did you mean asinf"),
        ("verify libary32", "Did you mean library32"),
        ("verify normf", "vector"),
        ("verify asinf --samples 1e9", "need --gpu"),
    ],
)
def test_mistakes_are_explained(command, complaint, capsys):
    assert main(command.split()) == 2
    assert complaint in capsys.readouterr().err


def test_verify(capsys):
    assert main(["verify", "ftz.asinf", "fast"]) == 0
    assert "37 of 37 match" in capsys.readouterr().out
    assert main(["verify", "--exhaustive", "ptx.ex2_approx_f16"]) == 0


def test_verify_reports_a_difference(monkeypatch, capsys):
    monkeypatch.setitem(checksums.recording().checksums, "asinf(f32->f32)", [0])
    assert main(["verify", "asinf"]) == 1
    assert "asinf(f32->f32): its sample differs" in capsys.readouterr().out


def test_verify_reports_a_difference_in_a_sweep(monkeypatch, capsys):
    monkeypatch.setattr(verify, "Pool", lambda count, start: ThreadPool(1))
    recorded = checksums.recording().checksums
    monkeypatch.setitem(recorded, "hexp(f16->f16)", [recorded["hexp(f16->f16)"][0], 0])
    assert main(["verify", "--exhaustive", "hexp"]) == 1
    assert "hexp(f16->f16): its sweep differs" in capsys.readouterr().out


def test_verify_gpu_says_what_is_missing(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "cupy", None)
    assert main(["verify", "--gpu", "asinf"]) == 2
    assert "CuPy is not installed" in capsys.readouterr().err
