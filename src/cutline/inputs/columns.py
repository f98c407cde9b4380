"""Whatever holds a sequence of values becomes a `Column`."""

import math
import struct
import sys
from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Number
from typing import Any
from unicodedata import normalize

import numpy as np

from cutline.arrays import Array, Flags, Integers, code_type
from cutline.errors import InputError, quote
from cutline.inputs.table import AmongSome, how_many, row_number
from cutline.parallel import each_block


class Column:
    """Numbers, or codes into `levels` for anything else, and how to point at a row of them."""

    __slots__ = ("_absent", "_extent", "levels", "name", "place", "sizes", "values")

    def __init__(
        self,
        name: str,
        values: Array,
        levels: list[Any] | None = None,
        absent: Flags | None = None,
        place: Callable[[int], str] = row_number,
    ) -> None:
        self.name, self.values, self.levels, self.place = name, values, levels, place
        self._absent = absent
        self.sizes: Mapping[Any, float] | None = None  # if these are some rows: each label's in all
        self._extent: tuple[Any, Any] | None = None

    def __len__(self) -> int:
        return len(self.values)

    def extent(self) -> tuple[Any, Any]:
        """The least and greatest value; NaN if any value is."""
        if self._extent is None:
            self._extent = extent(self.values)
        return self._extent

    def missing(self) -> Flags | None:
        """Which rows lack a value, or None when none does."""
        absent = self._absent
        if self.values.dtype.kind == "f" and (least := self.extent()[0]) != least:
            undefined = np.isnan(self.values).reshape(len(self), -1).any(axis=1)
            return undefined if absent is None else undefined | absent  # type: ignore[return-value]
        return absent if absent is not None and absent.any() else None

    def has_fractions(self) -> bool:
        """Whether the first rows show measurements or scores rather than labels."""
        head = self.values[:1024]
        return (
            self.levels is None and head.dtype.kind == "f" and bool((head != np.floor(head)).any())
        )

    def take(self, rows: Integers) -> "Column":
        """Those rows alone. Messages still point at where they were."""
        values, levels, place = self.values[rows], self.levels, self.place
        absent = None if self._absent is None else self._absent[rows]
        if levels is not None:
            used = np.bincount(values if absent is None else values[~absent], None, len(levels)) > 0
            levels = [level for level, is_used in zip(levels, used, strict=False) if is_used]
            values = (np.cumsum(used) - used).astype(values.dtype)[values] if levels else values

        def moved(row: int) -> str:
            return place(int(rows[row]))

        taken = Column(self.name, values, levels, absent, moved)
        if isinstance(place, AmongSome):
            taken.place = AmongSome(moved)
        return taken

    def refusal(self, bad: Flags, problem: str, fix: str) -> InputError:
        """An error that counts the bad rows and shows the first."""
        first = np.unravel_index(np.argmax(bad), bad.shape)
        value = self.values[first] if self.levels is None else self.levels[self.values[first]]
        found = int(np.count_nonzero(bad))
        return InputError(
            f"{self.name} has {how_many(found, self.place)} "
            f"{'value' if found == 1 else 'values'} {problem}: "
            f"{'' if found == 1 else 'the first is '}{quote(value)} at "
            f"{self.place(int(first[0]))}. {fix}"
        )


def extent(values: Array) -> tuple[Any, Any]:
    if values.size <= 4096:  # finding the places has a third of the overhead of min and max
        return values.item(values.argmin()), values.item(values.argmax())

    def of_block(rows: slice) -> tuple[Any, Any]:
        block = values[rows].ravel("K")
        return block.min(), block.max()

    lows, highs = zip(*each_block(of_block, len(values), values[0].size), strict=True)
    return np.min(lows).item(), np.max(highs).item()


def to_column(given: Any, name: str, *, wide: bool = False, any_types: bool = False) -> Column:
    """Read one value a row, or several when `wide`. Numeric arrays are not copied."""
    if type(given) is np.ndarray and given.ndim == 1 and given.dtype.kind in "biuf":
        return Column(name, given if given.dtype.isnative else _native(given))
    column = _convert(given, name, any_types)
    if column.values.ndim == 2 and column.values.shape[1] == 1:
        column.values = column.values[:, 0]
    if column.values.ndim != 1 and not (wide and column.values.ndim == 2):
        raise InputError(
            f"{name} has shape {column.values.shape}. Pass one value for each row, "
            "such as probabilities[:, 1] for the positive class."
        )
    return column


def _native(values: Array) -> Array:
    return values.astype(values.dtype.newbyteorder("="), copy=False)


