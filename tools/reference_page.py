"""Writes docs/reference.md from the catalogue: python tools/reference_page.py"""

import re
from collections import defaultdict
from pathlib import Path

from devmath import catalogue
from devmath.catalogue import Function

PAGE = Path(__file__).parent.parent / "docs/reference.md"

TITLES = {
    "library32": "Math library, float32",
    "library64": "Math library, float64",
    "exact": "Exactly defined functions",
    "fast": "Fast-math intrinsics",
    "rounded": "Arithmetic with a rounding mode",
    "cast": "Conversions",
    "half": "Half",
    "bfloat16": "Bfloat16",
    "narrow": "fp8, fp6, fp4 and e8m0",
    "integer": "Integers",
    "simd": "Packed integers",
    "ptx": "PTX instructions",
    "ptx64": "PTX instructions, float64",
}

INTRODUCTION = """\
# Function reference

`tools/reference_page.py` writes this page from the catalogue, and `help(devmath.NAME)` shows the same text with CUDA's
prototype. The inputs are `a`, `b`, `c` and `d`, and `x2` marks a pair. [Calling functions](calling.md) has the other
spellings and the argument rules, and [Accuracy and method](accuracy.md) the evidence for each function.
"""


def signature(row: Function) -> str:
    inputs = f"{row.outputs[0]}[n]" if row.generalised else ", ".join(row.inputs)
    return f"{inputs} → {', '.join(row.outputs)}"


def page() -> str:
    entries: dict[str, defaultdict[str, list[Function]]] = {family: defaultdict(list) for family in TITLES}
    for row in catalogue.public_functions():
        entries[row.family][row.name].append(row)
    lines = [INTRODUCTION]
    for family, title in TITLES.items():
        lines += [f"## {title}\n", "| Name | Types | Meaning |", "|---|---|---|"]
        for name, rows in sorted(entries[family].items()):
            meaning = re.sub(r"[|*]|__", r"\\\g<0>", " ".join(dict.fromkeys(row.doc for row in rows)))
            lines.append(f"| `{name}` | {'; '.join(map(signature, rows))} | {meaning} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
