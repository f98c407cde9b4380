"""Populations with known answers, and the ways in which they are sampled."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from scipy.special import expit, log_ndtr, logit, ndtr, softmax


def constant(amount):
    return lambda rng, size: np.full(size, amount)


def lognormal(sigma, median=1):
    return lambda rng, size: median * rng.lognormal(0, sigma, size)


def two_sizes(share, ratio):
    """A share of the amounts are `ratio`, and the rest 1."""
    return lambda rng, size: np.where(rng.random(size) < share, ratio, 1.0)


def student(df):
    return lambda rng, noise: noise / np.sqrt(rng.chisquare(df, noise.shape) / df)


def weibull(shape, scale):
    return lambda rng, size: 1 + scale * rng.weibull(shape, size)


def logistic(rng, noise):
    return logit(ndtr(noise)) * np.sqrt(3) / np.pi


def gumbel(rng, noise):
    return (-np.log(-log_ndtr(noise)) - np.euler_gamma) * np.sqrt(6) / np.pi


def zipf(classes, power, offset=0):
    shares = (np.arange(1.0, classes + 1) + offset) ** -power
    return tuple(shares / shares.sum())


@dataclass(frozen=True)
class Population:
    """Independent units, each a row or a cluster, and models that make normal errors on them."""

    name: str
    units: int
    _: KW_ONLY
    weights: Callable | None = None  # draws each unit's weight
    sizes: Callable | None = None  # draws each cluster's number of rows
    tilt: float = 0.0  # weights and sizes are multiplied by exp(tilt × the unit's difficulty)
    shared: float = 0.5  # the share of the noise's variance that is the unit's, for every model
    suited: float = 0.0  # the share that is the unit's, for one model
    errors: Callable = lambda rng, noise: noise  # gives the normal noise another distribution
    handicaps: tuple = (0.0,)  # one for each model: separation lost, or share added to errors
    slices: tuple = ()  # their shares of the units

    def draw(self, rng):
        """A sample, as arguments of `evaluate`."""
        difficulty, unit, design = rng.normal(size=self.units), np.arange(self.units), {}
        tilt = np.exp(self.tilt * difficulty)
        if self.sizes:
            # Rounded at random, so that the mean size stays in proportion to the tilt.
            sizes = (self.sizes(rng, self.units) * tilt + rng.random(self.units)).astype(int)
            unit = design["cluster"] = unit.repeat(sizes)
        if self.weights:
            design["weight"] = (self.weights(rng, self.units) * tilt)[unit]
        if self.slices:
            ends = np.cumsum(self.slices) / sum(self.slices) * self.units
            design["by"] = np.searchsorted(ends, unit + 0.5)

        def noise(columns):
            suiting = rng.normal(size=(columns, self.units))
            of_units = np.sqrt(self.shared) * difficulty + np.sqrt(self.suited) * suiting
            of_rows = rng.normal(size=(columns, len(unit)))
            scale = np.sqrt(1 - self.shared - self.suited)
            return self.errors(rng, of_units[:, unit] + scale * of_rows)

        truth, models, weight = self._outcomes(rng, unit, noise, design.get("by", 0))
        if weight is not None:
            design["weight"] = weight * design.get("weight", 1)
        return {"truth": truth, "pred": {f"m{k}": p for k, p in enumerate(models)}, **design}

    def _outcomes(self, rng, unit, noise, slice_of):
        """The truth, each model's predictions, and any weights that undo oversampling."""
        raise NotImplementedError

    def census(self, rows):
        """So many rows that their metrics stand for the population's.

        Each unit gives one row, weighted by what a unit of its difficulty amounts to on average.
        """
        weights = constant(1) if self.tilt else None
        return replace(self, units=rows, weights=weights, sizes=None).draw(np.random.default_rng(0))


@dataclass(frozen=True)
class Binary(Population):
    """Scores `apart` deviations apart, as probabilities that are calibrated for normal errors."""

    prevalence: float | tuple = 0.3  # or one for each slice
    apart: float = 1.5
    _: KW_ONLY
    sampled: float | None = None  # the prevalence in a case-control sample
    pure: bool = False  # whether a cluster's rows share their class
    spread: float = 1.0  # of the positives' scores, over the negatives'
    step: float = 0.0  # scores are rounded to multiples of this
    stretch: float = 1.0  # of the logits
    shift: float = 0.0
    wrong: float = 0.0  # the share of labels that are flipped

    def _outcomes(self, rng, unit, noise, slice_of):
        prevalence = np.take(self.prevalence, slice_of, mode="clip")
        share = self.sampled or prevalence
        truth = (rng.random(self.units)[unit] if self.pure else rng.random(len(unit))) < share
        weight = np.where(truth, prevalence / share, (1 - prevalence) / (1 - share))
        errors, handicaps = noise(len(self.handicaps)), np.array(self.handicaps)[:, None]
        scores = np.where(truth, self.apart - handicaps - self.spread * errors, errors)
        if self.step:
            scores = self.step * np.round(scores / self.step)
        logits = self.apart * scores - self.apart**2 / 2 + logit(prevalence)
        # Beyond 30, a probability would soon round to 1.
        models = expit(np.clip(self.stretch * logits + self.shift, -30, 30))
        return (
            truth ^ (rng.random(len(unit)) < self.wrong),
            models,
            weight if self.sampled else None,
        )

    def census(self, rows):
        return Population.census(replace(self, sampled=0.5), rows)


