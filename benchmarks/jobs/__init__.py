"""Every job, in the order of the report."""

from benchmarks.jobs import binary, decisions, functions

JOBS = [*binary.JOBS, *decisions.JOBS, *functions.JOBS]
