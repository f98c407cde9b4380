"""Findings that should give a reader pause."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from cutline.engines.study import Part, Study
from cutline.formulas import lookup
from cutline.inference import selection
from cutline.inference.estimates import estimates
from cutline.inference.gate import large_enough
from cutline.inference.intervals import intervals, methods_for
from cutline.inputs.tasks import BINARY, MULTICLASS, REGRESSION

FEW_ROWS = 30
_POOR_ECE = 0.05


class Finding(NamedTuple):
    kind: str
    model: str
    facts: dict[str, Any]


def _too_few(study: Study) -> Iterator[Finding]:
    sample = study.whole()
    if study.task == REGRESSION:
        if sample.distinct_size() < FEW_ROWS:
            yield Finding("few rows", "", {"rows": sample.distinct_size()})
        return
    rows = study.unweighted(sample)
    sizes = np.array(rows.counts(-math.inf)[1::-1]) if study.task == BINARY else rows.support()
    if len(rare := np.flatnonzero(sizes < FEW_ROWS)):
        yield Finding(
            "rare classes",
            "",
            {"codes": rare[np.argsort(sizes[rare])].tolist(), "rows": round(sizes.min())},
        )


def _untested(study: Study) -> Iterator[Finding]:
    if len(study.models) > 1 and study.has_one_class_folds:
        yield Finding("one-class folds", "", {})


def _against_guessing(study: Study, model: str) -> Iterator[Finding]:
    part, sample = Part(model, None), study.sample(Part(model, None))
    if study.task == REGRESSION and (r2 := sample.value(lookup("r2"))) <= 0:
        yield Finding("no better than the mean", model, {"value": r2})
    if (
        study.task == BINARY
        and study.dataset.predictions[model].kind != "labels"
        and not study.has_one_class_folds
        and sample.value(lookup("roc_auc")) < 0.5
    ):
        auc = estimates(study, "roc_auc", [part])[0]
        if auc.upper is not None and auc.upper < 0.5:
            yield Finding("reversed", model, {"value": auc.value})
    if study.task in (BINARY, MULTICLASS) and not selection.obstacle(
        study, lookup("accuracy"), model
    ):
        support = (
            np.array(sample.counts(-math.inf)[1::-1]) if study.task == BINARY else sample.support()
        )
        accuracy, majority = estimates(study, "accuracy", [part])[0], support.max() / support.sum()
        if accuracy.lower is not None and accuracy.lower <= majority:
            kind = (
                "no better than guessing"
                if accuracy.value <= majority
                else "hardly better than guessing"
            )
            yield Finding(
                kind,
                model,
                {"value": accuracy.value, "majority": majority, "code": int(support.argmax())},
            )


def _calibration(study: Study, model: str) -> Iterator[Finding]:
    if study.task in (BINARY, MULTICLASS) and study.dataset.predictions[model].kind in (
        "probabilities",
        "logits",
    ):
        ece, tolerated = estimates(study, "ece", [Part(model, None)])[0], _POOR_ECE
        if study.task == BINARY:  # for a rare class, a small error is a large part of the risk
            share = lookup("prevalence")(study.whole().counts(-math.inf))
            tolerated = min(tolerated, min(share, 1 - share) / 2)
        if ece.value >= tolerated and ece.lower:
            yield Finding("poorly calibrated", model, {"value": ece.value})


def _weak_slices(study: Study, model: str) -> Iterator[Finding]:
    """Slices whose interval, widened for their number, lies wholly on the bad side of the whole's value."""
    metric = selection.headline(study, [model])
    if selection.obstacle(study, metric, model):
        return
    names = [name for name in study.slices if large_enough(metric, study.sample(Part(model, name)))]
    if not names:
        return
    samples, whole = (
        [study.sample(Part(model, name)) for name in names],
        study.sample(Part(model, None)).value(metric),
    )
    values, suited = [sample.value(metric) for sample in samples], samples[0].suited(metric)[0]
    strict = study.settings._replace(level=1 - (1 - study.settings.level) / len(names))
    found = intervals(
        suited,
        [sample.suited(metric)[1] for sample in samples],
        values,
        methods_for(suited)[0],
        strict,
    )
    higher = metric.direction == "higher"
    if study.task == REGRESSION:  # one outlier can carry a slice, so only the longer reach is safe
        found = [
            own._replace(lower=2 * value - own.upper)
            for value, own in zip(values, found, strict=True)
        ]
    weak = [
        (value, name)
        for name, value, own in zip(names, values, found, strict=True)
        if (own.upper < whole if higher else own.lower > whole)
    ]
    if weak:
        weak.sort(reverse=not higher)
        yield Finding(
            "weak slices",
            model,
            {
                "slices": [name for _, name in weak],
                "value": weak[0][0],
                "whole": whole,
                "metric": metric,
            },
        )


def findings(study: Study, thorough: bool = True) -> list[Finding]:
    """Unless `thorough`, calibration is left out: no table needs its pass over the rows."""
    if not study.has_intervals:
        return list(_too_few(study))
    checks = (_against_guessing, _weak_slices, _calibration)[: 3 if thorough else 2]
    return [
        *_untested(study),
        *_too_few(study),
        *(finding for check in checks for model in study.models for finding in check(study, model)),
    ]
