"""Every job, under its heading in the report."""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks import tables
from benchmarks.harness import Job
from benchmarks.jobs import breadth, functions, headline, matrix


class Section(NamedTuple):
    jobs: list[Job]
    layout: Callable = tables.grid


SECTIONS = {
    "Headline": Section(headline.JOBS, tables.against_targets),
    "Matrix: sizes": Section(matrix.BY_SIZE),
    "Matrix: forms of input, 100,000 rows": Section(matrix.by_form(100_000)),
    "Matrix: many slices, models and classes": Section(breadth.JOBS, tables.contests),
    "Matrix: commands, beside a script": Section(matrix.COMMANDS),
    "Functions, beside scikit-learn's": Section(functions.JOBS),
    "Growth": Section(breadth.GROWTH, tables.growth),
}
