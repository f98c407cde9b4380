"""Columns that could be evaluated, but probably do not mean what they would be taken to."""

import re
from collections.abc import Sequence

import numpy as np

from cutline.errors import InputError, listing
from cutline.inputs.columns import FIRST_ROWS, Column
from cutline.inputs.labels import (
    Labels,
    class_key,
    encode,
    extra_class_refusal,
    placeholder_refusal,
    understood_pair,
)
from cutline.inputs.predictions import is_stray
from cutline.text import say, sentences

FEW_CLASSES = 20
_FEW_GRADES = 10  # such as "4 stars"; more are measurements, such as "61 kg"
_PADDING = -100  # PyTorch's ignore_index, which is a class only where classes= lists it
_FAR = 10  # times the usual step from one label to the next
_SAY_TASK = say('say what this is with task="multiclass" or task="regression" (--task).')
_IF_CLASSES = 'If they are all classes, pass task="multiclass" (--task multiclass).'
CORRECT_STRAYS = say(
    "Correct such rows, or leave them out with ignore= (--ignore). If they are right, {fix}",
    fix=_SAY_TASK,
)
# What R, pandas, SQL and spreadsheets write for a missing value.
_MISSING_WORDS = {"NA", "N/A", "n/a", "#N/A", "<NA>", "nan", "NaN", "NaT", "None", "null", "NULL"}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_QUANTITY = re.compile(r"(\W*|[A-Z]{1,2}\$ ?|[A-Z]{3} )\d")  # 12 kg, $5, EUR 5, 2024-01-31
_WITH_UNIT = re.compile(r"[+-]?\d[\d.,]* [A-Za-z]+")
_TIME = re.compile(r"\d:\d\d:\d\d|^\d{4}-\d\d-\d\d|^-?\d+ days$")
_LIST = re.compile(r"\[(['\"].*|[-+.,e\d\s]*)\]")  # as pandas saves one; [CLS] is a token


def refuse_padding(truth: Labels) -> None:
    if class_key(truth.classes[0]) == _PADDING:
        if_meant = "If it is a class, list the classes with classes= (--classes)."
        raise placeholder_refusal(truth, truth.classes[0], if_meant)


