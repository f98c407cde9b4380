"""The default search for weak slices where classes are rare, on scikit-learn's fits."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

import cutline
from benchmarks.simulation.studies import ANY, _generators, _rates

RUNS = 100
TRAINING_ROWS, RUNS_PER_FIT = 30_000, 5
DAMAGE = {
    "Shuffled": lambda rng, logits: rng.permutation(logits),
    "Logits −1.5": lambda _, logits: logits - 1.5 * (np.arange(logits.shape[1]) > 0),
    "Logits +1.5": lambda _, logits: logits + 1.5 * (np.arange(logits.shape[1]) > 0),
}


def normal(rng, rows):
    return rng.normal(size=(rows, 5))


def correlated(rng, rows):
    return 0.8 * normal(rng, rows) + 0.6 * rng.normal(size=(rows, 1))


def skewed(rng, rows):
    gamma, poisson = rng.gamma(3, 0.6, rows) - 1.8, rng.poisson(2, rows) - 2
    flag = rng.random(rows) < 0.3
    return np.c_[gamma, rng.standard_t(6, rows), flag, poisson, rng.normal(size=rows)]


class Population(NamedTuple):
    name: str
    features: object
    slopes: list[float]
    intercept: float
    rows: int
    model: BaseEstimator = LogisticRegression()
    classes: int = 2

    def draw(self, rng, rows):
        x = self.features(rng, rows)
        rare = [self.intercept + x @ np.roll(self.slopes, k) for k in range(self.classes - 1)]
        logits = np.column_stack([np.zeros(rows), *rare])
        return x, (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)


def _rules(truth, logits, features):
    chances = softmax(logits, axis=1)
    ev = cutline.evaluate(truth, chances[:, 1] if chances.shape[1] == 2 else chances)
    return ev.weak_slices(features)["rule"].to_list()


def rare_classes(population, *, runs):
    """% of samples with any rule for a sound model, and in which a damaged level of six is found"""
    warnings.simplefilter("ignore", cutline.CutlineWarning)
    alarms, found = [], {name: [] for name in DAMAGE}
    for run, rng in enumerate(_generators(population, runs)):
        if run % RUNS_PER_FIT == 0:
            model = clone(population.model).fit(*population.draw(rng, TRAINING_ROWS))
        x, truth = population.draw(rng, population.rows)
        level = rng.choice(list("abcdef"), population.rows)
        features = {f"x{k}": column for k, column in enumerate(x.T)} | {"level": level}
        logits = np.log(model.predict_proba(x))
        alarms.append(bool(_rules(truth, logits, features)))
        for name, damage in DAMAGE.items() if run % 2 else ():
            damaged = logits.copy()
            damaged[level == "c"] = damage(rng, logits[level == "c"])
            found[name].append(
                any("level = c" in rule for rule in _rules(truth, damaged, features))
            )
    columns = {name: _rates(hits, ANY) for name, hits in found.items()}
    return {"False alarms": _rates(alarms, (0, 5)), **columns}


BOOSTING = HistGradientBoostingClassifier(max_iter=100, max_depth=3, random_state=0)
POPULATIONS = [
    Population("Skewed features, 12,000 rows, 3% positive", skewed, [-0.9, 0.8, -1, 0.45, 0.5], -4.2, 12_000),
    Population("One strong predictor, 30,000 rows, 2%", correlated, [2.6, -0.9, 0.5, 0, 0.3], -6.5, 30_000),
    Population("Equal predictors, 4,000 rows, 12%", normal, [0.6] * 5, -2.6, 4_000),
    Population("Gradient boosting, 20,000 rows, 3%", skewed, [1.3, 0.4, 0.7, 0, -0.8], -5, 20_000, BOOSTING),
    Population("Three classes, 15,000 rows, 6%", skewed, [0.9, 0.5, -0.6, 0.3, 0.8], -4.6, 15_000, classes=3),
    Population("Balanced class weights, 15,000 rows, 4%", normal, [1.8, -0.5, 0.5, 0, 0], -4.5, 15_000,
               LogisticRegression(class_weight="balanced")),
]  # fmt: skip
CASES = {rare_classes: [(population,) for population in POPULATIONS]}
