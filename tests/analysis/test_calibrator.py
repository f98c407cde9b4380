"""Calibrators, the smooth curve and bins of equal share, against scikit-learn and brute force."""

import pickle

import numpy as np
import polars as pl
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit, softmax
from sklearn.calibration import CalibratedClassifierCV, calibration_curve
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from cutline import InputError, evaluate
from cutline.analysis.calibration.crossfit import _dealt


def draw(rows=2_000, centre=-1.0, seed=0):
    """The truth, and its true logits."""
    random = np.random.default_rng(seed)
    logits = random.normal(centre, 1.5, rows)
    return random.random(rows) < expit(logits), logits


@pytest.mark.parametrize("rows", [300, 40_000])
@pytest.mark.parametrize("unit", [1, 1e6])
def test_platt_is_scikit_learns(rows, unit):
    y, x = draw(rows)
    model = LogisticRegression(C=0.001).fit(x[:, None], y)
    theirs = CalibratedClassifierCV(FrozenEstimator(model)).fit(x[:, None], y)
    scores = (model.decision_function(x[:, None]) + 5) * unit
    ours = evaluate(y, scores, scale="score").calibrate("platt").apply(scores)
    assert ours == pytest.approx(theirs.predict_proba(x[:, None])[:, 1], abs=1e-5)


@pytest.mark.parametrize("decimals", [2, 15])
def test_isotonic_is_scikit_learns_but_never_certain(decimals):
    y, x = draw()
    p, weight = expit(x).round(decimals), np.random.default_rng(1).uniform(0.5, 2, len(y))
    grid = np.linspace(0, 1, 501)
    theirs = IsotonicRegression(out_of_bounds="clip").fit(p, y, weight).predict(grid)
    ours = evaluate(y, p, weight=weight).calibrate("isotonic").apply(grid)
    assert ours == pytest.approx(theirs, abs=0.5 / len(y))
    assert theirs.min() == 0 < ours.min() < ours.max() < 1


@pytest.mark.parametrize("scale", ["logit", "probability"])
def test_the_temperature_has_the_least_log_loss(scale):
    random = np.random.default_rng(0)
    logits = random.normal(size=(600, 4)) * 3
    y = (logits / 2 + random.gumbel(size=logits.shape)).argmax(axis=1)
    best = minimize_scalar(lambda t: log_loss(y, softmax(logits / t, 1)), bounds=(0.5, 5)).x
    scores = logits if scale == "logit" else softmax(logits, 1)
    calibrator = evaluate(y, scores, scale=scale).calibrate()
    assert calibrator.method == "temperature"
    assert calibrator.apply(scores) == pytest.approx(softmax(logits / best, 1), abs=1e-5)


def test_the_default_takes_what_helps_on_rows_that_it_did_not_see():
    y, x = draw(4_000)
    assert evaluate(y, expit(x)).calibrate().method == "none"
    assert evaluate(y, expit(x + 4 * np.sign(x + 1))).calibrate().method == "isotonic"
    calibrator = evaluate(y, expit(2 * x)).calibrate()
    assert calibrator.method == "platt"
    assert "lowers the log loss" in str(calibrator)
    loss = calibrator.evidence[0]
    assert loss.before == pytest.approx(log_loss(y, expit(2 * x)))
    assert log_loss(y, calibrator.apply(expit(2 * x))) < loss.after < loss.before
    assert str(pickle.loads(pickle.dumps(calibrator))) == str(calibrator)


def test_folds_keep_clusters_whole_and_deal_out_copies():
    y, x = draw(200)
    cluster, count = np.arange(200) // 4, np.arange(200) % 7 + 1
    *_, folds = _dealt(evaluate(y, x, cluster=cluster)._study.whole(), 0)
    assert (folds.reshape(-1, 4) == folds[::4, None]).all()
    assert np.bincount(folds).tolist() == [40] * 5
    rows, weights, _ = _dealt(evaluate(y, x, count=count)._study.whole(), 0)
    assert np.bincount(rows, weights.mass) == pytest.approx(count)


@pytest.mark.parametrize("method", ["platt", "isotonic"])
def test_counts_repeat_rows_and_weights_have_no_unit(method):
    y, x = draw(200)
    count = np.arange(200) % 3 + 1

    def fitted(*columns, **options):
        return evaluate(*columns, **options).calibrate(method).apply(x)

    assert fitted(y, x, count=count) == pytest.approx(fitted(y.repeat(count), x.repeat(count)))
    assert fitted(y, x, weight=count) == pytest.approx(fitted(y, x, weight=count / 1e6))


@pytest.mark.parametrize("method", ["auto", "platt", "isotonic"])
@pytest.mark.parametrize(
    "scores",
    [
        [0.1, 0.2, 0.3, 0.7, 0.8, 0.9],
        [0.5] * 6,
        [0, 0.2, 1, 0, 0.8, 1],
        [-np.inf, 1, 3, 2, 4, np.inf],
    ],
)
def test_awkward_scores_give_no_certainty(method, scores):
    calibrator = evaluate([0, 0, 0, 1, 1, 1], scores).calibrate(method)
    calibrated = calibrator.apply([*scores, 0, 1])
    assert ((calibrated > 0) & (calibrated < 1)).all()
    assert np.isfinite(calibrator.evidence[0].after)


