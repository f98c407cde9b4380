import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression

import cutline
from cutline import CutlineWarning, InputError
from cutline.analysis.slices.weak import weak_slices
from cutline.cli import main
from cutline.inputs.edges import roundest_number

ROWS = 3_000
RULE = "age >= 65 and device = tablet"


@pytest.fixture(scope="module")
def log():
    rng = np.random.default_rng(1)
    age = rng.integers(4, 18, ROWS) * 5 + rng.random(ROWS).round(2) * 4
    device, y = rng.choice(["phone", "tablet", "pc"], ROWS), rng.random(ROWS) < 0.4
    weak = (age >= 65) & (device == "tablet")
    old, new = (y ^ (rng.random(ROWS) < rate) for rate in (0.05, np.where(weak, 0.7, 0.05)))
    return pl.DataFrame(
        {"age": age, "device": device, "y": y, "old": old, "new": new, "weak": weak}
    )


def evaluated(log, pred="new", **options):
    return cutline.evaluate("y", pred, data=log.drop("weak"), **options)


def test_finds_one_rule_for_one_slice(log):
    (row,) = evaluated(log, ["old", "new"]).weak_slices().to_dicts()
    assert (row["model"], row["rule"], row["n"]) == ("new", RULE, log["weak"].sum())
    assert row["lower"] < 0.3 - 0.95 < row["upper"] < 0
    assert row["difference"] == row["value"] - row["rest"]
    assert row["n_tested"] == pytest.approx(row["n"] / 3, rel=0.25)


def test_against_a_baseline(log):
    ev = evaluated(log, ["old", "new"])
    (row,) = ev.weak_slices(baseline="old").to_dicts()
    assert (row["model"], row["baseline"], row["rule"]) == ("new", "old", RULE)
    assert row["rest"] == pytest.approx(0.95, abs=0.05)
    assert ev.weak_slices(baseline="new").is_empty()


@pytest.mark.parametrize("metric", ["recall", "f1", "mcc", "roc_auc", "log_loss", "ks"])
def test_any_binary_metric(log, metric):
    scores = 0.1 + 0.5 * log["new"].to_numpy() + np.random.default_rng(2).random(ROWS) / 3
    table = cutline.evaluate(log["y"], scores).weak_slices(
        log.select("age", "device"), metric=metric
    )
    assert table["rule"].to_list() == [RULE]


def test_every_task(log):
    rng, wrong = np.random.default_rng(3), (log["y"] != log["new"]).to_numpy()
    classes, labels = rng.integers(0, 4, ROWS), rng.random((ROWS, 3)) < 0.5
    values = rng.normal(size=ROWS)
    for truth, pred, metrics in [
        (classes, (classes + wrong) % 4, [None, "f1_macro"]),
        (labels, labels ^ wrong[:, None], [None, "f1_macro"]),
        (values, values + wrong + rng.normal(size=ROWS) / 10, [None, "r2", "median_error"]),
    ]:
        for metric in metrics:
            table = cutline.evaluate(truth, pred).weak_slices(
                log.select("age", "device"), metric=metric
            )
            assert table["rule"].to_list() == [RULE]


def test_counts_stand_for_their_rows(log):
    counted = log.group_by("device", "y", "new", old=pl.col("age") >= 65, maintain_order=True).len()
    (row,) = cutline.evaluate("y", "new", data=counted, count="len").weak_slices().to_dicts()
    assert (row["rule"], row["n"]) == ("device = tablet and old = True", log["weak"].sum())


def test_copies_within_a_cluster_are_no_evidence():
    rng, alarms = np.random.default_rng(4), np.zeros(2)
    cluster = np.arange(1_200) // 20
    for _ in range(15):
        features, right = rng.normal(size=(60, 3))[cluster], (rng.random(60) < 0.8)[cluster]
        truth = rng.random(1_200) < 0.5
        for index, ids in enumerate([None, cluster]):
            alarms[index] += (
                len(cutline.evaluate(truth, truth == right, cluster=ids).weak_slices(features)) > 0
            )
    assert alarms[0] >= 12
    assert alarms[1] <= 2


def test_noise_is_seldom_reported():
    rng = np.random.default_rng(5)
    evaluations = (cutline.evaluate(*rng.random((2, 600)) < 0.5) for _ in range(60))
    assert sum(len(ev.weak_slices(rng.normal(size=(600, 4)))) > 0 for ev in evaluations) <= 3


GRADES = pd.CategoricalDtype(["low", "mid", "high", "top"], ordered=True)
DAY = np.datetime64("2026-03-01T00:00:00") + np.arange(ROWS) * 200


