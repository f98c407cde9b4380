"""Text becomes numbers, or stays labels. Each choice rests on the whole column.

A batch is read by what the column has shown so far. The first cell that hung on each choice is
remembered, and is refused if later rows overturn that choice.
"""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

import numpy as np
import polars as pl

from cutline.errors import InputError, quote
from cutline.inputs.classes import MOST_CLASSES
from cutline.inputs.files.batches import Place, Stretch
from cutline.inputs.files.options import FileOptions
from cutline.inputs.table import Role
from cutline.text import say, sentences

TEXT = (pl.String, pl.Categorical, pl.Enum)
EXACT_BELOW = 2**53
FEW_CLASSES = 20
MISSING = r"(?i)^(|na|n/a|n\.a\.|#n/?a|<na>|[+-]?nan|null|none|nil|\\n|[-–—.?]|--)$"
_OTHER = {".": ",", ",": "."}
EITHER_WAY = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}\s?%?$"  # 1,234 is two different numbers
_SETTLE = "Pass its decimal mark as decimal= (--decimal), either '.' or ','."
_TWO_WAYS = "can be read in two ways"
_SAME_AS_LABEL = r"^\s*((0|-?[1-9][0-9]{0,14})(\.0)?)?\s*$"
_SPREADSHEET_ERRORS = [
    "#N/A",
    "#DIV/0!",
    "#VALUE!",
    "#REF!",
    "#NAME?",
    "#NUM!",
    "#NULL!",
    "#SPILL!",
]
_AT_ONCE = "or raise memory= (--memory) so that the file is read at once."


class Interpreter:
    """Reads each column as its role asks. The `batched` ones are text that comes in batches."""

    def __init__(
        self, roles: Mapping[str, Role], options: FileOptions, batched: Collection[str] = ()
    ) -> None:
        self.columns = [
            _Column(name, role, options, name in batched) for name, role in roles.items()
        ]
        judged = [each for each in self.columns if each.role is Role.EITHER]
        self.codes = _Codes(judged) if options.has_classes and judged else None
        self.remarks: dict[str, None] = {}

    def read(self, batch: Stretch) -> Stretch:
        if self.codes is not None:
            batch = self.codes.check(batch)
        if any(each.needs_text(batch.columns[each.name]) for each in self.columns):
            batch = batch.as_text()
        read = {
            each.name: each.read(batch.columns[each.name], batch.place) for each in self.columns
        }
        self.remarks |= dict.fromkeys(batch.remarks)
        numeric = [each for each in self.columns if read[each.name].dtype.is_numeric()]
        if any(each.decimal == "," for each in numeric):
            for each in numeric:
                each.check_points_are_decimal()
            self.remarks[say("decimal comma")] = None
        elif not any(each.shows_decimal_points() for each in numeric):
            for each in numeric:
                each.check_points_are_not_thousands()
        for each in self.columns:
            del each.typed  # or this batch's text would stay while the next one is read
        return Stretch(read, batch.place, tuple(self.remarks))


def are_exact(numbers: pl.Series) -> bool:
    """False if any is NaN, or large enough to be an integer that was rounded."""
    ends: list[Any] = [numbers.min() or 0, numbers.max() or 0]
    return all(abs(end) < EXACT_BELOW for end in ends) and not math.isnan(numbers.sum())


class _Codes:
    """Classes such as 1.1 and 1.10, which are equal as numbers. The first column is the truth."""

    def __init__(self, columns: list["_Column"]) -> None:
        self.columns = columns
        self.classes: set[float] = set()
        self.spellings: dict[float, set[str]] = {}
        self.holders: set[_Column] = set()

    def check(self, batch: Stretch) -> Stretch:
        """Once a class is spelled in two ways, the columns that hold such codes stay as typed."""
        self.classes.update(_fractions(batch.columns[self.columns[0].name]).values())
        if not self.classes:
            return batch
        batch = batch.as_text()
        for each in self.columns:
            fractions = _fractions(batch.columns[each.name])
            for text, number in fractions.items():
                self.spellings.setdefault(number, set()).add(text)
            if not self.classes.isdisjoint(fractions.values()):
                self.holders.add(each)
        if any(len(self.spellings.get(number, ())) > 1 for number in self.classes):
            for each in self.holders:
                each.holds_codes = True
        return batch


def _are_grades(cells: pl.Series) -> bool:
    """Whether these are ordered categories, not all numbers, such as 3, 4a and 4b."""
    dtype = cells.dtype
    return (
        isinstance(dtype, pl.Enum) and dtype.categories.cast(pl.Float64, strict=False).has_nulls()
    )


