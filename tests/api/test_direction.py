"""Scores where low means positive, and ordered categories."""

import json
import pickle
import re
import shlex
from unicodedata import normalize

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score

import cutline
from cutline import InputError

RNG = np.random.default_rng(0)
Y = RNG.random(400) < 0.4
X = (5 - 1.8 * Y + RNG.normal(size=400)).round(1)  # with ties
P = 1 / (1 + np.exp(0.5 - Y - RNG.normal(size=400)))
SITE = RNG.choice(["a", "b"], 400)
GRADES = ["none", "mild", "moderate", "severe"]
RANK = np.digitize(-X, [-5.5, -4.5, -3.5])
GRADE = np.array(GRADES)[RANK]


def pair(**options):
    def of(x, at, **more):
        return cutline.evaluate(Y, {"x": x, "p": P}, threshold={"x": at}, **more, **options)

    return of(X, 3.6, direction={"x": "lower"}), of(-X, -3.6)


def mirrored(table):
    """A table of -x, as it should read for x."""
    own = [name for name in ("threshold", "score", "best_observed") if name in table.columns]
    if not own:
        return table
    return table.with_columns(pl.col(own) * pl.when(pl.col("model") == "x").then(-1).otherwise(1))


DESIGNS = [
    {},
    {"by": SITE},
    {"weight": 1 + P},
    {"cluster": np.arange(400) // 2},
    {"prevalence": 0.1},
]


@pytest.mark.parametrize("design", DESIGNS, ids=lambda design: "".join(design))
def test_tables_equal_those_of_the_negated_scores(design):
    lower, negated = pair(**design)
    for ask in (
        lambda ev: ev.metrics(["roc_auc", "recall", "average_precision"]),
        lambda ev: ev.confusion(),
        lambda ev: ev.compare("roc_auc"),
        lambda ev: ev.thresholds(),
        lambda ev: ev.curve("roc", band=True),
        lambda ev: ev.curve("pr", points=30),
        lambda ev: ev.predictions(),
        lambda ev: ev.worst(),
        lambda ev: ev.gate("p", "x", "roc_auc", require="recall>=0.5").table(),
    ):
        assert_frame_equal(ask(lower).drop("direction", strict=False), mirrored(ask(negated)))


def test_a_score_at_the_threshold_is_positive():
    lower, _ = pair()
    at = np.unique(X)
    assert lower.thresholds(at, model="x")["tp"].to_list() == [
        (Y & (each >= X)).sum() for each in at
    ]
    assert lower.predictions(4.0, model="x")["predicted"].to_list() == (X <= 4).tolist()
    assert "score ≤ 3.6" in str(lower)
    assert "≤ 3.6" in str(lower.show("thresholds", at=3.6, model="x"))
    assert lower.scores_by_class(model="x")["median"].to_list() == [
        np.median(X[~Y]),
        np.median(X[Y]),
    ]


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.uint64, np.float32])
def test_any_type_of_number_is_turned_round(dtype):
    ev = cutline.evaluate([1, 1, 0, 0], np.array([0, 2, 3, 127], dtype), direction="lower")
    assert ev.metric("roc_auc").value == 1
    assert ev.thresholds()["threshold"].to_list() == [127, 3, 2, 0]


def test_a_shortened_threshold_flags_the_same_rows():
    ev = cutline.evaluate([1, 0, 1], [0.1234567, 0.9876543, 0.5555555], direction="lower")
    assert re.findall(r"≤ (\S+)", str(ev.show("thresholds"))) == ["0.9877", "0.5556", "0.1235"]


@pytest.mark.parametrize("goal", [{"require": "recall>=0.8"}, {"cost": {"fp": 1, "fn": 3}}])
def test_a_choice_and_its_saved_rule(goal, tmp_path):
    lower, negated = pair()
    choice, other = (ev.choose_threshold(**goal, model="x") for ev in (lower, negated))
    assert (choice.threshold, choice.best_observed) == (-other.threshold, -other.best_observed)
    assert (choice.stability.lower, choice.expected) == (-other.stability.upper, other.expected)
    assert f"Threshold ≤ {choice.threshold:g}" in str(pickle.loads(pickle.dumps(choice)))
    rule = cutline.load(choice.save(tmp_path / "rule.json"))
    assert rule.predict(X).tolist() == (choice.threshold >= X).tolist()
    again = cutline.evaluate(Y, X, direction="lower", threshold=choice)
    assert again.metric("tp").value == lower.thresholds(choice)["tp"][0] == choice.counts.tp
    with pytest.raises(InputError, match="chosen with direction='lower'"):
        cutline.evaluate(Y, X, threshold=choice)


def test_a_failed_choice_is_no_threshold():
    failed = cutline.evaluate(Y, P).choose_threshold(require="precision>=0.999")
    with pytest.raises(InputError, match="failed choose_threshold"):
        cutline.evaluate(Y, P, threshold=failed)