@pytest.mark.parametrize(
    ("values", "weak", "rule"),
    [
        (np.where(np.arange(ROWS) % 9, np.arange(ROWS) / 7, np.nan), np.isnan, "x is missing"),
        (np.tile(["a", "b", None], 1_000), pd.isna, "x is missing"),
        (np.arange(ROWS) % 6, lambda x: x <= 1, "x <= 1"),
        (np.arange(ROWS) % 6, lambda x: (x == 2) | (x == 3), "2 <= x <= 3"),
        (np.float32(np.arange(ROWS) % 5) / 10, lambda x: x == np.float32(0.1), "x = 0.1"),
        (np.linspace(-1, 1, ROWS), lambda x: (x >= 0.2) & (x < 0.35), "0.2 <= x < 0.35"),
        (np.append(np.linspace(0, 9, ROWS - 99), [np.inf] * 99), lambda x: x >= 7, "x >= 7"),
        (pd.Series(["top", "low", "high", "mid"] * 750, dtype=GRADES), lambda x: x >= "high", "x >= high"),
        (DAY, lambda x: x.astype("M8[D]") == np.datetime64("2026-03-05"), "2026-03-05 <= x < 2026-03-06"),
    ],
)  # fmt: skip
def test_kinds_of_column(values, weak, rule):
    truth, wrong = np.random.default_rng(6).random(ROWS) < 0.5, np.asarray(weak(values))
    table = cutline.evaluate(truth, truth ^ wrong).weak_slices({"x": values})
    assert table.select("rule", "n").rows() == [(rule, wrong.sum())]


def test_roundest_number():
    pairs = [(61.2, 68), (-3, 2), (0.123, 0.1301), (-870, -690), (1, 1)]
    assert [roundest_number(*pair) for pair in pairs] == [65, 0, 0.13, -700, 1]


def test_many_columns_are_screened(log):
    noise = np.random.default_rng(7).normal(size=(60, ROWS))
    features = {f"x{k}": x for k, x in enumerate(noise)} | log.select("age", "device").to_dict()
    with pytest.warns(CutlineWarning, match="columns are many"):
        assert evaluated(log).weak_slices(features)["rule"].to_list() == [RULE]


def test_command_passes_over_ids_and_keeps_rows_aligned(log, tmp_path, capfd):
    row = pl.int_range(ROWS)
    log.drop("weak").with_columns(
        y=pl.when(row % 50 > 0).then("y"),
        row=row,
        note=pl.format("call {}", row),
        broken=pl.when(row == 7).then(pl.lit("oops")).otherwise((row / 7).cast(pl.String)),
    ).write_csv(path := tmp_path / "log.csv")
    command = ["weak-slices", str(path), "--truth", "Y", "--pred", "new", "--baseline", "old"]
    assert main([*command, "--drop-missing"]) == 0
    out = capfd.readouterr().out
    assert f"new loses to old on Accuracy where {RULE}." in out
    assert "Searched: age and device." in out
    assert "free text: row and note." in out
    assert "see why): broken." in out
    assert main([*command, "--drop-missing", "--lang", "ko", "--feature", "device"]) == 0
    assert "다음 조건에서 old 모델보다 나쁩니다: device = tablet" in capfd.readouterr().out


def test_cross_validation_takes_its_features():
    X = np.random.default_rng(8).normal(size=(900, 2))
    y = (X[:, 0] > 0) ^ (X[:, 1] >= 1)
    table = cutline.cross_evaluate(LogisticRegression(), X, y, cv=3).weak_slices(X)
    assert table.select("rule", "n").row(0) == ("x1 >= 1", (X[:, 1] >= 1).sum())


def test_too_few_rows():
    screen = cutline.evaluate([0, 1, 1], [0, 1, 0]).show("weak_slices", {"x": [1, 2, 3]})
    assert "too little data to search" in str(screen)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "prevalence"}, "no better direction"),
        ({"metric": "fp"}, "number of rows"),
        ({"features": ["agee"]}, "Did you mean 'age'"),
        ({"features": {"x": [1, 2]}}, "has 2 rows"),
        ({"features": []}, "No feature"),
        ({"baseline": "new"}, "needs another model"),
    ],
)
def test_refusals(log, options, message):
    with pytest.raises(InputError, match=message):
        evaluated(log).weak_slices(**options)


