"""A formula of the four counts, for each class or averaged, with `zero_division` applied."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from cutline.arrays import Floats, Values
from cutline.errors import InputError, listing, quote, warn
from cutline.formulas import Metric, notes
from cutline.formulas.averages import class_values, weighted_mean
from cutline.inputs.settings import check_choice
from cutline.metrics._predicted import Predicted, binary_counts, predicted
from cutline.metrics._shared import Checked, reported, undefined
from cutline.summaries.counts import Counts

AVERAGES = ["binary", "micro", "macro", "weighted", "samples", None]


def replacement_for(zero_division: Any) -> float | None:
    """What the caller wants where a value is undefined; None leaves it to Cutline's rules."""
    if isinstance(zero_division, str) and zero_division == "warn":
        return None
    if isinstance(zero_division, Real) and (zero_division in (0, 1) or math.isnan(zero_division)):
        return float(zero_division)
    raise InputError(f'zero_division must be "warn", 0, 1 or nan, not {quote(zero_division)}.')


def warn_of_classes(metric: Metric, values: Floats, classes: Sequence[Any]) -> None:
    if (lacking := np.isnan(values)).any():
        names = listing(classes[code] for code in np.flatnonzero(lacking).tolist())
        undefined(f"{metric.name} is nan for {names}. {notes.about_value(metric, math.nan)}")


class Averaging(NamedTuple):
    """Counts along the axis that `average` runs over: the classes, the rows, or none."""

    counts: Counts
    average: str | None
    classes: Sequence[Any] = ()
    weights: Values = 1.0

    def score(self, metric: Metric, replacement: float | None, warns: bool = True) -> Values:
        values = metric(self.counts)
        warns = warns and replacement is None
        if self.average in ("binary", "micro"):
            if replacement is not None and math.isnan(values):
                return replacement
            return reported(metric, values) if warns else float(values)
        if np.isnan(values).any():
            if warns:
                self._warn(metric, values)
            if replacement is not None:
                values = np.where(np.isnan(values), replacement, values)
            elif self.average is not None:
                with np.errstate(all="ignore"):
                    values = class_values(metric, self.counts)
        if self.average is None:
            return values
        with np.errstate(all="ignore"):
            mean = float(weighted_mean(values, self.weights))
            if math.isnan(mean) and replacement is not None:  # no class has any weight
                return float(weighted_mean(values, 1.0))
        if math.isnan(mean) and warns and not np.isnan(values).any():
            undefined(f"{metric.name}_weighted is nan. Undefined: no row truly has these classes.")
        return mean

    def _warn(self, metric: Metric, values: Floats) -> None:
        if self.average is None:
            return warn_of_classes(metric, values, self.classes)
        note = notes.about_average(metric, self.counts, self.classes)
        return undefined(
            f"{metric.name}_{self.average}{', by row number' * (self.average == 'samples')}: {note}"
        )


def averaging_of(given: Checked, found: Predicted, average: str | None) -> Averaging:
    if average == "samples":
        if not found.sample.multilabel:
            raise InputError(
                'average="samples" needs several labels a row. For one, use accuracy_score.'
            )
        rows: Any = range(found.sample.length) if given.rows is None else given.rows
        mass = given.weights.mass
        return Averaging(found.sample.rows.row_counts(), average, rows, 1 if mass is None else mass)
    counts = found.counts()
    if average == "micro":
        return Averaging(Counts(*(cell.sum() for cell in counts)), average)
    weights = counts.positives if average == "weighted" else 1.0
    return Averaging(counts, average, found.classes, weights)


def averaging(given: Checked, labels: Any, pos_label: Any, average: str | None) -> Averaging:
    check_choice("average", average, AVERAGES)
    if average == "binary":
        fix = 'average="binary" takes two classes: pass "macro", "micro", "weighted" or None.'
        return Averaging(binary_counts(given, pos_label, fix), average)
    if pos_label not in (None, 1):
        warn(
            f"pos_label has no effect with average={average!r}. To score that class alone, pass"
            f" labels=[{quote(pos_label)}]."
        )
    return averaging_of(given, predicted(given, labels), average)
