"""Every job, under its heading in the report."""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks import tables
from benchmarks.harness import Job
from benchmarks.jobs import breadth, functions, headline, matrix, reading


class Section(NamedTuple):
    jobs: list[Job]
    layout: Callable = tables.grid


SECTIONS = {
    "Headline": Section(headline.JOBS, tables.against_targets),
    "Matrix: sizes": Section(matrix.BY_SIZE),
    **{
        f"Matrix: forms of input, {rows:,} rows": Section(matrix.by_form(rows))
        for rows in matrix.SIZES
    },
    "Matrix: many slices, models and classes": Section(breadth.JOBS, tables.contests),
    "Matrix: commands, beside a script": Section(matrix.COMMANDS),
    "Functions, beside scikit-learn's": Section(functions.JOBS),
    "Reading files": Section(reading.JOBS, tables.against_targets),
    "Growth": Section(breadth.GROWTH, tables.growth),
}
