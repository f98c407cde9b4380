"""Several classes: which they are, and which column of scores belongs to which."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np

from cutline.arrays import Array, Flags, Integers, Label, code_type
from cutline.errors import InputError, listing, quote, suggestion
from cutline.inputs.columns import Column, as_numbers
from cutline.inputs.labels import (
    Labels,
    class_key,
    codes_by_key,
    encode,
    placeholder_refusal,
    plain_labels,
    translated,
    understood_pair,
)
from cutline.inputs.predictions import ROUNDING, Prediction, scores_prediction
from cutline.inputs.problem import Given, as_matrix, width
from cutline.parallel import each_block
from cutline.text import joined, say, sentences

MOST_CLASSES = 10_000
_MOST_ROUNDING = 0.05  # of the sum of a row of probabilities


def check_classes(classes: object, name: str = "classes") -> list[Label]:
    if isinstance(classes, str) or not isinstance(classes, Iterable):
        raise InputError(
            "{name} must be a list of the classes, not {classes}.",
            name=name,
            classes=quote(classes),
        )
    listed = plain_labels(classes)
    if len(set(map(class_key, listed))) < len(listed) or not listed:
        raise InputError(
            "{name} must name each class once, but it holds {listed}.",
            name=name,
            listed=listing(listed),
        )
    return listed


def check_ignore(ignore: object) -> tuple[Label, ...]:
    """The labels to leave out, from one or several."""
    single = isinstance(ignore, str | bytes) or getattr(ignore, "ndim", None) == 0
    labels = plain_labels(ignore if isinstance(ignore, Iterable) and not single else [ignore])
    keys = tuple(codes_by_key(labels))
    if None in keys:
        raise InputError(
            "ignore takes labels. For missing values, pass drop_missing=True (--drop-missing)."
        )
    return keys


def check_size(classes: int, name: str) -> None:
    if classes > MOST_CLASSES:
        raise InputError(
            "{name} holds {classes:,} classes, and the most is {most_classes:,}. Check that it is "
            'not an id; for values, pass task="regression" (--task regression).',
            name=name,
            classes=classes,
            most_classes=MOST_CLASSES,
        )


def near_twins(labels: Iterable[Label]) -> list[str]:
    """Labels that may be one, typed in two ways. Letter grades such as a and A are not."""
    texts = [label for label in labels if isinstance(label, str) and len(label) > 1]
    whole = "\0".join(texts)  # as one text, since there may be a million
    folded = "".join(normalize("NFKC", whole).casefold().split())
    if whole.count("\0") >= len(texts) or (folded == whole and "." not in whole):
        return []
    cores = [core.rstrip(".") for core in folded.split("\0")]
    if len(set(cores)) == len(cores):
        return []
    spellings: dict[str, list[str]] = {}
    for label, core in zip(texts, cores, strict=True):
        if not (label.isascii() and label.isdigit()):
            spellings.setdefault(core, []).append(label)
    return [joined(sorted(twins), " / ") for twins in spellings.values() if len(twins) > 1]


def recode(labels: Labels, classes: Sequence[Label], problem: str, fix: str) -> Integers:
    """Codes into `classes`, refusing any label that is not among them."""
    code_of = codes_by_key(classes)
    codes = [code_of.get(class_key(label), -1) for label in labels.classes]
    if -1 in codes:
        unknown = labels.classes[codes.index(-1)]
        raise labels.column.refusal(
            np.less(codes, 0)[labels.codes],
            problem,
            f"{suggestion(unknown, classes)} {fix}".strip(),
        )
    if codes == list(range(len(codes))):
        return labels.codes.astype(code_type(len(classes)), copy=False)
    return translated(labels.codes, codes, len(classes))


def check_same_type(truth: Labels, predicted: Labels) -> None:
    """Numbers on one side and words on the other would make every row look wrong."""
    numeric = [
        {isinstance(class_key(label), int) or isinstance(label, float) for label in side.classes}
        for side in (truth, predicted)
    ]
    if len(numeric[0]) == len(numeric[1]) == 1 and numeric[0] != numeric[1]:
        raise InputError(
            "{truth} holds {classes} but {pred} holds {predicted}: the labels are "
            "of different types. Write both the same way.",
            truth=truth.column.name,
            classes=listing(truth.classes, 4),
            pred=predicted.column.name,
            predicted=listing(predicted.classes, 4),
        )


def shared_start(texts: Sequence[str]) -> int:
    """How many leading characters all the texts share."""
    first, last = min(texts), max(texts)
    return next(
        (index for index, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first)
    )


def names_as_classes(
    names: Sequence[Label], classes: Sequence[Label], patterned: bool = True
) -> list[Label] | None:
    """The classes that these columns are named after, or None if they are not.

    If `patterned`, what the names share at either end, as in p_cat and p_dog, is no part of a class.
    """
    spelling = {class_key(label): label for label in classes}
    texts = [str(name) for name in names]
    readings = [list(names)]
    if patterned:
        start, end = shared_start(texts), shared_start([text[::-1] for text in texts])
        readings += [
            [text[a : len(text) - b] for text in texts]
            for a in range(start + 1)
            for b in range(end + 1)
        ]
    best = max(readings, key=lambda reading: len(spelling.keys() & set(map(class_key, reading))))
    keys = list(map(class_key, best))
    if len(set(keys)) < len(keys) or len(spelling.keys() & set(keys)) < max(
        min(2, len(spelling)), len(spelling) / 2
    ):
        return None
    as_text = any(isinstance(label, str) for label in classes)
    return [
        spelling.get(key, name if as_text else key) for key, name in zip(keys, best, strict=True)
    ]


def _numbered_classes(column: Column, truth: Labels) -> list[Label]:
    """The classes of unnamed columns, which only their positions can name.

    A model sorts its classes, so text must come in the same order sorted as it does by meaning.
    """
    numbers = set(range(width(column)))
    as_text = isinstance(truth.classes[0], str)
    outside = [label for label in truth.classes if class_key(label) not in numbers]
    if len(numbers) == 2 and (pair := understood_pair(truth.classes)):
        negative, positive = map(str, pair)
        if len(truth.classes) == 1:  # the absent class would be written in the same case
            negative, positive = negative.lower(), positive.lower()
        if not as_text or negative < positive:
            return list(pair)
    elif not outside and not (as_text and len(numbers) > 10):  # "10" sorts before "2"
        return list(range(len(numbers)))
    elif len(outside) == 1 < len(truth.classes) and (
        outside[0] != len(numbers) or len(truth.classes) > len(numbers)
    ):
        otherwise = say(
            "If it is a class, pass classes= in the order of {column}'s columns.",
            column=column.name,
        )
        raise placeholder_refusal(truth, outside[0], otherwise)
    raise InputError(
        "{column} has {width:,} columns, and nothing says which of {classes} each belongs to. "
        "Pass classes= in the columns' order, such as classes=model.classes_.",
        column=column.name,
        width=len(numbers),
        classes=listing(truth.classes, 6),
    )


def column_classes(given: Given, truth: Labels, classes: list[Label] | None) -> list[Label]:
    """The class of each of a model's columns."""
    if isinstance(given, Column):
        classes = classes or _numbered_classes(given, truth)
    elif named := names_as_classes(list(given), classes or truth.classes):
        return named
    elif classes is None:
        raise InputError(
            "The columns {given} are not named after the classes {classes}. Pass classes= "
            "(--classes) in the columns' order.",
            given=listing(given, 6),
            classes=listing(truth.classes, 6),
        )
    if width(given) != len(classes):
        raise InputError(
            "classes names {n_classes:,} classes, but there are {width:,} columns of scores. "
            "Pass one for each class.",
            n_classes=len(classes),
            width=width(given),
        )
    return classes


