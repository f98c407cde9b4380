"""Calibration tables that are worked out together agree with those worked out one by one."""

import numpy as np
import polars as pl
import pytest

import cutline

RNG = np.random.default_rng(8)
RISK, SITE, WEIGHT = RNG.random(900), RNG.integers(0, 30, 900), RNG.lognormal(size=900)
TRUTH = RNG.random(900) < RISK * (0.4 + SITE / 50)
GROUP = np.minimum(RNG.geometric(0.5, 900), 7)


@pytest.mark.parametrize("design", [{}, {"weight": WEIGHT, "cluster": SITE}])
def test_a_slices_curve_is_the_curve_of_its_rows(design):
    together = cutline.evaluate(TRUTH, RISK, by=GROUP, **design).calibration_curve()
    for group in (1, 4, 7):
        rows = group == GROUP
        columns = {name: column[rows] for name, column in design.items()}
        alone = cutline.evaluate(TRUTH[rows], RISK[rows], **columns).calibration_curve()
        numbers = together.filter(slice=str(group)).select(pl.selectors.float()).to_numpy()
        assert numbers == pytest.approx(alone.select(pl.selectors.float()).to_numpy(), abs=1e-6)
