"""Scores with no truth, against SciPy and brute force."""

import pickle
import re
from inspect import signature
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from scipy import stats

from cutline import InputError, evaluate, evaluate_scores

RNG = np.random.default_rng(0)
QUESTION = RNG.permutation(np.repeat(np.arange(60), RNG.integers(4, 8, 60)))
ROWS = len(QUESTION)
EASE = RNG.normal(size=60)[QUESTION]
FRAME = pl.DataFrame(
    {
        "question": QUESTION,
        "topic": np.array(["maths", "code"])[QUESTION % 2],
        "old": RNG.normal(size=ROWS) + EASE > 0.5,
        "new": RNG.normal(size=ROWS) + EASE > -0.2,
        "slow": RNG.normal(6, 1, ROWS) + 2 * (QUESTION % 2),
        "fast": RNG.normal(5, 1, ROWS),
    }
)
OLD, NEW = FRAME["old"].to_numpy(), FRAME["new"].to_numpy()


def record(ev, *metric):
    return ev.compare(*metric, slice=None).select("wins", "ties", "losses").row(0)


def test_right_or_wrong_scores_get_wilson_and_mcnemar():
    ev = evaluate_scores({"old": OLD, "new": NEW * 1.0})
    estimate, pair = ev.metric("mean", "old"), ev.compare().row(0, named=True)
    wilson = stats.binomtest(OLD.sum(), ROWS).proportion_ci(method="wilson")
    assert (estimate.value, estimate.lower, estimate.upper) == pytest.approx((OLD.mean(), *wilson))
    wins, losses = (OLD & ~NEW).sum(), (NEW & ~OLD).sum()
    assert (estimate.method, pair["method"], pair["verdict"]) == ("wilson", "mcnemar", "worse")
    assert pair["p_value"] == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)
    assert record(ev) == (wins, ROWS - wins - losses, losses)
    assert f"wins {losses}, ties {ROWS - wins - losses}, losses {wins}" in str(ev)


def test_thirty_questions_are_covered():
    estimates = [evaluate_scores(np.arange(30) < right).metric("mean") for right in range(31)]
    lower, upper = np.array([[[e.lower], [e.upper]] for e in estimates]).swapaxes(0, 1)
    true = np.linspace(0.005, 0.995, 199)
    chances = stats.binom.pmf(np.arange(31)[:, None], 30, true)
    coverage = (chances * ((lower <= true) & (true <= upper))).sum(axis=0)
    assert coverage.mean() > 0.95
    assert coverage[(true > 0.04) & (true < 0.96)].min() > 0.92


def test_graded_scores_get_a_mean_and_a_median():
    slow, fast = FRAME["slow"].to_numpy(), FRAME["fast"].to_numpy()
    ev = evaluate_scores(["slow", "fast"], data=FRAME)
    assert ev.metrics(model="fast")["value"].to_list() == pytest.approx(
        [fast.mean(), np.median(fast)]
    )
    pair, usual = ev.compare().row(0, named=True), stats.ttest_rel(slow, fast).confidence_interval()
    assert (pair["lower"], pair["upper"]) == pytest.approx(usual, rel=0.01)


def test_a_pattern_names_a_model_for_each_column():
    frame = FRAME.select(score_old="old", score_new="new")
    assert evaluate_scores("score_*", data=frame).models == ["score_old", "score_new"]


def test_a_lower_direction_is_a_higher_one_mirrored():
    mirrored = FRAME.with_columns(-pl.col("slow", "fast"))
    lower = evaluate_scores(["slow", "fast"], data=FRAME, by="topic", direction="lower")
    higher = evaluate_scores(["slow", "fast"], data=mirrored, by="topic")
    for ev in (lower, higher):
        assert str(ev).startswith("fast is better than slow")
        assert "slow is weaker in code" in str(ev)
        assert ev.compare(slice=None)["verdict"].to_list() == ["worse"]
        assert ev.gaps(model="slow", reference="maths")["verdict"].to_list() == ["worse"]
        assert ev.weak_slices("topic", model="slow")["rule"].to_list() == ["topic = code"]
        assert ev.leaderboard()["model"][0] == "fast"
        assert (ev.gate("slow", "fast").verdict, ev.gate("fast", "slow").verdict) == (
            "pass",
            "fail",
        )
    assert record(lower) == record(higher)


