"""Every release opens the files that earlier ones wrote, and decides as they did.

Never edit or regenerate tests/data/rules. A new version of the format adds files of its own.
"""

import json
from typing import get_args

import numpy as np
import pytest
from scipy.special import expit, logit, softmax

from cutline import load
from cutline.rules.format import AnyRule, to_bytes

CAT = "고양이"
LOGITS = [[0, 0.51, 0], [0, 0.5, 0], [1.3, 0, 0], [0, 0, 1.2]]
DECISIONS = {
    "threshold": ([0.894459, 0.89446], ["ok", "fraud"]),
    "threshold-of-columns": (LOGITS, [CAT, None, None, None]),
    "band": ([0.2083, 0.2084, 0.9175, 0.917535], [0, None, None, 1]),
    "confidence": (LOGITS, [None, None, "dog", None]),
    "threshold-lower": ([4.485, 4.4851], [1, 0]),
    "band-lower": ([4.27, 4.2701, 5.825, 5.8251], [1, None, None, 0]),
    "categories": (["정상", "경증", "중등도", "중증"], [0, 0, 1, 1]),
    "labels": ([[0.818, 0.81, 0.819]], [[True, True, False]]),
}
PROBABILITIES = {
    "platt": ([0.3], [expit(1.0457481014713326 * logit(0.3) - 0.78842178405 - 3.19116369553)]),
    "platt-lower": ([3.0], [expit(10.630150629211627 - 2.094068875544237 * 3)]),
    "isotonic": ([0, 0.6, 1], [0.0025, 11 / 24, 0.9975]),
    "temperature": (LOGITS, softmax(np.divide(LOGITS, 0.49688532860721135), axis=1)),
}


def saved(data, name):
    (file,) = (data / "rules").glob(f"v?-{name}.json")
    return file


@pytest.mark.parametrize("name", DECISIONS)
def test_decisions(data, name):
    scores, expected = DECISIONS[name]
    labels = load(saved(data, name)).predict(scores)
    assert repr(labels.tolist()) == repr(expected)


@pytest.mark.parametrize("name", PROBABILITIES)
def test_probabilities(data, name):
    scores, expected = PROBABILITIES[name]
    np.testing.assert_allclose(load(saved(data, name)).apply(scores), expected)


def test_every_kind_has_a_file(data):
    assert {type(load(file)) for file in (data / "rules").iterdir()} == set(get_args(AnyRule))


def test_a_rule_is_written_in_the_lowest_version_that_holds_it(data):
    for file in (data / "rules").iterdir():
        assert json.loads(to_bytes(load(file)))["version"] == int(file.name[1])
