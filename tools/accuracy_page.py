"""Writes docs/accuracy.md from its template and from the saved measurements.

    python tools/accuracy_page.py [--comparison FILE] [--output FILE]

The comparison is what `devmath verify` printed, with --gpu or --exhaustive.
Runs may be concatenated: a case's last line counts.
"""

import argparse
import json
import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from string import Template

import record_norms
import worst_errors
from numpy.lib.stride_tricks import sliding_window_view

from devmath import catalogue
from devmath._kinds import dtype_of
from devmath._names import ufunc_for
from devmath.catalogue import Function, Mode
from devmath.verification import accuracy, checksums, domains, samples
from devmath.verification.accuracy import Worst
from devmath.verification.bounds import BOUNDS, Bound
from devmath.verification.checksums import Case
from devmath.verification.comparison import Tally

TOOLS = Path(__file__).parent
TALLY_LINE = re.compile(r"^(\S.*\)) +[\d.e-]+% +([\d,]+) of (all )?([\d,]+) differ$", re.MULTILINE)
LAST_LINE = re.compile(r"^\d+ of \d+ match (.*) \(seed \d+\)$", re.MULTILINE)

Evidence = dict[Mode, Tally]  # for one function
SEARCHES = worst_errors.saved()


def read_comparison(text: str) -> dict[Function, Evidence]:
    """A case that the text leaves out gets an empty tally."""
    tallies = {
        case: Tally(int(compared.replace(",", "")), int(differing.replace(",", "")), bool(exhaustive))
        for case, differing, exhaustive, compared in TALLY_LINE.findall(text)
    }
    evidence: dict[Function, Evidence] = defaultdict(dict)
    for case in checksums.cases():
        evidence[case.function][case.mode] = tallies.get(str(case), Tally())
    return evidence


def check_recorded_norm(function: Function) -> Evidence:
    """A digest cannot tell how many results differ, so any difference stops the tool."""
    (kind,), evidence = function.outputs, {}
    components = record_norms.components(kind).view(dtype_of(kind))
    for mode in record_norms.MODES[kind]:
        ufunc = ufunc_for(function.name, mode)
        results = [ufunc(sliding_window_view(components, size)) for size in record_norms.SIZES]
        if record_norms.digest(results) != json.loads(record_norms.DIGESTS.read_text())[f"{function.name} {mode}"]:
            sys.exit(f"{Case(function, mode)} differs from its recording")
        evidence[mode] = Tally(sum(map(len, results)))
    return evidence


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (" | ".join(str(cell).replace("|", r"\|") for cell in row) for row in (heading, *rows))
    first, *others = (f"| {line} |" for line in lines)
    return "\n".join([first, "|---" * len(heading) + "|", *others])


def count(number: int) -> str:
    """Rounded down to two digits, from a million on."""
    for unit, name in (10**12, "trillion"), (10**9, "billion"), (10**6, "million"):
        if number >= unit:
            return f"{number // unit if number >= 10 * unit else 10 * number // unit / 10:g} {name}"
    return f"{number:,}"


def extent(evidence: Evidence) -> str:
    """That of the least compared build."""
    fewest = min(evidence.values(), key=lambda tally: (bool(tally.compared), tally.exhaustive, tally.compared))
    if fewest.exhaustive:
        return f"all 2^{fewest.compared.bit_length() - 1}"
    return count(fewest.compared) if fewest.compared else "not compared"


def rate(tally: Tally) -> str:
    """Rounded down, with two digits after the nines."""
    digits = math.ceil(math.log10(tally.compared / tally.differing))
    share = 100 * 10**digits * (tally.compared - tally.differing) // tally.compared
    return f"{share / 10**digits:.{digits}f}% ({tally.differing:,} differ)"


def matches(evidence: Evidence) -> str:
    if not any(tally.differing for tally in evidence.values()):
        return "all" if all(tally.compared for tally in evidence.values()) else ""
    rates = {mode: rate(tally) if tally.differing else "all" for mode, tally in evidence.items() if tally.compared}
    if len(set(rates.values())) == 1 and len(rates) == len(evidence):
        return rates["default"]
    return "<br>".join(f"{mode}: {text}" for mode, text in rates.items())


def is_rarely_wrong(row: Function, evidence: Evidence) -> bool:
    """Declared inexact, though the comparison found no difference."""
    return row.match_rate is not None and matches(evidence) == "all"


def declared_rate(row: Function) -> str:
    return f"{100 * (row.match_rate or 0):.12g}% in a larger search"


def worst_of(name: str, bound: Bound) -> Worst:
    return Worst(*SEARCHES[name]["worst"][str(bound)])


