from devmath.testing import assert_same_bits

from . import NAMES, recorded, run_twin

for name in NAMES:
    expected = recorded(name, "output")
    for ours, theirs in zip(run_twin(name, recorded(name, "input")), expected, strict=True):
        assert_same_bits(ours, theirs, name)
    print(f"{name}: all {sum(array.size for array in expected)} results have the H100's bits")
