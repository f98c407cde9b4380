"""`Evaluation.show`, and how results print."""

import doctest
import json
import math
import pickle
from dataclasses import replace
from typing import get_args

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import cutline
from cutline.api import evaluation
from cutline.api.kinds import IntervalMethod, TableName
from cutline.api.screens import SCREENS

COMMANDS = {
    "evaluate": "evaluate",
    "thresholds": "thresholds",
    "predictions": "thresholds --rows",
    "compare": "compare",
    "calibration": "calibration",
    "brier": "calibration --show brier",
    "net-benefit": "calibration --show net-benefit",
    "paper": "paper",
    **{
        name: f"table --show {name}"
        for name in ("confusion", "classes", "scores", "worst", "folds", "leaderboard", "roc")
    },
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 120)
    old, new = (1 / (1 + np.exp(-rng.normal(gap * (2 * y - 1)))) for gap in (0.4, 1.2))
    path = tmp_path_factory.mktemp("show") / "scores.csv"
    pl.DataFrame({"y": y, "old": old, "new": new, "fold": np.arange(120) % 3}).write_csv(path)
    return path


@pytest.fixture(scope="module")
def ev(file):
    return cutline.evaluate("y", ["old", "new"], data=file)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_screen_is_what_its_command_prints(name, file, cli):
    lang, fold = ("ko", "fold") if name in ("folds", "compare") else ("en", None)
    screen = cutline.evaluate("y", ["old", "new"], data=file, lang=lang, fold=fold).show(name)
    command = [*COMMANDS[name].split(), file, "--truth=y", "--pred=old", "--pred=new"]
    command += [f"--lang={lang}", *(["--fold=fold"] if fold else [])]
    assert cli(*command)[1] == f"{screen}\n"
    assert len(json.loads(cli(*command, "--format=json")[1])) == len(screen.table())
    assert "<table>" in screen._repr_html_()


def test_every_name_has_a_screen():
    assert set(get_args(TableName)) == set(SCREENS)


def test_every_interval_method_can_be_typed(ev):
    with pytest.raises(cutline.InputError) as refusal:
        ev.metrics(interval="unknown")
    listed = str(refusal.value).partition("Choose from")[2]
    assert all(name in listed for name in get_args(IntervalMethod))
    assert listed.count(",") + listed.count(" and ") == len(get_args(IntervalMethod)) - 1


def test_a_long_table_says_what_is_left_out_and_markdown_keeps_it(ev):
    screen = ev.show("predictions")
    assert "Showing 40 of 240 rows" in str(screen)
    assert "Showing 40 of 240 rows" in screen._repr_html_()
    assert screen.to_markdown().count("\n") == 240 + 2
    assert_frame_equal(screen.table(), ev.predictions())


def test_the_summary_says_when_models_are_left_out():
    truth = np.arange(90) % 3
    shown = str(cutline.evaluate(truth, {f"m{i}": np.roll(truth, i) for i in range(7)}))
    assert 'show("confusion")' in shown
    assert 'show("classes")' in shown


def test_options_are_those_of_the_tables_method(ev):
    assert_frame_equal(ev.show("worst", 3, model="new").table(), ev.worst(3, model="new"))
    assert "old" not in str(ev.show("calibration", bins=4, model="new"))
    assert "old" not in str(ev.show(model="new"))
    assert str(ev.show("choose", "f1")) == str(ev.choose_threshold("f1"))
    assert str(ev.show("gate", "old", "new")) == str(ev.gate("old", "new"))
    assert f"{ev.metric('f1', 'new'):.6f}" in str(ev.show(names="f1", digits=6))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("treshold", {}, "thresholds"),
        ("worst", {"top": 3}, "options are"),
        ("residuals", {}, "regression"),
        ("evaluate", {"names": "f11x"}, "no metric"),
        ("roc", {"digits": 0}, "digits"),
    ],
)
def test_refusals_come_at_once(ev, name, options, message):
    with pytest.raises(cutline.InputError, match=message):
        ev.show(name, **options)


def test_tables_are_plain_frames(ev):
    assert type(ev.compare()) is pl.DataFrame


def test_an_estimate_is_a_number():
    e = cutline.Estimate("m", "north", "recall", 0.75, 0.5, 0.9, "wilson", 1200, None)
    assert f"{e}" == "recall of 'm' in 'north': 0.7500 (0.5000 to 0.9000, wilson, n = 1,200)"
    assert (f"{e:.1%}", round(e, 1), round(e)) == ("75.0%", 0.8, 1)
    assert 0.7 < e <= 0.75 <= e < np.float64(0.8)
    lower = replace(e, value=0.5)
    assert [each.value for each in sorted([e, lower])] == [0.5, 0.75]
    assert len({e, 0.75, replace(e, model="other"), pickle.loads(pickle.dumps(e)), lower}) == 2
    undefined = replace(e, value=math.nan, lower=math.nan, note="No positives.")
    assert not any([undefined >= 0, undefined < 0, undefined == e, e == "0.75"])
    assert str(undefined).endswith("(n = 1,200). No positives.")


def test_a_box_prints_few_of_its_outliers():
    lines = str(cutline.box_stats([*[1, 2, 3] * 100, *range(50, 80)])).splitlines()
    assert lines[0] == "Median 2 (n = 330)"
    assert lines[-1].startswith("Outliers 30: 50; 51;")
    assert lines[-1].endswith("59; …")


def test_the_docstrings_examples():
    failed, tried = doctest.testmod(evaluation, extraglobs={"cutline": cutline})
    assert (failed, tried > 10) == (0, True)


def test_predictions_at_several_thresholds_are_side_by_side():
    ev = cutline.evaluate([0, 1], {"a": [0.3, 0.6], "b": [0.9, 0.1]})
    screen = ev.show("predictions", [0.2, 0.5])
    header, _, *rows = screen.to_markdown().splitlines()
    assert header.endswith("| Score | Predicted at 0.2 | Predicted at 0.5 |")
    assert rows == [
        "| a | 0 | 0 | 0.3 | 1 | 0 |",
        "| a | 1 | 1 | 0.6 | 1 | 1 |",
        "| b | 0 | 0 | 0.9 | 1 | 1 |",
        "| b | 1 | 1 | 0.1 | 0 | 0 |",
    ]
    assert_frame_equal(screen.table(), ev.predictions([0.2, 0.5]))


def test_the_leaderboard_ranks_the_models_on_each_metric(ev):
    shown = ev.show("leaderboard", ["roc_auc", "accuracy"]).to_markdown()
    assert [line.split(" | ")[0] for line in shown.splitlines() if line[:3] in ("| n", "| o")] == [
        "| new",
        "| old",
    ] * 2
    assert shown.index("**ROC AUC**") < shown.index("**Accuracy**")
    assert f"| old | {ev.metric('accuracy', 'old'):.4f} (" in shown


def test_a_notebook_keeps_a_wide_table_in_one_piece(ev):
    assert ev.show("thresholds", model="new")._repr_html_().count("<table>") == 1