def test_costs_abstention_and_calibration(tmp_path):
    lower, negated = pair()
    tables = [ev.compare(cost={"fp": 1, "fn": 2}) for ev in (lower, negated)]
    assert tables[0]["first_threshold"][0] == -tables[1]["first_threshold"][0] > 0
    band, other = (ev.choose_abstention("accuracy>=0.88", model="x") for ev in (lower, negated))
    assert (
        cutline.load(band.save(tmp_path / "b.json")).predict(X).tolist()
        == other.predict(-X).tolist()
    )
    assert f"Positive up to {band.table()['positive_up_to'][0]:g}, negative above" in str(band)
    fit, other = (ev.calibrate("platt", model="x") for ev in (lower, negated))
    assert fit.parameters["slope"] == -other.parameters["slope"] < 0
    assert cutline.load(fit.save(tmp_path / "c.json")).apply(X).tolist() == other.apply(-X).tolist()


def test_only_a_regressor_takes_a_direction():
    features = X[:, None]
    health = LinearRegression().fit(features, ~Y)
    ev = cutline.evaluate_fitted(health, features, Y, direction="lower")
    assert ev.metric("roc_auc").value == pytest.approx(roc_auc_score(Y, -X))
    ev = cutline.cross_evaluate(Ridge(), -features, Y.astype(int), direction="lower")
    assert ev.metric("roc_auc").value < 0.5
    with pytest.raises(InputError, match="regressor's values"):
        cutline.evaluate_fitted(
            LogisticRegression().fit(features, Y), features, Y, direction="lower"
        )


def test_p_values_are_not_probabilities():
    ev = cutline.evaluate(Y, 1 - P, direction="lower")
    assert ev.metrics()["metric"].to_list() == ["roc_auc", "average_precision"]
    with pytest.raises(InputError, match='direction is "lower"'):
        ev.metric("log_loss")


@pytest.mark.parametrize(
    ("truth", "pred", "options", "message"),
    [
        (Y, P, {"direction": "lower", "scale": "probability"}, "1 − probability"),
        (Y, np.c_[P, 1 - P], {"direction": "lower"}, "one score a row"),
        (X, X, {"direction": "lower"}, "this one is regression"),
        (Y, X, {"direction": "low"}, "direction"),
        (Y, GRADE, {}, "categories="),
        (Y, pd.Categorical(GRADE), {}, "categories="),
        (Y, GRADE, {"categories": GRADES[1:]}, "outside its categories.*'none'"),
        (Y, GRADE, {"categories": set(GRADES)}, "lowest to highest"),
        (Y, GRADE, {"categories": GRADES, "threshold": 2}, "not one of"),
        (Y, GRADE, {"categories": GRADES, "threshold": 0.5}, "not one of"),
        (Y, pd.Categorical(RANK, [3, 2, 1, 0], ordered=True), {}, "rising order"),
    ],
)
def test_refusals(truth, pred, options, message):
    with pytest.raises(InputError, match=message):
        cutline.evaluate(truth, pred, **options)


def test_the_caution_says_which_way_to_turn():
    assert 'pass direction="lower"' in cutline.evaluate(Y, X).cautions()[0]
    assert "is right for it" in cutline.evaluate(Y, -X, direction="lower").cautions()[0]


@pytest.mark.parametrize("metrics", [None, ["recall"]])
@pytest.mark.parametrize(
    ("scores", "options", "flagged"),
    [
        (X, {"direction": "lower", "threshold": 3.6}, X <= 3.6),
        (GRADE, {"categories": GRADES, "threshold": "moderate"}, RANK >= 2),
    ],
)
def test_accumulating(metrics, scores, options, flagged):
    accumulator = cutline.Accumulator(metrics, **options)
    for rows in np.array_split(np.arange(400), 40):
        accumulator.update(Y[rows], scores[rows])
    assert accumulator.result().metric("recall").value == flagged[Y].mean()


ORDERED = pd.Categorical(GRADE, GRADES, ordered=True)


@pytest.mark.parametrize(
    "grades", [ORDERED, pl.Series(GRADE, dtype=pl.Enum(GRADES)), pa.array(ORDERED)]
)
def test_ordered_types_are_scores(grades):
    ev = cutline.evaluate(Y, grades)
    assert ev.metric("roc_auc").value == cutline.evaluate(Y, RANK).metric("roc_auc").value
    assert ev.thresholds()["category"].to_list() == GRADES
    assert ev.thresholds("moderate")["tp"][0] == (Y & (RANK >= 2)).sum()
    assert "score ≥ mild" in str(cutline.evaluate(Y, grades, threshold="mild"))


def test_ordered_labels_stay_labels():
    labels = pd.Categorical(["no", "yes", "yes"], ["no", "yes"], ordered=True)
    assert cutline.evaluate(["no", "yes", "no"], labels).metric("fp").value == 1
    three = pd.Categorical(["no", "yes", "maybe"], ["no", "maybe", "yes"], ordered=True)
    assert cutline.evaluate(["no", "yes", "no"], three).metric("roc_auc").value == 1


