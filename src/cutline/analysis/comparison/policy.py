"""What a gate is asked to check, from its arguments."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real

from cutline.analysis import selection
from cutline.analysis.slices.gaps import reference_code
from cutline.analysis.tables.estimates import caution_about
from cutline.errors import InputError, listing, quote
from cutline.formulas import Metric, lookup
from cutline.formulas.requirements import requirements
from cutline.results.gate import Margin, Policy
from cutline.studies.study import Study


def _size(margin: object) -> float:
    if isinstance(margin, bool) or not (isinstance(margin, Real) and 0 <= float(margin) < math.inf):
        raise InputError(
            "margin is how much worse the candidate may be: 0 or more, not {margin}.",
            margin=quote(margin),
        )
    return float(margin)


def _margins(
    metrics: Sequence[Metric], guard: Metric | None, margin: float | Mapping[str, float]
) -> tuple[tuple[Margin, ...], Margin | None]:
    """A margin for each metric, and for the guard, which shares the first unless it has its own."""
    names = [metric.name for metric in metrics]
    if isinstance(margin, Mapping):
        sizes = {lookup(name).name: _size(size) for name, size in margin.items()}
        if len(sizes) < len(margin):
            raise InputError(
                "margin names one metric twice, among {margin}.", margin=listing(margin)
            )
    else:
        sizes = dict.fromkeys(names, _size(margin))
    if stray := [name for name in sizes if name not in (*names, guard and guard.name)]:
        raise InputError(
            "There is a margin for {stray}, but the gate judges by {names}. Name every metric with"
            " metric= (--metric).",
            stray=listing(stray),
            names=listing(names),
        )
    if missing := [name for name in names if name not in sizes]:
        raise InputError(
            "There is no margin for {missing}. Give each metric one, or 0.",
            missing=listing(missing),
        )
    margins = tuple(Margin(metric, sizes[metric.name]) for metric in metrics)
    return margins, guard and Margin(guard, sizes.get(guard.name, margins[0].size))


def _candidate(study: Study, baseline: str | None, candidate: str | None) -> str:
    if candidate is None and (baseline is not None or len(study.models) > 1):
        raise InputError(
            "Name the model to judge with candidate=. Choose from {models}.",
            models=listing(study.models),
        )
    return study.model(candidate)


def policy(
    study: Study,
    baseline: str | None,
    candidate: str | None,
    metric: str | Sequence[str] | None,
    margin: float | Mapping[str, float],
    require: str | Sequence[str] | None,
    require_each: str | Sequence[str] | None,
    observed: bool,
) -> Policy:
    """The arguments of `Evaluation.gate`, checked. Any that would have no effect is refused."""
    candidate = _candidate(study, baseline, candidate)
    overall, each = (
        tuple(requirements(texts, with_gaps=True)) for texts in (require, require_each)
    )
    if each and not study.slices:
        raise InputError("require_each (--require-each) needs slices. Pass by= (--by).")
    for requirement in (*overall, *each):
        selection.require(study, requirement.metric, [candidate])
        if requirement.contrast:
            reference_code(study, requirement.metric, requirement.reference)
    if baseline is None:
        if metric is not None or margin != 0:
            raise InputError("A metric and a margin need a baseline (--baseline) to compare with.")
        if not (overall or each):
            raise InputError(
                "The gate has nothing to check. Give a baseline (--baseline), or a requirement"
                ' (--require) such as "recall>=0.9".'
            )
        return Policy(None, candidate, (), None, False, overall, each, observed)

    models = [candidate, baseline := study.model(baseline)]
    if candidate == baseline:
        raise InputError(
            "The baseline and the candidate are both {candidate}. Name two models.",
            candidate=quote(candidate),
        )
    metrics = (
        [selection.headline(study, models)] if metric is None else selection.named(metric, study)
    )
    for judged in metrics:
        if judged.direction is None:
            raise InputError(
                "Neither more nor less {judged} is better, so it cannot gate. Put a bound on it "
                "with require=.",
                judged=judged.name,
            )
        for model in models:
            caution_about(study, judged, model)
    guard = lookup(study.task.guard) if metric is None and study.task.guard else None
    guard = None if guard in metrics else guard
    # A baseline that makes no decisions leaves none to guard.
    unguarded = guard is not None and selection.obstacle(study, guard, baseline) is not None
    margins = _margins(metrics, None if unguarded else guard, margin)
    has_thresholds = study.dataset.predictions[baseline].has_threshold
    return Policy(baseline, candidate, *margins, unguarded, overall, each, observed, has_thresholds)
