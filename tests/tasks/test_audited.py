"""A judge's scores, corrected by people's checks. Here the judge and the checks are simulated."""

import numpy as np
import polars as pl
import pytest

from cutline import InputError, evaluate_scores

ROW = np.arange(10_000)
QUALITY = np.sin(ROW) + np.sin(ROW * ROW * 0.37)
SEEN = QUALITY + 0.3 + 0.6 * np.sin(ROW * ROW * 0.11)
RIGHT, PASSED = 1.0 * (QUALITY > 0), 1.0 * (SEEN > 0)


def first(scores, rows=300):
    return np.where(np.arange(len(scores)) < rows, scores, np.nan)


def limits(estimate):
    return estimate.value, estimate.lower, estimate.upper


def mean(scores, **options):
    return limits(evaluate_scores(scores, **options).metric("mean"))


@pytest.mark.parametrize(
    ("people", "judge", "expected", "wider"),
    [  # ppi_mean_pointestimate and ppi_mean_ci of ppi-python 0.2.3
        (RIGHT, PASSED, (0.4888142, 0.4442236, 0.5334048), 1.02),
        (QUALITY, SEEN, (-0.0015852, -0.0505851, 0.0474147), 1.1),
    ],
)
def test_agrees_with_ppi_python(people, judge, expected, wider):
    value, lower, upper = mean(judge, audited=first(people))
    assert value == pytest.approx(expected[0], abs=1e-5)  # its variance divides by n − 1
    assert 1 <= (upper - lower) / (expected[2] - expected[1]) <= wider


@pytest.mark.parametrize(("lenient", "harsh", "most"), [(0.18, 0.02, 0.75), (0.7, 0.3, 1.001)])
def test_covers_and_narrows(lenient, harsh, most):
    rng, run = np.random.default_rng(1), np.arange(500 * 1_000) // 1_000
    right = rng.random(len(run)) < 0.5
    judge = right ^ (rng.random(len(run)) < np.where(right, harsh, lenient))
    chosen = np.arange(len(run)) % 1_000 < 100
    powered, alone = (
        ev.metrics("mean").drop_nulls("slice")
        for ev in (
            evaluate_scores(judge, audited=np.where(chosen, right, np.nan), by=run),
            evaluate_scores(right[chosen], by=run[chosen]),
        )
    )
    assert ((powered["lower"] <= 0.5) & (powered["upper"] >= 0.5)).mean() >= 0.93
    widths = [(table["upper"] - table["lower"]).mean() for table in (powered, alone)]
    assert widths[0] <= most * widths[1]


@pytest.mark.parametrize("people", [RIGHT, QUALITY])
@pytest.mark.parametrize(
    ("judge", "rows"), [(np.full(10_000, 0.1), 300), (-SEEN, 300), (SEEN, 19), (SEEN, 10_000)]
)
def test_a_judge_that_cannot_help_leaves_the_checked_rows_own_interval(people, judge, rows):
    assert mean(judge, audited=first(people, rows)) == pytest.approx(mean(people[:rows]))


def test_the_judges_scale_changes_nothing():
    expected = mean(SEEN, audited=first(QUALITY))
    assert mean(1e3 + SEEN / 100, audited=first(QUALITY)) == pytest.approx(expected)


def test_a_judge_that_always_agreed_may_still_err():
    ev = evaluate_scores(RIGHT, audited=first(RIGHT))
    value, lower, upper = limits(ev.metric("mean"))
    assert min(value - lower, upper - value) > 3 / 300  # the rule of three
    assert limits(ev.metric("judge_agreement")) == pytest.approx(mean(np.ones(300)))


def test_one_graded_check_bounds_nothing():
    assert mean(SEEN, audited=first(SEEN + 5, 1))[1:] == (-np.inf, np.inf)


