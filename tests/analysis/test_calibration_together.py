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


@pytest.mark.parametrize("design", [{}, {"weight": WEIGHT}, {"prevalence": 0.05}])
def test_clustered_net_benefit_is_the_metric_at_each_risk(design):
    ev, risks = cutline.evaluate(TRUTH, RISK.round(2), cluster=SITE, **design), [0.5, 0.1, 0.3]
    for row in ev.net_benefit(risks).iter_rows(named=True):
        alone = ev.metric(f"net_benefit_{row['risk']}")
        assert (row["lower"], row["upper"]) == pytest.approx((alone.lower, alone.upper))


def test_a_clustered_bins_rate_is_the_precision_of_flagging_it():
    design = {"cluster": SITE, "weight": WEIGHT}
    for row in cutline.evaluate(TRUTH, RISK, **design).calibration(4).iter_rows(named=True):
        inside = (row["bin_lower"] <= RISK) & (row["bin_upper"] > RISK)
        alone = cutline.evaluate(TRUTH, inside, **design).metric("precision")
        assert (row["lower"], row["upper"]) == pytest.approx((alone.lower, alone.upper))


def test_a_bins_limits_are_rates_at_a_stated_prevalence():
    ev = cutline.evaluate(TRUTH[:40], RISK[:40], cluster=SITE[:40] % 4, prevalence=0.02)
    table = ev.calibration()
    assert 0 <= table["lower"].min() < table["upper"].max() <= 1


def test_rows_of_one_cell_give_limits_that_do_not_depend_on_rounding():
    risk, uppers = np.full(8, 0.9), []
    for unit in (1, 3, 7, 0.1):
        design = {"cluster": np.arange(8) // 3, "weight": WEIGHT[:8] * unit}
        ev = cutline.evaluate(np.zeros(8, bool), risk, task="binary", **design)
        uppers.append(ev.net_benefit()["upper"].to_numpy())
    assert np.ptp(uppers, axis=0).max() < 1e-6