def refuse_strays(labels: Labels, predictions: Sequence[Column]) -> None:
    """Two classes and a few rows of something else, which no model predicts, is a slip."""
    first = labels.codes[: FIRST_ROWS + len(labels.codes) // 16]  # enough to hold more than a slip
    early = sum(sorted(np.bincount(first).tolist())[:-2])
    if labels.column.sizes is None and early and not is_stray(early, len(labels.codes)):
        return
    sizes = labels.sizes()
    odd = np.argsort(-sizes, kind="stable")[2:]
    if len(labels.codes) < 5 or not is_stray(int(sizes[odd].sum()), int(sizes.sum())):
        return
    predicted = {
        class_key(label)
        for column in predictions
        if not column.has_fractions()
        for label in encode(column).classes
    }
    if not all(class_key(labels.classes[code]) in predicted for code in odd):
        raise extra_class_refusal(labels, CORRECT_STRAYS)


def _holds_two_labels(column: Column) -> bool:
    if column.levels is None and (
        column.values.ndim > 1 or column.values[0] not in (-1, 0, 1) or column.extent()[1] != 1
    ):
        return False
    classes = encode(column).classes
    return len(classes) == 2 and (column.levels is not None or understood_pair(classes) is not None)


def refuse_swapped(truth: Column, predictions: Sequence[Column], otherwise: str) -> None:
    """For a truth that looks like scores: predictions of two labels are likely the truth."""
    if truth.levels is None and all(map(_holds_two_labels, predictions)):
        swapped = say(
            "{truth} looks like scores and {pred} like true labels. If they are swapped, pass the"
            " truth first.",
            truth=truth.name,
            pred=predictions[0].name,
        )
        raise InputError(sentences(swapped, otherwise))


def refuse_far_label(truth: Labels, predictions: Sequence[Column]) -> None:
    """A whole number on many rows, far from the others and from every prediction, is padding."""
    classes = truth.classes
    if any(column.levels is not None for column in predictions):
        return
    for end, (nearest, *_, furthest) in ((0, classes[1:]), (-1, classes[-2::-1])):
        label, step = classes[end], abs(furthest - nearest) / (len(classes) - 2)
        if not isinstance(label, int) or abs(label - nearest) < _FAR * step:
            continue
        reach = [column.extent()[end] for column in predictions]
        if any((value - (label + nearest) / 2) * (label - nearest) > 0 for value in reach):
            continue
        sizes = truth.sizes()
        # Beside class numbers two rows are enough, but measurements do have outliers.
        of_classes = step < 2 and not any(map(Column.has_fractions, predictions))
        if sizes[end] > 1 and (of_classes or not is_stray(int(sizes[end]), int(sizes.sum()))):
            if of_classes:
                refuse_padding(truth)
            raise placeholder_refusal(truth, label, say("If it is right, {fix}", fix=_SAY_TASK))


def refuse_unlabelled(truth: Labels, predictions: Sequence[Column]) -> None:
    """Among classes numbered from 0, a -1 that no model predicts often means no label."""
    if truth.classes[:2] == [-1, 0] and all(column.extent()[0] >= 0 for column in predictions):
        raise placeholder_refusal(truth, -1, _IF_CLASSES)


def refuse_missing_words(truth: Labels, predictions: Sequence[Column], positive: object) -> None:
    """A word such as NA is a class if both sides use it, as they would for North America."""
    predicted = {level for column in predictions for level in column.levels or ()}
    words = [label for label in truth.classes if label in _MISSING_WORDS and label != positive]
    if words:
        of_two = understood_pair([label for label in truth.classes if label not in words])
        task = "multiclass" if positive is None else "binary"
        for word in words:
            if word not in predicted or of_two:
                otherwise = say('If it is a class, pass task="{task}" (--task {task}).', task=task)
                raise placeholder_refusal(truth, word, otherwise)
    if positive is None and (unknown := (predicted & _MISSING_WORDS) - set(words)):
        labels = encode(next(pred for pred in predictions if min(unknown) in (pred.levels or ())))
        raise labels.column.refusal(
            labels.flags(min(unknown)),
            "that may mean a missing prediction",
            'Fill in or remove such rows; or, to count them as wrong, pass task="multiclass"'
            " (--task multiclass).",
        )


def _refuse_error_cells(column: Column) -> None:
    """Numbers with a few words among them, such as ERROR or #DIV/0!."""
    words = [level for level in column.levels or () if not _NUMBER.fullmatch(str(level))]
    numbers = len(column.levels or ()) - len(words)
    if not 0 < len(words) < numbers:
        return
    labels, keys = encode(column), set(map(class_key, words))
    odd, sizes = np.array([class_key(label) in keys for label in labels.classes]), labels.sizes()
    rare = sizes[odd].sum() <= sizes.sum() / 100
    if numbers > FEW_CLASSES or rare or any(str(word).startswith("#") for word in words):
        raise column.refusal(
            odd[labels.codes],
            "that cannot be a number",
            say("Correct such rows. {if_classes}", if_classes=say(_IF_CLASSES)),
        )


def _are_codes(texts: Sequence[str]) -> bool:
    """Whether these are class numbers, or codes such as 007."""
    if not all(text.isascii() and text.isdigit() and len(text) < 20 for text in texts):
        return False
    padded = any(len(text) > 1 and text[0] == "0" for text in texts)
    return padded or max(map(int, texts)) <= 1.25 * len(texts)


def refuse_text_values(truth: Labels, predictions: Sequence[Column]) -> None:
    """Text is no list of classes if it spells many quantities, or hardly ever repeats."""
    columns = [truth.column, *(pred for pred in predictions if pred.levels != truth.column.levels)]
    for column in columns:
        if column.levels and all(_LIST.fullmatch(str(level)) for level in column.levels):
            raise InputError(
                "{column} holds lists written as text ({levels}). Save lists as Parquet or JSON "
                "Lines, which keep them. {if_classes}",
                column=column.name,
                levels=listing(column.levels, 2),
                if_classes=say(_IF_CLASSES),
            )
        _refuse_error_cells(column)
    if set(truth.classes) <= {"Y", "y", "N", "n"} and len(truth.classes) > 2:
        raise extra_class_refusal(
            truth, say("Write Y and N in one case. {if_classes}", if_classes=say(_IF_CLASSES))
        )
    true = set(map(class_key, truth.classes))
    rows = len(truth.codes) if truth.column.sizes is None else truth.sizes().sum()
    for column in columns:
        texts = list(map(str, column.levels or ()))
        if not texts or _are_codes(texts):
            continue
        quantities = 2 * sum(bool(_QUANTITY.match(text)) for text in texts) > len(texts)
        new = set(map(class_key, column.levels or ())) - true
        classes = len(true) + len(new)
        scattered = 2 * len(new) > len(texts) > 2 and 2 * classes > rows
        times = quantities and all(map(_TIME.search, texts))
        most = _FEW_GRADES if all(map(_WITH_UNIT.fullmatch, texts)) else FEW_CLASSES
        if (
            times
            or (quantities and len(texts) > most)
            or (scattered and (quantities or classes > FEW_CLASSES))
        ):
            raise InputError(
                "{column} holds text ({texts}) that would make {classes:,} classes in {rows:,.0f} "
                "rows. For values, write plain numbers, without units or currency signs and with "
                'dates or durations as days or seconds, and pass task="regression" (--task '
                "regression). {if_classes}",
                column=column.name,
                texts=listing(texts, 4),
                classes=classes,
                rows=rows,
                if_classes=say(_IF_CLASSES),
            )
