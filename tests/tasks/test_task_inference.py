"""Input that could be misread is refused, and following the advice gives the right answer."""

import json
import pickle
from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx  # noqa: PT013
from scipy.special import expit, softmax
from sklearn import metrics as sk

from cutline import Accumulator, InputError, evaluate

rng = np.random.default_rng(0)
CLASSES = rng.integers(0, 3, 240)
LOGITS = rng.normal(size=(240, 3)) + 2 * np.eye(3)[CLASSES]
CHANCES, LABELS = softmax(LOGITS, axis=1), LOGITS.argmax(axis=1)
Y, P = (CLASSES == 0).astype(int), CHANCES[:, 0]
REAL = np.arange(240) % 4 > 0
ACCURACY, GRADES = sk.accuracy_score(CLASSES, LABELS), ["low", "medium", "high"]


def value(metric, *arguments, **options):
    return evaluate(*arguments, **options).metric(metric, interval=None).value


def accumulated(truth, pred, metrics=None, step=70, **options):
    accumulator = Accumulator(metrics, **options)
    for start in range(0, len(truth), step):
        other = Accumulator(metrics, **options)
        other.update(truth[start : start + step], pred[start : start + step])
        accumulator.merge(pickle.loads(pickle.dumps(other)))
    return accumulator.result()


@pytest.fixture(params=["arrays", "accumulator", "file", "disk"])
def engine(request, tmp_path):
    def run(truth, pred, **options):
        if request.param == "arrays":
            return evaluate(truth, pred, **options)
        if request.param == "accumulator":
            return accumulated(truth, pred, **options)
        pl.DataFrame({"y": truth, "p": pred}).write_parquet(path := tmp_path / "a.parquet")
        memory = 20_000 if request.param == "disk" else None
        found = evaluate("y", "p", data=path, memory=memory, **options)
        assert (found._study.whole().store is None) == (memory is None)
        return found

    return run


@pytest.mark.parametrize(
    ("padding", "truth", "pred", "metric", "right"),
    [
        (-100, CLASSES, LABELS, "accuracy", sk.accuracy_score),
        (255, CLASSES, LABELS, "accuracy", sk.accuracy_score),
        (-1, CLASSES, LABELS, "accuracy", sk.accuracy_score),
        (-100, CLASSES, CHANCES, "log_loss", sk.log_loss),
        (-100, Y, LOGITS[:, 0], "roc_auc", sk.roc_auc_score),
        (-999, CLASSES + 3, LABELS + 3.25, "mae", sk.mean_absolute_error),
    ],
)
def test_padding(engine, padding, truth, pred, metric, right):
    padded = np.where(REAL, truth, padding)
    with pytest.raises(InputError, match=f"ignore={padding} "):
        engine(padded, pred)
    ev = engine(padded, pred, ignore=padding)
    assert ev.metric(metric).value == approx(right(truth[REAL], pred[REAL]))
    assert (ev._study.dataset.ignored, ev.notes[0]) == (
        60,
        "Rows left out for an ignored truth: 60.",
    )


def test_ignored_and_dropped_rows_are_counted_apart(engine):
    truth = np.r_[np.full(100, -100), 255, Y]
    pred = np.r_[np.full(101, np.nan), np.where(REAL, P, np.nan)]
    ev = engine(truth, pred, ignore=[-100, "255", "none"], drop_missing=True)
    assert (ev._study.dataset.ignored, ev._study.dataset.dropped) == (101, 60)
    assert ev.metric("roc_auc").value == approx(sk.roc_auc_score(Y[REAL], P[REAL]))


def test_predicting_an_ignored_class_is_an_error(engine):
    kept = CLASSES < 2
    truth, pred = CLASSES[kept], LABELS[kept]
    assert engine(CLASSES, LABELS, ignore=2).metric("accuracy").value == (truth == pred).mean()
    found = engine(CLASSES, LABELS, ignore=2, positive=1).metric("f1").value
    assert found == approx(sk.f1_score(truth == 1, pred == 1))


def test_minus_100_is_a_class_only_when_listed():
    padded = np.where(REAL, CLASSES, -100)
    for options in ({}, {"task": "multiclass"}, {"positive": 1}):
        with pytest.raises(InputError, match="ignore=-100"):
            evaluate(padded, padded, **options)
    assert value("accuracy", padded, padded, classes=[-100, 0, 1, 2]) == 1
    with pytest.raises(InputError, match="No rows are left"):
        evaluate(Y, P, ignore=[0, 1])
    with pytest.raises(InputError, match="drop_missing"):
        evaluate(Y, P, ignore=np.nan)