def _fractions(cells: pl.Series) -> dict[str, float]:
    """The different cells that spell a fraction, unless they are too many to be classes."""
    if _are_mostly_words(cells) if cells.dtype in TEXT else not cells.dtype.is_float():
        return {}
    if len(distinct := cells.unique()) > MOST_CLASSES:
        return {}
    text = distinct.cast(pl.String).str.strip_chars()
    pairs = zip(text, text.cast(pl.Float64, strict=False), strict=True)
    return {cell: number for cell, number in pairs if number and number % 1 > 0}


class _Cell(NamedTuple):
    """The first of some cells of a batch."""

    value: object
    place: Place
    row: int
    alike: int


@dataclass
class _Census:
    """What a column has held so far."""

    numbers: int = 0
    words: int = 0
    wholes: set[float] = field(default_factory=set)  # only until there are more than a few
    has_fraction: bool = False
    has_leading_zero: bool = False

    def add_numbers(self, numbers: pl.Series) -> None:
        self.numbers += numbers.count()
        self.has_fraction = self.has_fraction or bool((numbers != numbers.floor()).any())
        if not self.has_fraction and len(self.wholes) <= FEW_CLASSES:
            self.wholes.update(numbers.unique().drop_nulls().head(FEW_CLASSES + 1))

    def add_text(self, text: pl.Series, words: pl.Series) -> None:
        self.words += len(words)
        if not self.has_fraction:
            self.has_leading_zero |= bool(text.str.contains(r"^0[0-9]+$").any())

    def add_words(self, words: int) -> None:
        self.words += words

    def are_labels(self, has_classes: bool) -> bool:
        """Whether these are names of classes, rather than quantities with some cells gone wrong."""
        if not self.numbers:
            return True
        if self.words > self.numbers:
            return True
        if self.has_fraction:
            return False
        may_be_classes = has_classes or len(self.wholes) <= FEW_CLASSES
        return self.has_leading_zero or (self.words > 0 and may_be_classes)