def error(name: str, bound: Bound) -> str:
    worst = worst_of(name, bound)
    if bound.measure == "ulp":
        text = f"{worst.error:.0f} ulp ({worst.ulps:.2f})"
        text += "" if bound.text.isdigit() else f" where {worst.error / worst.share:.0f} are allowed"
    elif math.isinf(worst.error):
        text = "NaN"
    else:
        text = f"2^{math.log2(worst.error):.2f}" if "^" in bound.text else f"{worst.error:.1e}".replace("e-0", "e-")
    return f"**{text}**" if worst.share > 1 else text


def function_table(families: Sequence[str], evidence: dict[Function, Evidence]) -> str:
    rows = (
        [
            f"`{row.name}`",
            extent(evidence[row]),
            declared_rate(row) if is_rarely_wrong(row, evidence[row]) else matches(evidence[row]),
            "<br>".join(str(bound) if bound.documented else f"*{bound}*" for bound in BOUNDS[row.name]),
            "<br>".join(error(row.name, bound) for bound in BOUNDS[row.name]),
            count(min(SEARCHES[row.name]["inputs"], samples.sweep_size(row) or 2**64)),
        ]
        for row in sorted(accuracy.approximate_functions(), key=lambda row: row.name)
        if row.family in families
    )
    return table(["Function", "Inputs beside the GPU", "Same bits", "Bound", "Worst error", "Inputs searched"], rows)


def summary_rows(evidence: dict[Function, Evidence]) -> Iterator[list[object]]:
    for family in sorted({row.family for row in evidence}):
        rows = [row for row in evidence if row.family == family]
        swept = [row for row in rows if all(tally.exhaustive for tally in evidence[row].values())]
        sampled = [min(tally.compared for tally in evidence[row].values()) for row in rows if row not in swept]
        others = [f"{sum(map(bool, sampled))}, on at least {count(min(filter(None, sampled)))}"] if any(sampled) else []
        others += [f"{sampled.count(0)} not compared"] * (0 in sampled)
        inexact = [f"`{row.name}`: {text}" for row in rows if "%" in (text := matches(evidence[row]))]
        inexact += [f"`{row.name}`: {declared_rate(row)}" for row in rows if is_rarely_wrong(row, evidence[row])]
        yield [f"`{family}`", len(rows), len(swept), "; ".join(others) or 0, "<br>".join(inexact) or "none"]


def exceeded_rows() -> Iterator[list[object]]:
    for name, bounds in BOUNDS.items():
        for bound in bounds:
            if bound.documented and (worst := worst_of(name, bound)).share > 1:
                call = f"`{name}({', '.join(f'{x:.9g}' for x in worst.arguments)})`"
                yield [call, error(name, bound).strip("*"), bound, bound.instead or ""]


def page(comparison: str) -> str:
    evidence = read_comparison(comparison)
    evidence |= {row: check_recorded_norm(row) for row in catalogue.generalised_functions()}
    exact = [row for row in evidence if matches(evidence[row]) == "all" and row.match_rate is None]
    for row in evidence:
        if row not in exact and row.match_rate is None:
            print(f"{row.key} declares no match_rate: {matches(evidence[row]) or 'not compared'}", file=sys.stderr)
    return Template((TOOLS / "accuracy_page.md").read_text(encoding="utf-8")).substitute(
        gpu=" and ".join(dict.fromkeys(LAST_LINE.findall(comparison))),
        exact=len(exact),
        signatures=len(evidence),
        summary=table(["Family", "Signatures", "On every input", "On samples", "Differences"], summary_rows(evidence)),
        library32=function_table(["library32"], evidence),
        library64=function_table(["library64"], evidence),
        approximate=function_table(["fast", "ptx", "ptx64"], evidence),
        exceeded=table(["Worst call found", "Error", "Documented bound", "What the tests require"], exceeded_rows()),
        sample_size=count(checksums.SAMPLE_SIZE),
        judged=count(worst_errors.JUDGED),
        vector_length=domains.VECTOR_LENGTH,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--comparison", type=Path, default=TOOLS / "gpu_comparison.txt", metavar="FILE")
    parser.add_argument("--output", type=Path, default=TOOLS.parent / "docs/accuracy.md", metavar="FILE")
    options = parser.parse_args()
    if not options.comparison.is_file() or not LAST_LINE.search(comparison := options.comparison.read_text()):
        parser.error(f"{options.comparison} does not hold a finished run of `devmath verify --gpu`")
    options.output.write_text(page(comparison), encoding="utf-8")


if __name__ == "__main__":
    main()
