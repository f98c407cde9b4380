"""Results at a stated prevalence, and intervals that take it as known."""

import pickle

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import binomtest
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression

import cutline
from cutline import InputError

RNG, ROWS, RARE = np.random.default_rng(16), 600, 0.02
Y = RNG.random(ROWS) < 0.45
A, B = (1 / (1 + np.exp(1 - 2 * Y - RNG.normal(size=ROWS))) for _ in range(2))
DATA = pl.DataFrame(
    {
        "y": Y,
        "a": A,
        "b": B,
        "weight": RNG.lognormal(0, 0.5, ROWS),
        "count": RNG.integers(1, 4, ROWS),
        "cluster": RNG.integers(80, size=ROWS),
        "by": RNG.choice(["north", "south"], ROWS),
    }
)
UNMOVED = ["recall", "specificity", "roc_auc", "lr_positive", "ks", "balanced_accuracy"]
MOVED = ["precision", "accuracy", "f1", "fp", "average_precision", "brier", "f1_macro"]
DESIGNS = [{}, {"weight": "weight", "count": "count"}, {"cluster": "cluster", "by": "by"}]


def reweighting(weight=1.0):
    own = np.average(Y, weights=weight * np.ones(ROWS))
    return weight * np.where(Y, RARE / own, (1 - RARE) / (1 - own))


def widths(table):
    return (table["upper"] - table["lower"]).to_numpy()


def test_values_are_those_of_the_reweighted_rows_in_every_slice():
    ev = cutline.evaluate("y", "a", data=DATA, weight="weight", by="by", prevalence=RARE)
    weight = reweighting(DATA["weight"].to_numpy())
    for slice, rows in [(None, np.full(ROWS, True)), ("north", (DATA["by"] == "north").to_numpy())]:
        y, p, options = Y[rows], A[rows], {"sample_weight": weight[rows]}
        expected = {
            "precision": sk.precision_score(y, p >= 0.5, **options),
            "mcc": sk.matthews_corrcoef(y, p >= 0.5, **options),
            "average_precision": sk.average_precision_score(y, p, **options),
            "log_loss": sk.log_loss(y, p, **options),
        }
        for name, value in expected.items():
            assert ev.metric(name, slice=slice).value == pytest.approx(value)


@pytest.mark.parametrize("design", DESIGNS)
def test_metrics_that_ignore_the_prevalence_keep_their_intervals_and_tests(design):
    own, stated = (
        cutline.evaluate("y", ["a", "b"], data=DATA, prevalence=share, **design)
        for share in (None, RARE)
    )
    assert_frame_equal(stated.metrics(UNMOVED), own.metrics(UNMOVED), rel_tol=1e-9)
    assert_frame_equal(stated.compare(UNMOVED[:4]), own.compare(UNMOVED[:4]), rel_tol=1e-9)


def test_precision_comes_from_the_two_rates():
    def precision(recall, fall_out):
        return RARE * recall / (RARE * recall + (1 - RARE) * fall_out)

    recall, fall_out = (binomtest(int((A[rows] >= 0.5).sum()), int(rows.sum())) for rows in (Y, ~Y))
    value = precision(recall.statistic, fall_out.statistic)
    by_recall = precision(np.array(recall.proportion_ci(method="wilson")), fall_out.statistic)
    by_fall_out = precision(recall.statistic, np.array(fall_out.proportion_ci(method="wilson")))
    down, up = np.hypot(by_recall - value, by_fall_out[::-1] - value)
    ev = cutline.evaluate(Y, A, prevalence=RARE)
    estimate = ev.metric("precision")
    assert (estimate.lower, estimate.upper) == pytest.approx((value - down, value + up))
    assert ev.per_class("precision")["lower"][1] == pytest.approx(value - down)
    band = ev.curve("pr", band=True).filter(pl.col("threshold") >= 0.5).sort("threshold")
    assert band["precision_lower"][0] == pytest.approx(value - down)
    assert ev.metric("prevalence").upper == pytest.approx(RARE)


