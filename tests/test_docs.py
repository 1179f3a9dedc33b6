"""The manual's examples run, its links lead somewhere, and its generated parts are current."""

import ast
import doctest
import re
import runpy
from pathlib import Path

import pytest
import reference_page

import devmath

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope, runner = {"__name__": "__main__"}, doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for block in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        if ">>>" in block:
            example = doctest.DocTestParser().get_doctest(block, {}, page.name, str(page), 0)
            example.globs = scope
            runner.run(example, clear_globs=False)
        else:
            exec(block, scope)
    assert runner.failures == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_is_current():
    assert reference_page.PAGE.read_text(encoding="utf-8") == reference_page.page(), "run tools/reference_page.py"


def test_the_demo(capsys):
    runpy.run_path(str(ROOT / "examples/demo.py"))
    assert "41024 in NumPy, and 41056 fused" in capsys.readouterr().out


@pytest.mark.parametrize("module", [devmath, devmath.ftz, devmath.fast_math, devmath.ptx], ids=lambda m: m.__name__)
def test_the_stubs_declare_every_name(module):
    tree = ast.parse(Path(module.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    declared = {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)}
    declared |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    assert set(dir(module)) - declared == set()
