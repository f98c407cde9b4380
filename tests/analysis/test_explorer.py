"""The stops of the report's slider, and the command beside it."""

import json
from functools import partial

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import parallel
from cutline.analysis.charts.explorer import explorer

RNG, ROWS = np.random.default_rng(0), 1000
TRUTH, GROUP, WEIGHT = np.arange(ROWS) % 5 == 0, np.arange(ROWS) // 25, RNG.lognormal(size=ROWS)
SCORE = TRUTH + RNG.normal(size=ROWS) + RNG.normal(size=40)[GROUP]


def sliders(ev):
    return explorer(ev._study, ev._study.parts(None, None)).sliders


@pytest.mark.parametrize("block", [64, parallel.BLOCK])
def test_stops_follow_the_rates_however_tightly_scores_are_packed(block, monkeypatch):
    monkeypatch.setattr(parallel, "BLOCK", block)
    scores = 0.3 + 1e-7 * SCORE
    stops = sliders(cutline.evaluate(TRUTH, scores))[0].columns
    flagged = scores >= stops["threshold"][:, None]
    assert stops["tp"].tolist() == flagged[:, TRUTH].sum(axis=1).tolist()
    assert set(flagged.sum(axis=1)) >= set(range(10, ROWS + 1, 10))
    # Each hundredth of recall is reached with as few rows flagged as can be.
    fewest = 1 + np.flatnonzero(TRUTH[np.argsort(-scores)])[1::2]
    assert set(flagged.sum(axis=1)) >= set(fewest)
    assert not np.isin(stops["threshold"], scores).any()


@pytest.mark.parametrize(
    ("scores", "options"),
    [
        (SCORE.astype(np.float32), {"weight": WEIGHT, "cluster": GROUP}),
        (SCORE.round(), {"cluster": GROUP, "prevalence": 0.02, "task": "binary"}),
        (np.where(SCORE < -1, -np.inf, SCORE), {"fold": GROUP % 4}),
    ],
)
def test_a_stop_has_the_counts_and_intervals_of_its_threshold(scores, options):
    stops = sliders(cutline.evaluate(TRUTH, scores, **options))[0].columns
    assert stops["recall"][0] == 1
    for stop in (0, len(stops["tp"]) // 2, -2):
        ev = cutline.evaluate(TRUTH, scores, threshold=stops["threshold"][stop], **options)
        for row in ev.metrics(["recall", "precision", "f1", "flag_rate"]).iter_rows(named=True):
            shown = [stops[row["metric"] + end][stop] for end in ("", "_lower", "_upper")]
            assert np.clip(shown, 0, 1) == pytest.approx([row["value"], row["lower"], row["upper"]])


def test_clusters_widen_each_point_of_a_band_by_its_own_design_effect():
    """A shift that a cluster's scores share moves its recall, though it hardly moves the AUC."""
    point = (
        cutline.evaluate(TRUTH, SCORE, cluster=GROUP).curve("roc", band=True).row(400, named=True)
    )
    ev = cutline.evaluate(TRUTH, SCORE, cluster=GROUP, threshold=point["threshold"])
    for row in ev.metrics(["recall", "fall_out"]).iter_rows(named=True):
        band = [point[f"{row['metric']}_{end}"] for end in ("lower", "upper")]
        assert band == pytest.approx([row["lower"], row["upper"]], abs=1e-3)


def test_the_command_reads_the_data_as_the_evaluation_did(cli, tmp_path, monkeypatch):
    (folder := tmp_path / "data").mkdir()
    rows = pl.DataFrame({"id": range(ROWS), "p_a": SCORE, "p_b": SCORE + TRUTH, "day": GROUP})
    rows.with_columns(p_c=SCORE * 2).write_csv(folder / "-scores.csv", separator=";")
    truth = pl.DataFrame({"id": range(ROWS), "y": np.where(GROUP == 0, -100, TRUTH)})
    truth.write_csv(tmp_path / "truth.csv", separator=";")
    evaluate = partial(
        cutline.evaluate,
        "y",
        data=folder / "-scores.csv",
        truth_file=tmp_path / "truth.csv",
        on="id",
        separator=";",
        ignore=-100,
        cluster="day",
        bins={"day": list(range(2, 40, 2))},
        level=0.9,
    )
    monkeypatch.chdir(folder)
    for slider in sliders(evaluate("p_*")):
        assert tmp_path.name not in " ".join(slider.arguments)
        out = cli("choose", *slider.arguments, "--require=recall>=0.7", "--format=json")[1]
        choice = evaluate("p_*").choose_threshold(require="recall>=0.7", model=slider.model)
        assert json.loads(out)[0]["threshold"] == choice.threshold
    assert sliders(cutline.evaluate(TRUTH, SCORE))[0].arguments is None
