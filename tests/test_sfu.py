"""Every entry of the special function unit's tables, at every offset, against the plain quadratic."""

import csv
from pathlib import Path

import numpy as np
import pytest

from devmath._isa import AVAILABLE
from devmath._names import ufunc_for

TABLES = Path(__file__).parents[1] / "cysrc/kernels/sfu_tables.tsv"
OFFSETS = np.arange(1 << 17)
PRODUCTS = [(i, j, i + j + (i != j)) for i in range(17) for j in range(i + 1)]
SQUARES = sum((OFFSETS >> i & OFFSETS >> j & 1) << column - 19 for i, j, column in PRODUCTS if column >= 19)


def quadratics(table, step=1):
    with TABLES.open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["table"] == table]
    c0, c1, c2 = (np.array([[int(row[name])] for row in rows]) for name in ("c0", "c1", "c2"))
    return (c0 + c1 * OFFSETS[::step] + c2 * SQUARES[::step]).ravel()


def truncated(values):
    return (values.view(np.int64) >> 29 << 29).view(np.float64).astype(np.float32)


def from_one(count):
    return (np.arange(count, dtype=np.uint32) + 0x3F800000).view(np.float32)


@pytest.mark.parametrize("table", ["rcp", "rsqrt", "sqrt", "ex2", "lg2"])
def test_every_position(table):
    values = quadratics(table, 2 if table == "rcp" else 1)
    x = from_one(values.size)
    if table == "lg2":
        values = values >> 2 << 2
    expected = truncated(values * 2.0 ** {"ex2": -37, "lg2": -38}.get(table, -40))
    for isa in AVAILABLE:
        got = ufunc_for(f"ptx.{table}_approx_ftz_f32", isa=isa)(x)
        assert got[0] == {"ex2": 2, "lg2": 0}.get(table, 1)  # at 1 the unit is exact, whatever its table says
        assert np.array_equal(got[1:], expected[1:]), isa