def in_class_order(
    given: Given, model: str, of_columns: Sequence[Label], classes: Sequence[Label]
) -> Column:
    """A model's columns, whose classes are `of_columns`, as a matrix in the order of `classes`."""
    matrix = as_matrix(given, model)
    if of_columns == classes:
        return matrix
    place = codes_by_key(of_columns)
    for label in classes:
        if class_key(label) not in place:
            raise InputError(
                "Model {model} has no column for the class {label}. Pass one for each class.",
                model=quote(model),
                label=quote(label),
            )
    order = [place[class_key(label)] for label in classes]
    in_order = order == list(range(len(of_columns)))
    return matrix if in_order else matrix.with_values(matrix.values[:, order])


def _rounding_allowance(values: Array) -> float:
    """How far from 1 a row may add up: as far as rounding each entry could take it."""
    width, values = values.shape[1], values.astype(np.float64)
    if (values.astype(np.float32).view(np.uint32) & 0x1FFF == 0).all():  # from 16-bit floats
        return 0.01
    some = values.ravel()[:4096]
    printed = (some.astype(np.float16).astype(str).astype(np.float64) == some).all()
    least = 2e-3 if printed else 1e-4  # 16-bit floats that were saved as text
    for decimals in (2, 3, 4, 5):
        scaled = values * 10.0**decimals
        if np.allclose(scaled, np.rint(scaled), rtol=1e-6, atol=0):
            return max(least, min(width * 0.5 * 10.0**-decimals, _MOST_ROUNDING) + 1e-6)
    return least


