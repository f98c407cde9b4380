import subprocess
import sys

import numpy as np
import pytest

from cutline.inputs.columns import FIRST_ROWS, Column, any_fraction


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32, np.float64])
@pytest.mark.parametrize("rows", [1, 2, 50, 3_000])
def test_the_first_rows_hold_as_many_values_as_their_set(dtype, rows):
    values = (np.random.default_rng(rows).integers(0, 200, rows) / 4).astype(dtype)
    assert Column("truth", values).distinct_at_first() == len(set(values[:FIRST_ROWS].tolist()))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([], False),
        ([1, 2], False),
        ([-3.0, 0.0, 1e300], False),
        ([np.inf, 1.0], False),
        ([-1e-20, 1.0], True),
        ([1.0, 2.5], True),
    ],
)
def test_a_fraction_is_found_wherever_it_is(values, expected):
    assert any_fraction(np.array(values)) is expected


def test_arrays_load_neither_the_file_readers_nor_masked_arrays():
    code = (
        "import sys, numpy as np; before = set(sys.modules); import cutline.metrics\n"
        "assert 'cutline.inputs.sources' not in sys.modules\n"
        "values = np.linspace(0, 9, 500)\n"
        "cutline.evaluate(values, values + 1).metric('rmse', interval=None)\n"
        "assert 'numpy.ma' not in set(sys.modules) - before"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
