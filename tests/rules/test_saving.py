"""A saved rule decides as the evaluation did, and a file that is not one is refused."""

import datetime
import json
import math
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

from cutline import InputError, evaluate, load
from cutline.rules import Band, Scores, Threshold
from cutline.rules.format import MOST_BYTES, from_bytes, to_bytes

SAVED = Path(__file__).parents[1] / "data" / "rules"
RNG = np.random.default_rng(0)
CODES = RNG.integers(3, size=300)
LOGITS = RNG.normal(size=(300, 3)) + 2 * np.eye(3)[CODES]
Y, X = CODES == 1, LOGITS[:, 1]
PETS = ["dog", "고양이", "bird"]
OF_PETS = {"classes": PETS, "positive": "고양이"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rule.json"


@pytest.fixture(scope="module")
def choice():
    return evaluate(Y, expit(X)).choose_threshold(require="precision>=0.6")


@pytest.mark.parametrize(
    ("truth", "scores", "options"),
    [
        (Y, expit(X).astype(np.float32), {}),
        (Y.astype(int), expit(X).round(1).astype(np.float16), {}),
        (np.where(Y, "true", "false"), X, {}),
        (np.where(Y, "1", "0"), (X * 3).astype(np.int64) + 2**60, {"task": "binary"}),
        (np.where(Y, 1.5, 0.5), X, {"scale": "logit", "positive": 0.5, "task": "binary"}),
        (Y, np.where(X > 2, np.inf, X), {"scale": "logit"}),
        (Y, LOGITS[:, :2].astype(np.float32), {"scale": "logit"}),
        (Y, LOGITS[:, :2], {"scale": "score"}),
        (np.take(PETS, CODES), softmax(LOGITS, axis=1), OF_PETS),
        (np.take(PETS, CODES), LOGITS.astype(np.float32), {"scale": "logit", **OF_PETS}),
        (np.take(PETS, CODES), LOGITS, {"scale": "score", **OF_PETS}),
    ],
)
def test_a_loaded_rule_gives_the_evaluations_counts(path, truth, scores, options):
    choice = evaluate(truth, scores, **options).choose_threshold("f1")
    rule = load(choice.save(path))
    positive = options.get("positive", max(truth.tolist()))
    labels = rule.predict(scores)
    flagged, actual = labels == positive, truth == positive
    cells = flagged & actual, flagged & ~actual, ~flagged & actual, ~flagged & ~actual
    assert tuple(map(np.sum, cells)) == choice.counts
    assert rule.threshold == choice.threshold
    assert type(rule.classes[1]) is type(positive)
    assert labels.tolist() == choice.predict(scores).tolist()
    assert rule.predict(scores[7]) == labels[7]


@pytest.mark.parametrize(("cell", "flagged"), [("fp", 0), ("fn", 300)])
def test_flagging_none_or_all(path, cell, flagged):
    scores = np.where(Y, -np.inf, np.abs(X))
    evaluate(Y, scores, scale="logit").choose_threshold(cost={cell: 1}).save(path)
    json.loads(path.read_text(), parse_constant=pytest.fail)
    assert load(path).predict(scores).sum() == flagged


@pytest.mark.parametrize("method", ["platt", "isotonic", "temperature"])
def test_a_loaded_calibrator_gives_the_same_probabilities(path, method):
    truth, scores = (CODES, LOGITS) if method == "temperature" else (Y, X)
    calibrator = evaluate(truth, scores, scale="logit").calibrate(method)
    if scores is X:
        calibrator = calibrator.at_prevalence(0.02)
    loaded = load(calibrator.save(path))
    assert np.array_equal(loaded.apply(scores), calibrator.mapping.apply(scores))


@pytest.mark.parametrize(
    ("truth", "scores", "scale"),
    [(Y, expit(X), None), (CODES, LOGITS, "logit"), (CODES, softmax(LOGITS, axis=1), None)],
)
def test_a_loaded_abstention_answers_the_same_rows(path, truth, scores, scale):
    scores = scores.astype(np.float32)
    chosen = evaluate(truth, scores, scale=scale).choose_abstention(require="accuracy>=0.88")
    rule = load(chosen.save(path))
    answered = rule.answers(scores)
    assert 0 < answered.mean() == chosen.coverage < 1
    assert np.mean((rule.predict(scores) == truth)[answered]) == chosen.observed["accuracy"]


def test_loaded_thresholds_by_label_keep_the_models_order_of_columns(path):
    truth = pd.DataFrame({f"is_{pet}": at == CODES for at, pet in enumerate(PETS)})
    scores = pd.DataFrame(expit(LOGITS), columns=[f"p_{pet}" for pet in PETS]).iloc[:, ::-1]
    choice = evaluate(truth, scores, task="multilabel").choose_threshold("f1")
    expected = expit(LOGITS) >= choice.threshold
    rule = load(choice.save(path))
    assert np.array_equal(rule.predict(scores.to_numpy()), expected[:, ::-1])
    assert np.array_equal(rule.predict(scores.iloc[:, ::-1]), expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_lower_scores_can_mean_positive(dtype):
    fields = {"classes": (0, 1), "scores": Scores("score", "lower")}
    scores = np.arange(5, dtype=dtype)
    for threshold, flagged in [(2, 3), (1.999999999, 2), (-1, 0), (math.inf, 5), (-math.inf, 0)]:
        rule = from_bytes(to_bytes(Threshold(threshold=threshold, **fields)), "")
        assert rule.predict(scores).tolist() == [1] * flagged + [0] * (5 - flagged)
    assert Band(lower=1, upper=3, **fields).predict(scores).tolist() == [1, 1, None, None, 0]


def test_a_frames_columns_go_by_name():
    frame = pd.DataFrame(softmax(LOGITS, axis=1), columns=[f"p_{pet}" for pet in PETS])
    choice = evaluate(np.take(PETS, CODES), frame, positive="dog").choose_threshold("f1")
    assert choice.predict(frame.iloc[:, ::-1]).tolist() == choice.predict(frame.to_numpy()).tolist()


def test_scores_of_another_kind_are_refused(choice):
    for scores in [[0.5, np.nan], [None], X, ["0.5"], LOGITS, np.ma.array([0.5], mask=True)]:
        with pytest.raises(InputError):
            choice.predict(scores)
    of_logits = evaluate(Y, LOGITS[:, :2], scale="logit").choose_threshold("f1")
    for scores in [softmax(LOGITS[:, :2], axis=1), X, LOGITS]:
        with pytest.raises(InputError):
            of_logits.predict(scores)
    assert choice.predict([1.0000001, 0]).tolist() == [True, False]
    assert choice.predict([]).shape == (0,)


def test_what_is_never_saved_or_written_over(tmp_path, path, choice):
    data, other = tmp_path / "secret.csv", tmp_path / "model.json"
    pd.DataFrame({"y": Y, "p": expit(X)}).to_csv(data)
    other.write_text('{\n  "format": "onnx"}')
    ev = evaluate("y", "p", data=data)
    for target, problem in [(data, "is an input"), (other, "another kind"), (tmp_path, "folder")]:
        with pytest.raises(InputError, match=problem):
            ev.choose_threshold("f1").save(target)
    saved = ev.choose_threshold("f1").save(path).read_text()
    assert "secret" not in saved
    assert '"classes": [false, true]' in saved
    with pytest.raises(InputError, match="No threshold"):
        ev.choose_threshold(require="precision>=0.9999").save(path)
    days = datetime.date(2020, 1, 1), datetime.date(2020, 1, 2)
    with pytest.raises(InputError, match="cannot be saved"):
        to_bytes(Threshold(threshold=0, classes=days, scores=Scores("score")))
    assert path.read_text() == saved
    assert load(pickle.loads(pickle.dumps(choice)).save(path)).promise.promised
    assert len(list(tmp_path.iterdir())) == 3


def test_loading_imports_only_numpy():
    script = (
        "import sys, numpy; before = set(sys.modules); import cutline\n"
        "for path in sys.argv[1:]: rule = cutline.load(path)\n"
        "rule.predict([0.5])\n"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before})"
    )
    paths = *SAVED.glob("*.json"), SAVED / "v1-threshold.json"
    done = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, check=True)
    assert set(done.stdout.decode().split()) - sys.stdlib_module_names <= {"cutline", "numpy"}