class _Column:
    typed: pl.Series
    place: Place

    def __init__(self, name: str, role: Role, options: FileOptions, is_batched: bool) -> None:
        self.name, self.role, self.is_batched = name, role, is_batched
        self.decimal, self.is_decimal_given = options.decimal, options.decimal is not None
        self.has_classes, self.holds_codes = options.has_classes, False
        self.census = _Census()
        self.shows_grouping = False
        self.fits_integers = True
        self.is_logical: bool | None = None
        self.word: _Cell | None = None
        self.rounded: _Cell | None = None
        self.either_way: _Cell | None = None  # met before the decimal mark was known
        self.only_as_number: _Cell | None = None  # would be another value as a label
        self.as_label: _Cell | None = None

    def needs_text(self, typed: pl.Series) -> bool:
        """Whether earlier batches cast doubt on numbers that the reader has already parsed."""
        if not (self.is_batched and typed.dtype.is_numeric()):
            return False
        return bool(self.as_label or self.rounded) or (
            self.decimal == "," and typed.dtype.is_float()
        )

    def read(self, typed: pl.Series, place: Place) -> pl.Series:
        self.typed, self.place = typed, place
        if typed.dtype not in TEXT:
            self._accept_typed()
            return _whole_lists(typed)
        if self.role is Role.EITHER and _are_grades(typed):
            return typed
        if self.role is Role.EITHER and _are_mostly_words(typed):
            if self.is_batched:
                self.census.add_words(len(typed))
                self.word = self.word or self._first(typed.is_not_null())
                if not self.census.are_labels(self.has_classes):
                    self._refuse_word()
        elif self.role is not Role.LABEL and not self.holds_codes:
            self.typed = typed.cast(pl.String)
            if (numbers := self._numbers()) is not None:
                return numbers
        return self._labels()

    def check_points_are_decimal(self) -> None:
        """Beside a column with decimal commas, 1.234 may well be a thousand and more."""
        if self.typed.dtype == pl.String:
            self._note_points(self.typed.str.strip_chars())
        if self.decimal is None and self.either_way:
            self._refuse(self.either_way, _TWO_WAYS, _SETTLE)

    def shows_decimal_points(self) -> bool:
        if self.decimal or self.typed.dtype != pl.String:
            return bool(self.decimal) or self.typed.dtype.is_float()
        points = self.typed.filter(self.typed.str.contains(".", literal=True))
        return not all(
            own.str.strip_chars().str.contains(EITHER_WAY).all() for own in (points[:100], points)
        )

    def check_points_are_not_thousands(self) -> None:
        """Whoever writes 1.750 for a fraction also writes 957.000, not 957."""
        text = self.typed
        if text.dtype == pl.String and text.str.contains(".", literal=True).any():
            padded = text.str.contains(r"\.[0-9]{2}0\s*$")
            if padded.any() and text.str.contains(r"^\s*-?[1-9][0-9]{1,2}\s*$").any():
                self._refuse(self._first(padded), _TWO_WAYS, _SETTLE)

    def _accept_typed(self) -> None:
        typed, dtype = self.typed, self.typed.dtype
        is_number = dtype.is_numeric() or dtype in (pl.Boolean, pl.Null)
        if self.role is Role.NUMBER and not is_number and typed.count():
            self._refuse(
                self._first(typed.is_not_null()), "is not a number", "Name another column."
            )
        if self.is_batched:
            self.census.add_numbers(typed)
            if dtype.is_float() and typed.count():
                self.decimal, self.fits_integers = ".", False
                if self.census.has_fraction and not self.only_as_number:
                    self.only_as_number = self._first(typed != typed.floor())

    def _labels(self) -> pl.Series:
        labels = self.typed
        if labels.dtype == pl.String:
            empty = labels == ""
            if self.role is Role.EITHER and labels.str.starts_with("#").any():
                empty |= labels.is_in(_SPREADSHEET_ERRORS)
            if self.role is Role.EITHER and self._is_logical():
                empty |= labels == "NA"
            labels = labels.set(empty, None) if empty.any() else labels
        if self.is_batched and self.role is Role.EITHER:
            if self.only_as_number:
                problem = "was read as a number, though later rows make this a column of labels"
                self._refuse(
                    self.only_as_number,
                    problem,
                    say("Correct the column, {at_once}", at_once=say(_AT_ONCE)),
                )
            self.as_label = self.as_label or self._first(labels.is_not_null())
        return labels

    def _is_logical(self) -> bool:
        """Whether it starts with R's TRUE and FALSE, among which NA can be no class."""
        if self.is_logical is None and (first := set(self.typed.head(100)) - {"NA", "", None}):
            self.is_logical = first <= {"TRUE", "FALSE"}
        return bool(self.is_logical)

    def _numbers(self) -> pl.Series | None:
        text = self.typed
        numbers = text.cast(pl.Float64, strict=False)
        doubtful = None
        if self.decimal == "," or numbers.null_count() > text.null_count():
            text, doubtful = self._respell(text.str.strip_chars())
            numbers = text.cast(pl.Float64, strict=False)
        elif self.is_batched:
            self._note_points(text)
        numbers = numbers.fill_nan(None)
        words = text.clear()
        if numbers.has_nulls():
            gaps = text.filter(numbers.is_null()).drop_nulls()
            words = gaps.filter(~gaps.str.contains(MISSING))
        if len(words) and not self.word:
            self.word = self._first(text.is_in(words.implode()))
        self.census.add_numbers(numbers)
        self.census.add_text(text, words)
        if self.role is Role.EITHER and self.census.are_labels(self.has_classes):
            return None
        if self.word:
            self._refuse_word()
        if doubtful is not None and doubtful.any():
            self._refuse(self._first(doubtful), _TWO_WAYS, _SETTLE)
        unrounded = self._unrounded(text, numbers)
        if unrounded is not None and self.is_batched and self.role is Role.EITHER:
            self._note_read_as_numbers()
        return unrounded

    def _note_read_as_numbers(self) -> None:
        if self.as_label:
            problem = "was read as a label, though later rows make this a column of numbers"
            fix = say(
                "Leave missing cells empty and write no leading zeros, {at_once}",
                at_once=say(_AT_ONCE),
            )
            self._refuse(self.as_label, problem, fix)
        if not self.only_as_number:
            self.only_as_number = self._first(~self.typed.str.contains(_SAME_AS_LABEL))

    def _note_points(self, text: pl.Series) -> None:
        """Among plain numbers, any point but the one in 1.234 settles the decimal mark."""
        if self.decimal is None and (points := text.str.contains(".", literal=True)).any():
            either_way = text.str.contains(EITHER_WAY)
            self.either_way = self.either_way or self._first(either_way)
            if (points & ~either_way & ~text.str.contains(MISSING)).any():
                self.decimal = "."

    def _respell(self, text: pl.Series) -> tuple[pl.Series, pl.Series | None]:
        """Numbers as Python writes them, and which of them hang on a guess of the decimal mark."""
        text = text.str.replace("−", "-", literal=True)
        fits = {mark: text.str.contains(_number_pattern(mark)) for mark in _OTHER}
        if self.decimal is None:
            self._vote(fits)
        mark, doubtful = self.decimal or ".", None
        if not self.is_decimal_given:
            grouped = fits[mark] & text.str.contains(_OTHER[mark], literal=True)
            self.shows_grouping |= bool((grouped & ~fits[_OTHER[mark]]).any())  # as 1,234.5 does
            doubtful = None if self.shows_grouping else grouped
        if self.decimal is None and not self.either_way:
            self.either_way = self._first(text.str.contains(EITHER_WAY))
        # An exponent, not a division, so that 91% is the float nearest to 0.91.
        plain = pl.lit(text).str.replace_many(
            [_OTHER[mark], mark, "%", *" '’\xa0\u202f"], ["", ".", "e-2", *[""] * 5]
        )
        misfit = pl.lit(text).str.replace_all(".", ",", literal=True) if mark == "," else text
        return pl.select(pl.when(fits[mark]).then(plain).otherwise(misfit)).to_series(), doubtful

    def _vote(self, fits: Mapping[str, pl.Series]) -> None:
        votes = {mark: (fits[mark] & ~fits[other]).sum() for mark, other in _OTHER.items()}
        if votes[","] > votes["."]:
            self.decimal = ","
            if self.either_way:
                self._refuse(self.either_way, _TWO_WAYS, _SETTLE)
        elif votes["."]:
            self.decimal = "."

    def _unrounded(self, text: pl.Series, numbers: pl.Series) -> pl.Series | None:
        """Integers that Float64 would round stay integers or labels, or else are refused."""
        rounded = [] if are_exact(numbers) else _rounded(text.filter(numbers.abs() >= EXACT_BELOW))
        if rounded and not self.rounded:
            self.rounded = self._first(text.is_in(rounded))
        if self.fits_integers and (self.rounded or self.is_batched):
            integers = text.cast(pl.Int64, strict=False)
            self.fits_integers = integers.null_count() == numbers.null_count()
            if self.rounded and self.fits_integers:
                return integers
        if not self.rounded:
            return numbers
        if self.role is Role.NUMBER or self.census.has_fraction:
            fix = "Rescale the column, or write it with an exponent to accept the rounding."
            self._refuse(self.rounded, "has too many digits to be held exactly", fix)
        return None

    def _first(self, marked: pl.Series) -> _Cell | None:
        rows = marked.arg_true()
        return _Cell(self.typed[rows[0]], self.place, rows[0], len(rows)) if len(rows) else None

    def _refuse_word(self) -> NoReturn:
        fix = "Correct it, or empty the cell and pass drop_missing=True (--drop-missing)."
        if self.word and re.fullmatch(r"\s*[-+−]?[0-9.,]*[0-9][0-9.,]*\s*", str(self.word.value)):
            fix = say(
                "Write every number with {decimal} as its decimal mark.",
                decimal=quote(self.decimal or "."),
            )
        elif self.role is Role.EITHER and not self.census.has_fraction:
            fix = sentences(fix, 'If it is a class, pass task="multiclass" (--task multiclass).')
        self._refuse(self.word, "is not a number", fix)

    def _refuse(self, cell: _Cell | None, problem: str, fix: str) -> NoReturn:
        assert cell is not None
        is_counted = cell.alike > 1 and not self.is_batched
        others = say(" ({alike:,} such values in all)", alike=cell.alike) if is_counted else ""
        raise InputError(
            "Column {name} has {value} at {place}, which {problem}{others}. {fix}",
            name=quote(self.name),
            value=quote(cell.value),
            place=cell.place(cell.row),
            problem=say(problem),
            others=say(others),
            fix=say(fix),
        )