def test_needs_the_rows_as_they_were(log, tmp_path):
    with pytest.raises(InputError, match="no unused columns"):
        pickle.loads(pickle.dumps(evaluated(log))).weak_slices()
    ev = cutline.evaluate("y", "new", data=(frame := log.to_pandas()))
    frame.index = frame.index[::-1]
    with pytest.raises(InputError, match="have changed"):
        ev.weak_slices()
    pl.concat([log] * 20).write_parquet(path := tmp_path / "log.parquet")
    with pytest.raises(InputError, match="every row in memory"):
        cutline.evaluate("y", "new", data=path, memory="1MB").weak_slices()


@pytest.mark.parametrize("classes", [True, False])
def test_another_models_predictions_are_searched_only_when_named(classes):
    rng = np.random.default_rng(0)
    signal = rng.random(ROWS)
    y = rng.random(ROWS) < signal if classes else signal + rng.normal(0, 0.2, ROWS)
    columns = {"y": y, "p": signal, "old": signal**1.2, "share": rng.random(ROWS)}
    ev = cutline.evaluate("y", "p", data=columns | {"size": 100 * signal})
    screen = str(ev.show("weak_slices"))
    assert "Searched: share and size." in screen
    assert "look like another model's output: old." in screen
    assert "Searched: old." in str(ev.show("weak_slices", "old"))


def test_unclear_dates_are_not_called_ids_and_durations_keep_their_unit():
    rows = np.arange(600)
    times = [f"02.03.2026 {row // 60:02}:{row % 60:02}" for row in rows]
    wait = pl.Series((rows * 3000).astype("timedelta64[ms]"))
    data = pl.DataFrame(
        {"y": rows % 2, "p": (rows + (rows >= 400)) % 2, "time": times, "wait": wait}
    )
    ev = cutline.evaluate("y", "p", data=data)
    screen = str(ev.show("weak_slices"))
    assert "could not be read (name one to see why): time" in screen
    assert "wait >= 1200 s" in screen
    with pytest.raises(InputError, match="the day or the month first"):
        ev.weak_slices("time")


def searched(data, pred="p"):
    return weak_slices(cutline.evaluate("y", pred, data=data)._study).columns


@pytest.mark.parametrize("intercept", [0, -4])
@pytest.mark.parametrize("names", [[0, 1], ["no", "yes"]])
def test_logits_and_labels_are_predictions_but_risk_factors_are_not(intercept, names):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(6, ROWS))
    logit = intercept + 0.8 * x.sum(axis=0)
    y, rival = rng.logistic(size=ROWS) < logit, logit + rng.normal(0, 0.7, ROWS)
    features = {"age": 50 + 8 * x[0], "z": x[1], "smoker": (x[2] > 0.5) * 1}
    predictions = {
        "old": 5 * rival,
        "log_p": -np.logaddexp(0, -rival),
        "v1": np.take(names, rival > 0),
        "v2": rival > -0.5,
        "stump": np.where(rival > 0, y[rival > 0].mean(), y[rival <= 0].mean()),
        "weak_logit": x[3],
    }
    data = {"y": np.take(names, y), "p": 1 / (1 + np.exp(-logit))}
    assert searched(data | features | predictions) == tuple(features)


def test_predicted_classes_are_predictions():
    rng = np.random.default_rng(2)
    pets, y = np.array(["cat", "dog", "eel"]), rng.integers(3, size=ROWS)
    p, old = (np.where(rng.random(ROWS) < right, y, rng.permutation(y)) for right in (0.9, 0.3))
    data = {"y": pets[y], "p": pets[p], "old": pets[old], "site": rng.integers(3, size=ROWS)}
    assert searched(data) == ("site",)


def test_probabilities_of_a_rare_class_are_predictions_despite_a_low_r2():
    rng = np.random.default_rng(3)
    x, noise = rng.normal(size=(2, ROWS))
    p, old = 1 / (1 + np.exp(3.5 - x)), 1 / (1 + np.exp(3.5 - 2 * x - 0.5 * noise))
    data = {"y": rng.random(ROWS) < p, "p": p, "old": old, "fee": rng.random(ROWS) / 10}
    assert searched(data) == ("fee",)