def test_a_rule_takes_the_names_of_categories(tmp_path):
    ev = cutline.evaluate(Y, GRADE, categories=GRADES[::-1], direction="lower")
    choice = ev.choose_threshold("f1")
    assert f"Threshold ≤ {choice.category}" in str(choice)
    rule = cutline.load(choice.save(tmp_path / "rule.json"))
    assert rule.predict(GRADE).tolist() == (GRADES.index(choice.category) <= RANK).tolist()
    with pytest.raises(InputError, match="At row 1, the score 'grave'"):
        rule.predict(["mild", "grave"])


def test_spaces_and_the_form_of_hangul_do_not_change_a_category(tmp_path, data):
    grades, typed = ["정상", "경증", "중증"], normalize("NFD", " 경증 ")
    assert cutline.evaluate([0, 1, 1], grades, categories=grades, threshold=typed).metric("tp") == 2
    content = (data / "rules" / "v2-categories.json").read_text("utf-8")
    (tmp_path / "rule.json").write_text(normalize("NFD", content), "utf-8")
    assert cutline.load(tmp_path / "rule.json").predict([typed, "중증"]).tolist() == [0, 1]


@pytest.mark.parametrize("save", ["to_parquet", "to_feather"])
def test_applying_a_rule_keeps_the_order(save, tmp_path, data, cli):
    grades = pd.Categorical(["중증", "정상"], ["정상", "경증", "중증"], ordered=True)
    getattr(pd.DataFrame({"y": [1, 0], "grade": grades}), save)(tmp_path / "in")
    rule, out = data / "rules" / "v2-categories.json", tmp_path / "out"
    assert cli("apply", rule, tmp_path / "in", "--pred", "grade", "--output", out)[0] == 0
    assert getattr(pd, save.replace("to_", "read_"))(out)["grade"].dtype == grades.dtype
    assert cutline.evaluate("y", "grade", data=out).metric("roc_auc") == 1


@pytest.mark.parametrize("save", ["to_parquet", "to_feather"])
def test_files_keep_the_order(save, tmp_path):
    grades = ORDERED.rename_categories(["4b", "1", "2", "3"])
    getattr(pd.DataFrame({"y": Y, "grade": grades}), save)(tmp_path / "grades")
    ev = cutline.evaluate("y", "grade", data=tmp_path / "grades")
    assert ev.thresholds()["category"].to_list() == ["4b", "1", "2", "3"]


@pytest.fixture
def csv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame({"y": Y, "x": X, "p": P, "grade": GRADE}).write_csv("study.csv")
    return "study.csv"


STATED = {
    "direction": {"x": "lower"},
    "categories": GRADES,
    "threshold": {"x": 3.6, "grade": "mild"},
}


def test_on_disk(csv):
    pl.concat([pl.read_csv(csv)] * 50).write_csv(csv)
    held, stored = (
        cutline.evaluate("y", ["x", "grade"], data=csv, memory=memory, **STATED)
        for memory in (None, "1MB")
    )
    assert stored._study.whole().store is not None
    for ask in ("thresholds", "confusion", "scores_by_class"):
        assert_frame_equal(getattr(stored, ask)(), getattr(held, ask)())


def test_the_reports_command_repeats_the_choice(csv, cli):
    ev = cutline.evaluate("y", ["x", "p", "grade"], data=csv, **STATED)
    page = ev.report("report.html").read_text("utf-8")
    sliders = json.loads(re.search(r'id="sliders"[^>]*>(.*?)</script>', page, re.DOTALL)[1])[
        "sliders"
    ]
    assert [slider["sign"] for slider in sliders] == ["≤", "≥", "≥"]
    for slider in sliders[:2]:
        words = shlex.split("recall>=0.8".join(slider["command"]))
        out = cli(*words[1:], "--format", "csv")[1]
        choice = ev.choose_threshold(require="recall>=0.8", model=words[words.index("--model") + 1])
        shown = pl.read_csv(out.encode())
        assert shown["threshold"][0] == choice.threshold
        assert shown["lower"].to_list() == pytest.approx(choice.table()["lower"].to_list())


def test_against_proc(shared):
    rows = pl.read_csv(shared / "data" / "asah.csv")
    grades = np.array(["I", "II", "III", "IV", "V"])
    wfns = pl.Series(grades[rows["wfns"].to_numpy() - 1], dtype=pl.Enum(grades))
    for positive, direction, cut_off in (("Poor", "higher", "IV"), ("Good", "lower", "III")):
        ev = cutline.evaluate(rows["outcome"], wfns, positive=positive, direction=direction)
        auc = ev.metric("roc_auc", interval="delong")
        assert [auc.value, auc.lower, auc.upper] == pytest.approx(
            [0.82367886, 0.74853489, 0.89882284]
        )
        assert ev.choose_threshold("youden").category == cut_off
