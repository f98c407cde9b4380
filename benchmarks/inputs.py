"""Seeded inputs. Each form is made on first use, before any clock starts."""

import tempfile
from functools import cached_property
from pathlib import Path

import numpy as np


class Inputs:
    def __init__(self, rows: int, prevalence: float = 0.3) -> None:
        self.rows, self.prevalence = rows, prevalence
        self._folder = tempfile.TemporaryDirectory()

    def __enter__(self) -> "Inputs":
        return self

    def __exit__(self, *error: object) -> None:
        self._folder.cleanup()

    def path(self, name: str) -> Path:
        return Path(self._folder.name) / name

    @cached_property
    def flags(self):
        return np.random.default_rng(1).random(self.rows) < self.prevalence

    @cached_property
    def truth(self):
        return self.flags.astype(np.int64)

    @cached_property
    def logits(self):
        return np.random.default_rng(2).normal(size=self.rows) + 1.5 * self.flags - 1

    @cached_property
    def scores(self):
        return 1 / (1 + np.exp(-self.logits))

    @cached_property
    def rival(self):
        """Another model that is just as good."""
        return 1 / (
            1 + np.exp(1 - np.random.default_rng(4).normal(size=self.rows) - 1.5 * self.flags)
        )

    @cached_property
    def predicted_flags(self):
        return self.scores >= 0.5

    @cached_property
    def predicted(self):
        return self.predicted_flags.astype(np.int64)

    @cached_property
    def weights(self):
        return np.random.default_rng(3).uniform(0.1, 3, self.rows)

    @cached_property
    def frame(self):
        import polars as pl

        return pl.DataFrame({"y": self.truth, "p": self.scores})
