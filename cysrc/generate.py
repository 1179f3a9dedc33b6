"""Expands the templates: the lane declarations, the special function unit's tables, and each group's loops."""

import importlib.util
import sys
from pathlib import Path
from typing import Any

from Cython import Tempita

SOURCES = Path(__file__).parent


def load_catalogue() -> Any:
    """Imports devmath.catalogue without devmath, which is not built yet."""
    spec = importlib.util.spec_from_file_location("catalogue", SOURCES.parent / "src/devmath/catalogue/__init__.py")
    assert spec and spec.loader
    sys.modules["catalogue"] = catalogue = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(catalogue)
    return catalogue


def write(path: Path, text: str) -> None:
    """Leaves an unchanged file alone, so that nothing is rebuilt for it."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def expand(template: str, target: Path, **names: Any) -> None:
    parsed = Tempita.Template((SOURCES / template).read_text())
    parsed.default_namespace = names  # one scope, so that a template's functions see its variables
    write(target, parsed.substitute(names))


def generate(folder: Path) -> dict[str, Any]:
    """Writes the generated sources into `folder`, and returns the catalogue's groups."""
    groups: dict[str, Any] = load_catalogue().groups()
    expand("lanes/lanes.pxd.tp", folder / "lanes.pxd")
    expand("lanes/packed.pxd.tp", folder / "packed.pxd")
    expand("kernels/sfu_tables.pxd.tp", folder / "sfu_tables.pxd", path=SOURCES / "kernels/sfu_tables.tsv")
    for name, group in groups.items():
        expand("loops.pyx.tp", folder / f"{name}.pyx", group=group)
    return groups
