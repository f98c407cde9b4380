"""Choosing thresholds."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from pytest import approx  # noqa: PT013
from scipy import stats

import cutline
from tests.formulas.test_invariants import samples
from tests.formulas.test_reference import FILES, LESSON


def normal_scores(rng, rows=2000):
    truth = rng.random(rows) < 0.3
    return truth, rng.normal(size=rows) + 2 * truth


@pytest.mark.parametrize(
    ("aim", "threshold"),
    [
        ({"maximize": "precision", "require": "recall>=1"}, 0.4),
        ({"maximize": "recall", "require": "precision>=1"}, 0.8),
        ({"maximize": "recall"}, 0.4),
        ({"maximize": "precision"}, 0.8),
        ({"require": "flagged<=3"}, 0.8),
        ({"minimize": "fall_out", "require": ["recall>0.7", "precision>=50%"]}, 0.4),
    ],
)
def test_the_lessons_choices(aim, threshold):
    assert cutline.evaluate(*LESSON).choose_threshold(**aim, observed=True).threshold == threshold


@pytest.mark.parametrize("file", FILES)
def test_youden_equals_proc(shared, reference, file):
    entry = reference[file]
    ev = cutline.evaluate(
        entry["truth"],
        list(entry["scores"]),
        data=shared / "data" / file,
        positive=entry["positive"],
    )
    for model, known in entry["scores"].items():
        best = [own["threshold_observed"] for own in known["youden_best"]]
        counts = ev.thresholds(best, model=model).select("tp", "fp", "fn", "tn").rows()
        assert ev.choose_threshold("youden", model=model).counts in counts


def test_the_printed_threshold_is_not_rounded_away(traps):
    trap = traps["threshold-rounded"]
    choice = cutline.evaluate(trap["input"]["y_true"], trap["input"]["y_score"]).choose_threshold(
        "f1"
    )
    assert (choice.threshold, choice.observed["f1"]) == (trap["right"]["threshold"], 1)
    assert 0.99991 < float(repr(choice).split()[1]) <= 0.99996


@given(samples())
def test_cost_equals_brute_force(tiny_blocks, sample):
    truth, scores, weights, rng = sample
    amount = rng.uniform(-1, 9, len(truth))

    def total(threshold):
        flagged = scores >= threshold
        return weights @ (
            amount * (truth & ~flagged)
            + 2.0 * (~truth & flagged)
            + 0.1 * amount * (truth & flagged)
        )

    costs = {"fn": np.where(truth, amount, np.nan), "fp": 2, "tp": 0.1 * amount}
    choice = cutline.evaluate(truth, scores, weight=weights).choose_threshold(cost=costs)
    assert total(choice.threshold) == approx(min(map(total, [*scores, math.inf])))
    assert choice.observed["cost"] == approx(total(choice.threshold) / weights.sum())


def test_a_recall_promise_is_the_exact_order_statistic():
    truth, scores = normal_scores(np.random.default_rng(0))
    positives = np.sort(scores[truth])[::-1]
    needed = next(
        k for k in range(len(positives)) if stats.binom.sf(k - 1, len(positives), 0.9) <= 0.05
    )
    threshold = cutline.evaluate(truth, scores).choose_threshold(require="recall>=0.9").threshold
    assert scores[scores >= threshold].min() == positives[needed - 1]


def test_a_precision_promise_holds_at_a_low_price():
    rng = np.random.default_rng(0)
    chosen = [
        cutline.evaluate(*normal_scores(rng))
        .choose_threshold("recall", require="precision>=0.9")
        .threshold
        for _ in range(600)
    ]
    thresholds = np.array([threshold for threshold in chosen if threshold is not None])
    recall, fall_out = stats.norm.sf(thresholds - 2), stats.norm.sf(thresholds)
    assert np.mean(0.3 * recall / (0.3 * recall + 0.7 * fall_out) >= 0.9) >= 0.95
    assert recall.sum() / len(chosen) >= 0.35


def test_counts_promise_what_their_rows_do():
    rng = np.random.default_rng(1)
    (truth, scores), counts = normal_scores(rng, 500), rng.integers(1, 5, 500)
    for require in ("precision>=0.8", "f1>=0.6", "npv>=0.9"):
        counted = cutline.evaluate(truth, scores, count=counts).choose_threshold(require=require)
        repeated = cutline.evaluate(truth.repeat(counts), scores.repeat(counts)).choose_threshold(
            require=require
        )
        assert counted.threshold == repeated.threshold is not None


def test_when_nothing_can_be_promised():
    ev = cutline.evaluate(*LESSON)
    choice = ev.choose_threshold(require="precision>=0.9")
    assert (choice.threshold, choice.best_observed, choice.promised) == (None, 0.8, False)
    growth = math.ceil((7 + choice.rows_needed) / 7)
    grown = [
        cutline.evaluate(*LESSON, count=[copies] * 7).choose_threshold(require="precision>=0.9")
        for copies in (growth + 1, growth // 2)
    ]
    assert [choice.threshold for choice in grown] == [0.8, None]
    hopeless = ev.choose_threshold(require=["precision>=0.9", "recall>=0.9"])
    assert (hopeless.threshold, hopeless.rows_needed) == (None, None)
    assert "even on these rows" in repr(hopeless)


def test_expected_performance_takes_off_most_of_the_optimism():
    rng, errors = np.random.default_rng(0), []
    for _ in range(150):
        choice = cutline.evaluate(*normal_scores(rng, 100)).choose_threshold("youden")
        true = stats.norm.sf(choice.threshold - 2) - stats.norm.sf(choice.threshold)
        errors.append([choice.observed["youden"] - true, choice.expected["youden"] - true])
    observed, expected = np.mean(errors, axis=0)
    assert abs(expected) < observed / 2
    assert choice.stability.lower <= choice.threshold <= choice.stability.upper


def test_choose_command(cli, tmp_path):
    path = tmp_path / "fraud.csv"
    path.write_text("y,p,amount\n0,0.1,\n1,0.2,500\n0,0.6,\n0,0.7,\n1,0.9,5\n")
    arguments = ("choose", path, "--truth=y", "--pred=p", "--format=json")
    status, out, _ = cli(*arguments, "--cost", "fp=10", "--cost", "fn=amount")
    assert (status, json.loads(out)[0]["threshold"], json.loads(out)[0]["observed"]) == (0, 0.2, 4)
    status, out, _ = cli(*arguments, "--require", "precision>=0.9")
    assert (status, json.loads(out)[0]["threshold"]) == (1, None)
    assert cli(*arguments, "--require", "precision>=0.9", "--observed")[0] == 0


@pytest.mark.parametrize(
    ("aim", "message"),
    [
        ({}, "Say what"),
        ({"maximize": "auc"}, "does not depend on a threshold"),
        ({"maximize": "f1", "minimize": "fp"}, "one of"),
        ({"cost": {"miss": 1}}, "cannot be 'miss'"),
        ({"cost": {"fn": [1, 2]}}, "2 rows"),
        ({"cost": {"fn": [1, None, 1, 1, 1, 1, 1]}}, "row 1"),
    ],
)
def test_refusals(aim, message):
    with pytest.raises(cutline.InputError, match=message):
        cutline.evaluate(*LESSON).choose_threshold(**aim)


def test_an_infinite_score_is_always_flagged():
    choice = cutline.evaluate([1, 0, 0, 0], [0.1, math.inf, 0.3, 0.9]).choose_threshold("accuracy")
    assert choice.counts == (0, 1, 1, 2)
    assert 0.9 < choice.threshold < math.inf


def test_the_interval_of_a_cost_allows_for_large_amounts_not_yet_missed():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(60):
        truth = rng.random(2_000) < 0.02
        cost = {"fp": 5, "fn": rng.lognormal(4.5, 1.5, 2_000)}
        choice = cutline.evaluate(truth, rng.normal(3.0 * truth)).choose_threshold(cost=cost)
        missed, alarms = stats.norm.cdf([choice.threshold - 3, -choice.threshold])
        true_cost = 0.98 * 5 * alarms + 0.02 * np.exp(4.5 + 1.5**2 / 2) * missed
        found = choice.table().row(0, named=True)
        covered += 0 <= found["lower"] <= true_cost <= found["upper"]
    assert covered >= 55


def test_an_infinite_likelihood_ratio_can_win_and_be_promised():
    truth, scores = normal_scores(np.random.default_rng(0))
    ev = cutline.evaluate(truth, scores)
    best = ev.choose_threshold("lr_positive")
    assert best.counts[:2] == (np.sum(scores > scores[~truth].max()), 0)
    assert math.isnan(best.expected["lr_positive"])
    assert ev.choose_threshold(require="lr_positive>=10").observed["lr_positive"] > 10


@pytest.mark.parametrize("clusters", [2, 3])
def test_few_clusters_leave_the_expected_recall_near_the_truth(clusters):
    """A little low, since the design effect of so few leans toward the worst case."""
    errors = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        truth = rng.random(600) < 0.3
        scores = rng.normal(2 * truth)
        ev = cutline.evaluate(truth, scores, cluster=np.arange(600) % clusters)
        choice = ev.choose_threshold("f1")
        expected = choice.table().filter(metric="recall")["expected"].item()
        errors.append(expected - stats.norm.sf(choice.threshold, 2))
    assert -0.1 < np.mean(errors) < 0
