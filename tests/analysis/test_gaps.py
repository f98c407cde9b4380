"""Gaps between slices, against R, SciPy and formulas worked by hand."""

import json
import math

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from pytest import approx  # noqa: PT013
from scipy import stats
from scipy.special import expit

import cutline
from cutline import InputError


def with_right(right, sizes, **options):
    """Slices a, b, ... in which so many rows are right."""
    correct = np.concatenate([np.arange(n) < k for k, n in zip(right, sizes, strict=True)])
    truth, by = np.arange(len(correct)) % 2 == 0, np.repeat(list("abcdef")[: len(sizes)], sizes)
    return cutline.evaluate(truth, {"m": truth == correct}, by=by, **options)


@pytest.fixture(scope="module")
def log():
    rng = np.random.default_rng(0)
    user, site = rng.integers(60, size=1200), rng.integers(4, size=1200)
    y = rng.random(1200) < 0.4
    noise = rng.normal(size=60)[user] + rng.normal(size=1200)
    p = expit((2 * y - 1) * (1.5 - 0.3 * site + noise))
    amount, kind = rng.normal(10, 3, 1200), rng.integers(3, size=1200)
    columns = {"y": y, "p": p, "user": user, "site": site, "w": rng.uniform(1, 3, 1200)}
    columns |= {"amount": amount, "guess": amount + noise * (1 + site / 4), "kind": kind}
    return pl.DataFrame(columns | {"said": np.where(noise > site / 2, 0, kind)})


@pytest.mark.parametrize("model", ["old", "new"])
@pytest.mark.parametrize("reference", [None, "b"])
def test_two_cohorts_match_procs_unpaired_delong(data, model, reference):
    expected = json.loads((data / "r/answers.json").read_text())["unpaired"][model]
    rows = pl.read_csv(data / "r/binary.csv")
    ev = cutline.evaluate("y", model, data=rows, by=np.repeat(["a", "b"], [90, 150]))
    gap = ev.gaps("roc_auc", reference=reference).row(0, named=True)
    margin = stats.t.ppf(0.975, expected["df"]) * expected["difference"] / expected["statistic"]
    assert gap["difference"] == approx(expected["difference"])
    assert gap["p_value"] == gap["p_adjusted"] == approx(expected["p_value"], rel=1e-9)
    assert gap["upper"] - gap["difference"] == approx(margin)


def test_limits_combine_each_slices_own():
    right, sizes = [10, 45, 70], [40, 50, 100]
    gap = with_right(right, sizes, level=0.9).gaps("accuracy").row(0, named=True)
    a, b, c = (stats.binomtest(k, n).proportion_ci(0.9) for k, n in zip(right, sizes, strict=True))
    assert (gap["slice"], gap["value"], gap["reference_value"]) == ("a", 0.25, approx(0.8))
    above = math.hypot(a.high - 0.25, (0.9 - b.low) / 2, (0.7 - c.low) / 2)
    below = math.hypot(0.25 - a.low, (b.high - 0.9) / 2, (c.high - 0.7) / 2)
    assert (gap["lower"], gap["upper"]) == approx((-0.55 - below, -0.55 + above))


def test_a_ratios_limits_solve_fiellers_equation():
    gap = with_right([30, 45], [60, 50]).gaps("accuracy", reference="b").row(0, named=True)
    a, b = (stats.binomtest(k, n).proportion_ci() for k, n in [(30, 60), (45, 50)])
    low, high = gap["ratio_lower"], gap["ratio_upper"]
    assert 0.5 - low * 0.9 == approx(math.hypot(0.5 - a.low, low * (b.high - 0.9)))
    assert high * 0.9 - 0.5 == approx(math.hypot(a.high - 0.5, high * (0.9 - b.low)))


def test_the_interval_at_one_minus_p_ends_at_zero():
    right, sizes = [20, 40, 75], [40, 50, 100]
    p = with_right(right, sizes).gaps("accuracy")["p_value"][0]
    assert 0 < p < 0.01
    assert with_right(right, sizes, level=1 - p).gaps("accuracy")["upper"][0] == approx(0, abs=2e-3)


