"""Seeded inputs. Each form is made on first use, before any clock starts."""

import tempfile
from functools import cached_property
from pathlib import Path

import numpy as np


class Inputs:
    def __init__(self, rows: int, prevalence: float = 0.3, class_count: int = 10) -> None:
        self.rows, self.prevalence, self.class_count = rows, prevalence, class_count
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

    @cached_property
    def classes(self):
        return np.random.default_rng(5).integers(0, self.class_count, self.rows)

    @cached_property
    def class_scores(self):
        scores = np.random.default_rng(6).normal(size=(self.rows, self.class_count))
        scores[np.arange(self.rows), self.classes] += 2
        np.exp(scores, out=scores)
        return scores / scores.sum(axis=1, keepdims=True)

    @cached_property
    def predicted_classes(self):
        return self.class_scores.argmax(axis=1)

    @cached_property
    def values(self):
        return np.random.default_rng(7).lognormal(2, 0.5, self.rows)

    @cached_property
    def predicted_values(self):
        return self.values * np.random.default_rng(8).lognormal(0, 0.2, self.rows)
