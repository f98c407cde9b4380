"""Limits that agree with their tests, on the right scale, and allowing for folds."""

import math

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats
from scipy.special import expit, softmax

import cutline


def records(rows, level=0.95, most=14, metric="accuracy"):
    """The comparison for every number of wins and losses, each as a slice."""
    wins, losses = (grid.ravel() for grid in np.indices((most, most)))
    count = np.column_stack([wins, losses, rows - wins - losses]).ravel()
    models = {"new": np.tile([1, 0, 1], most**2), "old": np.tile([0, 1, 1], most**2)}
    by = np.repeat([f"{code:04}" for code in range(most**2)], 3)
    ev = cutline.evaluate(np.ones(len(by), int), models, count=count, by=by, level=level)
    return wins, losses, ev.compare(metric).drop_nulls("slice").sort("slice")


@pytest.mark.parametrize("level", [0.8, 0.95, 0.99])
@pytest.mark.parametrize(("rows", "metric"), [(40, "accuracy"), (5000, "miss_rate")])
def test_mcnemars_limits_hold_zero_just_when_the_exact_test_does(level, rows, metric):
    *_, table = records(rows, level, metric=metric)
    lower, difference, upper, p = (
        table.select("lower", "difference", "upper", "p_value").to_numpy().T
    )
    assert set(table["method"]) == {"mcnemar"}
    assert (((lower <= 0) & (upper >= 0)) == (p >= 1 - level)).all()
    assert ((lower <= difference) & (difference <= upper)).all()


@pytest.mark.parametrize("shares", [(0.1, 0.0), (0.2, 0.02), (0.1, 0.1), (0.3, 0.1), (0.03, 0.01)])
def test_mcnemars_limits_cover(shares):
    wins, losses, table = records(60, most=30)
    counts = np.column_stack([wins, losses, 60 - wins - losses])
    chances = stats.multinomial.pmf(counts, 60, [*shares, 1 - sum(shares)])
    true = shares[0] - shares[1]
    assert chances @ ((table["lower"] <= true) & (table["upper"] >= true)).to_numpy() > 0.94


@pytest.mark.parametrize(("wins", "verdict"), [(5, "inconclusive"), (6, "pass")])
def test_the_gate_passes_at_no_margin_only_when_compare_can_tell(wins, verdict):
    ev = cutline.evaluate_scores({"new": np.arange(40) < 20 + wins, "old": np.arange(40) < 20})
    assert ev.gate("old", "new", margin=0).verdict == verdict
    assert (ev.compare()["verdict"][0] == "better") == (verdict == "pass")


def two_tests():
    """Of 200 positives both find 160. Of 1,000 negatives, one flags 4, and the other 12 more."""
    models = {"new": [1, 0, 1, 0, 0], "old": [1, 0, 1, 1, 0]}
    return cutline.evaluate([1, 1, 0, 0, 0], models, count=[160, 40, 4, 12, 984])


def test_likelihood_ratios_are_compared_by_their_logs():
    row = two_tests().compare("lr_positive").row(0, named=True)
    variance = 1 / 4 - 1 / 16 + (1 / 4**2 + 1 / 16**2) / 4  # and a share of one more disagreement
    assert row["p_value"] == approx(2 * stats.norm.sf(math.log(4) / variance**0.5), rel=0.05)
    assert 0 < row["lower"] < row["difference"] == approx(150)


def test_a_plan_for_a_ratio_is_on_the_log_scale():
    ev = two_tests()
    error = math.log(4) / stats.norm.isf(ev.compare("lr_positive")["p_value"][0] / 2)
    plan = ev.rows_needed("lr_positive", difference=150)
    assert plan.rows == approx(1200 * (2.8 * error / math.log(4)) ** 2, rel=0.01)


def test_no_detectable_difference_is_stated_for_a_ratio():
    models = {"new": [1, 0, 1, 0, 0], "old": [1, 0, 1, 1, 0]}
    ev = cutline.evaluate([1, 1, 0, 0, 0], models, count=[160, 40, 4, 2, 984])
    assert "could have shown" in str(ev.show("compare", "accuracy"))
    assert "could have shown" not in str(ev.show("compare", "dor"))


