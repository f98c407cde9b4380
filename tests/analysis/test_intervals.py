"""Intervals against published values, brute force and their own rules."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx  # noqa: PT013
from scipy import stats
from scipy.optimize import brentq
from sklearn.metrics import roc_auc_score

import cutline
from cutline import parallel
from cutline.analysis.intervals.influence import influence
from cutline.analysis.intervals.quantiles import critical
from cutline.analysis.intervals.units import row_influences
from cutline.formulas import lookup
from cutline.summaries.counts import Counts
from tests.formulas.test_invariants import COUNTED, NAMES, samples
from tests.formulas.test_reference import FILES

BOUNDED = [name for name in NAMES if lookup(name).rates]  # step functions of the weights


def limits(estimate):
    return [estimate.lower, estimate.upper]


def limit_table(names, *arguments, interval="auto", **options):
    table = cutline.evaluate(*arguments, **options).metrics(names, interval=interval, resamples=100)
    return table.select("lower", "value", "upper").to_numpy()


def noisy(rows, seed=0):
    rng = np.random.default_rng(seed)
    scores = rng.uniform(0.02, 0.98, rows)
    return rng.random(rows) < scores, scores, rng


def test_wilson_and_clopper_pearson(reference):
    for case in reference["_proportions"]["cases"]:
        ev = cutline.evaluate(
            [1, 1], [1, 0], count=[case["k"], case["n"] - case["k"]], level=case["level"]
        )
        assert ev.metric("recall").method == "wilson"
        for method in ("wilson", "clopper_pearson"):
            assert limits(ev.metric("recall", interval=method)) == approx(case[method], rel=1e-9)


@pytest.mark.parametrize("file", FILES)
def test_delong_equals_proc(shared, reference, file, tiny_blocks):
    entry = reference[file]
    ev = cutline.evaluate(
        entry["truth"],
        list(entry["scores"]),
        data=shared / "data" / file,
        positive=entry["positive"],
    )
    for model, known in entry["scores"].items():
        assert limits(ev.metric("auc", model, interval="delong")) == approx(
            known["delong_ci95"], rel=1e-11
        )


def test_obuchowskis_clustered_example(shared, reference):
    known = reference["obuchowski_mra.csv"]["clustered"]
    ev = cutline.evaluate(
        "disease",
        ["reader1", "reader2"],
        data=shared / "data/obuchowski_mra.csv",
        cluster="patient",
    )
    for model, which in zip(ev.models, ("first", "second"), strict=True):
        assert limits(ev.metric("auc", model, interval="delong")) == approx(
            [known[which]["wald_ci95_unclipped"][0], 1]
        )
    row = ev.compare("auc").row(0, named=True)
    assert [row["lower"], row["upper"], row["p_value"]] == approx(
        [*known["difference_ci95"], known["p"]]
    )


@pytest.mark.parametrize("decimals", [1, 9])
def test_influence_is_the_derivative_by_a_rows_weight(tiny_blocks, decimals):
    truth, scores, rng = noisy(30)
    scores, weights = scores.clip(0.06, 0.94).round(decimals), rng.uniform(0.5, 2, 30)
    names = [name for name in NAMES if name not in (*COUNTED, "ks", "ici", *BOUNDED)]

    def values(factors):
        return (
            cutline.evaluate(truth, scores, weight=weights * factors)
            .metrics(names, interval=None)["value"]
            .to_numpy()
        )

    by_differences = [(values(1 + step) - values(1 - step)) / 2e-5 for step in 1e-5 * np.eye(30)]
    sample = cutline.evaluate(truth, scores, weight=weights)._study.whole()
    with np.errstate(all="ignore"):
        found = [row_influences(influence(*sample.suited(lookup(name)))) for name in names]
    np.testing.assert_allclose(np.transpose(found), by_differences, atol=1e-6)


@pytest.mark.parametrize("name", BOUNDED)
def test_a_bounded_rates_influence_is_the_derivative_on_a_smooth_curve(name):
    """A sample's value moves in steps, so its influence stands for that of its population."""
    metric = lookup(name)
    (target, bounded), (bound,) = metric.rates, metric.arguments
    sizes = np.array([10_000, 50_000])
    positives, negatives = (stats.norm.ppf((np.arange(size) + 0.5) / size) for size in sizes)
    truth, scores = np.repeat([True, False], sizes), np.r_[positives + 1.5, negatives]
    sample = cutline.evaluate(truth, scores, weight=np.ones(sizes.sum()))._study.whole()
    found = row_influences(influence(*sample.suited(metric)))

    def value(row, weight):
        """Of the binormal population, with so much more weight at this row."""

        def counts(threshold):
            flagged = sizes * stats.norm.sf([threshold - 1.5, threshold])
            cells = np.r_[flagged, sizes - flagged]
            cells[2 * (scores[row] < threshold) + (not truth[row])] += weight
            return Counts(*cells)

        return target(counts(brentq(lambda at: bounded(counts(at)) - bound, -4, 5.5)))

    rows = [5, 9_995, 10_005, 59_995]  # one in each cell
    expected = np.array([(value(row, 0.01) - value(row, -0.01)) / 0.02 for row in rows])
    np.testing.assert_allclose(found[rows], expected, rtol=0.03)


