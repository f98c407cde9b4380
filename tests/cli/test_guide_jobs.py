"""What the guides' jobs print, and what the report draws, for a mixed set of models."""

import json
import re

import numpy as np
import polars as pl
import pytest

import cutline


@pytest.fixture(scope="module")
def holdout(tmp_path_factory):
    """The scores rank equally well in both regions, but are shifted down in the west."""
    rng, rows = np.random.default_rng(0), 900
    y, west = rng.random(rows) < 0.4, np.arange(rows) % 2
    columns = {"y": y, "region": np.take(["east", "west"], west), "age": rng.integers(18, 90, rows)}
    for name, gap in {"svm": 3, "good": 2, "poor": 1}.items():
        logit = rng.normal(gap * (y - 0.5) - west)
        columns[name] = logit if name == "svm" else 1 / (1 + np.exp(-logit))
    pl.DataFrame(columns).write_csv(path := tmp_path_factory.mktemp("guides") / "holdout.csv")
    return path


@pytest.mark.parametrize(
    "command",
    [
        "gate --baseline good --candidate svm --metric roc_auc",
        "choose --pred svm --maximize f1",
        "calibrate --pred svm",
        "compare --pred svm --pred good",
        "gains --pred svm",
    ],
)
def test_only_the_summary_says_which_usual_metrics_are_left_out(cli, holdout, command):
    name, *options = command.split()
    assert cli(name, holdout, "--truth=y", *options)[::2] == (0, "")


def test_calibration_takes_bins_of_probability_and_of_a_column(cli, holdout):
    words = "calibration", holdout, "--truth=y", "--pred=good", "--by=age", "--format=json"
    table = pl.DataFrame(json.loads(cli(*words, "--bins=age=2", "--bins=3")[1]))
    assert table["slice"].drop_nulls().n_unique() == 2
    assert set(table.group_by("slice").len()["len"]) == {3}
    assert cli(*words, "--bins=age=2")[0] == 0
    assert cli(*words, "--bins=3", "--bins=3")[0] == 2


def test_the_report_keeps_colours_and_marks_only_the_plotted_metric(holdout, tmp_path):
    ev = cutline.evaluate("y", ["poor", "good", "svm"], data=holdout, by="region")
    assert "worse" not in ev.gaps("roc_auc")["verdict"]
    page = ev.report(tmp_path / "report.html").read_text("utf-8")
    assert "lower recall in west" in page
    assert "Worse than the others" not in page
    keys = re.findall(r'class="key-\w+ c(\d)"></i>(svm|good|poor)\b', page)
    assert set(keys) == {("0", "svm"), ("1", "good"), ("2", "poor")}


def test_a_calibrator_explains_two_losses_for_no_change(holdout):
    data = pl.read_csv(holdout)
    assert "Even" not in str(cutline.evaluate("y", "good", data=data).calibrate())
    certain = cutline.evaluate(data["y"], data["poor"].round(1).replace(0.1, 0))
    assert 'Even "No change" keeps' in " ".join(str(certain.calibrate()).split())
