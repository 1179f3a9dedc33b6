import sys

import mpmath
import numpy as np
import pytest
from matplotlib.figure import Figure
from support import run_python

import devmath
from devmath.cli import main, make_parser, plot


def lines(command):
    figure = Figure(layout="constrained")
    plot.draw(make_parser().parse_args(["plot", *command.split(), "--points", "300"]), figure)
    return [line.get_data() for line in figure.axes[0].lines]


def test_the_points_are_the_errors_in_ulps():
    ((x, ulps),) = lines("expf 0.1 0.6")
    np.testing.assert_allclose(ulps, (devmath.expf(x) - np.exp(x)) * 2**23, atol=1e-6)
    ((x, ulps),) = lines("exp 0.1 0.6")
    with mpmath.workprec(100):
        expected = [float((float(devmath.exp(value)) - mpmath.exp(value)) * 2**52) for value in x]
    np.testing.assert_allclose(ulps, expected, atol=1e-9)


def test_negative_bounds_with_exponents():
    ((x, _),) = lines("asinf -1e-1 -1e-3")
    assert -0.1 <= x.min() < -0.09 and -0.01 < x.max() <= -0.001


def test_two_outputs():
    np.testing.assert_array_equal(lines("sincosf -3 3"), lines("sinf -3 3") + lines("cosf -3 3"))


def test_prefixes_choose_the_build():
    np.testing.assert_array_equal(lines("fast_math.expf 1 80"), lines("__expf 1 80"))
    np.testing.assert_array_equal(lines("fast_math.__nv_expf 1 80"), lines("expf 1 80"))
    assert abs(lines("expf -95 -88")[0][1]).max() < 3 < -lines("ftz.expf -95 -88")[0][1].max()


@pytest.mark.parametrize(
    "command",
    [
        "powf 1e-9 1e9 --arguments x,-2.5 --log",
        "atan2f -3 3 --arguments -2.5,x",
        "powi 1 2 --arguments x,-2",
        "yn 0.1 1 --arguments 2,x",
        "rnormf -1 1 --arguments 1,x,3,4,5",
        "log -1 1",
        "ptx.tanh_approx_bf16 -4 4",
    ],
)
def test_other_signatures(command):
    ((x, ulps),) = lines(command)
    assert len(x) > 100 and 0.3 < abs(ulps).max() < 5


def test_saving(tmp_path):
    assert main(["plot", "erff", "-2", "2", "--points", "50", "--output", str(tmp_path / "erff.png")]) == 0
    assert (tmp_path / "erff.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("asnif 0 1", "Did you mean asinf"),
        ("__popc 0 1", "no reference"),
        ("powf 0 1", "--arguments x,2"),
        ("jnf 0 1 --arguments x,2", "--arguments 2,x"),
        ("jnf 0 1 --arguments 2.5,x", "cannot read '2.5' as int32"),
        ("jnf 0 1 --arguments 999999,x", "jnf"),
        ("powf 0 1 --arguments x,1e99", "not finite in float32"),
        ("expf 1 0", "LOW must be below HIGH"),
        ("expf -inf 0", "finite"),
        ("expf 0 1e39", "finite in float32"),
        ("expf 0 1 --log", "positive"),
        ("expf 0 1 --points 0", "--points"),
        ("asinf 2 3", "no finite values"),
        ("expf 0 1 --output missing/a.png", "cannot write"),
        ("expf 0 1 --output a.unknown", "cannot write"),
    ],
)
def test_mistakes_are_explained(command, complaint, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert main(["plot", "--points", "9", "--output", "a.png", *command.split()]) == 2
    assert complaint in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_without_a_display():
    code = "from devmath.cli import main; raise SystemExit(main('plot expf 0 1 --points 9'.split()))"
    printed = run_python(code, MPLBACKEND="agg")
    assert printed.returncode == 2 and "--output FILE" in printed.stderr


@pytest.mark.parametrize("package", ["matplotlib", "mpmath"])
def test_a_missing_package_is_named(package, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, package, None)
    assert main(["plot", "expf", "0", "1"]) == 2
    assert f"needs {package}. Install devmath's `plot` extra" in capsys.readouterr().err
