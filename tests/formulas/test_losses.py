"""A user's loss for each row."""

import math
import pickle

import numpy as np
import polars as pl
import pytest
from scipy.special import expit, softmax

import cutline
from cutline import InputError
from cutline.formulas import registry

rng = np.random.default_rng(0)
ROWS = 400
VALUE, FLAG, KIND = rng.normal(size=ROWS), rng.random(ROWS) < 0.3, rng.integers(0, 3, ROWS)
FORECASTS = {m: VALUE + rng.standard_t(4, ROWS) for m in "ab"}
LOGITS = {m: 2.0 * FLAG - 1 + rng.normal(size=ROWS) for m in "ab"}
CHANCES = {m: softmax(np.eye(3)[KIND] + rng.normal(size=(ROWS, 3)), axis=1) for m in "ab"}
WEIGHT, GROUP = rng.uniform(0.5, 2, ROWS), np.arange(ROWS) // 8


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_METRICS", dict(registry._METRICS))
    yield
    registry._find.cache_clear()


def distance(truth, pred):
    return np.abs(pred - truth)


def squared(truth, pred):
    return (pred - truth) ** 2


def surprise(truth, pred):
    return -np.log(pred[np.arange(len(truth)), truth])


def hinge(truth, pred):
    return np.maximum(1 - (2 * truth - 1) * pred, 0)


# A loss, its facts, the built-in metric that it is, and rows for it.
TWINS = {
    "regression": (distance, {"range": (0, math.inf)}, "mae", VALUE, FORECASTS, {}),
    "binary": (
        squared,
        {"range": (0, 1)},
        "brier",
        FLAG,
        {m: expit(z) for m, z in LOGITS.items()},
        {},
    ),
    "logits": (squared, {"range": (0, 1)}, "brier", FLAG, LOGITS, {"scale": "logit"}),
    "scores": (hinge, {"range": (0, math.inf), "scores": True}, "hinge_loss", FLAG, LOGITS, {}),
    "multiclass": (surprise, {"range": (0, math.inf)}, "log_loss", KIND, CHANCES, {}),
}


def numbers(table):
    return table.select(pl.selectors.float()).to_numpy()


@pytest.mark.parametrize("design", [{}, {"weight": WEIGHT, "by": GROUP % 2}, {"cluster": GROUP}])
@pytest.mark.parametrize("case", TWINS)
def test_a_loss_matches_its_built_in_twin(case, design):
    loss, facts, twin, truth, models, options = TWINS[case]
    assert cutline.register_loss(loss, name="mine", **facts) is loss
    ev = cutline.evaluate(truth, models, **options, **design)
    for ask in (
        ev.metrics,
        ev.compare,
        lambda name: ev.metrics(name, interval="bootstrap", resamples=100),
    ):
        np.testing.assert_allclose(numbers(ask("mine")), numbers(ask(twin)), rtol=1e-9)
    assert ev.gate("a", "b", "mine").verdict == ev.gate("a", "b", twin).verdict


@pytest.mark.parametrize("named", [{}, {"metrics": ["mine"]}])
@pytest.mark.parametrize("case", TWINS)
def test_an_accumulator_gives_it(case, named):
    loss, facts, twin, truth, models, options = TWINS[case]
    cutline.register_loss(lambda *rows: loss(*rows), name="mine", **facts)
    first, second = (cutline.Accumulator(**options, **named) for _ in range(2))
    first.update(truth[:150], models["a"][:150])
    second.update(truth[150:], models["a"][150:])
    merged = first.merge(pickle.loads(pickle.dumps(second))).result()
    expected = cutline.evaluate(truth, models["a"], **options).metric(twin).value
    assert merged.metric("mine").value == pytest.approx(expected)


def test_a_gain_mirrors_a_loss():
    cutline.register_loss(distance)
    cutline.register_loss(lambda *rows: -distance(*rows), name="gain", direction="higher")
    ev = cutline.evaluate(VALUE, FORECASTS["a"])
    loss, gain, mae = map(ev.metric, ["distance", "gain", "mae"])
    assert (gain.lower, gain.upper) == pytest.approx((-loss.upper, -loss.lower))
    assert loss.upper == pytest.approx(mae.upper)


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (lambda truth, pred: np.mean(pred - truth), "one number for each row"),
        (lambda truth, pred: None, "one number for each row"),
        (lambda truth, pred: truth.astype(str), "one number for each row"),
        (lambda truth, pred: 1 if pred > truth else 0, "np.where"),
        (lambda truth, pred: np.abs(pred, out=pred), "unchanged"),
        (lambda rows: rows, "two arrays"),
        (lambda truth, pred: pred - truth, "outside its range"),
    ],
)
def test_a_faulty_loss_is_named(loss, message):
    cutline.register_loss(loss, name="mine", range=(0, math.inf))
    with pytest.raises(InputError, match=f"mine.*{message}"):
        cutline.evaluate(VALUE, FORECASTS["a"]).metric("mine")


def test_what_it_cannot_take_is_refused():
    cutline.register_loss(squared)
    with pytest.raises(InputError, match="needs probabilities"):
        cutline.evaluate(FLAG, LOGITS["a"]).metric("squared")
    with pytest.raises(InputError, match=r"predictions of shape \(400, 3\)"):
        cutline.evaluate(KIND, CHANCES["a"]).metric("squared")
    with pytest.raises(InputError, match="built in"):
        cutline.register_loss(squared, name="mse")
    with pytest.raises(InputError, match="range must be"):
        cutline.register_loss(squared, range=(1, 0))


def test_a_nan_leaves_it_undefined():
    cutline.register_loss(lambda truth, pred: np.log(pred), name="mine")
    estimate = cutline.evaluate(VALUE, FORECASTS["a"]).metric("mine")
    assert math.isnan(estimate.value)
    assert "no value for some row" in estimate.note


@pytest.mark.parametrize(
    "loss",
    [lambda truth, pred: np.abs(pred - truth.mean()), lambda truth, pred: WEIGHT * (pred - truth)],
)
def test_a_loss_that_reads_other_rows_is_refused(loss):
    cutline.register_loss(loss, name="relative")
    with pytest.raises(InputError, match="another value beside other rows"):
        cutline.evaluate(VALUE, FORECASTS["a"]).metric("relative")


def test_an_own_total_is_not_compared_between_samples_of_other_sizes():
    cutline.register_metric(lambda c: 30 * c.fn + 10 * c.fp, name="bill", direction="lower")
    cutline.register_metric(lambda c: (c.tp + 1) / (c.total + 2), name="smoothed")
    ev = cutline.evaluate(FLAG, expit(LOGITS["a"]), by=np.arange(ROWS) < 50)
    for ask in (ev.gaps, lambda name: ev.rows_needed(name, width=0.1)):
        for total in ("bill", "bill_macro"):
            with pytest.raises(InputError, match="a rate"):
                ask(total)
    assert len(ev.gaps("smoothed")) == 2


def test_a_misspelt_count_is_told_the_names():
    with pytest.raises(InputError, match=r"\.tp, \.fp"):
        cutline.register_metric(lambda c: c.TP, name="typo")