def test_a_small_slice_that_improves_does_not_fail_the_gate():
    old = np.random.default_rng(1).uniform(1, 2, 205)
    topic = np.repeat(["rare", "usual"], [5, 200])
    for change, verdict in ((50, "pass"), (-50, "fail")):
        new = old + np.where(topic == "rare", change, 5) + np.sin(np.arange(205))
        ev = evaluate_scores({"old": old, "new": new}, by=topic)
        assert ev.gate("old", "new").verdict == verdict


def by_question(model, k):
    """The share of each question's sets of k samples that hold a pass."""
    samples = FRAME.group_by("question").agg(model).sort("question")[model].to_list()
    return np.array([np.mean(list(map(any, combinations(each, k)))) for each in samples])


@pytest.mark.parametrize("k", [1, 3])
def test_pass_at_k_is_a_mean_over_questions(k):
    ev = evaluate_scores(["old", "new"], data=FRAME, cluster="question", by="topic")
    old, new = by_question("old", k), by_question("new", k)
    table = ev.metrics(f"pass@{k}", model="old")
    expected = {None: old.mean(), "maths": old[::2].mean(), "code": old[1::2].mean()}
    assert dict(table.select("slice", "value").rows()) == pytest.approx(expected)
    pair = ev.compare(f"pass@{k}").row(0, named=True)
    usual = stats.ttest_rel(old, new).confidence_interval()
    assert (pair["lower"], pair["upper"]) == pytest.approx(usual, abs=0.003)
    signs = np.sign(np.round(old - new, 12))
    assert record(ev, f"pass@{k}") == tuple((signs == sign).sum() for sign in (1, 0, -1))


def test_pass_at_k_takes_counts_and_weights():
    counted = FRAME.group_by("question", "old").len().with_columns(weight=pl.col("question") + 1)
    ev = evaluate_scores("old", data=counted, cluster="question", count="len", weight="weight")
    expected = np.average(by_question("old", 3), weights=np.arange(1, 61))
    assert ev.metric("pass@3").value == pytest.approx(expected)


def test_pass_at_k_needs_k_samples_of_0_or_1():
    ev = evaluate_scores("old", data=FRAME, cluster="question")
    assert "fewer than k samples" in ev.metrics("pass@5")["note"][0]
    for refused, name, message in (
        (ev, "pass@1.5", "whole number"),
        (evaluate_scores(OLD), "pass@2", "cluster="),
        (evaluate_scores(EASE, cluster=QUESTION), "pass@2", "0 and 1"),
    ):
        with pytest.raises(InputError, match=message):
            refused.metric(name)