def _convert(given: Any, name: str, any_types: bool) -> Column:
    if isinstance(given, str | bytes):
        raise InputError(
            f"{name} is the text {quote(given)}. Pass its values, or pass data= to name a column."
        )
    if isinstance(given, Mapping | Set) or not (
        isinstance(given, Iterable) or hasattr(given, "__array__")
    ):
        raise InputError(
            f"{name} must be a list or array with one value a row, not {quote(given)}."
        )
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(given, pandas.Series | pandas.Index | pandas.Categorical):
        return _from_pandas(given, name, any_types)
    if polars and isinstance(given, polars.Series):
        return _from_polars(given, name)
    if not hasattr(given, "columns") and (
        hasattr(given, "__arrow_c_array__") or hasattr(given, "__arrow_c_stream__")
    ):
        import polars as pl

        return _from_polars(pl.Series(given), name)
    if hasattr(given, "detach"):  # a tensor may track gradients, or be of a type NumPy lacks
        given = given.detach().cpu()
        given = given.float() if "bfloat" in str(given.dtype) else given
    if hasattr(given, "toarray"):
        given = given.toarray()
    if not hasattr(given, "__array__"):
        given = given if isinstance(given, list) else list(given)
        if given and isinstance(given[0], str):
            return _from_objects(given, name, any_types)
        if given and (packed := _packed(given)) is not None:
            return Column(name, packed)
    try:
        values = np.asarray(given)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{name} cannot be read as an array with one value a row: {error}"
        ) from None
    if values.ndim == 0:
        raise InputError(f"{name} is a single value. Pass one value for each row.")
    if values.dtype.kind in "biuf":
        masked = isinstance(given, np.ndarray) and isinstance(given, np.ma.MaskedArray)
        absent: Any = (
            np.ma.getmaskarray(given).reshape(len(values), -1).any(axis=1) if masked else None
        )
        return Column(name, _native(values), absent=absent)
    if values.size != len(values):
        try:
            return Column(name, values.astype(np.float64))
        except (TypeError, ValueError) as error:
            raise InputError(
                f"{name} has several columns, so it must hold numbers: {error}"
            ) from None
    if isinstance(given, list) and values.ndim == 1:  # NumPy would turn 1 into "1" beside text
        return _from_objects(given, name, any_types)
    flat = values.ravel()
    if flat.dtype.kind in "SU" and (pair := _from_pair(flat, name, _equal_text)) is not None:
        return pair
    if flat.dtype.kind in "mM":
        flat = np.where(np.isnat(flat), "", flat.astype(str))
    return _from_objects(flat.tolist(), name, any_types)


def _packed(numbers: list[Any]) -> Array | None:
    """Floats or small integers, without the pass that NumPy spends on finding their type."""
    kind = type(numbers[0])
    try:
        if kind is float:
            return np.frombuffer(struct.Struct(f"{len(numbers)}d").pack(*numbers))
        if kind is int or kind is bool:
            small = np.frombuffer(bytearray(numbers), np.uint8)
            return small.view(bool) if kind is bool and small.max() <= 1 else small.astype(np.int64)
    except (TypeError, ValueError, struct.error):
        pass
    return None


def _equal_text(text: Array, label: Any) -> Flags:
    return np.concatenate(each_block(lambda rows: text[rows] == label, len(text)))


def _from_pair(text: Any, name: str, equal: Callable[[Any, Any], Flags]) -> Column | None:
    """Text with just two values, as labels often are: comparing is far cheaper than hashing."""
    if len(text) < 256 or len(set(text[:16])) > 2:
        return None
    is_first = equal(text, first := text[0])
    is_second = equal(text, second := text[int(is_first.argmin())])
    if not (is_first ^ is_second).all():
        return None
    codes = is_second if first < second else is_first
    return _from_codes(codes.view(np.uint8), sorted([first, second]), name, any_types=True)


def _from_pandas(series: Any, name: str, any_types: bool) -> Column:
    dtype = series.dtype
    if dtype.kind in "biuf" and isinstance(dtype, np.dtype):
        return Column(name, series.to_numpy())
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        values = series.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return Column(name, values, absent=np.asarray(series.isna()))
    if dtype.kind == "O" and len(series) and hasattr(next(iter(series)), "toArray"):  # Spark ML's
        return _convert(
            [own.toArray() if hasattr(own, "toArray") else own for own in series], name, any_types
        )
    try:
        codes, levels = series.factorize()
    except TypeError:
        raise _nested(name) from None
    codes = codes.astype(code_type(len(levels) + 1))  # a missing value's -1 wraps to the top
    np.minimum(codes, len(levels), out=codes)
    return _from_codes(codes, [*levels.tolist(), None], name, any_types)


def _as_matrix(series: Any) -> Array | None:
    """A column of equally long lists of floats, such as class probabilities."""
    import polars as pl

    if series.dtype not in (pl.List, pl.Array) or not series.dtype.inner.is_float():
        return None
    present = series.drop_nulls()
    widths = (present.list if series.dtype == pl.List else present.arr).len()
    if widths.n_unique() != 1 or not widths[0]:
        return None
    values: Array = present.explode().to_numpy().reshape(len(present), -1)
    if len(present) == len(series):
        return values
    matrix = np.full((len(series), widths[0]), np.nan, values.dtype)
    matrix[series.is_not_null().to_numpy()] = values
    return matrix


