"""The accuracy page's evidence is what `devmath verify --gpu` printed."""

from types import SimpleNamespace

import accuracy_page

from devmath.cli import main, verify
from devmath.verification.comparison import Tally


def test_the_page_reports_a_comparison(monkeypatch, capsys):
    tallies = {
        "expf(f32->f32)": Tally(2**32, 0, exhaustive=True),
        "ftz.expf(f32->f32)": Tally(2**32, 1, exhaustive=True, examples=["(0x1) gives 0x2, GPU 0x3"]),
        "fast_math.expf(f32->f32)": Tally(2**32, 0, exhaustive=True),
        "exp(f64->f64)": Tally(10**9, 0),
        "jn(i32[-2..60] f64->f64)": Tally(1_290_000, 1290),
    }
    monkeypatch.setattr(verify, "Gpu", lambda cases: SimpleNamespace(name="Some GPU", toolkit="CUDA 1.2"))
    monkeypatch.setattr(verify.comparison, "compare", lambda _, cases, *rest: [(c, tallies[str(c)]) for c in cases])
    assert main(["verify", "--gpu", "expf", "exp", "jn"]) == 1

    page = accuracy_page.page(capsys.readouterr().out)
    assert "compared with Some GPU, CUDA 1.2;" in page
    assert "**5 of 964 signatures**" in page  # exp, and the four recorded norms
    assert "| `expf` | all 2^32 | default: all<br>ftz: 99.9999999767% (1 differ)<br>fast_math: all | 2 ulp |" in page
    assert "| `exp` | 1 billion | all | 1 ulp |" in page
    assert "| `jn` | 1.2 million | 99.900% (1,290 differ) |" in page
    assert "| `log` | not compared |  |" in page