@pytest.mark.parametrize(
    ("name", "seed", "rows"), [("calibration_intercept", 439, 14), ("ece", 8903, 8)]
)
def test_rounding_decides_no_limit(name, seed, rows):
    """The squared errors add up to just 3 in the first, and a bin's gap is just 0 in the second."""
    rng = np.random.default_rng(seed)
    scores = rng.uniform(0.06, 0.94, rows).round(1)
    truth, counts = rng.random(rows) < scores, rng.integers(1, 4, rows)
    weights = counts if name == "ece" else np.ones(rows)
    tables = [limit_table([name], truth, scores, weight=weights * unit) for unit in (1, 7, 1e3)]
    assert np.isfinite(tables).all()
    np.testing.assert_allclose(tables[1:], [tables[0]] * 2)


@settings(max_examples=25)
@given(samples())
def test_intervals_hold_the_value_and_stay_in_range(sample):
    truth, scores, counts, _rng = sample
    ranges = np.array([lookup(name).range for name in NAMES])
    designs = [{}, {"weight": counts / 3}, {"interval": "bootstrap"}]
    designs += [{"cluster": np.arange(len(truth)) // 2, "count": counts}] * (len(truth) > 2)
    for design in designs:
        table = limit_table(NAMES, truth, scores, **design)
        defined = np.isfinite(table[:, 1])
        steps = np.diff(
            np.column_stack(
                [ranges[:, 0].clip(-1e300), table.clip(-1e300, 1e300), ranges[:, 1].clip(max=1e300)]
            )[defined]
        )
        assert (steps >= 0).all()
        assert (table[defined, 0] < table[defined, 2]).all()


@settings(max_examples=20)
@given(samples())
def test_counts_act_as_rows_and_weights_have_no_scale(sample):
    truth, scores, counts, _ = sample
    names = [name for name in NAMES if name not in COUNTED]
    close = {"rtol": 1e-6, "atol": 1e-9}
    np.testing.assert_allclose(
        limit_table(names, truth, scores, count=counts),
        limit_table(names, truth.repeat(counts), scores.repeat(counts)),
        **close,
    )
    np.testing.assert_allclose(
        limit_table(names, truth, scores, weight=counts * 1e3),
        limit_table(names, truth, scores, weight=counts),
        **close,
    )
    np.testing.assert_allclose(
        limit_table(names, truth, scores, weight=np.full(len(truth), 7)),
        limit_table(names, truth, scores),
        **close,
    )


def test_copies_within_a_cluster_add_no_evidence():
    truth, scores, _ = noisy(400)
    names = ["accuracy", "recall", "f1", "roc_auc", "average_precision", "brier"]
    copied = limit_table(names, truth.repeat(6), scores.repeat(6), cluster=np.arange(400).repeat(6))
    np.testing.assert_allclose(copied, limit_table(names, truth, scores), atol=0.002)


@pytest.mark.parametrize(
    "design", [{}, {"weight": np.linspace(1, 3, 3000)}, {"cluster": np.arange(3000) // 3}]
)
def test_the_bootstrap_agrees_with_the_closed_forms(design):
    truth, scores, _ = noisy(3000)
    ev = cutline.evaluate(truth, scores.round(3), **design)
    names = ["recall", "tp", "mcc", "roc_auc", "partial_auc_0.3", "average_precision", "log_loss"]
    widths = [
        (table := ev.metrics(names, interval=method))["upper"] - table["lower"]
        for method in ("auto", "bootstrap")
    ]
    assert (widths[1] / widths[0]).to_list() == approx([1] * len(names), abs=0.12)


def test_the_bootstrap_agrees_with_a_plain_loop():
    truth, scores, rng = noisy(300)
    loop = [roc_auc_score(truth[rows], scores[rows]) for rows in rng.integers(0, 300, (500, 300))]
    found = cutline.evaluate(truth, scores).metric("auc", interval="bootstrap")
    assert limits(found) == approx(np.quantile(loop, [0.025, 0.975]), abs=0.008)


def test_the_seed_decides_and_the_threads_do_not(monkeypatch):
    truth, scores, _ = noisy(2000)

    def interval(threads, seed):
        monkeypatch.setattr(parallel, "THREADS", threads)
        return limits(
            cutline.evaluate(truth, scores, seed=seed).metric("auc", interval="bootstrap")
        )

    assert interval(1, 0) == interval(4, 0) != interval(4, 1)


def test_the_influence_on_ici_is_near_its_derivative():
    """Not exact, since it takes the spline's knots as given."""
    rng = np.random.default_rng(1)
    scores, weights = rng.beta(2, 3, 3000), np.ones(3000)
    truth = rng.random(3000) < scores**1.5

    def value(row, change):
        moved = weights + change * (np.arange(3000) == row)
        return cutline.evaluate(truth, scores, weight=moved).metric("ici", interval=None).value

    by_differences = np.array([(value(row, 1e-3) - value(row, -1e-3)) / 2e-3 for row in range(20)])
    sample = cutline.evaluate(truth, scores, weight=weights)._study.whole()
    found = row_influences(influence(*sample.suited(lookup("ici"))))[:20]
    np.testing.assert_allclose(found, by_differences, atol=0.02 * by_differences.std())


def test_a_users_metric_has_intervals():
    cutline.register_metric(lambda c: c.tp / (c.tp + c.fn), name="own_recall", range=(0, 1))
    ev = cutline.evaluate(*noisy(200)[:2])
    for method in ("auto", "bootstrap"):
        assert limits(ev.metric("own_recall", interval=method)) == approx(
            limits(ev.metric("recall", interval=method))
        )


def test_a_perfect_small_sample(traps):
    given = traps["interval-at-auc-1"]["input"]
    ev = cutline.evaluate(given["y_true"], given["y_score"])
    for method in ("auto", "bootstrap"):
        estimate = ev.metric("auc", interval=method)
        assert (estimate.value, estimate.upper) == (1, 1)
        assert estimate.lower < 0.7


def test_resamples_with_one_class_are_counted(traps):
    trap = traps["bootstrap-one-class"]
    ev = cutline.evaluate(trap["input"]["y_true"], trap["input"]["y_score"])
    estimate = ev.metric("auc", interval="bootstrap", resamples=20_000)
    assert estimate.value == trap["right"]["point"]
    assert float(estimate.note.split()[2].rstrip("%")) == approx(
        100 * trap["right"]["share_of_one_class_resamples"], abs=1
    )
    assert math.isnan(ev.metric("auc", interval="delong").lower)


def test_methods_that_do_not_suit():
    ev = cutline.evaluate(*noisy(50)[:2])
    with pytest.raises(cutline.InputError, match="does not suit f1"):
        ev.metric("f1", interval="delong")
    assert ev.metrics(["f1", "auc"], interval="delong")["method"].to_list() == ["mover", "delong"]
    assert ev.metric("f1", interval=None).lower is None


@pytest.mark.parametrize("freedom", [1, 4.5, 30, 31, 500])
@pytest.mark.parametrize("level", [0.8, 0.95, 0.997, 0.9999])
def test_critical_values(level, freedom):
    assert critical(level, freedom) == approx(stats.t.ppf((1 + level) / 2, freedom), rel=1e-5)