def _from_polars(series: Any, name: str) -> Column:
    import polars as pl

    dtype = series.dtype
    if (matrix := _as_matrix(series)) is not None:
        return Column(name, matrix)
    if dtype.is_nested() or dtype in (pl.Object, pl.Binary, pl.Duration):
        return _convert(series.to_list(), name, any_types=False)
    absent = series.is_null().to_numpy() if series.null_count() else None
    if dtype.is_decimal() or dtype in (pl.Int128, pl.UInt128):
        series = series.cast(pl.Float64)
    if series.dtype.is_numeric() or dtype == pl.Boolean:
        filled = series if absent is None else series.fill_null(strategy="zero")
        return Column(name, filled.to_numpy(), absent=absent)
    text = series.cast(pl.String)
    if absent is None:
        pair = _from_pair(text, name, lambda text, label: (text == label).to_numpy())
        if pair is not None:
            return pair
    levels = text.drop_nulls().unique().sort()
    codes = text.cast(pl.Enum(levels)).to_physical()
    if absent is not None:
        codes = codes.cast(pl.UInt32).fill_null(len(levels))
    return _from_codes(codes.to_numpy(), [*levels.to_list(), None], name, any_types=True)


def _from_objects(values: list[Any], name: str, any_types: bool) -> Column:
    try:
        code_of = {value: code for code, value in enumerate(dict.fromkeys(values))}
    except TypeError:
        raise _nested(name) from None
    found = map(code_of.__getitem__, values)
    if len(code_of) <= 256:
        codes = np.frombuffer(bytearray(found), np.uint8)  # twice as fast as fromiter
    else:
        codes = np.fromiter(found, code_type(len(code_of)), len(values))
    return _from_codes(codes, list(code_of), name, any_types)


def _nested(name: str) -> InputError:
    return InputError(f"{name} holds lists or other containers. Pass one plain value for each row.")


def tidy(value: Any) -> Any:
    """A level as it is meant, or None if it is missing. Spaces and Hangul's form mean nothing."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str):
        return normalize("NFC", value).strip() or None
    unequal = value != value  # pandas' NA answers with NA, which is not False either
    return value if unequal is False else None


def _from_codes(codes: Integers, raw_levels: list[Any], name: str, any_types: bool) -> Column:
    tidied = [tidy(level) for level in raw_levels]
    levels = list(dict.fromkeys(level for level in tidied if level is not None))
    absent = None
    if tidied[: len(levels)] != levels or (len(codes) and codes.max() >= len(levels)):
        absent = np.array([level is None for level in tidied])[codes]
        code_of = {level: code for code, level in enumerate(levels)}
        codes = np.array([code_of.get(level, 0) for level in tidied], code_type(len(levels)))[codes]
    is_number = [isinstance(level, Number) for level in levels]
    if all(is_number):
        numbers = np.array(levels or [0])
        if any(isinstance(level, complex) for level in levels):
            raise InputError(f"{name} holds complex numbers, which have no order. Pass real ones.")
        if numbers.dtype == object:  # decimals, fractions and integers beyond 64 bits
            numbers = numbers.astype(np.float64)
        return Column(name, numbers[codes], absent=absent)
    column = Column(name, codes, levels, absent)
    if any(is_number) and not any_types:
        numeric = np.array(is_number)[codes]
        odd = ~numeric if numeric.mean() >= 0.5 else numeric
        raise column.refusal(
            odd if absent is None else odd & ~absent,
            "of another type than the rest",
            "It mixes numbers and text: convert it to one or the other.",
        )
    return column


def as_numbers(column: Column, fix: str = "Pass numbers.") -> Column:
    """The column itself if it holds numbers; otherwise the numbers that its text spells."""
    if column.levels is None:
        return column
    numbers, bad = np.zeros(len(column.levels)), np.zeros(len(column.levels), bool)
    for code, level in enumerate(column.levels):
        try:
            numbers[code] = float(level)
        except (TypeError, ValueError):
            bad[code] = True
    if bad.any():
        rows = (
            bad[column.values] if column._absent is None else bad[column.values] & ~column._absent
        )
        raise column.refusal(rows, "that cannot be a number", fix)
    return Column(column.name, numbers[column.values], None, column._absent, column.place)


def finite_numbers(column: Column, fix: str = "Pass numbers.") -> Array:
    column = as_numbers(column, fix)
    if not all(map(math.isfinite, column.extent())):
        raise column.refusal(
            ~np.isfinite(column.values), "that is not finite", "Correct or remove such rows."
        )
    return column.values.astype(np.float64, copy=False)
