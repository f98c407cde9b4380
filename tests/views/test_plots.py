"""Plots draw the public tables, keep users' text as text, and change no global setting."""

import warnings
from typing import get_args

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot as plt
from sklearn.metrics import roc_auc_score

import cutline
from cutline.analysis.charts.plots import CHARTS
from cutline.analysis.charts.report import SECTIONS
from cutline.results.charts import PlotKind
from cutline.tasks import TASKS
from cutline.text import say
from cutline.views.language import translate
from cutline.views.render import fonts
from tests.analysis.test_intervals import noisy
from tests.formulas.test_reference import LESSON
from tests.tasks.test_tasks import draw

mpl.use("agg")
KINDS = {
    "binary": "roc pr thresholds confusion calibration scores det gain lift decision compare slices box",
    "multiclass": "confusion calibration scores compare slices",
    "regression": "residuals predicted box compare slices",
}
HOSTILE = ["$\\frac{$ <b>", "_불량\x1b"]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def texts(ax):
    ax.figure.canvas.draw()
    return {text.get_text() for text in ax.figure.findobj(mpl.text.Text)}


@pytest.mark.parametrize(
    ("task", "kind"), [(task, kind) for task, kinds in KINDS.items() for kind in kinds.split()]
)
def test_every_kind_draws_any_name_in_korean(task, kind):
    truth, pred = noisy(200)[:2] if task == "binary" else draw(task, 200)
    before = dict(mpl.rcParams)
    ev = cutline.evaluate(
        truth, {HOSTILE[0]: pred, HOSTILE[1]: pred[::-1]}, by=HOSTILE * 100, lang="ko"
    )
    drawn = " ".join(texts(ax := ev.plot(kind)))
    assert fonts.HANGUL.search(ax.get_title() + ax.get_xlabel())
    assert HOSTILE[0] in drawn
    assert "_불량\\x1b" in drawn
    assert dict(mpl.rcParams) == before


def test_the_roc_plot_is_the_curve():
    ev, (_, given) = cutline.evaluate(*LESSON), plt.subplots()
    assert ev.plot("roc", ax=given) is given
    curve, point, diagonal = (line.get_xydata().tolist() for line in given.lines[:3])
    assert curve == ev.curve().select("fall_out", "recall").to_numpy().tolist()
    assert (point, diagonal) == ([[0.5, 2 / 3]], [[0, 0], [1, 1]])
    auc = ev.metric("roc_auc")
    assert f"model (AUC 0.792, 95% CI {auc.lower:.3f}–{auc.upper:.3f})" in texts(given)


@pytest.mark.parametrize("weighted", [False, True])
def test_a_thinned_curve_keeps_exact_points_and_its_shape(weighted):
    truth, scores, rng = noisy(400_000)
    weights = rng.uniform(1, 2, len(truth)) if weighted else None
    ev = cutline.evaluate(truth, scores, weight=weights)
    thin = ev.curve(points=300)
    assert len(thin) < 400
    assert thin.join(ev.curve(), on=["threshold", "fall_out", "recall"], how="anti").is_empty()
    assert np.trapezoid(thin["recall"], thin["fall_out"]) == pytest.approx(
        roc_auc_score(truth, scores, sample_weight=weights), abs=1e-3
    )


def test_the_box_plot_writes_out_its_construction():
    found = texts(cutline.plot_box([1, 7, 9, 16, 36, 39, 45, 45, 46, 48, 51, 100, 101]))
    assert {"Q1\n16", "Median 45", "Q3\n48", "−32", "96"} <= found


def test_without_a_hangul_font_one_message_gives_the_fix(monkeypatch):
    monkeypatch.setattr(fonts, "hangul_font", lambda: None)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = texts(
            cutline.evaluate(["정상", "불량"], [0.1, 0.8], positive="불량", lang="ko").plot(
                "confusion"
            )
        )
    assert [str(warning.message) for warning in caught] == [translate(say(fonts.NO_FONT), "ko")]
    assert {"jeongsang", "bulryang", "Confusion matrix"} <= found


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_plot_command(cli, tmp_path, suffix, start):
    (data := tmp_path / "data.csv").write_text("y,p\n0,0.2\n1,0.7\n0,0.4\n")
    for columns in (["--truth=y", "--pred=p", "--lang=ko"], ["--pred=p", "--kind=box"]):
        assert cli("plot", data, *columns, "--output", target := tmp_path / f"plot.{suffix}") == (
            0,
            "",
            "",
        )
        assert target.read_bytes().startswith(start)
    status, _, err = cli(
        "plot", data, "--truth=y", "--pred=p", "--kind=residuals", "--output", tmp_path / "no.png"
    )
    assert (status, "regression" in err, len(list(tmp_path.iterdir()))) == (2, True, 2)


