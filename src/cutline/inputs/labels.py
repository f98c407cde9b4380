"""Columns as classes: what counts as the same label, and which one is positive."""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from cutline.arrays import Array, Flags, Integers, Label, code_type
from cutline.errors import InputError, listing, quote, suggestion
from cutline.inputs.columns import (
    FIRST_ROWS,
    Column,
    extent,
    number_scattered,
    plain,
    tidy,
    whole_as_int,
)
from cutline.parallel import BLOCK, each_block
from cutline.text import say, some

_WHOLE_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]{0,30})(\.0*)?")
_WORDS = {"true": 1, "false": 0, "yes": "yes", "no": "no"}
UNDERSTOOD_PAIRS: tuple[tuple[Label, Label], ...] = (
    (0, 1),
    (-1, 1),
    ("no", "yes"),
    ("N", "Y"),  # not among _WORDS, since y and Y are two classes of handwriting
    ("n", "y"),
    ("음성", "양성"),
    ("아니오", "예"),
    ("아니요", "예"),
)


class Labels(NamedTuple):
    codes: Integers
    classes: list[Any]  # those that occur, sorted, as the user wrote them
    column: Column

    def sizes(self) -> Array:
        """How many rows hold each class."""
        if (known := self.column.sizes) is not None:
            return np.array([known[class_key(label)] for label in self.classes])
        if len(self.classes) == 2:
            return np.array([len(self.codes) - (second := np.count_nonzero(self.codes)), second])
        return np.bincount(self.codes)

    def flags(self, label: Label) -> Flags:
        """Which rows hold this class."""
        keys = list(map(class_key, self.classes))
        key = class_key(label)
        if key not in keys:
            return np.zeros(len(self.codes), bool)
        if len(keys) == 2 and keys[1] == key and self.codes.dtype == np.uint8:
            return self.codes.view(bool)
        return np.equal(self.codes, keys.index(key))


def plain_labels(labels: Iterable[object]) -> list[Label]:
    """Python's own values, from a list, array or tensor of labels."""
    return [label.as_py() if hasattr(label, "as_py") else plain(label) for label in labels]


def id_key(level: object) -> str:
    """Equal for 7, 7.0, "7" and "7.0", but not "07". Unlike in a class, a word's case counts."""
    if type(level) is str:
        return level.partition(".")[0] if "." in level and _WHOLE_NUMBER.fullmatch(level) else level
    return str(whole_as_int(level))


def class_key(label: object) -> Label:
    """Equal for every spelling of one class: 1, 1.0, "1" and "TRUE", but not "01"."""
    if type(label) is int or type(label) is bool:
        return label
    if type(label) is not str:
        label = whole_as_int(tidy(label))
    if isinstance(label, str):
        return _text_key(label)
    return repr(label) if isinstance(label, float) or not isinstance(label, Hashable) else label


@lru_cache(4096)
def _text_key(label: str) -> Label:
    if (text := tidy(label)) is None:
        return None
    key: Label = _WORDS.get(text.lower(), text)
    return int(text.partition(".")[0]) if _WHOLE_NUMBER.fullmatch(text) else key


def codes_by_key(classes: Iterable[Label]) -> dict[Label, int]:
    """Each class's position, under its `class_key`."""
    return {class_key(label): code for code, label in enumerate(classes)}


def class_order(label: Label) -> tuple[int, Any]:
    key = label if type(label) is int or isinstance(label, float) else class_key(label)
    return (0, key) if isinstance(key, int | float) else (1, str(key))


def encode(column: Column) -> Labels:
    """A column as classes. Several checks ask for them, so the column remembers."""
    if column.encoded is None:
        column.encoded = (
            encode_numbers(column.values)
            if column.levels is None
            else _encode_levels(column.values, column.levels)
        )
    codes, classes = column.encoded
    return Labels(codes, classes, column)


def _encode_levels(codes: Integers, levels: list[Label]) -> tuple[Integers, list[Label]]:
    classes = merge_classes(sorted(levels, key=str, reverse=True))
    if classes == levels:
        return codes, classes
    code_of = codes_by_key(classes)
    return translated(codes, [code_of[class_key(level)] for level in levels], len(classes)), classes


def translated(codes: Integers, new_codes: list[int] | Integers, room: int) -> Integers:
    """A copy with each code's new one, in a type that has room for so many."""
    table = np.asarray(new_codes).astype(code_type(room))
    if (table == np.arange(len(table))).all():
        return codes.astype(table.dtype)
    # In blocks, since `take` first widens every code to 64 bits.
    new = np.empty(codes.shape, table.dtype)
    each_block(lambda rows: np.copyto(new[rows], table.take(codes[rows])), len(codes))
    return new


def encode_numbers(values: Array) -> tuple[Integers, list[Any]]:
    """Codes into the sorted distinct values, as labels: 7.0 is 7."""
    if values.dtype.kind == "b" and 0 < np.count_nonzero(values) < len(values):
        return values.view(np.uint8), [False, True]  # the usual truth, in the fewest calls
    codes, numbers = distinct_numbers(values)
    labels = numbers.tolist()
    if numbers.dtype.kind == "f":
        labels = [int(value) if value % 1 == 0 else value for value in labels]
    return codes, labels


