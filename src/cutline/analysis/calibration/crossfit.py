"""Choosing a calibrator, and judging it on rows that its fit did not see."""

import math
from functools import cached_property
from typing import get_args

import numpy as np

from cutline.analysis import selection
from cutline.analysis.calibration.fits import FITS
from cutline.analysis.comparison import pairs
from cutline.analysis.slices.evidence import bonferroni
from cutline.analysis.tables.estimates import estimates
from cutline.arrays import Floats, Integers
from cutline.errors import InputError, quote
from cutline.formulas import lookup
from cutline.inputs.predictions import SCALES, Prediction
from cutline.inputs.rows import Weights
from cutline.inputs.settings import check_choice
from cutline.recalibration import Method, Recalibration, Scale
from cutline.results.calibrator import Change, Gain, HeldOut
from cutline.samples.prevalence import known_prevalence
from cutline.samples.sample import Sample, members_of
from cutline.studies.study import Part, Study
from cutline.text import say

FOLDS = 5
_METRICS = "log_loss brier ece ici oe_ratio calibration_slope"


def _dealt(sample: Sample, seed: int) -> tuple[Integers, Weights, Integers]:
    """Rows, their weights and their folds. Clusters stay whole, and classes are spread evenly.

    A row that stands for several comes once for each fold that gets some of its copies.
    """
    # Not the seed's own stream, which may be the one that simulated the data.
    random, truth = np.random.default_rng([seed, 1999]), sample.rows.truth
    weights = sample.weights._replace(folds=None)
    if weights.copies is not None and not sample.clustered and (weights.copies > 1).any():
        copies = random.multinomial(weights.copies.astype(np.int64), [1 / FOLDS] * FOLDS)
        rows, folds = copies.nonzero()
        share = copies[rows, folds] / weights.copies[rows]
        weights = weights.take(rows)
        assert weights.mass is not None
        weights = weights._replace(
            mass=weights.mass * share,
            copies=copies[rows, folds].astype(np.float64),
            powers=None if weights.powers is None else weights.powers * share[:, None],
        )
        if weights.shift and known_prevalence(sample):  # these are still all the rows
            weights = weights._replace(shift=weights.shift._replace(length=len(rows)))
        return rows, weights, np.unique(folds, return_inverse=True)[1]
    units = sample.clusters() if sample.clustered else np.arange(sample.length)
    strata = np.bincount(units, truth) / np.bincount(units) if sample.clustered else truth
    shuffled = random.permutation(len(strata))
    fold_of = np.empty(len(strata), np.intp)
    fold_of[shuffled[strata[shuffled].argsort(kind="stable")]] = np.arange(len(strata)) % FOLDS
    return np.arange(sample.length), weights, fold_of[units]


def check_calibrator(study: Study, method: str) -> None:
    """Refuse what no choice of model or slice would mend."""
    check_choice("method", method, ["auto", *get_args(Method)])
    study.require("A calibrator", lambda task: bool(task.calibrators))
    if method not in ("auto", "none"):
        study.require(
            say("The {method} method", method=method), lambda task: method in task.calibrators
        )
    study.require_rows("A calibrator")


