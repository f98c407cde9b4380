"""Balanced test sets, judged at the prevalence of 2% that holds where the model is used."""

from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import expit, logit

import cutline
from benchmarks.simulation.studies import COVERS, ERRS, Rate, _generators, _holds, _rates, _values

PREVALENCE = 0.02
_COMPARED = ["precision", "average_precision", "brier"]
_CENSUS = (np.arange(200_000) + 0.5) / 200_000


class Balanced(NamedTuple):
    """As many positives as negatives. Each class's scores are logits from its own distribution."""

    name: str
    each: int
    negatives: object
    positives: object
    cluster: int = 1  # rows of one class that are correlated, by a half on the normal scale

    def _rows(self, quantiles):
        logits = self.negatives.ppf(quantiles[0]), self.positives.ppf(quantiles[1])
        return np.repeat([0, 1], quantiles.shape[1]), expit(np.concatenate(logits) + logit(0.1))

    def draw(self, rng):
        shared = rng.normal(size=(2, self.each // self.cluster)).repeat(self.cluster, axis=1)
        truth, pred = self._rows(stats.norm.cdf((shared + rng.normal(size=shared.shape)) / 2**0.5))
        cluster = np.arange(len(truth)) // self.cluster if self.cluster > 1 else None
        return {"truth": truth, "pred": pred, "cluster": cluster}

    def census(self):
        """Evaluated by plain weights, so that the true values owe nothing to `prevalence=`."""
        return cutline.evaluate(**_by_weights(*self._rows(np.array([_CENSUS] * 2))))


def _by_weights(truth, pred, cluster=None):
    weight = np.where(truth, PREVALENCE, 1 - PREVALENCE)
    return {"truth": truth, "pred": pred, "cluster": cluster, "weight": weight}


def prevalence(population, names, required, *, runs):
    """% of balanced samples judged at 2%; × is the width of the intervals over that by plain weights"""
    names, census = names.split(), population.census()
    true, covered, widths, alarms, thresholds = _values(census, names), [], [], [], []
    for run, rng in enumerate(_generators(population, runs // 4)):
        drawn = population.draw(rng)
        ev = cutline.evaluate(**drawn, prevalence=PREVALENCE)
        covered.append(_holds(table := ev.metrics(names), true))
        thresholds.append(ev.choose_threshold(maximize="recall", require=required).threshold)
        rivals = {"first": drawn["pred"], "second": population.draw(rng)["pred"]}
        both = cutline.evaluate(**drawn | {"pred": rivals}, prevalence=PREVALENCE)
        by_weights = cutline.evaluate(**_by_weights(**drawn | {"pred": rivals}))
        verdicts = [*both.compare(_COMPARED)["verdict"], *by_weights.compare("ap")["verdict"]]
        alarms.append([verdict != "cannot tell" for verdict in verdicts])
        if run < 40:
            weighted = cutline.evaluate(**_by_weights(**drawn)).metrics(names)
            widths.append(
                [(each["upper"] - each["lower"]).to_numpy() for each in (table, weighted)]
            )
    ratios = np.divide(*np.median(widths, axis=0))
    made = [threshold for threshold in thresholds if threshold is not None]
    metric, bound = required.replace("<=", ">=").split(">=")
    slack = census.thresholds(made or [0], metrics=[metric])[metric].to_numpy() - float(bound)
    broken = np.count_nonzero(slack < 0 if ">" in required else slack > 0) if made else 0
    return {
        "Covered": [
            Rate(percent, COVERS, name, ratio)
            for percent, name, ratio in zip(
                100 * np.mean(covered, axis=0), names, ratios, strict=True
            )
        ],
        "False alarms": _rates(alarms, ERRS, [*_COMPARED, "ap, by weight="]),
        "Broken": [Rate(100 * broken / len(thresholds), ERRS, required)],
        "Made": _rates([threshold is not None for threshold in thresholds]),
    }


_NAMES = "precision npv f1 average_precision brier log_loss"
REPORTED = [
    (
        Balanced("Normal scores, 500 of each", 500, stats.norm(-1, 1.3), stats.norm(2, 1.3)),
        _NAMES,
        "precision>=0.15",
    ),
    (
        Balanced("Laplace scores, 150 of each", 150, stats.laplace(-1), stats.laplace(2.5, 1.2)),
        _NAMES,
        "precision>=0.1",
    ),
    (
        Balanced("Gumbel scores, 2,000 of each", 2000, stats.gumbel_r(-3), stats.gumbel_l(3, 2)),
        _NAMES,
        "precision>=0.6",
    ),
    (
        Balanced("Normal scores, 200 clusters of 5", 500, stats.norm(-1, 1.5), stats.norm(3, 1), 5),
        _NAMES,
        "precision>=0.15",
    ),
]
TUNING = [
    (
        Balanced("Logistic scores, 100 of each", 100, stats.logistic(-1), stats.logistic(3, 1.5)),
        _NAMES,
        "flag_rate<=0.1",
    ),
]