def test_far_labels_that_belong():
    shades = np.array([0, 1, 255])
    assert value("accuracy", shades[CLASSES], shades[LABELS]) == ACCURACY
    assert evaluate(CLASSES - 1, LABELS - 1).classes == [-1, 0, 1]
    assert evaluate(np.r_[CLASSES + 2, 90, 90], np.r_[LABELS, 1, 1] + 2.5).task == "regression"


def test_ignore_on_the_command_line(cli, tmp_path):
    truth = np.r_[np.where(REAL, CLASSES, -100)[:-1], 255]
    pl.DataFrame({"y": truth, "p": LABELS}).write_csv(path := tmp_path / "a.csv")
    words = ["evaluate", path, "--truth=y", "--pred=p", "--metric=accuracy", "--format=json"]
    status, _, error = cli(*words)
    assert (status, "--ignore=-100" in error) == (2, True)
    _, out, error = cli(*words, "--ignore", "-100", "--ignore=255")
    assert json.loads(out)[0]["value"] == approx((CLASSES == LABELS)[:-1][REAL[:-1]].mean())
    assert "ignored truth: 61" in error


@pytest.mark.parametrize("word", ["NA", "nan", "<NA>", "None"])
def test_words_for_missing(engine, word):
    truth = np.where(REAL, np.array(["no", "yes"])[Y], word)
    with pytest.raises(InputError, match=f'ignore="{word}"'):
        engine(truth, P, positive="yes")
    found = engine(truth, P, ignore=word).metric("roc_auc").value
    assert found == approx(sk.roc_auc_score(Y[REAL], P[REAL]))
    assert engine(truth, P, positive="yes", task="binary").metric("roc_auc").n == 240


def test_a_region_called_na_is_a_label():
    regions = np.array(["NA", "EU", "APAC"])
    ev = evaluate(regions[CLASSES], regions[LABELS], by=regions[CLASSES])
    assert (ev.metric("accuracy").value, ev.slices) == (ACCURACY, ["APAC", "EU", "NA"])
    with pytest.raises(InputError, match="missing prediction"):
        evaluate(regions[CLASSES], np.where(REAL, regions[LABELS], "nan"))


@pytest.mark.parametrize("scores", [P, P.round(1), LOGITS[:, 0], (P * 100).astype(int)])
@pytest.mark.parametrize("truth", [Y, np.array(["no", "yes"])[Y]])
def test_swapped(scores, truth):
    with pytest.raises(InputError, match="swapped"):
        evaluate(scores, truth)


def test_soft_labels_are_values_when_said_to_be():
    assert value("mae", P, Y, task="regression") == approx(np.abs(P - Y).mean())
    assert evaluate(P, np.zeros(240)).task == "regression"


def test_durations(engine):
    truth = (np.arange(240) % 3).astype("m8[m]").astype("m8[ms]")
    ev = engine(truth, (truth + np.timedelta64(60, "s")).astype("m8[us]"))
    assert (ev.metric("mae").value, ev.notes) == (60, ["Durations are in seconds."])
    with pytest.raises(InputError, match="durations"):
        engine(truth, np.arange(240) % 3)


def test_dates():
    truth = [date(2024, 1, 1) + timedelta(int(day)) for day in CLASSES]
    pred = [day + timedelta(1) for day in truth]
    for options in ({}, {"task": "regression"}):
        with pytest.raises(InputError, match="Subtract a starting date"):
            evaluate(truth, pred, **options)
    assert value("mae", *([day - truth[0] for day in own] for own in (truth, pred))) == 86_400
    assert value("accuracy", truth, truth, task="multiclass") == 1


@pytest.mark.parametrize(
    "form", ["${}.50", "{} kg", "{}%", "₩{},000", "EUR {}", "{}", "1 day {}:00"]
)
@pytest.mark.parametrize(("rows", "distinct"), [(8, 8), (40, 40), (240, 30)])
def test_quantities_as_text_are_not_classes(form, rows, distinct):
    numbers = 50 + np.arange(rows) % distinct
    truth, pred = ([form.format(own) for own in side] for side in (numbers, numbers + 25))
    with pytest.raises(InputError, match='task="regression"'):
        evaluate(truth, pred)
    assert value("accuracy", truth, truth, task="multiclass") == 1


