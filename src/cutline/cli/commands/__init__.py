"""The commands. Importing a module registers its own."""

from cutline.cli.commands import (
    applying,
    calibrating,
    counts,
    deciding,
    describing,
    gains,
    gaps,
    gating,
    paper,
    planning,
    runs,
    scoring,
    searching,
)
from cutline.cli.commands.application import app

__all__ = [
    "app",
    "applying",
    "calibrating",
    "counts",
    "deciding",
    "describing",
    "gains",
    "gaps",
    "gating",
    "paper",
    "planning",
    "runs",
    "scoring",
    "searching",
]