def test_a_shift_gives_the_stated_prevalence():
    y, x = draw(40_000, centre=-4)
    kept = y | (np.arange(len(y)) % 20 == 0)
    balanced = evaluate(y[kept], x[kept]).calibrate("platt")
    assert balanced.apply(x).mean() > 3 * y.mean()
    assert balanced.at_prevalence(y.mean()).apply(x).mean() == pytest.approx(y.mean(), rel=0.05)
    stated = evaluate(y[kept], x[kept], prevalence=y.mean()).calibrate()
    assert stated.apply(x).mean() == pytest.approx(y.mean(), rel=0.05)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ev: ev.calibrate("temperature"), "multiclass"),
        (lambda ev: ev.calibrate("plat"), "Did you mean 'platt'"),
        (lambda ev: ev.calibrate("platt").apply([2.0]), "outside"),
        (lambda ev: ev.calibrate("platt").apply([None]), "missing"),
        (lambda ev: ev.calibrate("platt").apply([[0.3, 0.7]]), "one a row"),
        (lambda ev: ev.calibrate("platt").at_prevalence(2), "below 1"),
        (lambda ev: evaluate([0, 1], [1, 0]).calibrate(), "predicted labels"),
        (lambda ev: evaluate([1, 1], [0.2, 0.4]).calibrate(), "two classes"),
        (lambda ev: evaluate([0, 1], [0.2, 0.4], cluster=[1, 1]).calibrate(), "one cluster"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call(evaluate([0, 1, 0, 1], [0.2, 0.4, 0.6, 0.8]))


def test_bins_of_equal_share():
    y, x = draw(centre=-5)
    table = evaluate(y, expit(x)).calibration(5, strategy="quantile")
    observed, predicted = calibration_curve(y, expit(x), n_bins=5, strategy="quantile")
    assert table["n"].to_list() == [400] * 5
    assert table["observed"].to_numpy() == pytest.approx(observed)
    assert table["predicted"].to_numpy() == pytest.approx(predicted)
    tied = evaluate([0, 1] * 5, [0.0] * 9 + [0.3]).calibration(strategy="quantile")
    assert tied["n"].to_list() == [9, 1]


def test_ici_and_the_curve_follow_a_logistic_spline():
    y, x = draw(5_000)
    p = expit(1.5 * x + 0.5)
    z = (x - x.mean()) / x.std()

    def cube(knot):  # Harrell's form of the restricted cubic spline
        return sum(
            w * np.maximum(z - at, 0) ** 3 for w, at in [(1, knot), (knot - 2, 1), (1 - knot, 2)]
        )

    columns = np.column_stack([z, cube(-2), cube(-1), cube(0)])
    fit = LogisticRegression(C=1e9, solver="newton-cholesky").fit(columns, y)
    smooth, ev = fit.predict_proba(columns)[:, 1], evaluate(y, p)
    assert ev.metric("ici").value == pytest.approx(np.abs(smooth - p).mean(), abs=5e-4)
    assert ev.metric("oe_ratio").value == pytest.approx(y.sum() / p.sum())
    at, observed = ev.calibration_curve().select("predicted", "observed").to_numpy().T
    assert observed == pytest.approx(np.interp(at, np.sort(p), smooth[p.argsort()]), abs=0.01)


@pytest.mark.parametrize(("centre", "slope"), [(-1, 1), (-4, 1.3)])
def test_intervals_cover(centre, slope):
    y, x = draw(60_000, centre, seed=3)
    p = expit(slope * x)
    ev = evaluate(y, p, by=np.arange(len(y)) // 500)
    table = ev.metrics(["ici", "oe_ratio"]).drop_nulls("slice")
    for name, true in [
        ("ici", np.abs(expit(x) - p).mean()),
        ("oe_ratio", expit(x).sum() / p.sum()),
    ]:
        covered = table.filter(metric=name).select(pl.lit(true).is_between("lower", "upper"))
        assert covered.to_series().mean() >= 0.9
    band = ev.calibration_curve(slice=None)
    true = expit(logit(band["predicted"].to_numpy()) / slope)
    assert np.mean((band["lower"].to_numpy() < true) & (true < band["upper"].to_numpy())) > 0.7


def test_the_plot_spreads_rare_events_over_log_axes():
    y, x = draw(20_000, centre=-6.3)
    axes = evaluate(y, expit(x)).plot("calibration")
    assert {"0.001", "0.01"} <= {tick.get_text() for tick in axes.get_xticklabels()}
    assert "Bins of equal share" in [text.get_text() for text in axes.get_legend().get_texts()]


def test_the_task_is_refused_before_a_model_is_asked_for():
    from cutline import evaluate_scores

    with pytest.raises(InputError, match="this one is scores"):
        evaluate_scores({"a": [1, 2, 3], "b": [2, 3, 5]}).calibrate()