@pytest.mark.parametrize(("cell", "distinct"), [("ERROR", 40), ("ERROR", 5), ("#DIV/0!", 5)])
def test_error_cells(engine, cell, distinct):
    truth = np.arange(240) % distinct
    pred = truth.astype(str)
    pred[[50, 150]] = cell
    with pytest.raises(InputError, match=f"{cell}|missing"):
        engine(truth, pred)


@pytest.mark.parametrize("form", ["{}", "{:03}", "class {}", "n0{}"])
def test_many_names_of_classes(form):
    truth = [form.format(code % 150) for code in range(200)]
    assert value("accuracy", truth, truth[:100] + truth[:100]) == 0.5


@pytest.mark.parametrize("form", ["00:0{}:00", "0 days 00:0{}:00", "2024-01-1{}"])
def test_a_few_times_as_text(form):
    with pytest.raises(InputError, match="days or seconds"):
        evaluate(list(map(form.format, CLASSES)), list(map(form.format, LABELS)))


def test_y_and_n_in_two_cases():
    with pytest.raises(InputError, match="one case"):
        evaluate(list("YNyn") * 5, list("ynYN") * 5)


def ordered(codes, categories):
    return pd.Categorical.from_codes(codes, categories, ordered=True)


def test_ordered_categories_give_their_order():
    right = sk.cohen_kappa_score(CLASSES, LABELS, weights="quadratic")
    for names in (GRADES, [3, 1, 2]):
        truth, pred = ordered(CLASSES, names), ordered(LABELS, names)
        for ev in (evaluate(truth, pred), evaluate(truth, list(pred)), accumulated(truth, pred)):
            assert (ev.classes, ev.metric("qwk").value) == (names, approx(right))
    by_alphabet = CHANCES[:, [2, 0, 1]]
    assert value("qwk", ordered(CLASSES, GRADES), by_alphabet, classes=sorted(GRADES)) == approx(
        right
    )
    spread = np.array([0, 1, 3])
    assert value(
        "qwk", *(ordered(spread[own], list("dcba")) for own in (CLASSES, LABELS))
    ) == approx(
        sk.cohen_kappa_score(spread[CLASSES], spread[LABELS], labels=range(4), weights="quadratic")
    )


def test_the_order_of_columns_is_not_that_of_classes():
    shuffled = {f"p_{code}": CHANCES[:, code] for code in (2, 0, 1)}
    assert value("qwk", CLASSES, shuffled) == approx(value("qwk", CLASSES, LABELS))
    truth, named = np.array(GRADES)[CLASSES], {GRADES[code]: CHANCES[:, code] for code in (2, 0, 1)}
    for ev in (evaluate(truth, named), Accumulator("qwk").update(truth, named).result()):
        with pytest.raises(InputError, match="order"):
            ev.metric("qwk")
    assert value("qwk", truth, named, classes=GRADES) == approx(value("qwk", CLASSES, LABELS))


def test_two_columns_of_logits():
    logits = np.c_[LOGITS[:, 1], LOGITS[:, 0]] + 9 * LOGITS[:, 2:]
    margin = LOGITS[:, 0] - LOGITS[:, 1]
    assert value("roc_auc", Y, logits) == approx(sk.roc_auc_score(Y, margin))
    assert value("accuracy", Y, logits) == sk.accuracy_score(Y, logits.argmax(axis=1))
    with pytest.raises(InputError, match='scale="logit"'):
        value("log_loss", Y, logits)
    assert value("log_loss", Y, logits, scale="logit") == approx(sk.log_loss(Y, expit(margin)))


def test_one_hot_truth(engine):
    one_hot = np.eye(3)[CLASSES]
    ev = engine(one_hot, CHANCES)
    assert (ev.task, ev.metric("accuracy").value) == ("multiclass", ACCURACY)
    assert engine(one_hot, LABELS).metric("accuracy").value == ACCURACY
    assert engine(np.eye(2)[Y], np.c_[1 - P, P]).metric("auc").value == approx(
        sk.roc_auc_score(Y, P)
    )
    with pytest.raises(InputError, match='task="multiclass"'):
        engine(one_hot, LOGITS)
    ev = engine(one_hot, LOGITS, task="multiclass", scale="logit")
    assert ev.metric("log_loss").value == approx(sk.log_loss(CLASSES, CHANCES))
    assert engine(one_hot, expit(LOGITS)).task == "multilabel"
    assert engine(one_hot, CHANCES, task="multilabel").task == "multilabel"
    one_hot[200] = 0
    with pytest.raises(InputError, match="number of classes in a row"):
        engine(one_hot, CHANCES)
    one_hot[200] = 1
    assert engine(one_hot, CHANCES).task == "multilabel"


