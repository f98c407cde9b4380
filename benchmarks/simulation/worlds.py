"""Populations with known answers, and ways of sampling them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri


@dataclass(frozen=True)
class Binary:
    """Normal scores `apart` deviations apart, turned into calibrated probabilities."""

    name: str
    rows: int
    prevalence: float = 0.3
    apart: float = 1.5
    cluster_size: int = 1  # rows of a cluster share their class and half their noise
    sampling: str = ""  # "case-control" or "uneven"

    def rows_and_noise(self, rng, models=1):
        """The truth, each model's noise (correlated 0.5), and the options that describe the design."""
        clusters, options = self.rows // self.cluster_size, {}
        share = 0.4 if self.sampling == "case-control" else self.prevalence
        truth = (rng.random(clusters) < share).repeat(self.cluster_size)
        noise = rng.normal(size=(models + 1, self.rows))
        if self.cluster_size > 1:
            common = rng.normal(size=(models + 1, clusters)).repeat(self.cluster_size, axis=1)
            noise = (noise + common) / np.sqrt(2)
            options["cluster"] = np.arange(self.rows) // self.cluster_size
        if self.sampling == "case-control":
            options["weight"] = np.where(
                truth, self.prevalence / share, (1 - self.prevalence) / (1 - share)
            )
        elif self.sampling == "uneven":
            options["weight"] = rng.lognormal(0, 0.7, self.rows)
        return truth, (noise[1:] + noise[0]) / np.sqrt(2), options

    def probability(self, score):
        return expit(self.apart * score - self.apart**2 / 2 + logit(self.prevalence))

    def score(self, probability):
        return (logit(probability) - logit(self.prevalence) + self.apart**2 / 2) / self.apart

    def draw(self, rng, losses=(0.0,)):
        """Arguments of `evaluate`, with a model for each loss of separation."""
        truth, noise, options = self.rows_and_noise(rng, len(losses))
        pred = {
            f"model{index}": self.probability(own + (self.apart - loss) * truth)
            for index, (own, loss) in enumerate(zip(noise, losses, strict=True))
        }
        return {"truth": truth, "pred": pred, **options}

    def population(self):
        """Evenly spaced quantiles of each class, weighted by prevalence: no sampling error."""
        quantiles = ndtri((np.arange(500_000) + 0.5) / 500_000)
        truth = np.repeat([False, True], len(quantiles))
        scores = np.tile(quantiles, 2) + self.apart * truth
        return {
            "truth": truth,
            "pred": self.probability(scores),
            "weight": np.where(truth, self.prevalence, 1 - self.prevalence),
        }

    def counts_at(self, threshold):
        """The population's share in each cell."""
        score = self.score(threshold)
        tp, fp = self.prevalence * ndtr(self.apart - score), (1 - self.prevalence) * ndtr(-score)
        return tp, fp, self.prevalence - tp, 1 - self.prevalence - fp


DESIGNS = [
    Binary("40 rows", 40),
    Binary("200 rows", 200),
    Binary("100 rows, AUC 0.98", 100, apart=3),
    Binary("1,000 rows, 2% positive", 1000, 0.02, 2.5),
    Binary("300 rows, case-control", 300, 0.05, 2, sampling="case-control"),
    Binary("300 rows, uneven weights", 300, sampling="uneven"),
    Binary("40 clusters of 6", 240, 0.4, cluster_size=6),
    Binary("20 clusters of 20", 400, 0.5, 2.5, cluster_size=20),
]
