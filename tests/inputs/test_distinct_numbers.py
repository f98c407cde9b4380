import numpy as np
import pytest

from cutline.inputs.grouping import Grouping
from cutline.inputs.labels import distinct_numbers


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int32, np.int64, np.uint64, np.float64])
@pytest.mark.parametrize("span", [2, 200, 256, 257, 5_000, 65_537, 10**6])
@pytest.mark.parametrize("order", ["shuffled", "ascending"])
def test_codes_are_those_of_a_sort_whatever_the_first_rows_show(dtype, span, order):
    limits = np.iinfo(np.int32 if dtype is np.float64 else dtype)
    span = min(span, int(limits.max) - int(limits.min) + 1)
    offsets = np.random.default_rng(span).integers(0, span, 70_000)
    offsets[-2:] = 0, span - 1
    offsets = np.sort(offsets) if order == "ascending" else offsets
    for low in (int(limits.min), int(limits.max) - span + 1):
        values = (offsets.astype(np.uint64) + np.uint64(low % 2**64)).astype(limits.dtype)
        values = values.astype(dtype)
        codes, distinct = distinct_numbers(values)
        assert np.array_equal(distinct, np.unique(values))
        assert np.array_equal(distinct[codes], values)
        assert not np.shares_memory(codes, values)


@pytest.mark.parametrize(("bins", "groups"), [(1, 256), (2, 128), (4, 64), (4, 65), (256, 256)])
def test_the_last_bin_of_the_last_group_does_not_wrap_around(bins, groups):
    totals = Grouping(np.array([groups - 1], np.uint8), groups).by_bin(
        np.array([bins - 1]), None, bins
    )
    assert totals[-1, -1] == totals.sum() == 1
