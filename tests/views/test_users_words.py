"""Printed results name metrics and categories as the user did."""

import pickle
from dataclasses import asdict

import polars as pl
import pytest

import cutline

TRUTH = [0, 0, 1, 0, 1, 1]


@pytest.mark.parametrize(
    ("name", "lang", "start"),
    [
        ("sensitivity", "en", "sensitivity of 'model': "),
        ("PPV", "en", "ppv of 'model': "),
        ("tpr", "en", "recall of 'model': "),
        ("sensitivity", "ko", "model · 민감도: "),
        ("recall", "ko", "model · 재현율: "),
    ],
)
def test_an_estimate_prints_the_clinical_name_that_was_asked_for(name, lang, start):
    ev = cutline.evaluate(TRUTH, [0, 1, 1, 0, 0, 1], lang=lang)
    estimate = ev.metric(name)
    assert str(estimate).startswith(start)
    assert estimate.metric in ("recall", "precision")
    assert asdict(estimate) == asdict(ev.metric(estimate.metric))
    assert "0.6667" in str(pickle.loads(pickle.dumps(estimate)))


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_scores_screen_says_which_rank_each_category_has(lang):
    grades = ["low", "mid", "high"]
    models = {"grade": pl.Series(grades * 2, dtype=pl.Enum(grades)), "p": [0.2, 0.4, 0.6] * 2}
    ev = cutline.evaluate(TRUTH, models, lang=lang)
    assert str(ev.show("scores")).count("1 = low, 2 = mid") == 1
    assert "1 = low" not in str(ev.show("scores", model="p"))