@pytest.fixture(scope="module")
def stratified():
    rng = np.random.default_rng(0)
    truth = np.arange(2000) < 100
    scores = expit(rng.normal(size=2000) * 0.05 - 3 + 0.02 * truth)
    return truth, scores, np.arange(2000) % 5


def test_stratified_folds_do_not_hide_the_prevalences_variance(stratified):
    truth, scores, fold = stratified
    models = {"low": scores, "high": 2 * scores}
    folded, plain = cutline.evaluate(truth, models, fold=fold), cutline.evaluate(truth, models)
    loss = -np.log(np.where(truth, scores, 1 - scores))
    best = folded.leaderboard("log_loss").row(0, named=True)
    assert best["upper"] - best["lower"] > 2 * 1.96 * stats.sem(loss)
    widths = [(t := ev.compare("log_loss"))["upper"][0] - t["lower"][0] for ev in (folded, plain)]
    assert widths[0] == approx(widths[1])


@pytest.mark.parametrize(
    ("table", "column"),
    [
        (lambda ev: ev.calibration(), "upper"),
        (lambda ev: ev.calibration_curve(), "upper"),
        (lambda ev: ev.net_benefit(), "upper"),
        (lambda ev: ev.curve("roc", band=True), "recall_upper"),
    ],
)
def test_bands_and_tables_allow_for_refitting(stratified, table, column):
    truth, scores, fold = stratified
    level = 1 - 2 * stats.norm.sf(1.5 * stats.norm.isf(0.025))
    folded = table(cutline.evaluate(truth, scores, fold=fold))[column]
    expected = table(cutline.evaluate(truth, scores, level=level))[column]
    np.testing.assert_allclose(folded, expected, rtol=1e-5)


def test_a_promise_allows_for_refitting():
    """Five folds make 900 positives worth 900 / 1.5² = 400."""
    truth, scores = np.arange(1800) % 2 == 1, np.arange(1800) / 1800
    ev = cutline.evaluate(truth, scores, fold=np.arange(1800) % 5)
    threshold = ev.choose_threshold(require="recall >= 0.9", maximize="specificity").threshold
    found = np.arange(800, 900)
    fewest = found[stats.beta.cdf(0.9, found / 2.25, (900 - found) / 2.25 + 1) <= 0.05][0]
    assert (scores[truth] >= threshold).sum() == fewest


def test_macro_average_precision_under_case_control_weights_seldom_names_an_equal_model():
    rng, shares = np.random.default_rng(1), np.array([0.95, 0.03, 0.02])
    truth = np.arange(150 * 300) % 3
    logits = 2 * (rng.normal(size=(2, len(truth), 3)) + 2 * np.eye(3)[truth]) + np.log(shares)
    models = dict(zip("ab", softmax(logits, axis=-1), strict=True))
    ev = cutline.evaluate(truth, models, weight=shares[truth], by=np.arange(len(truth)) // 150)
    assert (ev.compare("average_precision_macro")["p_value"] < 0.05).mean() < 0.065


def test_wape_covers_when_the_truth_has_a_heavy_tail():
    rng = np.random.default_rng(1)
    truth = rng.lognormal(0, 1.5, 200 * 600)
    ev = cutline.evaluate(
        truth, truth + rng.normal(size=len(truth)), by=np.arange(len(truth)) // 200
    )
    table, true = ev.metrics("wape"), math.sqrt(2 / math.pi) / math.exp(1.5**2 / 2)
    assert ((table["lower"] <= true) & (table["upper"] >= true)).mean() > 0.94


@pytest.mark.parametrize("decimals", [0, 1], ids=["right or wrong", "graded"])
@pytest.mark.parametrize("metric", ["mean", "median"])
def test_which_way_is_better_changes_the_verdict_and_no_limit(decimals, metric):
    rng = np.random.default_rng(0)
    scores = {"a": rng.beta(2, 4, 80).round(decimals), "b": rng.beta(4, 2, 80).round(decimals)}
    higher, lower = (
        cutline.evaluate_scores(scores, direction=direction).compare(metric)
        for direction in ("higher", "lower")
    )
    test = ["difference", "lower", "upper", "p_value"]
    assert lower.select(test).equals(higher.select(test))
    assert (higher["verdict"][0], lower["verdict"][0]) == ("worse", "better")
