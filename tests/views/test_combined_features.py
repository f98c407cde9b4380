"""Clinical names, markers, crossed slices and Korean, where they meet."""

import json
from io import StringIO

import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure
from rich.console import Console

import cutline
from cutline.analysis.charts.plots import panels


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(0)
    y, day, device = rng.integers(0, 2, 900), rng.integers(0, 4, 900), rng.integers(0, 3, 900)
    frame = pl.DataFrame(
        {
            "y": y,
            "p": 1 / (1 + np.exp(-rng.normal(2 * y - 1))),
            "marker": rng.normal(40 - 5 * y, 5),
            "day": np.datetime64("2026-03-02") + day,
            "device": np.take(["android", "ios", "web"], device),
        }
    )
    return frame.filter((day > 0) | (device != 1))


def charts(ev, kind, metric=None):
    return panels(ev._study, kind, ev._study.parts(None, None), metric, None, "auto", None)


@pytest.mark.parametrize("by", [["day", "device"], ["device", "day"]])
def test_a_trend_has_a_line_for_each_group(rows, by):
    (trend,) = charts(cutline.evaluate("y", "p", data=rows, by=by), "trend", "accuracy")
    right = ((pl.col("p") >= 0.5) == pl.col("y")).mean()
    expected = rows.group_by("day", "device").agg(right).pivot("device", index="day").sort("day")
    assert list(trend.lines) == ["android", "ios", "web"]
    for device, line in trend.lines.items():
        np.testing.assert_allclose(line.values, expected[device].to_numpy())
    assert trend.sizes.tolist() == rows["day"].value_counts().sort("day")["count"].to_list()


def test_each_model_has_a_panel_of_groups_and_of_boxes_in_its_own_units(rows, tmp_path):
    ev = cutline.evaluate(
        "y", ["p", "marker"], data=rows, by=["day", "device"], direction={"marker": "lower"}
    )
    for kind in ("trend", "box"):
        assert [panel.model for panel in charts(ev, kind)] == ["p", "marker"]
    assert "Does it hold over time?" in ev.report(tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("lang", "typed", "shown", "usual"),
    [
        ("en", "sensitivity", "sensitivity>=0.8", "recall"),
        ("ko", "민감도", "민감도>=0.8", "재현율"),
    ],
)
def test_a_choice_keeps_a_clinical_name(rows, lang, typed, shown, usual):
    ev = cutline.evaluate("y", "p", data=rows, lang=lang)
    text = str(ev.choose_threshold("specificity", require=f"{typed}>=0.8")).lower()
    assert shown in text
    assert usual not in text


def test_wide_gaps_stay_one_table(rows):
    long = rows.with_columns(pl.col("device") + " phones and tablets of all sizes")
    screen = cutline.evaluate("y", "p", data=long, by="device").show("gaps", "recall")
    assert str(screen).count("Slice ") == 1
    assert "Ratio" in str(screen)
    Console(file=(narrow := StringIO()), width=80).print(screen)
    assert narrow.getvalue().count("Slice ") == 1
    assert "no room for the ratios" in narrow.getvalue()


def test_the_missing_slice_goes_by_its_korean_name(rows):
    some = rows.with_columns(pl.col("device").replace("web", None))
    ev = cutline.evaluate("y", "p", data=some, by="device", lang="ko")
    assert ev.gaps("recall", reference="(결측)").equals(ev.gaps("recall", reference="(missing)"))
    assert ev.metric("recall", slice="(결측)") == ev.metric("recall", slice="(missing)")


def test_a_fraction_of_a_count_is_refused(cli):
    status, _, error = cli("counts", "--tp", 2.5, "--fp", 1, "--fn", 1, "--tn", 3)
    assert status == 2
    assert "2.5" in error


def test_a_promise_is_checked_without_printing_the_rows(rows, cli, tmp_path, monkeypatch):
    rows.write_csv(file := tmp_path / "rows.csv")
    choice = cutline.evaluate("y", "p", data=rows).choose_threshold(require="recall>=0.5")
    command = "apply", choice.save(tmp_path / "rule.json"), file, "--truth", "y"
    assert len(cli(*command)[1].splitlines()) == len(rows) + 1
    assert json.loads(cli(*command, "--format", "json")[1])[0]["requirement"] == "recall>=0.5"
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    shown = cli(*command)[1]
    assert "recall>=0.5" in shown
    assert "android" not in shown


def test_a_box_prints_in_korean():
    assert str(cutline.box_stats([1, 2, 3, 4, 100], lang="ko")).startswith("중앙값 3 (n = 5)")


def test_a_plan_keeps_a_clinical_name(rows):
    plan = cutline.evaluate("y", "p", data=rows).rows_needed("sensitivity", width=0.05)
    assert "Sensitivity" in str(plan)


def test_charts_keep_a_clinical_name(rows, tmp_path):
    ev = cutline.evaluate("y", "p", data=rows, by="day")
    ax = Figure().subplots()
    assert ev.plot("trend", metric="sensitivity", ax=ax).get_ylabel() == "Sensitivity"
    page = ev.report(tmp_path / "r.html", metrics="sensitivity").read_text("utf-8")
    assert "Sensitivity over 4 periods" in page