class CrossFit:
    """One model's calibration on one slice. Folds are fitted only when something needs them."""

    def __init__(self, study: Study, part: Part, method: str) -> None:
        self._study, self._sample = study, study.classifier(part)
        self._prediction = prediction = study.dataset.predictions[part.model]
        if prediction.kind == "labels":
            raise InputError(
                "A calibrator needs scores or probabilities, and {prediction} holds predicted "
                "labels.",
                prediction=prediction.name,
            )
        if reason := study.lacks(lookup("log_loss")):
            raise InputError(reason)
        if method == "none" and prediction.improbable:
            raise InputError(
                'The method "none" needs probabilities. {improbable}',
                improbable=say(prediction.improbable),
            )
        if np.count_nonzero(support := self._sample.support()) < 2:
            rows = (
                "these have"
                if part.slice is None
                else say("the slice {name} has", name=quote(part.slice))
            )
            raise InputError(
                "A calibrator needs rows of two classes or more, and {rows} one.", rows=rows
            )
        self._scale: Scale = next(s for s in get_args(Scale) if SCALES[s] == prediction.kind)
        self._prevalence = (
            None if study.task.scores_each_class else float(support[1] / support.sum())
        )
        self._methods = [method]
        if method == "auto":
            self._methods = [*study.task.calibrators]
            if not prediction.improbable:
                self._methods.insert(0, "none")

    @np.errstate(all="ignore")
    def _fitted(self, sample: Sample, method: str) -> Recalibration:
        curve, classes = FITS[method](sample, self._scale), tuple(self._study.dataset.classes)
        return Recalibration(curve, self._scale, classes, self._prevalence)

    def best(self) -> Recalibration:
        """The method named or else the one with the least held-out log loss, fitted to every row."""
        return self._fitted(self._sample, self._method)

    @cached_property
    def _method(self) -> str:
        if len(self._methods) == 1:
            return self._methods[0]
        return min(self._losses, key=self._losses.__getitem__)

    @cached_property
    def _folded(self) -> tuple[Sample, Integers]:
        rows, weights, folds = _dealt(self._sample, self._study.settings.seed)
        if not folds.any():
            raise InputError(
                "These rows are too few, or all in one cluster, so none can be held out to judge a"
                " calibrator."
            )
        return self._sample.over(self._sample.rows.take(rows)._replace(weights=weights)), folds

    @cached_property
    def _held_out(self) -> Study:
        """The methods as models: each row has what a fit to the other folds gives it."""
        sample, folds = self._folded
        rows = sample.rows
        values: dict[str, Floats] = {method: np.empty(rows.pred.shape) for method in self._methods}
        for fold, tested in enumerate(members_of(folds)):
            training, scores = sample.take(np.flatnonzero(folds != fold)), rows.pred[tested]
            for method, calibrated in values.items():
                calibrated[tested] = self._fitted(training, method).apply(scores)
        predictions = {name: Prediction(p, "probabilities", 0.5) for name, p in values.items()}
        dataset = self._study.dataset._replace(
            truth=rows.truth,
            predictions=predictions | {"before": self._prediction._replace(values=rows.pred)},
            weights=rows.weights,
            slices=None,
            folds=[],
        )
        return Study(dataset, self._study.settings)

    @cached_property
    def _losses(self) -> dict[str, float]:
        parts = self._held_out.parts(self._methods, None)
        return {row.model: row.value for row in estimates(self._held_out, "log_loss", parts, None)}

    def _gain(self) -> Gain:
        study = self._held_out
        tried = len(set(self._methods) - {"none"})  # the method was picked among these
        settings = study.settings._replace(level=bonferroni(study.settings.level, tried))
        models = ["before", self._method]
        test = pairs.compare(Study(study.dataset, settings), "log_loss", models, [None])
        return Gain(*(float(test[name][0]) for name in ("difference", "lower", "upper")))

    @np.errstate(all="ignore")
    def evidence(self) -> HeldOut:
        study, method = self._held_out, self._method
        names = [metric.name for metric in selection.usable(study, method, _METRICS)]

        def limits(model: str) -> list[tuple[float, float | None, float | None]]:
            found = estimates(study, names, [Part(model, None)])
            return [(row.value, row.lower, row.upper) for row in found]

        before = None if self._prediction.improbable else limits("before")
        after = before if before and method == "none" else limits(method)
        missing = [(None, None, None)] * len(names)
        changes = zip(names, before or missing, after, strict=True)
        comparable = before and method != "none" and math.isfinite(before[0][0])
        rows = study.unweighted(study.sample(Part(method, None)))
        happened = rows.mean(lambda block: block.forecast()[1].astype(np.float64))
        return HeldOut(
            tuple(Change(name, *old, *new) for name, old, new in changes),
            self._gain() if comparable else None,
            self._losses,
            int(self._folded[1].max()) + 1,
            self._sample.clustered,
            round(min(happened, 1 - happened) * self._sample.distinct_size()),
            self._prevalence,
            study.settings.level,
        )
