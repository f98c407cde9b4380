"""Figures fit for a journal: gray, the user's style, sizes, panels and files."""

import pickle
from io import BytesIO

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot as plt
from PIL import Image

import cutline

mpl.use("agg")
TRUTH = np.arange(60) % 2


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def models(count, **options):
    noise = np.random.default_rng(0).random((count, len(TRUTH)))
    scores = {f"m{index}": 0.3 * TRUTH + 0.7 * row for index, row in enumerate(noise)}
    return cutline.evaluate(TRUTH, scores, **options)


def keys(ax):
    legend = ax.get_legend()
    return dict(zip((t.get_text() for t in legend.get_texts()), legend.legend_handles, strict=True))


@pytest.mark.parametrize(("kind", "count"), [("roc", 5), ("decision", 12), ("slices", 12)])
def test_models_differ_without_colour(kind, count):
    ax = models(count, by=np.arange(60) // 30).plot(kind)
    lines = [line for line in ax.lines if line.get_label().startswith("m")]
    assert len({(str(line._unscaled_dash_pattern), line.get_marker()) for line in lines}) == count


def test_a_plot_follows_the_style():
    with plt.style.context(["ggplot", {"font.size": 7, "axes.titlelocation": "left"}]):
        before, ax = dict(mpl.rcParams), models(2).plot("gain")
        ax.set_title("Mine")
        ax.figure.savefig(BytesIO(), format="svg")
        assert dict(mpl.rcParams) == before
    assert [keys(ax)[name].get_color() for name in ("m0", "m1")] == ["#E24A33", "#348ABD"]
    assert {text.get_size() for text in ax.get_legend().get_texts()} == {7}
    assert (ax.get_title("left"), ax.get_title()) == ("Mine", "")


def test_the_users_own_words_replace_ours_in_hangul():
    ax = models(2).plot("roc")
    ax.set(title="검증 집단", xlabel="1 − 특이도")
    ax.legend(["기존", "신규"], title="모델")
    pickle.loads(pickle.dumps(ax.figure)).canvas.draw()  # a missing glyph warns, which fails
    assert [key.get_color() for key in keys(ax).values()] == ["#0072B2", "#D55E00"]
    assert list(keys(ax)) == ["기존", "신규"]


def test_the_roc_legend_has_the_interval_asked_for_and_the_band_can_go():
    ev = models(1)
    auc, ax = ev.metric("roc_auc", interval="delong"), ev.plot("roc", band=False, interval="delong")
    assert f"m0 (AUC {auc:.3f}, 95% CI {auc.lower:.3f}–{auc.upper:.3f})" in keys(ax)
    assert not ax.patches
    assert {f"m0 (AUC {auc:.3f})", "95% band"} <= set(keys(ev.plot("roc", interval=None)))


def test_a_second_cohort_joins_the_first():
    ax = cutline.evaluate(TRUTH, {"_first": np.arange(60) / 60}).plot("gain")
    models(1).plot("gain", ax=ax)
    assert list(keys(ax)) == ["_first", "m0", "Chance", "At the threshold"]
    assert (keys(ax)["m0"].get_color(), keys(ax)["m0"].get_linestyle()) == ("#D55E00", "--")


@pytest.mark.parametrize("kind", ["thresholds", "scores"])
def test_each_model_has_a_panel_unless_there_is_one_axes(kind):
    ev, (_, axes) = models(2), plt.subplots(1, 3, figsize=(12, 4))
    assert [panel.get_title()[-2:] for panel in ev.plot(kind).figure.axes] == ["m0", "m1"]
    ev.plot(kind, ax=axes[:2])
    assert [panel.get_title()[-2:] for panel in axes] == ["m0", "m1", ""]
    assert {"m0", "m1"} <= set(keys(ev.plot(kind, ax=axes[2])))


def test_a_binary_confusion_plot_names_its_cells():
    truth, pred = list("aaabbbbbbb"), list("aabaaabbbb")
    ax = cutline.evaluate(truth, pred, positive="a").plot("confusion")
    counts = dict(text.get_text().split("\n")[:2] for text in ax.texts)
    assert counts == {"TP": "2", "FN": "1", "FP": "3", "TN": "4"}


def test_the_command_writes_a_compressed_tiff_of_the_size_asked_for(cli, tmp_path):
    (data := tmp_path / "data.csv").write_text("y,p\n0,0.2\n1,0.7\n0,0.4\n")
    command = ["plot", data, "--truth=y", "--pred=p", "--no-band", "--output", tmp_path / "a.tif"]
    assert cli(*command, "--size=3")[0] == 0  # and a file of the same kind can be replaced
    assert cli(*command, "--size=101.6x76.2mm", "--dpi=150") == (0, "", "")
    with Image.open(tmp_path / "a.tif") as image:
        assert (image.size, image.mode, image.info["dpi"]) == ((600, 450), "RGB", (150, 150))
        assert image.info["compression"] == "tiff_lzw"
    for bad in ("--size=wide", "--size=85", "--dpi=0"):
        assert cli(*command, bad)[0] == 2


def test_vector_files_keep_their_text():
    figure = models(1).plot("gain").figure
    figure.savefig(svg := BytesIO(), format="svg")
    figure.savefig(pdf := BytesIO(), format="pdf")
    assert b">Cumulative gain</text>" in svg.getvalue()
    assert b"/FontFile2" in pdf.getvalue()
    assert b"/Type3" not in pdf.getvalue()


@pytest.mark.parametrize(
    "options",
    [{"size": (3, 3, 3)}, {"size": "3"}, {"band": True}, {"interval": None}, {"ax": "left"}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(cutline.InputError, match=next(iter(options))):
        models(1).plot("gain", **options)


def test_scores_without_a_truth_have_a_box_each():
    ax = cutline.evaluate_scores({"a": [1.0, 2, 3, 4, 5], "b": [2.0, 4, 6, 8, 10]}).plot("box")
    assert [sorted(set(box.get_xy()[:, 0])) for box in ax.patches] == [[2, 4], [4, 8]]


def test_curves_that_are_undefined_can_still_be_drawn():
    scores = {f"m{index}": [0.2, 0.6, 0.9] for index in range(6)}
    ax = cutline.evaluate([1, 1, 1], scores, task="binary").plot("roc")
    ax.figure.canvas.draw()
    assert sum("AUC" in name for name in keys(ax)) == 6