@pytest.mark.parametrize("classes", [True, False])
def test_columns_that_give_away_the_truth_are_searched_only_when_named(classes):
    rng = np.random.default_rng(4)
    age = rng.normal(50, 8, ROWS)
    amount = age + rng.normal(0, 2, ROWS)
    grade = np.digitize(amount, [45, 55, 60])
    leaks = {"grade": grade, "word": np.take([*"cadb"], grade), "rest": 1000 - amount}
    if classes:
        leaks["refund"] = np.where(grade > 1, rng.random(ROWS), np.nan)
    y, p = (grade > 1, age > 54) if classes else (amount, age + 1)
    features = {"months": 12 * age, "site": rng.choice([*"ab"], ROWS), "band": age // 10}
    data = {"y": y, "p": p} | features | leaks
    assert searched(data) == tuple(features)
    ev = cutline.evaluate("y", "p", data=data)
    assert "give away the truth: grade, word" in str(ev.show("weak_slices"))
    assert "Searched: grade." in str(ev.show("weak_slices", "grade"))


def test_another_models_scores_are_not_searched(tmp_path):
    rng = np.random.default_rng(0)
    english = rng.random(2_000) < 0.7
    base = rng.random(2_000) < np.where(english, 0.8, 0.45)
    tuned = base ^ (rng.random(2_000) < 0.15)
    pl.DataFrame({"base": base, "tuned": tuned, "english": english}).write_csv(tmp_path / "a.csv")
    with pytest.warns(cutline.CutlineWarning, match="look like .*: tuned"):
        weak = cutline.evaluate_scores("base", data=tmp_path / "a.csv").weak_slices()
    assert [rule.split()[0] for rule in weak["rule"]] == ["english"]


def test_a_trend_of_rankings_counts_queries():
    query = np.arange(120) // 3
    ev = cutline.evaluate([1, 0, 0] * 40, np.sin(np.arange(120)), query=query, by=query // 10)
    assert "Queries (tallest bar: 10)" in [
        t.get_text() for t in ev.plot("trend").get_legend().texts
    ]


@pytest.mark.parametrize("threshold", [0.5, 0.05])
def test_with_rare_positives_the_broken_slice_is_found_and_not_the_risky_one(threshold):
    random = np.random.default_rng(0)
    broken, risky = random.random((2, 20_000)) < 0.15
    logits = random.normal(-5.2, 1.9, 20_000) + 2 * risky
    truth = random.random(20_000) < 1 / (1 + np.exp(-logits))
    scores = 1 / (1 + np.exp(-np.where(broken, random.permutation(logits), logits)))
    ev = cutline.evaluate(truth, scores, threshold=threshold)
    found = ev.weak_slices({"broken": broken, "risky": risky})
    assert found.select("metric", "rule").rows() == [("roc_auc", "broken = True")]


def rare_classes(classes=2, shift=0.0, seed=0):
    """The true probabilities of rare classes, but for a shift of the logits at site c."""
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, 15_000))
    site = random.choice([*"abcde"], len(x))
    logits = np.c_[0 * x, 2 * x - 4.5, x + z - 4][:, :classes]
    truth = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    logits[site == "c", 1:] += shift
    p = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    return truth, p[:, 1] if classes == 2 else p, {"x": x, "z": z, "site": site}


@pytest.mark.parametrize("classes", [2, 3])
def test_a_range_of_a_strong_predictor_is_not_weak_for_the_true_model(classes):
    runs = [rare_classes(classes, seed=seed) for seed in range(6)]
    assert not any(len(cutline.evaluate(y, p).weak_slices(features)) for y, p, features in runs)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("shift", [-1.5, 1.5])
def test_a_slice_whose_scores_all_shift_is_found(classes, shift):
    truth, p, features = rare_classes(classes, shift)
    ev = cutline.evaluate(truth, p)
    (row,) = ev.weak_slices(features).rows(named=True)
    assert (row["metric"], row["rule"]) == ("oe_ratio", "site = c")
    inside, rare = features["site"] == "c", p if classes == 2 else 1 - p[:, 0]
    ratio = (truth[inside] > 0).sum() / rare[inside].sum()
    assert row["value"] == pytest.approx(ratio, rel=0.3)  # it is of a third of these rows
    screen = str(ev.show("weak_slices", features))
    assert "worse on O/E ratio where site = c" in screen
    assert ("all the classes but the largest" in screen) == (classes == 3)


def test_labels_with_one_dominant_class_get_balanced_accuracy():
    truth, p, features = rare_classes(3)
    assert "Balanced accuracy" in str(
        cutline.evaluate(truth, p.argmax(1)).show("weak_slices", features)
    )


def test_computed_fractions_get_round_edges_between_them():
    random = np.random.default_rng(0)
    leaf = random.choice(np.array([2, 9, 23, 61]) / 93, 4000)
    truth = random.random(4000) < 0.5
    labels = truth ^ (random.random(4000) < np.where(leaf > 0.2, 0.4, 0.05))
    assert cutline.evaluate(truth, labels).weak_slices({"tree": leaf})["rule"][0] == "tree >= 0.2"
