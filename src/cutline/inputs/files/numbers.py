"""Text becomes numbers, or stays labels. Each choice rests on the whole column."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from cutline.errors import InputError, quote
from cutline.inputs.table import Role, Table
from cutline.text import say

EXACT_BELOW = 2**53
FEW_CLASSES = 20
MISSING = r"(?i)^(|na|n/a|n\.a\.|#n/?a|<na>|[+-]?nan|null|none|nil|\\n|[-–—.?]|--)$"
_OTHER = {".": ",", ",": "."}
EITHER_WAY = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}\s?%?$"  # 1,234 is two different numbers
_SETTLE = "Pass its decimal mark as decimal= (--decimal), either '.' or ','."


def interpret(table: Table, roles: Mapping[str, Role], decimal: str | None) -> Table:
    """The columns named in `roles`, each read as its role asks."""
    cells = [_Cells(name, table.columns[name], table.place, decimal) for name in roles]
    columns = {column.name: column.read(roles[column.name]) for column in cells}
    if not any(
        column.decimal == "," and columns[column.name].dtype.is_numeric() for column in cells
    ):
        return table._replace(columns=columns)
    for column in cells:
        if column.decimal is None and columns[column.name].dtype == pl.Float64:
            column.check_points_are_decimal()
    return table._replace(columns=columns, remarks=(*table.remarks, say("decimal comma")))


def is_exact(numbers: pl.Expr) -> pl.Expr:
    """False for NaN, and for a value large enough to be an integer that was rounded."""
    return numbers.abs() < EXACT_BELOW


@dataclass
class _Cells:
    name: str
    typed: pl.Series
    place: Callable[[int], str]
    decimal: str | None

    def read(self, role: Role) -> pl.Series:
        dtype = self.typed.dtype
        if dtype not in (pl.String, pl.Categorical, pl.Enum):
            if role is Role.NUMBER and not (dtype.is_numeric() or dtype in (pl.Boolean, pl.Null)):
                self._refuse(self.typed.is_not_null(), "is not a number", "Name another column.")
            return self.typed
        if role is Role.NUMBER or (role is Role.EITHER and not _are_mostly_words(self.typed)):
            self.typed = self.typed.cast(pl.String)
            if (numbers := self._numbers(may_be_labels=role is Role.EITHER)) is not None:
                return numbers
        if self.typed.dtype == pl.String and (empty := self.typed == "").any():
            return self.typed.set(empty, None)
        return self.typed

    def check_points_are_decimal(self) -> None:
        """Beside a column with decimal commas, 1.234 may well be a thousand and more."""
        if self.typed.dtype == pl.String:
            text = self.typed.str.strip_chars()
            doubtful = text.str.contains(EITHER_WAY)
            if doubtful.equals(text.str.contains(".", literal=True)):
                self._refuse(doubtful, "can be read in two ways", _SETTLE)

    def _numbers(self, may_be_labels: bool) -> pl.Series | None:
        text = self.typed
        numbers = text.cast(pl.Float64, strict=False)
        doubtful = None
        if self.decimal == "," or numbers.null_count() > text.null_count():
            text, doubtful = self._respell(text.str.strip_chars())
            numbers = text.cast(pl.Float64, strict=False)
        numbers = numbers.fill_nan(None)
        gaps = text.filter(numbers.is_null()).drop_nulls()
        words = gaps.filter(~gaps.str.contains(MISSING))
        if may_be_labels and _are_labels(text, numbers, gaps, words):
            return None
        if len(words):
            fix = "Correct it, or empty the cell and pass drop_missing=True (--drop-missing)."
            if words[0].replace(",", "").replace(".", "").lstrip("+-").isdigit():
                fix = f"Write every number with {quote(self.decimal or '.')} as its decimal mark."
            self._refuse(text.is_in(words.implode()), "is not a number", fix)
        if doubtful is not None:
            self._refuse(doubtful, "can be read in two ways", _SETTLE)
        return self._unrounded(text, numbers, may_be_labels)

    def _respell(self, text: pl.Series) -> tuple[pl.Series, pl.Series | None]:
        """Numbers as Python writes them, and which of them hang on a guess of the decimal mark."""
        text = text.str.replace("−", "-", literal=True)
        fits = {mark: text.str.contains(_number_pattern(mark)) for mark in _OTHER}
        mark, doubtful = self.decimal, None
        if mark is None:
            votes = {mark: (fits[mark] & ~fits[other]).sum() for mark, other in _OTHER.items()}
            mark = "," if votes[","] > votes["."] else "."
            self.decimal = mark if votes[mark] else None
            grouped = fits[mark] & text.str.contains(_OTHER[mark], literal=True)
            if not (grouped & ~fits[_OTHER[mark]]).any():  # no 1,234.5 shows how digits are grouped
                doubtful = grouped
        plain = pl.lit(text).str.replace_many(
            [_OTHER[mark], mark, "%", *" '’\xa0\u202f"], ["", ".", "e-2", *[""] * 5]
        )  # an exponent, not a division, so that 91% is the float nearest to 0.91
        misfit = pl.lit(text).str.replace_all(".", ",", literal=True) if mark == "," else text
        return pl.select(pl.when(fits[mark]).then(plain).otherwise(misfit)).to_series(), doubtful

    def _unrounded(
        self, text: pl.Series, numbers: pl.Series, may_be_labels: bool
    ) -> pl.Series | None:
        """Integers that Float64 would round stay integers or labels, or else are refused."""
        large = text.filter(pl.select(~is_exact(pl.lit(numbers))).to_series())
        spelled = large.filter(large.str.contains(r"^[+-]?[0-9]+$")).unique()
        rounded = [
            digits for digits in spelled if len(digits) > 309 or int(digits) != float(digits)
        ]
        if not rounded:
            return numbers
        integers = text.cast(pl.Int64, strict=False)
        if integers.null_count() == numbers.null_count():
            return integers
        if not may_be_labels or _has_fraction(numbers):
            fix = "Rescale the column, or write it with an exponent to accept the rounding."
            self._refuse(text.is_in(rounded), "has too many digits to be held exactly", fix)
        return None

    def _refuse(self, bad: pl.Series, problem: str, fix: str) -> None:
        if rows := bad.arg_true().len():
            first = bad.arg_true()[0]
            others = f" ({rows:,} such values in all)" if rows > 1 else ""
            raise InputError(
                f"Column {quote(self.name)} has {quote(self.typed[first])} at {self.place(first)}, "
                f"which {problem}{others}. {fix}"
            )


def _number_pattern(decimal: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{_OTHER[decimal]} '’\xa0\u202f][0-9]{{3}})+"
    digits = rf"(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return rf"^[+-]?{digits}(?:[eE][+-]?[0-9]+|[ \xa0\u202f]?%)?$"


def _has_fraction(numbers: pl.Series) -> bool:
    return bool((numbers != numbers.floor()).any())


def _are_mostly_words(cells: pl.Series) -> bool:
    """A short cut for ordinary labels: 1,000 cells drawn from all over hold nothing but words."""
    rows = np.random.default_rng(0).integers(len(cells), size=1000)
    text = cells.gather(rows).cast(pl.String).str.strip_chars().fill_null("")
    return not (text.str.contains(r"(?i)^\W*([0-9]|inf)") | text.str.contains(MISSING)).any()


def _are_labels(text: pl.Series, numbers: pl.Series, gaps: pl.Series, words: pl.Series) -> bool:
    """Whether these are names of classes, rather than quantities with some cells gone wrong."""
    if not numbers.count():
        return True
    if _has_fraction(numbers):
        return len(words) > numbers.count()
    if text.str.contains(r"^0[0-9]+$").any():
        return True
    if (gaps == "").all():
        return False
    return numbers.drop_nulls().n_unique() <= FEW_CLASSES or len(words) > max(1, len(text) // 1000)