@pytest.mark.parametrize("interval", ["auto", "bootstrap"])
def test_a_loss_that_is_constant_in_each_class_is_certain(interval):
    jitter = np.linspace(0, 1e-3, ROWS)
    stated = cutline.evaluate(Y, 0.02 + jitter, prevalence=RARE)
    weighted = cutline.evaluate(Y, 0.02 + jitter, weight=reweighting())
    known, unknown = (ev.metrics("brier", interval=interval) for ev in (stated, weighted))
    assert widths(known) < widths(unknown) / 2


def test_the_disk_and_an_accumulator_agree_with_memory(tmp_path):
    DATA.write_parquet(path := tmp_path / "rows.parquet")
    options = {"weight": "weight", "by": "by", "prevalence": RARE}
    memory = cutline.evaluate("y", "a", data=DATA, **options)
    disk = cutline.evaluate("y", "a", data=path, memory="90kB", **options)
    names = [*MOVED, "recall", "roc_auc"]
    assert_frame_equal(disk.metrics(names), memory.metrics(names))
    assert_frame_equal(pickle.loads(pickle.dumps(memory)).metrics(MOVED), memory.metrics(MOVED))
    costs = {"fp": 1, "fn": "count"}
    assert (
        disk.choose_threshold(cost=costs).threshold == memory.choose_threshold(cost=costs).threshold
    )
    accumulator = cutline.Accumulator(["precision", "recall"], prevalence=RARE)
    for part in DATA.iter_slices(250):
        accumulator.update(part["y"], {"a": part["a"]}, weight=part["weight"], by=part["by"])
    assert_frame_equal(accumulator.result().metrics(), memory.metrics(["precision", "recall"]))


def test_a_promise_of_recall_is_unmoved():
    own, stated = (cutline.evaluate(Y, A, prevalence=share) for share in (None, RARE))
    thresholds = [
        ev.choose_threshold(maximize="specificity", require="recall>=0.8").threshold
        for ev in (own, stated)
    ]
    assert thresholds[0] == thresholds[1]
    assert own.choose_threshold(maximize="recall", require="precision>=0.8").threshold
    assert stated.choose_threshold(maximize="recall", require="precision>=0.8").threshold is None


def test_estimators_take_it():
    ev = cutline.cross_evaluate(LogisticRegression(), A[:, None], Y, cv=3, prevalence=RARE)
    assert ev.metric("prevalence").value == pytest.approx(RARE)
    assert len(ev.notes) == 1


def test_screens_say_so_and_cautions_count_real_rows():
    calibrated = 1 / (1 + (1 / A - 1) ** 2 * (1 - RARE) / RARE)
    ev = cutline.evaluate(Y, calibrated, prevalence=RARE, threshold=0.5)
    assert not [text for text in ev.cautions() if "Choose a threshold" not in text]
    assert any("probabilit" in text for text in cutline.evaluate(Y, A, prevalence=RARE).cautions())
    assert "weighted" not in str(ev)
    for text in (ev.paper_table().methods, " ".join(str(ev).split())):
        assert "a prevalence of 2%" in text
        assert f"own is {Y.mean():.1%}" in text
    assert "환산" in cutline.evaluate(Y, A, prevalence=RARE, lang="ko").paper_table().methods


@pytest.mark.parametrize(
    ("truth", "pred", "prevalence", "message"),
    [
        *((Y, A, share, "above 0 and below 1") for share in (0, 1, 2, "2%", True, np.nan)),
        (A, B, RARE, "for binary tasks"),
        (list("abc"), list("abb"), RARE, "for binary tasks"),
        ([1, 1], [0.2, 0.7], RARE, "no negatives"),
    ],
)
def test_refusals(truth, pred, prevalence, message):
    with pytest.raises(InputError, match=message):
        cutline.evaluate(truth, pred, prevalence=prevalence)


def test_equal_models_on_weighted_case_control_rows_are_seldom_told_apart():
    rng, truth = np.random.default_rng(0), np.repeat([0, 1], 100)
    weight, verdicts = np.where(truth, 0.02, 0.98), []
    for _ in range(200):
        models = {name: rng.normal(size=200) + 1.5 * truth for name in "ab"}
        verdicts += (
            cutline.evaluate(truth, models, weight=weight).compare("ap")["verdict"].to_list()
        )
    assert verdicts.count("cannot tell") >= 188
