"""The report, in a real browser where one is installed."""

import shlex
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import cutline
from tests.analysis.test_intervals import noisy
from tests.tasks.test_tasks import draw

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def opened(browser, tmp_path):
    """Open an evaluation's report. Any error, dialog or request beyond the file fails the test."""
    troubles = []

    def show(ev, metrics=None, **options):
        page = browser.new_page(**options)
        address = ev.report(tmp_path / "report.html", metrics=metrics).as_uri()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, troubles.append)
        page.on("request", lambda request: request.url == address or troubles.append(request.url))
        page.goto(address)
        return page

    yield show
    assert troubles == []


def test_the_slider_shows_the_threshold_table(opened):
    truth, scores, _ = noisy(3000)
    ev = cutline.evaluate(truth, {"old": scores**2, MARKUP: scores}, by=[MARKUP, "b"] * 1500)
    page = opened(ev)
    page.wait_for_selector("#threshold")
    page.focus("[name=model]")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Tab")
    seen = set()
    for key in ("ArrowRight", "PageUp", "Home", "PageUp", "End", "PageDown"):
        page.keyboard.press(key)
        names = page.eval_on_selector_all(
            "[data-metric]", "all => all.map(one => one.dataset.metric)"
        )
        row = ev.thresholds(
            float(page.inner_text("#at")), metrics=names, model=MARKUP, slice=None
        ).row(0, named=True)
        cells = [
            int(page.inner_text(f'[data-cell="{index}"]').replace(",", "")) for index in range(4)
        ]
        values = [
            float(page.inner_text(f"[data-metric={name}]").replace("–", "nan")) for name in names
        ]
        assert cells == [row[name] for name in ("tp", "fp", "fn", "tn")]
        assert values == pytest.approx([row[name] for name in names], abs=5e-5, nan_ok=True)
        seen.add(page.get_attribute('.handle.chosen[data-point="0"]', "cy"))
    assert len(seen) == 6
    assert MARKUP in page.inner_text(".models")
    assert page.locator("img").count() == 0


def test_a_reader_types_a_goal_and_copies_what_meets_it(opened, cli, tmp_path, monkeypatch):
    # The weight of 0.9996 leaves recall at 0.89996 at a score of 2, which is shown as 0.9000.
    model, weights = "-it's $(new) </script>", [8.0, 0.9996, 1.0004, 5, 5]
    rows = {"y": ["b", "b", "b", "a", "a"], model: [3.5, 2, 1.5, 1.75, 1], "w": weights}
    pl.concat([pl.DataFrame(rows)] * 40).write_csv(data := tmp_path / "my scores.csv")
    ev = cutline.evaluate("y", model, data=data, positive="b", weight="w")
    page = opened(ev, permissions=["clipboard-read", "clipboard-write"])

    def answer(field, text):
        page.fill(field, text)
        return page.inner_text("#at"), page.inner_text("#answer")

    def copied(source):
        page.press(f"[data-copy={source}]", "Enter")
        page.wait_for_selector(f"[data-copy={source}] + :text('Copied')")
        return page.evaluate("navigator.clipboard.readText()")

    assert answer("#typed", "2") == ("2", "")
    assert page.inner_text("[data-metric=recall]") == "0.9000"
    assert (
        "no stop at 2.2. These numbers are for the nearest stop, 2." in answer("#typed", "2.2")[1]
    )
    assert answer("#typed", "0x")[1].startswith("Type a number")
    assert answer("#bound", "90")[1].startswith("Type a goal")
    assert page.is_hidden("#command")
    page.select_option("#goal", "precision")
    assert answer("#bound", "1")[0] == "2"
    page.select_option("#goal", "flag_rate")
    assert answer("#bound", "0.1")[1].startswith("No stop")
    page.select_option("#goal", "recall")
    assert "as observed" in answer("#bound", "90%")[1]
    assert copied("at") == "1.5"
    program, *arguments = shlex.split(copied("command"))
    monkeypatch.chdir(tmp_path)
    status, screen, _ = cli(*arguments)
    assert (program, status) == ("cutline", 0)
    assert screen.split() == str(ev.choose_threshold(require="recall>=0.9")).split()
    assert tmp_path.name not in page.content()


def test_without_script_a_table_stands_for_the_slider(opened):
    page = opened(cutline.evaluate(*noisy(300)[:2]), java_script_enabled=False)
    recalls = [float(text) for text in page.locator("noscript th + td span").all_inner_texts()]
    assert recalls == pytest.approx([1, 0.99, 0.95, 0.9, 0.8, 0.7, 0.5], abs=0.01)
    assert page.is_hidden("#threshold")