def test_named_one_hot_columns():
    frame = {f"is_{name}": code == CLASSES for code, name in enumerate(GRADES)}
    frame |= {f"p_{GRADES[code]}": CHANCES[:, code] for code in (2, 0, 1)}
    ev = evaluate("is_*", "p_*", data=frame)
    assert (ev.classes, ev.metric("accuracy").value) == (GRADES, ACCURACY)


def test_rounding_outside_the_unit_range(engine):
    exact = np.r_[P, 1, 0]
    truth, rounded = np.r_[Y, 1, 0], np.r_[P, 1.0000001, -1e-9]
    ev = engine(truth, rounded)
    assert ev.metrics().equals(engine(truth, exact).metrics())
    assert "taken as 0 or 1" in ev.notes[0]
    tiny = engine(Y, (P - 0.5) * 1e-7)
    assert tiny.metric("roc_auc").value == approx(sk.roc_auc_score(Y, P))


@pytest.mark.parametrize("threshold", [-1e-9, 0, 1, 1.0000001])
def test_an_accumulator_counts_at_the_edges_of_the_unit_range(threshold):
    scores = np.r_[1, 0, LOGITS[2:, 0]]
    ev = accumulated(Y, scores, "tp", threshold=threshold)
    assert (ev.metric("tp").value, ev.notes) == (Y[scores >= threshold].sum(), [])


def test_notes_say_which_metrics_are_left_out(cli, tmp_path):
    pl.DataFrame({"y": Y, "p": P, "z": LOGITS[:, 0]}).write_csv(path := tmp_path / "a.csv")
    words = ["evaluate", path, "--truth=y", "--pred=p", "--pred=z", "--format=json"]
    first, second = cli(*words)[2].splitlines()
    assert first.startswith("Note: Log loss, the Brier score and calibration are left out for z,")
    assert second.startswith("Note: Accuracy, precision, recall, F1")
    with_threshold = cli(*words, "--threshold=z=0")[2].splitlines()
    assert [line for line in with_threshold if "left out" in line] == [first]


@pytest.mark.parametrize(("truth", "chances"), [(Y, P), (Y, np.c_[1 - P, P]), (CLASSES, CHANCES)])
def test_log_probabilities(truth, chances):
    with pytest.raises(InputError, match=r"log-probabilities.*exp") as refusal:
        value("log_loss", truth, np.log(chances))
    assert "logit" not in str(refusal.value)


def test_float16_softmax():
    half = CHANCES.astype(np.float16)
    for chances in (half, half.astype(np.float32), half.astype(str).astype(float)):
        right = -np.log(chances.astype(float)[range(240), CLASSES]).mean()
        assert value("log_loss", CLASSES, chances) == approx(right)
    with pytest.raises(InputError, match="should be 1"):
        evaluate(CLASSES, half * np.float16(0.9))


@pytest.mark.parametrize("shape", [(12, 20), (2, 10, 12), (2, 1, 10, 12), (2, 4, 5, 6)])
def test_masks(shape):
    truth, weights = np.where(REAL, CLASSES, 255).reshape(shape), rng.random(240)
    assert value("accuracy", CLASSES.reshape(shape), LABELS.reshape(shape).tolist()) == ACCURACY
    last = CHANCES.reshape(*shape, 3)
    for scores in (last, np.moveaxis(last, -1, 1)):
        found = value("log_loss", truth, scores, ignore=255, weight=weights.reshape(shape))
        assert found == approx(
            sk.log_loss(CLASSES[REAL], CHANCES[REAL], sample_weight=weights[REAL])
        )
        ev = accumulated(truth, scores, "accuracy", step=1, ignore=255)
        assert ev.metric("accuracy").value == approx((CLASSES == LABELS)[REAL].mean())
    found = value("roc_auc", Y.reshape(shape), P.reshape(shape), task="binary")
    assert found == approx(sk.roc_auc_score(Y, P))