def _rounded(large: pl.Series) -> list[str]:
    """The integers among these cells that no float equals."""
    spelled = large.filter(large.str.contains(r"^[+-]?[0-9]+$")).unique()
    return [digits for digits in spelled if len(digits) > 309 or int(digits) != float(digits)]


def _whole_lists(column: pl.Series) -> pl.Series:
    """JSON has one kind of number, but lists of whole ones may be each row's labels."""
    if column.dtype != pl.List(pl.Float64):
        return column
    for some in (column.head(100), column):
        values = some.explode().drop_nulls()
        if not ((values == values.floor()) & (values.abs() < EXACT_BELOW)).all():
            return column
    return column.cast(pl.List(pl.Int64))


def _number_pattern(decimal: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{_OTHER[decimal]} '’\xa0\u202f][0-9]{{3}})+"
    digits = rf"(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return rf"^[+-]?{digits}(?:[eE][+-]?[0-9]+|[ \xa0\u202f]?%)?$"


def _are_mostly_words(cells: pl.Series) -> bool:
    """A short cut for ordinary labels: 1,000 cells drawn from all over hold nothing but words."""
    if cells.is_empty() or (cells[0] or "")[:1].isdigit():
        return False
    rows = np.random.default_rng(0).integers(len(cells), size=1000)
    text = cells.gather(rows).cast(pl.String).str.strip_chars().fill_null("")
    return not (text.str.contains(r"(?i)^\W*([0-9]|inf)") | text.str.contains(MISSING)).any()
