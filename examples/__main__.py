from devmath.testing import assert_same_bits

from . import NAMES, recorded, run_twin

for name in NAMES:
    expected = recorded(name, "output")
    assert_same_bits(run_twin(name), expected, name)
    print(f"{name}: all {sum(array.size for array in expected)} results have the H100's bits")