def test_a_value_for_each_image():
    names, shape = ["a", "b", "c", "d"], (4, 6, 10)
    ev = evaluate(Y.reshape(shape), P.reshape(4, 1, 6, 10), by=names, cluster=np.arange(4) // 2)
    flat = evaluate(Y, P, by=np.repeat(names, 60), cluster=np.arange(240) // 120)
    assert ev.metrics("brier", slice=None).equals(flat.metrics("brier", slice=None))
    assert ev.metrics("tp", interval=None).equals(flat.metrics("tp", interval=None))
    assert ev.notes == ["Each cell of the truth counts as a row."]


@pytest.mark.parametrize("pred", [P, P > 0.5], ids=["scores", "labels"])
def test_each_image_is_a_cluster(pred):
    def limits(ev):
        return ev.metrics(["accuracy", "f1"]).select("value", "lower", "upper").to_numpy()

    known = limits(evaluate(Y, pred, cluster=np.arange(240) // 20))
    assert known != approx(limits(evaluate(Y, pred)))
    truth, masks = Y.reshape(12, 4, 5), pred.reshape(12, 4, 5)
    assert limits(evaluate(truth, masks)) == approx(known)
    for metrics in (None, ["accuracy", "f1"]):
        first, second = Accumulator(metrics), Accumulator(metrics)
        for start in range(0, 12, 2):
            (first if start % 4 else second).update(truth[start:][:2], masks[start:][:2])
        assert limits(first.merge(second).result()) == approx(known)
    alone = evaluate(truth[:1], masks[:1])
    assert limits(alone) == approx(limits(evaluate(Y[:20], pred[:20])))
    assert "one image" in alone.notes[1]


def test_each_sequence_is_a_cluster():
    edges = [7, 30, 41, 100, 130, 200]
    ev = evaluate(*([part.tolist() for part in np.split(v, edges)] for v in (CLASSES, LABELS)))
    flat = evaluate(CLASSES, LABELS, cluster=np.searchsorted(edges, np.arange(240), "right"))
    assert ev.metrics("accuracy").equals(flat.metrics("accuracy"))


def test_one_hot_masks():
    truth, scores, labels = (
        np.moveaxis(own.reshape(4, 6, 10, 3), -1, 1)
        for own in (np.eye(3)[CLASSES], CHANCES, np.eye(3)[LABELS])
    )
    assert value("accuracy", truth, scores) == value("accuracy", truth, labels) == ACCURACY


def test_shapes_with_two_readings():
    truth = CLASSES[:18].reshape(2, 3, 3)
    right = (CLASSES == LABELS)[:18].mean()
    assert value("accuracy", truth, CHANCES[:18].reshape(2, 3, 3, 3)) == right
    with pytest.raises(InputError, match="axis 1 or 3"):
        evaluate(truth, LOGITS[:18].reshape(2, 3, 3, 3))
    with pytest.raises(InputError, match="same shape"):
        evaluate(truth, truth.reshape(3, 3, 2))
    with pytest.raises(InputError, match="weight has shape"):
        evaluate(truth, truth, weight=np.ones((3, 3)))
    with pytest.raises(InputError, match="as sets"):
        evaluate([[0, 2], [1, 2]], [[2, 0], [1, 2]])
    assert value("accuracy", [{0, 2}, {1, 2}], [{2, 0}, {1, 2}]) == 1


def test_sequences_of_tokens():
    truth, pred = [["O", "O", "PER"], ["LOC", "O"]], [["O", "PER", "PER"], ["LOC", "O"]]
    ev = evaluate(truth, pred, by=["long", "short"])
    assert ev.metrics("accuracy")["value"].to_list() == approx([4 / 5, 2 / 3, 1])
    assert value("accuracy", pd.Series(truth), pl.Series(pred)) == 4 / 5
    with pytest.raises(InputError, match="label repeats"):
        evaluate(truth, [["O", "PER"], ["LOC", "O"]])


FLAGS = rng.random((240, 3)) < 0.4
SCORES = expit(rng.normal(size=(240, 3)) + 2 * FLAGS - 1)
F1 = sk.f1_score(FLAGS, SCORES >= 0.5, average="macro")


@pytest.mark.parametrize("absent", [None, np.nan])
def test_a_missing_label_does_not_make_a_mask(absent):
    truth = [[0, 1, absent], *FLAGS[1:].astype(int).tolist()]
    assert evaluate(truth, FLAGS, drop_missing=True).task == "multilabel"


def test_batches_of_single_labels_among_lists():
    accumulator = Accumulator().update([["a"], ["b"]], [["a"], ["b"]])
    ev = accumulator.update([["a", "b"], []], [["a"], ["b"]]).result()
    assert (ev.task, ev.metric("f1_macro").value) == ("multilabel", 0.75)


def test_a_list_of_batches():
    for truth, pred in ((Y, P), (P, P), (Y, P >= 0.5)):
        with pytest.raises(InputError, match=r"np\.concatenate"):
            evaluate(np.split(truth, 8), np.split(pred, 8))
    assert value("f1_macro", list(FLAGS), list(SCORES), task="multilabel") == approx(F1)
    assert value("accuracy", list(np.eye(3)[CLASSES]), list(CHANCES)) == ACCURACY
    for batches in (8, 7):
        for pred in (LABELS, CHANCES):
            found = value(
                "accuracy", np.array_split(CLASSES, batches), np.array_split(pred, batches)
            )
            assert found == ACCURACY


def test_classes_in_two_precisions():
    truth, pred = (CLASSES / 10).astype(np.float32), LABELS / 10
    with pytest.raises(InputError, match="only by rounding"):
        evaluate(truth, pred, task="multiclass")
    assert value("accuracy", truth, pred.astype(np.float32), task="multiclass") == ACCURACY


def test_a_multi_output_predict_proba():
    outputs = [np.c_[1 - own, own] for own in SCORES.T]
    for truth in (FLAGS, pd.DataFrame(FLAGS, columns=GRADES)):
        assert value("f1_macro", truth, outputs) == approx(F1)
    square = [own[:3] for own in outputs]
    with pytest.raises(InputError, match='task="multilabel"'):
        evaluate(FLAGS[:3], square)
    found = value("hamming_loss", FLAGS[:3], square, task="multilabel")
    assert found == approx(sk.hamming_loss(FLAGS[:3], SCORES[:3] >= 0.5))
    with pytest.raises(InputError, match="output 1"):
        evaluate(FLAGS, [outputs[0], np.ones((240, 1)), outputs[2]])


@pytest.mark.parametrize("names", [GRADES, [0, 1, 2]])
def test_lists_of_labels(engine, names):
    truth, pred = ([np.array(names)[row].tolist() for row in own] for own in (FLAGS, SCORES >= 0.5))
    assert engine(truth, pred).metric("f1_macro").value == approx(F1)
    assert engine(truth, SCORES, classes=names).metric("f1_macro").value == approx(F1)


def test_lists_of_labels_beside_named_columns():
    truth = [set(np.array(GRADES)[row]) for row in FLAGS]
    named = {f"p_{GRADES[code]}": SCORES[:, code] for code in (2, 0, 1)}
    assert value("f1_macro", truth, named) == approx(F1)
    with pytest.raises(InputError, match="classes="):
        evaluate(truth, SCORES)
    with pytest.raises(InputError, match="'high', which is not among"):
        evaluate(truth, SCORES[:, :2], classes=GRADES[:2])


def test_a_pickle_leaves_the_frame_behind(tmp_path):
    frame = pd.DataFrame({"y": Y, "p": P, "amount": 3.0, "name": "a private name"})
    options = {"cost": {"fp": 1, "fn": "amount"}}
    ev = evaluate("y", "p", data=frame)
    threshold, saved = ev.choose_threshold(**options).threshold, pickle.dumps(ev)
    assert b"private" not in saved
    with pytest.raises(InputError, match="column's values"):
        pickle.loads(saved).choose_threshold(**options)
    by_value = pickle.loads(saved).choose_threshold(cost={"fp": 1, "fn": frame["amount"]})
    assert by_value.threshold == threshold
    with pytest.raises(InputError, match="indexes"):
        pickle.loads(saved).choose_threshold(cost={"fp": 1, "fn": frame["amount"][::-1]})
    frame.to_csv(path := tmp_path / "a.csv")
    again = pickle.loads(pickle.dumps(evaluate("y", "p", data=path)))
    assert again.choose_threshold(**options).threshold == approx(threshold)
