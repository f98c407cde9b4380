import numpy as np
import pytest

from cutline import metrics
from cutline.parallel import BLOCK

FUNCTIONS = [
    metrics.d2_absolute_error_score,
    metrics.explained_variance_score,
    metrics.max_error,
    metrics.mean_absolute_percentage_error,
    metrics.mean_poisson_deviance,
    metrics.median_absolute_error,
    metrics.r2_score,
    metrics.root_mean_squared_error,
    metrics.root_mean_squared_log_error,
]


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
@pytest.mark.parametrize("rows", [BLOCK, BLOCK + 1])
def test_narrow_values_are_computed_in_float64(dtype, rows):
    truth, pred = np.random.default_rng(0).uniform(1, 255, (2, rows)).astype(dtype)
    for function in FUNCTIONS:
        assert function(truth, pred) == function(truth.astype(float), pred.astype(float))
    outputs = np.column_stack([truth, pred]), np.column_stack([pred, truth // 2])
    wide = [side.astype(float) for side in outputs]
    expected = 1 - np.square(wide[0] - wide[1]).sum() / wide[0].var(axis=0).sum() / rows
    found = metrics.r2_score(*outputs, multioutput="variance_weighted")
    assert found == pytest.approx(expected, rel=1e-9)