@pytest.mark.parametrize(
    ("name", "old", "new", "problem"),
    [
        ("threshold", '"version": 1', '"version": 3, "new": 1', "version 3 .* Upgrade"),
        ("threshold", '"version": 1', '"version": true', "version must be"),
        ("threshold", "cutline-rule", "other", "not a Cutline rule"),
        ("threshold", '"model"', '"kind": "band", "model"', "two members"),
        ("threshold", '"level": 0.95', '"level": NaN', "NaN is not"),
        ("threshold", '"level": 0.95', '"level": 1e999', "finite number"),
        ("threshold", '"level": 0.95', '"level": ' + "9" * 5000, "damaged"),
        ("threshold", '"direction"', '"negate": true, "direction"', "not part of the format"),
        ("threshold", '"rows"', '"x": ' + "[" * 20 + "]" * 20 + ', "rows"', "nested"),
        ("threshold", '"rows"', '"x": ' + "[" * 10**5, "nested"),
        ("threshold", '"rows"', " " * MOST_BYTES + '"rows"', "too large"),
        ("band", '"lower": 0.', '"lower": 9.', "at most the upper"),
        ("isotonic", '"scores": [', '"scores": [9, ', "ascending"),
        ("temperature", '"temperature": ', '"temperature": -', "above 0"),
        ("labels", '"thresholds": [', '"thresholds": [0, ', "one for each"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_file_is_refused(name, old, new, problem):
    text = (SAVED / f"v1-{name}.json").read_text("utf-8")
    with pytest.raises(InputError, match=problem):
        from_bytes(text.replace(old, new, 1).encode(), "It")


@pytest.mark.parametrize("file", sorted(SAVED.glob("*.json")), ids=lambda file: file.stem)
def test_any_member_of_the_wrong_type_is_refused(file):
    document = json.loads(file.read_bytes())

    def spoil(members):
        for key, value in list(members.items()):
            if key in ("evidence", "written_by"):
                continue
            for wrong in ([[]], {"a": None}, 3 if isinstance(value, bool) else True):
                members[key] = wrong
                with pytest.raises(InputError):
                    from_bytes(json.dumps(document).encode(), "It")
            members[key] = value
            if isinstance(value, dict):
                spoil(value)

    spoil(document)
    with pytest.raises(InputError, match="damaged"):
        from_bytes(file.read_bytes()[:-9], "It")
