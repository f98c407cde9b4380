"""Reading a clean file, beside a bare Polars read of the same columns."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import polars as pl

from benchmarks.harness import Job
from benchmarks.inputs import Inputs, made_once
from cutline.inputs.files import FileOptions, read_batches, read_table
from cutline.inputs.table import Role

WANTED = {"y": Role.EITHER, "p": Role.EITHER}


def write(path, rows, kind, unused):
    others = {f"unused{at}": pl.col("p") + at for at in range(unused)}
    with Inputs(rows) as d:
        frame = pl.LazyFrame({"y": d.truth, "p": d.scores}).with_columns(**others)
        getattr(frame, f"sink_{kind}")(path)


@made_once
def saved(d, kind, unused):
    """Another process writes it, or the memory that Polars keeps would hide what a read adds."""
    path = d.path(f"{unused}.{kind}")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        child.submit(write, path, d.rows, kind, unused).result()
    return path


def answer(columns):
    return len(columns["y"]), columns["y"][-1], columns["p"][-1]


def whole(kind, unused, d):
    return answer(read_table(saved(d, kind, unused), WANTED, FileOptions()).columns)


def batched(kind, unused, d):
    rows = 0
    for table in read_batches(saved(d, kind, unused), WANTED, FileOptions(), 1_000_000):
        height, *last = answer(table.columns)
        rows += height
    return rows, *last


def bare(kind, unused, d):
    return answer(getattr(pl, f"read_{kind}")(saved(d, kind, unused), columns=list(WANTED)))


JOBS = [
    Job(
        f"Read {name}" + f", {unused} unused columns" * bool(unused),
        10_000_000,
        {
            "read_batches": partial(batched, kind, unused),
            "read_table": partial(whole, kind, unused),
        },
        {"Polars": partial(bare, kind, unused)},
        1 / 1.3,
    )
    for name, kind in [("CSV", "csv"), ("Parquet", "parquet")]
    for unused in (0, 4)
]
