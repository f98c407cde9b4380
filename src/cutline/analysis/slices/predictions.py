"""Which unused columns hold another model's predictions or the truth again, rather than features.

Their rules would only say that one class, or one end of the truth, is harder than the rest, and
would crowd out those that say something new.
"""

import re

import numpy as np

from cutline.analysis.slices.features import Feature, glanced_rows
from cutline.arrays import Array, Flags, Floats
from cutline.inputs.columns import Column
from cutline.inputs.labels import class_key, encode, understood_pair
from cutline.studies.dataset import Dataset

_LEAST_SKILL = 0.05  # the R² from which numbers, as they stand, count as a prediction
_LARGEST_LOGIT = 100
_RARE = 0.2  # a class's share, and the mean of its probabilities
# A feature can have the form of logits, risks or labels, so these must also rival the evaluated models:
# by this share of the best one's Somers' D, within these limits.
_RIVAL_SHARE, _RIVAL_LIMITS = 2 / 3, (0.3, 0.6)
_KEPT_BY_LABELS = 0.75  # about the share of their Somers' D that scores keep once cut into labels
_MODEL_NAME = re.compile(r"(?i)(?<![a-z])(pred(ict(ed|ions?))?|logits?|y_?hat)(?![a-z])|예측|로짓")


def _beats_the_mean(values: Floats, targets: Array) -> bool:
    errors = np.square(targets - values[:, None]).mean(axis=0)
    return bool((errors < (1 - _LEAST_SKILL) * targets.var(axis=0)).any())


def _somers_d(values: Array, members: Flags) -> float:
    """2 AUC − 1 for one class against the rest, or 0 if it is within 3 standard errors of that."""
    inside, outside = np.sort(values[members]), np.sort(values[~members])
    if not (pairs := len(inside) * len(outside)):
        return 0.0
    d = (outside.searchsorted(inside) + outside.searchsorted(inside, "right")).sum() / pairs - 1
    return float(d) if d * d > 3 * len(values) / pairs else 0.0


def _of_scores(scores: Array, members: Flags) -> float:
    """How well scores, in one column or one for each class, rank the class that they rank best."""
    columns = np.broadcast_to(scores.reshape(len(scores), -1), members.shape)
    return max(abs(_somers_d(*pair)) for pair in zip(columns.T, members.T, strict=True))


def _of_labels(labels: Flags, members: Flags) -> float:
    """The same for flags of each class, either way round, since a cautious model flags few rows."""
    pairs = zip(labels.T, members.T, strict=True)
    best = max(max(_somers_d(one, other), _somers_d(other, one)) for one, other in pairs)
    return best / _KEPT_BY_LABELS


def _class_codes(data: Dataset, column: Column) -> Array | None:
    """Each row's class, if the column holds nothing but classes, or no and yes for two of them."""
    labels = encode(column)
    pair = understood_pair(labels.classes) if len(data.classes) == 2 else None
    for classes in (data.classes, pair or ()):
        code_of = {class_key(label): code for code, label in enumerate(classes)}
        if all(class_key(label) in code_of for label in labels.classes):
            return np.take([code_of[class_key(label)] for label in labels.classes], labels.codes)
    return None


@np.errstate(all="ignore")
def is_prediction(data: Dataset, name: str, column: Column) -> bool:
    """Whether the column looks like predicted values, probabilities, logits or labels."""
    rows = glanced_rows(len(column))
    if (missing := column.missing()) is not None:
        rows = rows[~missing[rows]]
    if column.levels is None:
        rows = rows[np.isfinite(column.values[rows])]
    if not len(rows):
        return False
    column, truth = column.take(rows), data.truth[rows]
    values = column.values.astype(np.float64) if column.levels is None else None
    if not data.task.has_truth:  # another model's scores resemble those of the models evaluated
        if values is None and (pair := understood_pair((labels := encode(column)).classes)):
            values = np.take([label == pair[1] for label in labels.classes], labels.codes) * 1.0
        scores = np.column_stack([model.values[rows] for model in data.predictions.values()])
        return values is not None and _beats_the_mean(values, scores)
    if not data.classes:
        return values is not None and _beats_the_mean(values, truth[:, None])

    classes = np.arange(len(data.classes))
    members = truth[:, None] == classes if truth.ndim == 1 else truth != 0
    named = bool(_MODEL_NAME.search(name))
    if values is not None and column.has_fractions():
        bounded = 0 <= values.min() <= values.max() <= 1
        if bounded and _beats_the_mean(values, members):
            return True
        # For a rare class, even a useful model's probabilities have an R² near 0.
        rare_risks = bounded and max(values.mean(), members.mean(axis=0).min()) < _RARE
        if not (named or rare_risks or -_LARGEST_LOGIT < values.min() < 0):
            return False
        strength = _of_scores(values, members)
    elif truth.ndim == 1 and (codes := _class_codes(data, column)) is not None:
        strength = _of_labels(codes[:, None] == classes, members)
        # No feature shares the names of classes such as cat and dog by chance.
        named |= values is None and understood_pair(encode(column).classes) is None
    elif values is not None and 0 <= values.min() <= values.max() <= 1:
        return _beats_the_mean(values, members)
    else:
        return False
    if named or strength < _RIVAL_LIMITS[0]:
        return named and strength > 0
    best = max(
        _of_labels(model.values[rows, None] == classes, members)
        if model.kind == "labels" and truth.ndim == 1
        else _of_scores(model.values[rows], members)
        for model in data.predictions.values()
    )
    return strength >= min(_RIVAL_SHARE * best, _RIVAL_LIMITS[1])


def gives_away_truth(data: Dataset, feature: Feature) -> bool:
    """Whether the feature settles the class or, for numbers, is the truth rescaled or in bands.

    So it is with the truth under other names, the grade that it was cut from, and a value that
    only one class has.
    """
    rows = glanced_rows(len(feature.values))
    truth = data.truth[rows]
    if truth.ndim > 1:
        return False
    values, codes = np.unique(feature.values[rows], return_inverse=True)  # NaN is one, and last
    least, most = np.full(len(values), np.inf), np.full(len(values), -np.inf)
    np.minimum.at(least, codes, truth := truth.astype(np.float64))
    np.maximum.at(most, codes, truth)
    if least.min() == least.max():
        return False
    if data.classes:
        # Numbers that never repeat each have one class, so they must also keep the classes apart.
        changes = np.count_nonzero(least[1:] != least[:-1])
        return bool((least == most).all() and (feature.levels or changes < len(data.classes)))
    if not feature.ordered:
        least, most = np.sort(least), most[least.argsort()]
    return bool((most[:-1] < least[1:]).all() or (least[:-1] > most[1:]).all())
