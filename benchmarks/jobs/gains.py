"""The decile table. The hand-written ones give no intervals; we give them."""

from benchmarks.features import SCORED
from benchmarks.harness import Job
from benchmarks.libraries import cutline, pandas
from benchmarks.libraries import polars as pl

COMPARED = ("rate", "cum_share_positives", "cum_lift", "ks")


def our_gains(d):
    return cutline.evaluate(d.truth, d.scores).gains().select(COMPARED).to_numpy().T


def _from_deciles(rows, positives):
    negatives = rows - positives
    gain = positives.cumsum() / positives.sum()
    ks = gain - negatives.cumsum() / negatives.sum()
    return positives / rows, gain, gain / (rows.cumsum() / rows.sum()), ks


def polars_gains(d):
    scores = pl.col("scores")
    deciles = (
        d.table(*SCORED)
        .group_by(decile=scores.qcut(10))
        .agg(pl.len(), pl.sum("truth"), low=scores.min(), high=scores.max())
        .sort("low", descending=True)
    )
    return _from_deciles(deciles["len"].to_numpy(), deciles["truth"].to_numpy())


def pandas_gains(d):
    table = pandas.DataFrame({"truth": d.truth, "scores": d.scores}, copy=False)
    deciles = table.groupby(pandas.qcut(d.scores, 10, labels=False)).agg(
        rows=("truth", "size"),
        positives=("truth", "sum"),
        low=("scores", "min"),
        high=("scores", "max"),
    )[::-1]
    return _from_deciles(deciles["rows"].to_numpy(), deciles["positives"].to_numpy())


JOBS = [
    Job(
        "Decile table of gains, lift and KS",
        10_000_000,
        {"evaluate": our_gains},
        {"Polars qcut": polars_gains, "pandas qcut": pandas_gains},
        tolerance=1e-5,  # qcut interpolates its edges, so a tie there may go to the other side
    )
]
