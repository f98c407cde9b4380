"""The gains table, against ranks from SciPy and against each bin evaluated as predicted labels."""

import json

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import norm, rankdata

import cutline

ESTIMATES = {
    "rate": ("precision", False),
    "lift": ("lift", False),
    "cum_share_rows": ("flag_rate", True),
    "cum_share_positives": ("recall", True),
    "cum_share_negatives": ("fall_out", True),
    "cum_lift": ("lift", True),
    "ks": ("youden", True),
}


def rows(size=400, decimals=2, seed=0):
    rng = np.random.default_rng(seed)
    score = rng.random(size).round(decimals)
    return pl.DataFrame(
        {
            "y": rng.random(size) < score**2,
            "p": score,
            "w": rng.lognormal(0, 0.7, size),
            "k": rng.integers(1, 4, size),
            "id": rng.integers(0, 60, size),
            "g": rng.choice(list("abc"), size, p=[0.7, 0.28, 0.02]),
        }
    )


@pytest.mark.parametrize("decimals", [0, 1, 9])
@pytest.mark.parametrize("size", [7, 15, 400])
def test_rows_go_to_the_bin_of_their_middle_rank(size, decimals, tiny_blocks):
    data = rows(size, decimals)
    twice_middle = (2 * rankdata(-data["p"].to_numpy()) - 1).astype(int)
    expected = (
        data.group_by(pl.Series("bin", (10 * twice_middle - 1) // (2 * size)))
        .agg(min_score=pl.min("p"), max_score=pl.max("p"), n=pl.len(), positives=pl.sum("y"))
        .sort("bin")
        .drop("bin")
    )
    table = cutline.evaluate("y", "p", data=data, scale="score").gains()
    assert table.select(expected.columns).rows() == expected.rows()
    assert table["bin"].to_list() == list(range(1, len(table) + 1))


@pytest.mark.parametrize(
    "design",
    [{}, {"weight": "w"}, {"cluster": "id", "count": "k"}, {"prevalence": 0.05, "cluster": "id"}],
)
def test_estimates_are_those_of_the_rows_flagged(design):
    data = rows()
    row = cutline.evaluate("y", "p", data=data, **design).gains(4).row(1, named=True)
    for column, (metric, cumulative) in ESTIMATES.items():
        flagged = pl.col("p").is_between(row["min_score"], 1 if cumulative else row["max_score"])
        ev = cutline.evaluate("y", "p", data=data.with_columns(p=flagged), **design)
        expected = ev.metric(metric)
        assert [row[column], row[f"{column}_lower"], row[f"{column}_upper"]] == pytest.approx(
            [expected.value, expected.lower, expected.upper]
        )


@pytest.mark.parametrize("design", [{}, {"weight": "w", "cluster": "id"}])
def test_slices_are_as_if_alone_in_memory_and_on_disk(design, tmp_path):
    data = rows()
    table = cutline.evaluate("y", "p", data=data, by="g", **design).gains()
    for name in "ac":
        alone = cutline.evaluate(
            "y", "p", data=data.filter(g=name), scale="score", **design
        ).gains()
        assert_frame_equal(table.filter(slice=name).drop("slice"), alone.drop("slice"))
    data.write_parquet(path := tmp_path / "rows.parquet")
    stored = cutline.evaluate("y", "p", data=path, by="g", memory=20_000, **design)
    assert stored._study.whole().store is not None
    assert_frame_equal(stored.gains(), table)


@pytest.mark.parametrize("seed", range(4))
def test_a_gain_of_everything_has_no_rounding_error_for_clusters_to_magnify(seed):
    data = rows(seed=seed).with_columns(y=pl.col("y") & (pl.col("p") > 0.5), id=pl.col("id") % 12)
    design = {"weight": "w", "cluster": "id"}
    row = cutline.evaluate("y", "p", data=data, **design).gains().row(7, named=True)
    ev = cutline.evaluate("y", "p", data=data, threshold=row["min_score"], **design)
    assert row["cum_share_positives"] == 1
    assert row["cum_share_positives_lower"] == pytest.approx(ev.metric("recall").lower)


def test_counts_are_repeated_rows_and_the_weights_scale_moves_nothing():
    data = rows(15, 9)
    repeated = data[np.repeat(np.arange(15), data["k"])]
    assert_frame_equal(
        cutline.evaluate("y", "p", data=data, count="k").gains(),
        cutline.evaluate("y", "p", data=repeated).gains(),
    )
    plain = cutline.evaluate(data["y"], data["p"]).gains()
    for weight in (0.1, 0.7, 1e9 / 3):
        weighted = cutline.evaluate(data["y"], data["p"], weight=[weight] * 15).gains()
        assert weighted["n"].equals(plain["n"])


def test_low_scores_come_first_where_they_mean_positive():
    data, ends = rows(), ["min_score", "max_score"]
    higher = cutline.evaluate(data["y"], data["p"]).gains()
    lower = cutline.evaluate(data["y"], -data["p"], direction="lower").gains()
    assert_frame_equal(lower.drop(ends), higher.drop(ends))
    assert lower["min_score"].to_list() == (-higher["max_score"]).to_list()


def test_the_report_has_deciles_where_rows_are_many(tmp_path):
    for size, shown in ((400, False), (1_000, True)):
        page = cutline.evaluate("y", "p", data=rows(size)).report(tmp_path / "report.html")
        assert ("Each bin" in page.read_text(encoding="utf-8")) == shown


def test_refusals():
    with pytest.raises(cutline.InputError, match="bins must be a whole number"):
        cutline.evaluate([0, 1], [0.2, 0.7]).gains(0)
    with pytest.raises(cutline.InputError, match="for binary tasks"):
        cutline.evaluate([0.5, 1.5], [0.2, 0.7]).gains()


def test_screen_and_command(cli, tmp_path):
    rows(decimals=0).write_csv(path := tmp_path / "rows.csv")
    ev = cutline.evaluate("y", "p", data=path, scale="score", lang="ko")
    assert "구간이 10개보다 적습니다" in str(ev.show("gains"))
    rows().write_csv(path)
    ran = cli("gains", path, "--truth", "y", "--pred", "p", "--bins", "4", "--format", "json")
    assert [row["bin"] for row in json.loads(ran[1])] == [1, 2, 3, 4]


def test_folds_widen_the_intervals_by_nadeau_and_bengios_factor():
    data = rows().with_columns(fold=pl.int_range(pl.len()) % 5)
    level = 2 * norm.cdf(norm.ppf(0.975) * np.sqrt(1 + 5 / 4)) - 1
    folded = cutline.evaluate("y", "p", data=data, fold="fold").gains()
    assert_frame_equal(folded, cutline.evaluate("y", "p", data=data, level=level).gains())
    assert (
        folded["rate_upper"] > cutline.evaluate("y", "p", data=data).gains()["rate_upper"]
    ).any()
