"""Limits of a mean that allow for rare, costly rows which the sample happens to lack.

The allowances are closed formulas over sums of powers of the influences, in units of their scale.
"""

import numpy as np

from cutline.analysis import tuned
from cutline.analysis.intervals.influence import Influence
from cutline.analysis.intervals.variance import Spread
from cutline.arrays import Floats, Values
from cutline.inputs.rows import Weights
from cutline.samples.sample import Sample
from cutline.summaries.rows import BinaryRows, ClassRows

LIGHT_SKEWNESS = 2.0  # an exponential distribution's, past which a tail counts as heavy


def _heaviness(skewness: Values, units: Values) -> Values:
    """From 0 to 1, for a mean of this skewness. Its rows' is larger by the root of their number."""
    excess = np.abs(skewness) * np.sqrt(units) - LIGHT_SKEWNESS
    return np.clip(excess / (tuned.HEAVY_SKEWNESS - LIGHT_SKEWNESS), 0, 1)


def _extension(spread: Spread, skewness: Values, t: Values) -> Values:
    """How much further a limit goes when the rows are very skewed and few set the variance."""
    fewness = np.minimum(np.abs(skewness) / tuned.FEW_ROWS_SKEWNESS, 1) ** 2
    margin = t * np.sqrt(spread.variance)
    return tuned.MOST_EXTENSION * _heaviness(skewness, spread.units) * fewness * margin


def heavy_tail_limits(spread: Spread, t: Values) -> tuple[Values, Values]:
    """Limits about 0 for a mean with no upper bound.

    Most samples from a heavy tail lack its largest values, so their mean, variance and skewness are
    all too low together, and no correction by those moments goes far enough.
    """
    skewness = np.maximum(spread.cubes / spread.squares**1.5, 0)
    # The lower limit trusts only half of a heavy skew, which may be the work of one extreme row.
    trusted = spread.cubes * (1 - _heaviness(skewness, spread.units) / 2)
    below = spread._replace(cubes=trusted).reaches(t)[0]
    # In a ratio such as WAPE the denominator's tail skews downward, and hides the numerator's.
    above = np.maximum(spread.reaches(t)[1], t * np.sqrt(spread.variance))
    return below, above + _extension(spread, skewness, t)


def uneven_extension(spread: Spread, t: Values) -> Values:
    """How much further an unbounded loss's upper limit goes, for a large and costly unseen unit.

    A sample that lacks one shows little skew, but its units' unequal sizes still tell of the risk.
    """
    return tuned.MOST_EXTENSION * t * np.sqrt(spread.unevenness * spread.variance)


def two_tailed_extension(spread: Spread, t: Values) -> Values:
    """How far past the symmetric limit to go, for a difference of losses that both have tails.

    Their skews may cancel, so the kurtosis stands in: a gamma's excess is 1.5 times its skewness².
    """
    excess = np.maximum(spread.fourths / spread.squares**2 - 3 / spread.units, 0)
    skewness = np.maximum(np.sqrt(excess / 1.5), np.abs(spread.cubes) / spread.squares**1.5)
    shift = np.abs(spread.reaches(t)).max(axis=0) - t * np.sqrt(spread.variance)
    return shift + _extension(spread, skewness, t)


def _mislabelled(rows: BinaryRows | ClassRows) -> BinaryRows | ClassRows:
    """The same predictions, each with the class that it holds least likely as the truth."""
    if isinstance(rows, BinaryRows):
        return rows._replace(truth=rows.pred < (0 if rows.logits else 0.5))
    scores = rows.probability() if rows.pred.ndim == 1 else rows.pred
    return rows._replace(truth=scores.argmin(axis=1))


def _typical_weights(sample: Sample) -> Values:
    """The sampling weight of a typical row of each class, or of any row for a class that has none."""
    classes = sample.prototype.classes if isinstance(sample.prototype, ClassRows) else 2

    def by_class(rows: BinaryRows | ClassRows) -> Floats:
        powers = rows.weights.mass, rows.weights.squares()
        return np.array(
            [rows.weights.grouping.by_bin(rows.truth, power, classes) for power in powers]
        )

    mass, squares = sample.remember("weights by class", lambda: sample.total(by_class))
    return np.where(mass > 0, squares / mass, squares.sum(axis=0) / mass.sum(axis=0))


def with_wrong_label(spread: Spread, influence: Influence) -> Spread:
    """The spread with half a row more, whose prediction is the sample's but whose label is wrong.

    A confident model pays dearly for a wrong label, and its predictions tell how dearly even when
    the sample holds none. The row weighs as those of its label do, as in a case-control sample.
    A metric that such a row leaves undefined owes it nothing.
    """
    sample = influence.sample
    typical = _typical_weights(sample) if sample.weights.sampled else None

    def powers(rows: BinaryRows | ClassRows) -> Floats:
        wrong = _mislabelled(rows)
        values = influence.of(wrong)
        values[np.isnan(values)] = 0
        if typical is not None:
            values *= rows.weights.grouping.pick(typical, wrong.truth.astype(np.intp))
        return Weights(copies=rows.weights.mass, grouping=rows.weights.grouping).moments(values)

    squares, cubes, _ = sample.total(powers, 2) / sample.mass() / 2
    return spread._replace(squares=spread.squares + squares, cubes=spread.cubes + cubes)