@pytest.mark.parametrize(
    ("models", "names"), [(["old", "new"], ["mean", "pass@3"]), (["slow", "fast"], ["mean"])]
)
def test_the_disk_and_a_pickle_agree_with_memory(tmp_path, models, names):
    FRAME.write_csv(path := tmp_path / "scores.csv")
    options = {"cluster": "question", "by": "topic", "direction": "lower"}
    in_memory = evaluate_scores(models, data=FRAME, **options)
    on_disk = evaluate_scores(models, data=path, memory="50KB", **options)
    assert on_disk._study.whole().store is not None
    for other in (on_disk, pickle.loads(pickle.dumps(in_memory))):
        for table in ("metrics", "compare"):
            ours, theirs = (getattr(ev, table)(names).rows() for ev in (other, in_memory))
            assert ours == [pytest.approx(row) for row in theirs]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evaluate_scores(["good", "bad"]), "A score is a number"),
        (lambda: evaluate_scores([1, np.inf]), "not finite"),
        (lambda: evaluate_scores([1, None]), "drop_missing"),
        (lambda: evaluate_scores(np.ones((4, 2))), "one column of scores"),
        (lambda: evaluate_scores([1, 0], direction="up"), "direction cannot be"),
        (lambda: evaluate([1, 0], [1, 1], task="scores"), "no truth"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_report_is_in_korean(tmp_path):
    ev = evaluate_scores(["old", "new"], data=FRAME, by="topic", lang="ko")
    text = ev.report(tmp_path / "report.html").read_text("utf-8")
    assert "승 / 무 / 패" in text
    assert "점수 평가" in text


@pytest.mark.parametrize("options", [{}, {"by": np.arange(2000) % 3}])
def test_scores_that_differ_only_by_rounding_are_equal(options):
    tenths = np.random.default_rng(0).integers(0, 11, 2000)
    table = evaluate_scores({"a": tenths * 0.1, "b": tenths / 10}, **options).compare()
    assert set(table["verdict"]) == {"cannot tell"}
    assert set(table["difference"]) == {0}


def test_a_table_for_each_model_is_refused_with_what_to_do():
    with pytest.raises(InputError, match="join the tables first"):
        evaluate_scores("fast", data={"a": FRAME, "b": FRAME}, on="question")


def ratings(rows, seed):
    rng = np.random.default_rng(seed)
    a = rng.choice(5, rows, p=[0.1, 0.15, 0.25, 0.3, 0.2]) + 1
    return {"a": a, "b": np.clip(a + rng.integers(-1, 2, rows), 1, 5)}


@pytest.mark.parametrize("rows", [60, 2000])
def test_the_gate_and_compare_agree_on_a_median_of_ratings(rows):
    for seed in range(3):
        ev = evaluate_scores(ratings(rows, seed))
        limits = "difference", "lower", "upper"
        assert ev.gate("b", "a", "median").table()[limits].equals(ev.compare("median")[limits])
        assert "could have shown" not in str(ev.show("compare", "median"))


def test_a_median_that_moves_in_steps_has_no_plan_for_a_difference():
    for rows, difference in [(60, 1), (300, 0.2), (2000, 2)]:
        with pytest.raises(InputError, match="median moves in steps of 1"):
            evaluate_scores(ratings(rows, 0)).rows_needed("median", difference=difference)
    # Whole milliseconds tie too, but their steps are small. A normal median's variance is πσ²/2n.
    times = np.random.default_rng(0).normal(500, 60, (2, 1000)).round()
    plan = evaluate_scores(dict(zip("ab", times, strict=True))).rows_needed("median", difference=10)
    assert plan.rows == pytest.approx(np.pi * (2.8 * 60 / 10) ** 2, rel=0.5)


def test_a_width_is_planned_for_clustered_ratings_whose_median_is_certain():
    ev = evaluate_scores(np.tile([2, 3, 3, 3, 4], 100), cluster=np.arange(500) // 5)
    assert ev.rows_needed("median", width=0.5).rows < 500


@pytest.mark.parametrize("cluster", [None, np.arange(12) // 2])
def test_rounding_error_wins_nothing(cluster):
    tenths = np.arange(12)
    a, b = tenths * 0.1, tenths / 10
    assert (a != b).any()
    b[-1] += 1e-9
    table = evaluate_scores({"a": a, "b": b}, cluster=cluster).compare("mean")
    assert table["wins", "ties", "losses"].row(0) == (0, 11 if cluster is None else 5, 1)


def test_questions_tie_when_their_means_differ_by_rounding():
    scores = {"a": [1000.1, 1000.2] * 3, "b": [1000.15, 1000.15] * 3}
    assert evaluate_scores(scores, cluster=[0, 0, 1, 1, 2, 2]).compare("mean")["ties"][0] == 3


def test_the_help_lists_just_the_options_that_apply(cli):
    listed = set(re.findall(r"^\W{0,4}--([a-z-]+)", cli("scores", "--help")[1], re.MULTILINE))
    taken = {name.replace("_", "-") for name in signature(evaluate_scores).parameters}
    of_command = {"score", "metric", "interval", "resamples", "html", "plugin", "format", "digits"}
    assert listed - of_command == taken - {"scores", "data"}


def test_pass_at_k_weighs_a_question_by_its_samples_mean_weight_in_each_slice():
    random = np.random.default_rng(3)
    question, half = np.arange(600) % 50 * 7, np.arange(600) // 300
    passed, weight = random.random(600) < 0.2, random.uniform(0.5, 2, 600)
    ev = evaluate_scores(passed, cluster=question, by=half, weight=weight)
    for interval in ("auto", "bootstrap"):
        table = ev.metrics("pass@6", interval=interval, resamples=50).drop_nulls("slice")
        any_passed, mean_weight = passed.reshape(2, 6, 50).any(1), weight.reshape(2, 6, 50).mean(1)
        assert table["value"].to_list() == pytest.approx(np.average(any_passed, 1, mean_weight))
        assert table["n"].to_list() == [300, 300]
        assert (table["lower"] < table["upper"]).all()


def test_weak_slices_of_pass_at_k_follow_the_rows_of_each_question():
    random = np.random.default_rng(4)
    question = random.permutation(np.arange(4000) % 800)
    hard = question % 4 == 1
    ev = evaluate_scores(random.random(4000) < np.where(hard, 0.05, 0.6), cluster=question)
    weakest = ev.weak_slices({"kind": np.where(hard, "hard", "easy")}, metric="pass@3")
    assert weakest["rule"].to_list() == ["kind = hard"]
