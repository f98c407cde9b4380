"""Calibration tables: reliability, the Brier score's parts, and net benefit."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from cutline.analysis.calibration.fits import pooled_scores
from cutline.analysis.comparison.refitting import refitting_level
from cutline.analysis.frames import stacked
from cutline.analysis.intervals.methods import count_limits
from cutline.analysis.intervals.units import Bins, cell_powers
from cutline.analysis.intervals.variance import bins_inflation, weights_inflation
from cutline.analysis.tables.estimates import caution_about
from cutline.analysis.thresholds.curves import tally_at, threshold_list
from cutline.arrays import Array, Floats, Integers
from cutline.errors import InputError
from cutline.formulas import family, lookup
from cutline.formulas.calibration import MOST_BINS, bin_of
from cutline.inputs.settings import check_choice, check_whole
from cutline.samples.binary import BinarySample, risk_threshold
from cutline.samples.prevalence import for_inference
from cutline.studies.study import Part, Study
from cutline.summaries.counts import Counts
from cutline.summaries.rows import BinaryRows
from cutline.summaries.terms import sorted_quantile
from cutline.text import say

if TYPE_CHECKING:
    import polars as pl

RISKS = [step / 100 for step in range(1, 100)]


def require_probabilities(study: Study, parts: Sequence[Part]) -> None:
    for model in dict.fromkeys(part.model for part in parts):
        if improbable := study.dataset.predictions[model].improbable:
            raise InputError("This needs probabilities. {improbable}", improbable=say(improbable))
        caution_about(study, lookup("brier"), model)


# The bins' edges, and the bin of each probability.
Binning: TypeAlias = tuple[Floats, Callable[[Floats], Integers]]


def _equal_widths(sample: BinarySample, bins: int) -> Binning:
    return np.arange(bins + 1) / bins, lambda probability: bin_of(probability, bins)


def _equal_shares(sample: BinarySample, bins: int) -> Binning:
    """Edges at the quantiles. Ties stay together, so the bins may be fewer, and uneven."""

    def forecasts(rows: BinaryRows) -> BinaryRows:
        return BinaryRows(np.ones(len(rows.truth), bool), rows.forecast()[0], rows.weights)

    ranking, shares = sample.ascending(forecasts), np.arange(bins + 1) / bins
    negated, running = ranking.excerpt(shares * ranking.positives)
    quantiles = np.array([sorted_quantile(0.0 - negated, running, share) for share in shares])
    # A bin holds its lower edge. If the lowest value fills one, the next value starts the next.
    inner = np.unique(quantiles[1:-1].clip(0.0 - negated[min(1, len(negated) - 1)]))
    edges = np.concatenate([quantiles[:1], inner, quantiles[-1:]])
    return edges, lambda probability: inner.searchsorted(probability, "right")


_STRATEGIES = {"uniform": _equal_widths, "quantile": _equal_shares}


def _reliability(sample: BinarySample, binning: Binning, level: float) -> dict[str, Array]:
    edges, place = binning
    bins = len(edges) - 1

    def slots(confidence: Floats, outcome: Array) -> Integers:
        return np.asarray(2 * place(confidence) + outcome, np.intp)

    def totals(rows: BinaryRows) -> Floats:
        (confidence, outcome), weights = rows.forecast(), rows.weights
        slot = slots(confidence, outcome)
        by_slot = partial(np.bincount, slot, minlength=2 * bins)
        if weights.mass is None:
            return np.array([*[by_slot()] * 3, by_slot(confidence)])
        summed = weights.distinct(), weights.mass, weights.squares(), confidence * weights.mass
        return np.array(list(map(by_slot, summed)))

    everything = sample.total(totals, 2).reshape(4, bins, 2)
    filled = np.flatnonzero(everything[0].sum(axis=1))
    rows, mass, _, confidence = everything[:, filled]

    def as_counts(by_bin: Array) -> Counts:
        """Each filled bin as the flagged rows, so that its observed rate is a precision."""
        inside = by_bin[filled]
        rest = np.maximum(by_bin.sum(axis=0) - inside, 0)
        return Counts(inside[:, 1], inside[:, 0], rest[:, 1], rest[:, 0])

    def count(reweighted: BinarySample) -> Counts:
        masses = reweighted.total(
            lambda rows: np.bincount(slots(*rows.forecast()), rows.weights.mass, 2 * bins), 2
        )
        return as_counts(masses.reshape(bins, 2))

    counts = as_counts(everything[1])
    precision, evidence = for_inference(lookup("precision"), sample)
    observed, wider = precision(counts), np.ones(len(filled))
    if sample.clustered:
        tables = Bins(lambda rows: slots(*rows.forecast()), filled)
        wider = bins_inflation(precision, cell_powers(sample, count), sample, tables, level)
    elif evidence.weights.sampled:
        wider = weights_inflation(precision, cell_powers(evidence, count), level)
    squared = as_counts(everything[2]) if sample.weights.sampled else None
    lower, upper = count_limits(precision, counts, squared, "wilson", level, wider)
    return {
        "bin_lower": edges[filled],
        "bin_upper": edges[filled + 1],
        "n": rows.sum(axis=1).round().astype(np.int64),
        "predicted": confidence.sum(axis=1) / mass.sum(axis=1),
        "observed": observed,
        "lower": np.maximum(lower, 0),
        "upper": np.minimum(upper, 1),
    }


@np.errstate(all="ignore")
def reliability(
    study: Study, parts: Sequence[Part], bins: object, strategy: str = "uniform"
) -> "pl.DataFrame":
    require_probabilities(study, parts)
    count = check_whole("bins", bins, 1, MOST_BINS)
    level = refitting_level(study, study.settings.level)
    binning = _STRATEGIES[check_choice("strategy", strategy, _STRATEGIES)]
    tables = study.each(lambda sample: _reliability(sample, binning(sample, count), level), parts)
    return stacked(parts, tables)


def _decomposition(sample: BinarySample) -> dict[str, Array]:
    positives, rows, _, _ = pooled_scores(sample)
    recalibrated = np.sum(positives * (1 - positives / rows)) / rows.sum()
    brier, share = sample.value(lookup("brier")), positives.sum() / rows.sum()
    parts = {
        "brier": brier,
        "miscalibration": brier - recalibrated,
        "discrimination": share * (1 - share) - recalibrated,
        "uncertainty": share * (1 - share),
    }
    return {name: np.array([max(value, 0.0)]) for name, value in parts.items()}


def brier_decomposition(study: Study, parts: Sequence[Part]) -> "pl.DataFrame":
    study.require("The Brier decomposition", "brier")
    require_probabilities(study, parts)
    return stacked(parts, study.each(_decomposition, parts))


def _net_benefit(
    sample: BinarySample, risks: Floats, level: float, interval: bool
) -> dict[str, Array]:
    thresholds = risk_threshold(risks, sample.prototype.logits).tolist()

    def count(reweighted: BinarySample) -> Counts:
        return tally_at(reweighted, thresholds).counts

    single, sample = for_inference(family("net_benefit_{risk}")._replace(arguments=(0.5,)), sample)
    counts = count(sample)
    benefit = single._replace(arguments=(risks,))  # type: ignore[arg-type]
    columns = {"risk": risks, "net_benefit": benefit(counts)}
    if interval:
        squares, wider = count(sample.squared()) if sample.weights.sampled else None, np.ones(1)
        if sample.clustered:
            edges, place = np.unique(thresholds, return_inverse=True)
            tables = Bins(
                lambda rows: 2 * edges.searchsorted(rows.pred, "right") + rows.truth,
                place + 1,
                True,
            )
            wider = bins_inflation(benefit, cell_powers(sample, count), sample, tables, level)
        elif sample.weights.sampled:
            wider = weights_inflation(benefit, cell_powers(sample, count), level)
        lower, upper = count_limits(benefit, counts, squares, "mover", level, wider)
        columns |= {"lower": lower, "upper": np.minimum(upper, 1)}
    return columns | {"treat_all": benefit(Counts(counts.positives, counts.negatives, 0.0, 0.0))}


@np.errstate(all="ignore")
def net_benefit(
    study: Study, parts: Sequence[Part], at: object, interval: bool = True
) -> "pl.DataFrame":
    study.require("Net benefit", "net_benefit")
    require_probabilities(study, parts)
    risks = np.array(RISKS if at is None else threshold_list(at))
    for risk in (risks.min(), risks.max()):
        family("net_benefit_{risk}").at(risk)
    level = refitting_level(study, study.settings.level)
    tables = study.each(lambda sample: _net_benefit(sample, risks, level, interval), parts)
    return stacked(parts, tables)
