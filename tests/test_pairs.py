import ml_dtypes
import numpy as np
import pytest
from support import bits

import devmath as dm


def pairs():
    return dm.as_half2(np.float16([[1, 2], [3, 4]]))


@pytest.mark.parametrize(
    ("view", "pair", "lane"),
    [
        (dm.as_half2, dm.half2, np.float16),
        (dm.as_bfloat162, dm.bfloat162, ml_dtypes.bfloat16),
        (dm.as_float2, dm.float2, np.float32),
    ],
)
def test_views_share_memory(view, pair, lane):
    lanes = np.arange(12).astype(lane).reshape(3, 2, 2)[::2]
    packed = lanes.view(f"u{pair.itemsize}")[..., 0]
    for source in lanes, packed:
        viewed = view(source)
        assert viewed.dtype == pair and viewed.shape == (2, 2) and np.shares_memory(viewed, lanes)
        assert viewed["y"].astype(int).tolist() == [[1, 3], [9, 11]]


def test_what_cannot_be_viewed_is_converted():
    assert dm.as_half2([[1, 2], [3, 4]]).tolist() == pairs().tolist()
    assert dm.as_half2(np.array([[1.0, 3.0], [2.0, 4.0]]).T).tolist() == pairs().tolist()
    with pytest.raises(ValueError, match=r"\(\.\.\., 2\)"):
        dm.as_half2(np.zeros(3, np.float16))
    with pytest.raises(TypeError, match="int16"):
        dm.as_half2(np.zeros((3, 2), np.int16))


def test_a_python_number_fills_both_lanes():
    assert dm.__hfma2(pairs(), 2, 0.5).tolist() == [(2.5, 4.5), (6.5, 8.5)]
    assert dm.__hadd2(pairs()[0], 1).tolist() == (2, 3)
    assert dm.__hadd2(pairs()[:, None], 2**70).tolist() == [[(np.inf, np.inf)]] * 2


@pytest.mark.parametrize("other", [[1, 2], np.float16([1, 2]), np.uint32([1, 2])])
def test_an_array_beside_a_pair_must_be_pairs(other):
    with pytest.raises(TypeError, match="half2"):
        dm.__hadd2(pairs(), other)


def test_lane_wise_functions_take_plain_arrays():
    assert dm.__hmul2(np.float16([1, 2, 3]), 2).tolist() == [2, 4, 6]


def test_swapped_and_padded_pairs():
    padded = np.dtype({"names": ["x", "y"], "formats": ["f2", "f2"], "offsets": [4, 0], "itemsize": 8})
    for dtype in dm.half2.newbyteorder(), padded:
        out = np.zeros(2, dtype)
        assert dm.__hneg2(pairs().astype(dtype), out=out) is out
        assert out.tolist() == [(-1, -2), (-3, -4)]


def test_out_must_be_the_same_pair():
    with pytest.raises(TypeError, match="returns half2"):
        dm.__hneg2(pairs(), out=np.zeros(2, np.uint32))


def test_renaming_a_results_fields_changes_nothing_else():
    for given in pairs(), pairs()[:, None].T[::-1, ::-1]:
        dm.__hneg2(given).dtype.names = ("p", "q")
        assert dm.half2.names == dm.__hneg2(given).dtype.names == ("x", "y")


def test_pairs_fold():
    assert dm.__hadd2.reduce(pairs()).tolist() == (4, 6)
    assert dm.__hadd2.reduce(pairs(), initial=1).tolist() == (5, 7)
    assert bits(dm.__hadd2.accumulate(pairs())) == bits(dm.as_half2([[1, 2], [4, 6]]))
    target = pairs()
    dm.__hadd2.at(target, [0, 0], 1)
    assert target.tolist() == [(3, 4), (3, 4)]


@pytest.mark.parametrize("values", [np.ones((2, 2), np.float16), np.ones(2, np.uint32)])
def test_a_mask_is_not_dropped(values):
    with pytest.raises(TypeError, match="as_half2 takes no masked array"):
        dm.as_half2(np.ma.masked_equal(values, 1))


def test_help_lists_only_the_prototypes_that_cuda_has():
    assert "plain arrays" in dm.__hadd2.__doc__
    assert "__half2 __hadd2(" in dm.__hadd2.__doc__ and "__half __hadd2(" not in dm.__hadd2.__doc__
