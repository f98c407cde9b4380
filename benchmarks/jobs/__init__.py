"""Every job, under its heading in the report."""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks import tables
from benchmarks.harness import Job
from benchmarks.jobs import (
    breadth,
    calibrators,
    functions,
    further,
    gains,
    gaps,
    groups,
    headline,
    matrix,
    queries,
    reading,
    scores,
    weak,
)


class Section(NamedTuple):
    jobs: list[Job]
    layout: Callable = tables.grid


SECTIONS = {
    "Headline": Section(headline.JOBS, tables.against_targets),
    "Groups": Section(groups.JOBS, tables.against_targets),
    "Rankings by query": Section(queries.JOBS, tables.against_targets),
    "Gaps between slices": Section(gaps.JOBS, tables.against_targets),
    "Gains tables": Section(gains.JOBS, tables.against_targets),
    "Weak slices": Section(weak.JOBS, tables.against_targets),
    "Calibrators": Section(calibrators.JOBS, tables.against_targets),
    "Scores with no truth": Section(scores.JOBS, tables.against_targets),
    "Further features": Section(further.JOBS, tables.against_targets),
    "Every feature, by size": Section(matrix.BY_SIZE),
    "Beside hand-written Polars": Section(matrix.BESIDE_POLARS),
    **{f"Forms of input, at {rows:,} rows": Section(matrix.by_form(rows)) for rows in matrix.SIZES},
    "Many models and classes": Section(breadth.JOBS, tables.contests),
    "Commands": Section(matrix.COMMANDS),
    "Functions, beside scikit-learn's": Section(functions.JOBS),
    "Reading files": Section(reading.JOBS, tables.against_targets),
    "Growth": Section(breadth.GROWTH, tables.growth),
}