def test_a_kind_that_does_not_suit_the_task_names_those_that_do():
    truth, pred = draw("regression", 50)
    with pytest.raises(cutline.InputError, match=r"The roc plot is for .* residuals, predicted"):
        cutline.evaluate(truth, {"a": pred, "b": pred + 1}).plot("roc")


@pytest.mark.parametrize(
    ("task", "kind", "rows"), [("multilabel", None, 200), ("regression", "residuals", 4000)]
)
def test_models_that_would_hide_each_other_get_panels(task, kind, rows):
    truth, pred = draw(task, rows)
    panels = cutline.evaluate(truth, {"a": pred, "b": pred[::-1]}).plot(kind).figure.axes
    assert [panel.get_title()[-3:] for panel in panels] == ["· a", "· b"]
    assert panels[0].get_ylim() == panels[1].get_ylim()


def test_a_plot_says_what_it_leaves_out_and_leaves_out_no_model():
    scores = np.random.default_rng(0).dirichlet(np.ones(50), 500)
    ev = cutline.evaluate(np.arange(500) % 50, {"a": scores, "b": scores[::-1]})
    assert {"Scores by class · first 15 of 50", "0 · a", "0 · b"} <= texts(ev.plot("box"))
    assert "ROC curve · a · largest 7 of 50" in texts(ev.plot("roc"))


@pytest.mark.parametrize("kind", ["roc", "calibration", "slices"])
def test_long_names_stay_inside_the_figure(kind):
    truth, scores, _ = noisy(200)
    models = {"gradient_boosting_" * 5: scores, "b": scores[::-1]}
    ax = cutline.evaluate(truth, models, by=np.arange(200) % 2).plot(kind)
    ax.figure.canvas.draw()
    legend = ax.get_legend().get_window_extent()
    assert not legend.count_contains(ax.transData.transform(ax.lines[0].get_xydata()))
    assert all(ax.figure.bbox.contains(*corner) for corner in legend.corners())


def test_rare_rows_stay_visible():
    ev = cutline.evaluate([0, 0, 1], [0, 1, 1], count=[100_000, 3, 50])
    assert {"TN\n100,000\n>99.9%", "FP\n3\n<0.1%"} <= texts(ev.plot("confusion"))
    values = [*np.zeros(9000), *np.linspace(1, 2, 1000), 40, 70, 100]
    drawn = np.concatenate([line.get_xdata() for line in cutline.plot_box(values).lines])
    assert {40, 70, 100} <= set(drawn)


def test_a_difference_has_the_colour_of_the_better_model():
    truth, scores, _ = noisy(500)
    ev = cutline.evaluate(truth, {"shuffled": scores[::-1], "good": scores})
    colours = {
        text.get_text().split()[0]: handle.get_color()
        for legend in [ev.plot("gain").get_legend()]
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True)
    }
    legend = ev.plot("compare").get_legend()
    assert legend.get_texts()[0].get_text() == "good is better"
    assert legend.legend_handles[0].get_color() == colours["good"]


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_a_task_names_only_charts_and_sections_that_exist(task):
    assert set(task.plots) <= set(get_args(PlotKind))
    assert set(task.plots.values()) <= set(CHARTS)
    assert set(task.report) <= set(SECTIONS)


def test_an_open_interval_runs_to_the_edge():
    ev = cutline.evaluate([1.5, 2.5, 3.5, 4.5], [1.0, 2.0, 5.0, 4.0], by=list("aabb"))
    ax = ev.plot("slices", metric="max_error")
    assert ax.lines[0].get_xdata()[:2].tolist() == [1.5, ax.get_xlim()[1]]


def test_an_infinite_ratio_shows_its_lower_limit():
    ev = cutline.evaluate([0, 1] * 20, [0, 1] * 19 + [1, 1], by=["a"] * 20 + ["b"] * 20)
    ax, ratio = ev.plot("slices", metric="lr_positive"), ev.metric("lr_positive", slice="a")
    assert ratio.value == np.inf
    assert ax.lines[0].get_xdata()[6:8].tolist() == [ratio.lower, ax.get_xlim()[1]]