@pytest.mark.parametrize("task", ["binary", "multiclass", "multilabel", "regression"])
def test_every_task_fits_a_phone_in_the_dark(opened, task):
    truth, pred = noisy(300)[:2] if task == "binary" else draw(task, 300)
    ev = cutline.evaluate(
        truth, {"good": pred, "shuffled": pred[::-1]}, by=np.arange(300) % 3, lang="ko"
    )
    page = opened(ev, viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert "good 모델이 shuffled 모델보다 좋습니다" in page.inner_text("h1")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    colour = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(colour) == "rgb(20, 23, 26)"
    page.emulate_media(media="print")
    assert page.evaluate(colour) == "rgb(255, 255, 255)"


def test_size_does_not_grow_with_rows_and_no_row_is_kept(tmp_path):
    truth, scores, _ = noisy(300_000)
    path = cutline.evaluate(
        truth, {"a": scores, "b": scores**3}, by=np.arange(300_000) % 500
    ).report(tmp_path / "big.html")
    assert path.stat().st_size < 250_000
    ev = cutline.evaluate([*range(40), 98765.25], [*np.arange(40) + 0.5, 40.5])
    assert "98,765" not in ev.report(path).read_text("utf-8")
    assert "98,765" in ev.report(path, rows=True).read_text("utf-8")


@pytest.mark.parametrize("task", ["scores", "ranking"])
def test_reports_of_scores_and_rankings_hold_no_rows_even_if_allowed(task, tmp_path):
    scores = np.random.default_rng(0).random(200)
    if task == "scores":
        ev = cutline.evaluate_scores(scores)
    else:
        ev = cutline.evaluate(np.arange(200) % 3, scores, query=np.arange(200) // 10)
    without, allowed = (
        ev.report(tmp_path / "report.html", rows=rows).read_text("utf-8") for rows in (False, True)
    )
    assert allowed == without


@pytest.mark.parametrize(
    "arguments",
    [
        {"truth": [1], "pred": [0.7]},
        {"truth": [0, 1, 1], "pred": {"labels": [0, 1, 0], "odd": [-np.inf, np.inf, 3]}},
        {"truth": [0, 0], "pred": [5.0, 5.0], "task": "binary", "by": ["a", None]},
        {"truth": [2.5, 2.5], "pred": [2.5, 2.5], "task": "regression"},
        {"truth": list("abcabc"), "pred": list("abbabb")},
    ],
)
def test_degenerate_inputs_still_make_a_report(tmp_path, arguments):
    assert "nan" not in cutline.evaluate(**arguments).report(tmp_path / "r.html").read_text(
        "utf-8"
    ).replace("tabular-nums", "")


def test_cautions():
    truth, scores, rng = noisy(4000)
    by = np.repeat(["broken", "fine"], [500, 3500])
    assert cutline.evaluate(truth, scores).cautions() == []
    assert "weaker in broken" in " ".join(
        cutline.evaluate(
            truth, np.where(by == "broken", rng.random(4000), scores), by=by
        ).cautions()
    )
    assert "poorly calibrated" in " ".join(cutline.evaluate(truth, scores**3).cautions())
    assert "negatives the higher scores" in " ".join(cutline.evaluate(truth, 1 - scores).cautions())
    rare = " ".join(cutline.evaluate(np.arange(4000) < 9, scores / 9).cautions())
    assert "Class True has few rows (9)" in rare
    assert "no better than always guessing False" in rare


def test_output_is_whole_or_absent_and_never_an_input(cli, tmp_path, monkeypatch):
    (data := tmp_path / "data.csv").write_text(text := "y,p\n0,0.2\n1,0.7\n")
    (link := tmp_path / "link.html").symlink_to(data)
    arguments = ("evaluate", data, "--truth=y", "--pred=p", "--html")
    for target in (data, link, tmp_path, tmp_path / "nowhere/report.html"):
        assert cli(*arguments, target)[0] == 2
    (old := tmp_path / "old.html").write_text("old")

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", full_disk)
    assert "No space left" in cli(*arguments, old)[2]
    assert (data.read_text(), old.read_text(), len(list(tmp_path.iterdir()))) == (text, "old", 3)


def test_notebooks_show_tidy_escaped_html():
    truth, scores, _ = noisy(300)
    ev = cutline.evaluate(truth, {MARKUP: scores, "other": scores[::-1]})
    for shown in (
        ev,
        ev.show("compare"),
        ev.gate("other", MARKUP),
        ev.choose_threshold("f1", model=MARKUP),
    ):
        page = shown._repr_html_()
        assert page.startswith('<div class="cutline')
        assert "<table>" in page
        assert "<img" not in page


def test_a_long_axis_label_stays_inside_a_phones_chart(opened):
    truth, pred = draw("regression", 60)
    models = {"gradient boosting": pred, "random forest": pred + 1}
    page = opened(
        cutline.evaluate(truth, models), "median_error", viewport={"width": 390, "height": 800}
    )
    chart = page.locator("figure.wide > svg + svg").first
    frame, text = chart.bounding_box(), chart.get_by_text("Difference in").bounding_box()
    assert frame["x"] <= text["x"] < text["x"] + text["width"] <= frame["x"] + frame["width"]
