"""Populations with known answers, and ways of sampling them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri, softmax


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


@dataclass(frozen=True)
class Classes(Binary):
    """Four classes of unequal size, with calibrated probabilities."""

    shares: tuple = (0.45, 0.3, 0.15, 0.1)

    def draw(self, rng, losses=(0.0,)):
        _, noise, options = self.rows_and_noise(rng, len(self.shares))
        truth = rng.choice(len(self.shares), self.rows // self.cluster_size, p=self.shares).repeat(
            self.cluster_size
        )
        evidence = np.sqrt(2) * noise.T + self.apart * (
            truth[:, None] == np.arange(len(self.shares))
        )
        return {
            "truth": truth,
            "pred": softmax(self.apart * evidence + np.log(self.shares), axis=1),
            **options,
        }

    def population(self):
        return replace(self, rows=8_000_000 // len(self.shares), cluster_size=1, sampling="").draw(
            np.random.default_rng(0)
        )


@dataclass(frozen=True)
class Labels(Classes):
    """Four labels that come and go independently."""

    def draw(self, rng, losses=(0.0,)):
        _, noise, options = self.rows_and_noise(rng, len(self.shares))
        truth = (
            rng.random((self.rows // self.cluster_size, len(self.shares))) < self.shares
        ).repeat(self.cluster_size, axis=0)
        return {"truth": truth, "pred": self.probability(noise.T + self.apart * truth), **options}


@dataclass(frozen=True)
class Values(Classes):
    """Positive values, predicted with an error that is normal or, if `skewed`, in proportion."""

    skewed: bool = False
    tails: float = 1  # how many times wider the logarithms of skewed values spread

    def draw(self, rng, losses=(0.0,)):
        _, (signal, other), options = self.rows_and_noise(rng, 2)
        error = (other - signal / 2) / np.sqrt(0.75)
        pred = np.exp(2 + 0.4 * self.tails * signal) if self.skewed else 20 + 2 * signal
        return {
            "truth": pred * np.exp(0.2 * self.tails * error) if self.skewed else pred + error,
            "pred": pred,
            **options,
        }


def designs_of(kind):
    return [
        kind("60 rows", 60),
        kind("500 rows", 500),
        kind("300 rows, uneven weights", 300, sampling="uneven"),
        kind("50 clusters of 6", 300, cluster_size=6),
        kind("200 rows, skewed", 200, skewed=True)
        if kind is Values
        else kind("200 rows, a strong model", 200, apart=3.5),
    ]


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