@pytest.mark.parametrize("design", [{}, {"weight": "w"}, {"cluster": "user"}], ids=str)
@pytest.mark.parametrize(
    ("columns", "names"),
    [
        (("y", "p"), "roc_auc selection_rate f1 log_loss"),
        (("amount", "guess"), "rmse median_ae"),
        (("kind", "said"), "accuracy f1_macro"),
    ],
)
def test_intervals_tests_and_verdicts_agree(log, columns, names, design):
    ev = cutline.evaluate(*columns, data=log, by="site", **design)
    for reference in (None, 1):
        table = ev.gaps(names.split(), reference=reference)
        assert len(table) == len(names.split()) * (3 if reference else 4)
        for gap in table.iter_rows(named=True):
            assert gap["lower"] < gap["value"] - gap["reference_value"] < gap["upper"]
            assert gap["ratio_lower"] < gap["value"] / gap["reference_value"] < gap["ratio_upper"]
            assert (gap["lower"] <= 0 <= gap["upper"]) == (gap["p_value"] >= 0.05)
            assert (gap["ratio_lower"] <= 1 <= gap["ratio_upper"]) == (gap["p_value"] >= 0.05)
            assert (gap["verdict"] == "cannot tell") == (gap["p_adjusted"] >= 0.05)


def test_clusters_that_span_slices_give_the_paired_interval():
    rng = np.random.default_rng(0)
    errors = 20 + 3 * rng.normal(size=400) + rng.normal(size=(3, 400))
    design = {"by": np.repeat(range(3), 400), "cluster": np.tile(range(400), 3)}
    ev = cutline.evaluate(np.zeros(1200), errors.ravel(), task="regression", **design)
    for reference, theirs in [(1, errors[1]), (None, errors[1:].mean(axis=0))]:
        gap = ev.gaps("mae", reference=reference).row(0, named=True)
        low, high = stats.ttest_rel(errors[0], theirs).confidence_interval()
        assert 1 <= (gap["upper"] - gap["lower"]) / (high - low) < 1.15


@pytest.mark.parametrize("design", [{}, {"cluster": "user"}], ids=str)
def test_on_disk(log, tmp_path, design):
    log.write_parquet(path := tmp_path / "log.parquet")
    memory, disk = (
        cutline.evaluate("y", "p", data=path, by="site", memory=size, **design).gaps(
            ["roc_auc", "recall"], reference=0
        )
        for size in (None, "16KB")
    )
    assert_frame_equal(memory, disk)


def test_small_slices_are_no_part_of_the_mean_and_only_exact_tests_judge_them():
    ev = with_right([90, 80, 0, 1], [100, 100, 8, 2])
    accuracy, f1 = ev.gaps("accuracy"), ev.gaps("f1")
    assert accuracy["reference_value"].to_list() == approx([0.8, 0.9, 0.85, 0.85])
    assert accuracy["verdict"].to_list()[2:] == ["worse", "cannot tell"]
    assert f1["p_value"].is_nan().to_list() == [False, False, True, True]
    assert "not tested" in str(ev.show("gaps", "f1"))


def test_a_slice_with_no_value_spoils_no_other():
    by = np.repeat(list("abc"), 40)
    truth = (np.arange(120) % 2 == 0) & (by != "c")
    ev = cutline.evaluate(truth, truth & (by == "a"), by=by)
    assert ev.gaps("recall")["verdict"].to_list() == ["better", "worse", "cannot tell"]
    assert ev.gaps("recall", reference="c")["p_value"].is_nan().all()
    assert ev.gaps("recall", reference="b")["ratio_upper"][0] == math.inf


def test_refusals():
    ev = with_right([9, 8], [10, 10])
    with pytest.raises(InputError, match="reference cannot be"):
        ev.gaps(reference="z")
    with pytest.raises(InputError, match="is a total"):
        ev.gaps("tp")
    with pytest.raises(InputError, match="two slices"):
        cutline.evaluate([0, 1], [0, 1]).gaps()
    with pytest.raises(InputError, match="upper bound"):
        ev.gate(require="gap(recall)>=0.1")
    with pytest.raises(InputError, match="only the gate"):
        cutline.evaluate([0, 1], [0.2, 0.7]).choose_threshold(require="gap(recall)<=0.1")