def distinct_numbers(values: Array) -> tuple[Integers, Array]:
    """Codes into the sorted distinct values. Whole numbers that lie close take no sort."""
    if values.dtype.kind == "b":
        flags, numbers = distinct_numbers(values.view(np.uint8))
        return flags, numbers.astype(bool)
    # Room for as many codes as the first rows suggest. They are made again if it is too little.
    least, greatest = extent(values[:FIRST_ROWS]) if len(values) > FIRST_ROWS else (0, 0)
    room = greatest - least + 1 if values.dtype.kind != "f" else 0
    codes = np.empty(len(values), code_type(int(min(room, len(values)))))

    def narrow(rows: slice) -> tuple[float, float]:
        block = values[rows]
        low, high = extent(block)
        if block.dtype.kind != "f":
            codes[rows] = block  # wraps around, which subtracting the least value undoes
        elif low > -(2**15) and high < 2**15 and ((whole := block.astype(np.int16)) == block).all():
            codes[rows] = whole
        else:
            return -np.inf, np.inf
        return int(low), int(high)

    lows, highs = zip(*each_block(narrow, len(values)), strict=True)
    low, high = min(lows), max(highs)
    if high - low < 256 or (values.dtype.kind != "f" and high - low < len(values)):
        if (high - low) >> 8 * codes.itemsize:
            codes = values.astype(code_type(high - low + 1))
        if low:
            codes -= np.array(low).astype(codes.dtype)
        if high - low <= 1:
            return codes, np.array([low] if low == high else [low, high], _whole_type(high))
        return _without_gaps(codes, low, high)
    if values.dtype.kind != "f" and (high - low + 1) << len(values).bit_length() <= 2**64:
        numbered, examples = number_scattered(values.astype(np.uint64) - np.uint64(low % 2**64))
        return numbered, values[examples]
    distinct, inverse = np.unique(values, return_inverse=True)
    return inverse.astype(code_type(len(distinct))), distinct


def _whole_type(greatest: float) -> type[np.integer]:
    return np.int64 if greatest < 2**63 else np.uint64


def _without_gaps(codes: Integers, low: int, high: int) -> tuple[Integers, Array]:
    span = high - low + 1

    def used_in(some: Integers) -> Flags:
        used = np.zeros(span, bool)
        used[some.astype(np.intp)] = True
        return used

    first = min(4096 + 12 * span, BLOCK)
    used, rest = used_in(codes[:first]), codes[first:]
    if len(rest) and not used.all():  # the first rows usually show every class
        for more in each_block(lambda rows: used_in(rest[rows]), len(rest), min(BLOCK / span, 1)):
            used |= more
    classes = used.nonzero()[0].astype(_whole_type(high)) + low
    if len(classes) == span:
        return codes.astype(code_type(span), copy=False), classes
    return translated(codes, np.cumsum(used) - used, len(classes)), classes


def merge_classes(*groups: Sequence[Label]) -> list[Label]:
    """Every class once, sorted, in its first spelling."""
    spelling = {class_key(label): label for group in groups[::-1] for label in group}
    return sorted(spelling.values(), key=class_order)


def understood_pair(classes: Sequence[Label]) -> tuple[Label, Label] | None:
    """The negative and positive class, where the labels themselves say which is which."""
    if classes == [0, 1]:
        return classes[0], classes[1]
    spelling = {class_key(label): label for label in classes}
    for negative, positive in UNDERSTOOD_PAIRS:
        if spelling.keys() <= {negative, positive}:
            return spelling.get(negative, negative), spelling.get(positive, positive)
    return None


def binary_pair(
    classes: Sequence[Label], positive: Label, name: str, option: str = "positive= (--positive)"
) -> tuple[Label, Label]:
    """The negative and positive class among at most two. The negative is None if unknown."""
    pair, positive = understood_pair(classes), plain(positive)
    if positive is None:
        if pair is None:
            raise InputError(
                "{name} holds {classes}, which do not say what is positive. Name the positive "
                "class with {option}.",
                name=name,
                classes=listing(classes),
                option=option,
            )
        return pair
    key = class_key(positive)
    for candidates in (pair or (), classes):
        named = [label for label in candidates if class_key(label) == key]
        if named:
            return next((label for label in candidates if class_key(label) != key), None), named[0]
    if len(classes) == 1:
        return classes[0], positive
    raise InputError(
        "The positive class {positive} is not in {name}, which holds {classes}.{nearest} Name one "
        "of them with {option}.",
        positive=quote(positive),
        name=name,
        classes=listing(classes),
        nearest=suggestion(positive, classes),
        option=option,
    )


def placeholder_refusal(truth: Labels, label: object, if_meant: str) -> InputError:
    """Ignoring a real class would hide its errors, so the advice for keeping it comes first."""
    typed = f'"{quote(label)[1:-1]}"' if isinstance(label, str) else quote(label)
    return truth.column.refusal(
        truth.flags(label),
        "that may only mark padding or a missing label",
        say(
            "{if_meant} To leave such rows out, pass ignore={typed} (--ignore={typed}).",
            if_meant=say(if_meant),
            typed=typed,
        ),
    )


def extra_class_refusal(labels: Labels, fix: str) -> InputError:
    """Point at the rows outside the two commonest classes."""
    commonest = np.argsort(-labels.sizes(), kind="stable")[:2]
    usual = some([quote(labels.classes[code]) for code in sorted(commonest)])
    return labels.column.refusal(
        ~np.isin(labels.codes, commonest), say("other than {usual}", usual=usual), fix
    )
