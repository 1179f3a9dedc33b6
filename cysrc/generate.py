"""Expands the templates: the lane declarations, the special function unit's tables, the loops and the stubs."""

import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from Cython import Tempita

SOURCES = Path(__file__).parent
PACKAGE = SOURCES.parent / "src/devmath"


def load(module: str) -> Any:
    """Imports a module of devmath without running the package's __init__, which needs the driver."""
    sys.modules.setdefault("devmath", ModuleType("devmath")).__path__ = [str(PACKAGE)]
    return importlib.import_module(f"devmath.{module}")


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
    groups: dict[str, Any] = load("catalogue").groups()
    for layer in "lanes", "packed", "rows", "wide":
        expand(f"lanes/{layer}.pxd.tp", folder / f"{layer}.pxd")
    expand("kernels/sfu_tables.pxd.tp", folder / "sfu_tables.pxd", path=SOURCES / "kernels/sfu_tables.tsv")
    for name, group in groups.items():
        expand("loops.pyx.tp", folder / f"{name}.pyx", group=group)
    spellings, describe = load("_spellings"), load("_docstrings").describe
    for module in "__init__", "ftz", "fast_math", "ptx":
        expand("stubs.pyi.tp", PACKAGE / f"{module}.pyi", module=module, spellings=spellings, describe=describe)
    return groups