@dataclass(frozen=True)
class Classes(Population):
    """Several classes, where the evidence for the true one is `apart` deviations higher."""

    shares: tuple = (0.45, 0.3, 0.15, 0.1)
    apart: float = 1.5
    _: KW_ONLY
    sampled: tuple | None = None  # the shares in a sample that is weighted back
    heed: float = 1.0  # how far the model heeds the shares; at 1 it is calibrated
    stretch: float = 1.0
    wrong: float = 0.0

    def _outcomes(self, rng, unit, noise, slice_of):
        classes, rows = len(self.shares), len(unit)
        truth, models = rng.choice(classes, rows, p=self.sampled or self.shares), []
        for errors, handicap in zip(noise(len(self.handicaps)), self.handicaps, strict=True):
            evidence = rng.standard_normal((rows, classes), np.float32)
            evidence[np.arange(rows), truth] = self.apart - handicap - errors
            logits = self.apart * evidence + self.heed * np.log(self.shares)
            models.append(softmax(self.stretch * logits, axis=1))
        weight = np.divide(self.shares, self.sampled)[truth] if self.sampled else None
        moves = rng.integers(1, classes, rows) * (rng.random(rows) < self.wrong)
        return (truth + moves) % classes, models, weight

    def draw(self, rng):
        return super().draw(rng) | {"classes": list(range(len(self.shares)))}

    def census(self, rows):
        """Rare classes are drawn more often than they occur."""
        roots = np.sqrt(self.shares)
        oversampled = replace(self, sampled=tuple(roots / roots.sum()))
        return Population.census(oversampled, min(rows, 20 * rows // len(roots)))


@dataclass(frozen=True)
class Labels(Population):
    """One model of labels that come and go independently."""

    shares: tuple = (0.45, 0.3, 0.15, 0.1)
    apart: float = 1.5

    def _outcomes(self, rng, unit, noise, slice_of):
        truth = rng.random((len(unit), len(self.shares))) < self.shares
        errors = noise(len(self.shares)).T
        scores = np.where(truth, self.apart - errors, errors)
        return truth, [expit(self.apart * scores - self.apart**2 / 2 + logit(self.shares))], None

    def census(self, rows):
        return super().census(min(rows, 5 * rows // len(self.shares)))


@dataclass(frozen=True)
class Values(Population):
    """Values near 20, with errors that are added or, if `relative`, in proportion."""

    _: KW_ONLY
    relative: bool = False

    def _outcomes(self, rng, unit, noise, slice_of):
        signal = 20 * rng.lognormal(0, 0.7 if self.relative else 0.1, len(unit))
        errors = noise(len(self.handicaps)) * (signal if self.relative else 1)
        truth = signal + errors.mean(axis=0)  # so that no model has a special place
        return truth, truth - (1 + np.array(self.handicaps)[:, None]) * errors, None


def ridge(x, y, new):
    x, new = (np.column_stack([np.ones(len(part)), part]) for part in (x, new))
    slopes = np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T @ (y - 0.5))
    return expit(5 * new @ slopes)


@dataclass(frozen=True)
class Refitted:
    """A classifier that is fitted anew for each fold. Three of the features carry the signal."""

    name: str
    rows: int
    features: int
    folds: int = 5
    signal: float = 1.5
    learner: Callable = ridge  # from training rows, their truth and new rows, to probabilities

    def _rows(self, rng, rows):
        x = rng.normal(size=(rows, self.features))
        return x, rng.random(rows) < expit(self.signal * x[:, :3].sum(axis=1) / np.sqrt(3))

    def draw(self, rng):
        """Out-of-fold predictions, and those of the model fitted to all the rows on new ones."""
        (x, y), (new, truth) = self._rows(rng, self.rows), self._rows(rng, 20 * self.rows)
        fold, pred = np.arange(self.rows) % self.folds, np.empty(self.rows)
        for held in fold == np.arange(self.folds)[:, None]:
            pred[held] = self.learner(x[~held], y[~held], x[held])
        return {"truth": y, "pred": pred, "fold": fold}, (truth, self.learner(x, y, new))


# In both sets: it tuned the test of ratios, and is only reported for everything else.
SITES = Binary(
    "70 clusters of Weibull(0.45) size",
    70,
    0.2,
    1.8,
    sizes=weibull(0.45, 5),
    shared=0.1,
    suited=0.25,
    errors=logistic,
)