@pytest.mark.parametrize("people", [RIGHT, QUALITY])
@pytest.mark.parametrize("design", [{}, {"weight": 1 + ROW % 3}, {"cluster": ROW // 4}])
def test_each_slice_is_its_own_evaluation(people, design):
    by = np.where(ROW >= 9_000, "unchecked", np.where(ROW % 2, "odd", "even"))
    ev, odd = evaluate_scores(SEEN, audited=first(people), by=by, **design), by == "odd"
    table = {row["slice"]: row for row in ev.metrics("mean").iter_rows(named=True)}
    alone = mean(SEEN[odd], audited=first(people)[odd], **{k: v[odd] for k, v in design.items()})
    assert [table["odd"][name] for name in ("value", "lower", "upper")] == pytest.approx(alone)
    assert np.isnan(table["unchecked"]["value"])
    assert "no row was audited" in table["unchecked"]["note"]


@pytest.mark.parametrize("people", [RIGHT, QUALITY])
def test_counts_are_copies(people):
    count = 1 + ROW % 3
    copied = mean(SEEN.repeat(count), audited=first(people).repeat(count))
    assert mean(SEEN, audited=first(people), count=count) == pytest.approx(copied)


def test_compare_and_the_gate_follow_people_where_the_judge_is_biased():
    worse = RIGHT * (ROW % 4 > 0)
    ev = evaluate_scores(
        {"old": PASSED, "new": np.maximum(PASSED, ROW % 5 == 0)},
        audited={"new": first(worse), "old": first(RIGHT)},
    )
    row = ev.compare().row(0, named=True)
    assert row["lower"] < (RIGHT - worse).mean() < row["upper"]
    assert (row["verdict"], row["method"]) == ("better", "prediction_powered")
    lost = int((RIGHT - worse)[:300].sum())
    assert (row["wins"], row["ties"], row["losses"]) == (lost, 300 - lost, 0)
    assert ev.gate("old", "new").verdict == "fail"


def test_reports_how_well_the_judge_agrees():
    ev = evaluate_scores(PASSED, audited=first(RIGHT))
    assert ev.metric("judge_agreement").value == pytest.approx((PASSED == RIGHT)[:300].mean())
    assert ev.metric("judge_agreement").method == "wilson"
    correlation = np.corrcoef(PASSED[:300], RIGHT[:300])[0, 1]
    assert f"Audited rows: 300, where its correlation with people is {correlation:.4f}" in " ".join(
        str(ev).split()
    )


def test_checks_that_were_not_drawn_at_random_are_noted():
    chosen = np.where((ROW < 600) & (SEEN < 0), QUALITY, np.nan)
    assert "drawn at random" in evaluate_scores(SEEN, audited=chosen).metric("mean").note
    assert evaluate_scores(SEEN, audited=first(QUALITY)).metric("mean").note is None


def test_a_file_with_empty_cells_and_spelled_booleans(tmp_path):
    people = pl.Series(first(RIGHT)).fill_nan(None).cast(pl.Boolean)
    pl.DataFrame({"judge": PASSED, "people": people}).write_csv(path := tmp_path / "a.csv")
    expected = mean(PASSED, audited=first(RIGHT))
    assert mean("judge", data=path, audited="people") == pytest.approx(expected)
    assert mean("judge", data=path, audited="people", drop_missing=True) == pytest.approx(expected)
    with pytest.raises(InputError, match="audited="):
        evaluate_scores("judge", data=path, audited="people", memory="100KB")


@pytest.mark.parametrize(
    ("scores", "audited", "metric", "message"),
    [
        (SEEN, first(QUALITY), "median", "mean score only"),
        (PASSED, first(RIGHT), "pass@1", "mean score only"),
        (SEEN, None, "judge_agreement", "Pass audited="),
        (SEEN, first(RIGHT, 0), "mean", "empty in every row"),
        (SEEN, RIGHT[:300], "mean", "300"),
        ([1, 0], ["good", None], "mean", "cannot be a number"),
        ([1, 0], [np.inf, None], "mean", "not finite"),
        ({"a": SEEN, "b": SEEN}, first(RIGHT), "mean", "for each model"),
        ({"a": SEEN}, {"b": first(RIGHT)}, "mean", "for each model"),
    ],
)
def test_refusals(scores, audited, metric, message):
    with pytest.raises(InputError, match=message):
        evaluate_scores(scores, audited=audited).metrics(metric)


def test_the_command_line_with_a_column_or_a_file_for_each_model(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    people = {"old": first(RIGHT)[:600], "new": first(RIGHT * (ROW % 4 > 0))[:600]}
    judge = dict.fromkeys(people, PASSED[:600])
    pl.DataFrame(judge | {"p": people["old"], "q": people["new"]}).write_csv("both.csv")
    for model, scores in people.items():
        pl.DataFrame({"id": ROW[:600], "judge": judge[model], "p": scores}).write_csv(
            f"{model}.csv"
        )
    both = "scores both.csv --score old --score new --audited"
    for command in (
        f"{both} new=q --audited old=p",
        "scores old.csv new.csv --on id --score judge --audited p",
    ):
        status, printed, _ = cli(*command.split())
        assert status == 0
        assert all(f"{mean(judge[m], audited=people[m])[0]:.4f}" in printed for m in people)
    for command in (f"{both} p", f"{both} p --audited q"):
        assert "MODEL=COLUMN" in cli(*command.split())[2]


def test_a_perfect_judges_correlation_is_shown_as_one():
    for rows in range(300, 310):
        screen = str(evaluate_scores(QUALITY[:400], audited=first(QUALITY[:400], rows)))
        assert "with people is 1.0000." in " ".join(screen.split())


@pytest.mark.parametrize("by", [None, ROW % 2])
def test_the_judges_noise_does_not_widen_a_difference_of_like_models(by):
    rng = np.random.default_rng(0)
    people = {"a": RIGHT, "b": abs(RIGHT - (rng.random(len(ROW)) < 0.05))}
    judge = {m: abs(scores - (rng.random(len(ROW)) < 0.12)) for m, scores in people.items()}
    ev = evaluate_scores(judge, audited={m: first(s, 600) for m, s in people.items()}, by=by)
    alone = evaluate_scores(
        {m: s[:600] for m, s in people.items()}, by=None if by is None else by[:600]
    ).compare()
    table, means = ev.compare(), [ev.metric("mean", model).value for model in "ab"]
    assert table["difference"][0] == pytest.approx(means[0] - means[1])
    assert table["difference"].is_between(table["lower"], table["upper"]).all()
    assert ((table["upper"] - table["lower"]) < 1.1 * (alone["upper"] - alone["lower"])).all()
    assert ((table["p_value"] < 0.05) == (table["lower"] * table["upper"] > 0)).all()