@pytest.mark.parametrize(
    ("require", "verdict"),
    [
        ("gap(accuracy)<=15%", "pass"),
        ("gap(accuracy, b)<=0.11", "inconclusive"),
        ("gap(accuracy, b)<=0.09", "fail"),
        ("gap(accuracy, a) <= 0.09", "fail"),
        ("ratio(accuracy, b)>=0.8", "pass"),
        ("ratio(accuracy, b)>=0.88", "inconclusive"),
        ("ratio(accuracy, a)<=1.1", "fail"),
    ],
)
def test_the_gate_bounds_a_gap(require, verdict):
    ev = with_right([800, 900], [1000, 1000])
    assert ev.gate(require=require).verdict == verdict
    assert ev.gate(require=require, observed=True).passed == (verdict != "fail")


def test_a_reference_may_have_signs_in_its_name(log):
    ev = cutline.evaluate("y", "p", data=log, by="amount", bins={"amount": [9, 11]})
    gate = ev.gate(require=f"gap(recall, {ev.slices[1]})<=0.3")
    assert gate.passed
    assert set(gate.table()["slice"]) == set(ev.slices[::2])


def test_the_command(cli, log, tmp_path):
    log.write_csv(path := tmp_path / "log.csv")
    command = ["gaps", str(path), "--truth", "y", "--pred", "p", "--by", "site", "--reference", "0"]
    assert "ROC AUC is worse in 3 and 2 than in 0." in cli(*command)[1]
    assert "0 그룹보다 나쁩니다" in cli(*command, "--lang", "ko")[1]


@pytest.mark.parametrize("metric", ["rmse", "mae", "mean_error"])
def test_small_slices_that_drew_none_of_the_tail_are_no_gap(metric):
    rng, alarms = np.random.default_rng(5), 0
    for _ in range(20):
        claims = (rng.random(2000) < 0.08) * rng.exponential(12, 2000)
        ev = cutline.evaluate(claims, 1 + rng.random(2000) / 5, by=rng.geometric(0.25, 2000))
        alarms += (ev.gaps(metric)["verdict"] != "cannot tell").any()
    assert alarms <= 2


@pytest.mark.parametrize(("factor", "verdict"), [(0.1, "better"), (10, "worse")])
def test_a_small_slice_with_errors_of_another_size_is_still_found(factor, verdict):
    rng, by = np.random.default_rng(0), np.repeat([0, 1, 2], [60, 1000, 1000])
    errors = rng.lognormal(0, 1, len(by)) * np.where(by == 0, factor, 1)
    ev = cutline.evaluate(errors, np.zeros(len(by)), by=by)
    assert ev.gaps("mae", reference=1)["verdict"].to_list() == [verdict, "cannot tell"]


def test_messages_name_the_real_obstacle():
    with pytest.raises(InputError, match="every row is in 'a'"):
        with_right([5], [10]).gaps()
    two = with_right([90, 50], [100, 100])
    with pytest.raises(InputError, match="reference cannot be 'A'"):
        two.gaps(reference="A")
    assert str(two.show("gaps", "accuracy")).startswith("Accuracy is worse in b than in a.\n\n")
    silent = cutline.evaluate([1, 0] * 40, [0] * 40 + [1, 0] * 20, by=["a"] * 40 + ["b"] * 40)
    assert "Precision is undefined in a" in str(silent.show("gaps", "precision", reference="a"))


def test_slices_that_cannot_be_tested_are_shown_from_the_largest():
    by = np.append(np.arange(100), [99] * 5)
    screen = str(cutline.evaluate(by + 0.5, by * 1.1, by=by).show("gaps"))
    assert "\n99 " in screen
    assert "the largest slices" in screen


def test_two_slices_are_named_against_each_other():
    ev = cutline.evaluate([0, 1, 1, 0] * 40, [0, 1, 0, 0] * 40, by=["north"] * 80 + ["south"] * 80)
    screen = str(ev.show("gaps", "recall"))
    assert "Recall: cannot tell north from south with these rows." in screen
    assert "mean" not in screen
    assert "cannot tell south from north" in str(ev.show("gaps", "recall", reference="north"))


def test_a_gate_takes_the_missing_slice_by_its_korean_name():
    ev = cutline.evaluate([0, 1] * 60, [0.2, 0.9] * 60, by=["a"] * 60 + [None] * 60)
    english, korean = (
        ev.gate(candidate="model", require=f"gap(recall, {name})<=0.5").table()["slice"].to_list()
        for name in ("(missing)", "(결측)")
    )
    assert english == korean
