"""Every job, in the order of the report."""

from benchmarks.jobs import binary, decisions

JOBS = [*binary.JOBS, *decisions.JOBS]
