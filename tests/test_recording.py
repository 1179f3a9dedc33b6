"""Every catalogue row, under every flag and on every instruction set, against an H100's checksums."""

import numpy as np
import pytest

from devmath import _isa
from devmath.verification import checksums, samples

CASES = list(checksums.cases())


def test_the_recording_and_the_catalogue_list_the_same_cases():
    assert set(checksums.recording().checksums) == set(map(str, CASES))


@pytest.mark.parametrize("case", CASES, ids=str)
def test_sample(case):
    assert [isa for isa in _isa.AVAILABLE if not checksums.sample_matches(case, isa)] == []


@pytest.mark.parametrize("case", [case for case in CASES if 0 < samples.sweep_size(case.function) <= 2**16], ids=str)
def test_every_16_bit_input(case):
    assert checksums.block_matches(case, 0)


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8"])
def test_the_checksum_sees_small_faults(dtype):
    results = np.random.default_rng(0).integers(0, 256, 4096).astype(dtype)
    sign = results.dtype.type(1 << 8 * results.itemsize - 1)
    faults = [results.copy() for _ in range(4)]
    faults[0][77] ^= 1
    faults[1][[3, 7]] ^= sign
    faults[2][:] ^= sign
    faults[3][[8, 16]] = results[[16, 8]]
    assert len({int(checksums.piece_sums(array)[0]) for array in [results, *faults]}) == 5
