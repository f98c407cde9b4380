"""Every job, in the order of the report."""

from benchmarks.jobs import binary

JOBS = [*binary.JOBS]