def adds_up_to_one(scores: Array) -> bool:
    """Whether most of the first rows are probabilities that add up to 1 along the last axis."""
    head = scores.reshape(-1, scores.shape[-1])[:1024]
    head = head[head.min(axis=1) > -ROUNDING] if head.min() < 0 else head
    misses, most = (
        np.abs(head.sum(axis=1, dtype=np.float64) - 1),
        min(scores.size // scores.shape[-1], 1024) / 2,
    )
    if np.count_nonzero(misses <= 1e-4) > most:
        return True
    if np.count_nonzero(misses <= _MOST_ROUNDING + ROUNDING) <= most:
        return False
    return bool(np.count_nonzero(misses <= _rounding_allowance(head.clip(0, 1))) > most)


def check_sums(column: Column, fix: str) -> None:
    def of_block(span: slice) -> Array:
        return np.asarray(np.einsum("ij->i", column.values[span], dtype=np.float64))

    sums = np.concatenate(each_block(of_block, len(column), column.values.shape[1]))
    off: Flags = np.abs(sums - 1) > 1e-4
    if off.any():
        off = np.abs(sums - 1) > _rounding_allowance(column.values[np.flatnonzero(off)[:1000]])
    if off.any():
        totals = column.with_values(sums.round(6))
        raise totals.refusal(off, "for the sum of a row's probabilities, which should be 1", fix)


def class_scores(column: Column, scale: str | None) -> Prediction:
    prediction = scores_prediction(column, scale, None)
    if prediction.kind == "probabilities":
        check_sums(
            column,
            'Pass a column for every class; or, if these are not probabilities, scale="score"'
            " (--scale score).",
        )
    return prediction._replace(threshold=None)


def score_difference(scores: Array) -> Array:
    """One score from two columns of logits or margins: the second less the first."""
    return np.subtract(scores[:, 1], scores[:, 0], dtype=np.float64)


def one_hot_codes(flags: Flags, truth: Column, fix: str) -> Integers:
    """Each row's class, from a 1 in that class's column."""
    marks = truth.with_values(np.count_nonzero(flags, axis=1))
    if (odd := marks.values != 1).any():
        raise marks.refusal(odd, "for the number of classes in a row, which should be 1", fix)
    codes: Integers = flags.argmax(axis=1)
    return codes.astype(code_type(flags.shape[1]))


def indicators(column: Column, fix: str = "") -> Flags:
    """A multilabel truth, or predicted labels, as flags."""
    if column.values.dtype.kind == "b":
        return column.values
    if column.values.ndim == 1:
        labels = encode(column)
        if pair := understood_pair(labels.classes):
            return labels.flags(pair[1])
    elif column.values.dtype.kind != "f" and column.in_unit_range():
        return column.values.astype(bool)
    values = as_numbers(column).values
    if (other := (values != 0) & (values != 1)).any():
        raise column.refusal(
            other,
            "other than 0 and 1",
            sentences(
                "Several columns of truth are taken as labels that are present or absent.", fix
            ),
        )
    return values.astype(bool)
