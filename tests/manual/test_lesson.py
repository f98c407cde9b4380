"""The tutorial's scripts run, and give the numbers of the lesson."""

import math
import re
import runpy
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
SCRIPTS = ROOT / "examples" / "lesson"
PAGES = [ROOT / "docs" / "tutorial.md", ROOT / "docs" / "tutorial.ko.md"]
HANGUL = re.compile("[가-힣]")


@pytest.fixture
def run(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(SCRIPTS)

    def script(name, lang="en", data=None):
        found = import_module(name).run(import_module("plumbing").Lesson(tmp_path, lang, data))
        assert list(tmp_path.glob("lesson-*.png"))
        return found

    return script


def values(ev, names):
    return ev.metrics(names, interval=None)["value"].to_list()


def threshold_rows(page):
    rows = re.findall(r"^[> ]*\|((?: [\d.]+ \|){10})$", page.read_text("utf-8"), re.MULTILINE)
    return np.array([[float(cell) for cell in row.split("|")[:-1]] for row in rows])


def test_seven_rows(run):
    ev, labels, screening, spam, promise = run("seven_rows")
    table = ev.thresholds().drop("model", "slice").to_numpy()
    for page in PAGES:
        assert table == pytest.approx(threshold_rows(page), abs=0.005)
    assert ev.metric("roc_auc").value == pytest.approx(19 / 24)
    assert labels["0.4"].to_list() == [1, 1, 0, 1, 1, 1, 1]
    assert labels["0.8"].to_list() == [0, 1, 0, 1, 0, 0, 0]
    assert (screening.threshold, spam.threshold, promise.threshold) == (0.4, 0.8, None)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_pages_hold_the_lessons_table(page, shared):
    assert threshold_rows(page).tolist() == threshold_rows(shared / "lesson.md").tolist()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_pages_link_every_script_and_nothing_missing(page):
    links = re.findall(r"\]\((?!http|#)(.+?)\)", page.read_text("utf-8"))
    targets = {(page.parent / link).resolve() for link in links}
    assert all(target.exists() for target in targets)
    assert {path.resolve() for path in SCRIPTS.glob("*.py") if path.stem != "plumbing"} <= targets


def test_wine(run, shared, reference, tmp_path):
    ev, sides, from_labels = run("wine", "ko", shared / "data")
    lesson = reference["wine_predictions.csv"]["lesson"]
    names = ["accuracy", "recall", "precision", "f1", "auc_from_probabilities"]
    for side in ("train", "test"):
        expected = [lesson[side][name] for name in names]
        assert sides[side].to_list() == pytest.approx(expected, abs=1e-12)
    for page in PAGES:
        for name in names:
            test, train = lesson["test"][name], lesson["train"][name]
            assert re.search(rf"\| {test:.4f} \(.+\) \| {train:.4f} \|", page.read_text("utf-8"))
    cells = ["tp", "fp", "fn", "tn"]
    assert values(ev, cells) == [lesson["test"][cell] for cell in cells]
    assert from_labels == pytest.approx(lesson["test"]["auc_from_hard_labels"], abs=1e-12)
    assert (tmp_path / "lesson-wine.ko.html").is_file()


def test_titanic(run, shared, reference):
    ev = run("titanic", data=shared / "data" / "titanic.csv")
    expected = reference["titanic.csv"]["female_as_prediction"]
    assert values(ev, list(expected)) == pytest.approx(list(expected.values()), abs=1e-12)


def test_titanic_with_capitals_and_numeric_labels(run, tmp_path):
    (path := tmp_path / "train.csv").write_text("Survived,Sex\n1,female\n0,male\n1,male\n0,male\n")
    assert values(run("titanic", "ko", path), ["accuracy"]) == [0.75]


def test_missing_data_is_explained(run, tmp_path):
    with pytest.raises(SystemExit, match=r"no winequality-red\.csv.*https://archive"):
        run("wine", data=tmp_path)
    with pytest.raises(SystemExit, match="not a file"):
        run("titanic", data=tmp_path / "other.csv")
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    with pytest.raises(SystemExit, match="survived and sex"):
        run("titanic", data=tmp_path / "other.csv")


def test_iris(run):
    ev = run("iris")
    assert ev.classes == ["setosa", "versicolor", "virginica"]
    assert values(ev, ["accuracy"]) == pytest.approx([57 / 60])


def test_regression(run):
    assert values(run("regression"), ["mae", "rmse", "r2"]) == pytest.approx(
        [44.3, 54.7, 0.495], rel=1e-3
    )


def test_deeper_trees_overfit(run):
    board = run("depths").leaderboard()
    assert board["model"][0] == "max_depth=2"
    assert board["model"][-1] == board.sort("train")["model"][0] == "max_depth=10"


def test_box_plot(run):
    box = run("box_plot")
    assert (box.q1, box.median, box.q3, box.iqr) == (16, 45, 48, 32)
    assert (box.lower_fence, box.upper_fence, box.outliers) == (-32, 96, [100, 101])


def test_mathematics(run):
    losses, log_loss = run("mathematics", "ko")
    assert losses == pytest.approx([0.127, 0.313, 3.049], abs=5e-4)
    assert log_loss == pytest.approx(losses.mean())
    mathematics = import_module("mathematics")
    assert mathematics.log(8, base=2) == pytest.approx(3)
    *_, z = mathematics.surface()
    assert (z.shape, z[0, 0], z[0, -1], z[-1, -1]) == ((30, 30), 1, 2, 2.5)


def test_mistakes(run):
    table = run("mistakes")
    assert table["wrong"].to_list() == pytest.approx([8 / 7, 7 / 12, 0.75, 1])
    assert table["right"].to_list() == pytest.approx([4 / 7, 19 / 24, 19 / 24, math.e])


def test_the_command_line_takes_a_folder_and_a_language(monkeypatch, tmp_path, capsys):
    monkeypatch.syspath_prepend(SCRIPTS)
    monkeypatch.setattr(sys, "argv", ["box_plot.py", str(tmp_path / "new"), "--lang", "ko"])
    runpy.run_path(str(SCRIPTS / "box_plot.py"), run_name="__main__")
    assert (tmp_path / "new" / "lesson-box.ko.png").is_file()
    assert HANGUL.search(capsys.readouterr().out)
