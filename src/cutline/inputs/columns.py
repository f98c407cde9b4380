"""Whatever holds a sequence of values becomes a `Column`."""

import math
import struct
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from datetime import date, time, timedelta
from itertools import compress
from numbers import Number
from typing import TYPE_CHECKING, Any, Literal, TypeAlias
from unicodedata import is_normalized, normalize

import numpy as np

from cutline.arrays import Array, Flags, Integers, Label, code_type
from cutline.errors import InputError, quote
from cutline.forks import check_polars_can_run
from cutline.inputs.containers import as_polars, first_present, is_vector, label_lists, to_array
from cutline.inputs.table import AmongSome, bad_values, row_number
from cutline.parallel import each_block

if TYPE_CHECKING:
    import polars as pl

Time: TypeAlias = Literal["duration", "date"]
Key: TypeAlias = str | tuple[Label, ...]  # a column's role, or that and names, as ("pred", "old")
FIRST_ROWS = 1024  # which usually show what a column holds
_EXACT = 2**53  # past this, a float skips whole numbers


class Column:
    """Numbers, or codes into `levels` for anything else, and how to point at a row of them.

    `order` lists all the categories of an ordered type, lowest first. `time` marks durations, which
    are held as seconds, and dates, times and periods, which are held as levels.
    """

    __slots__ = (
        "_absent",
        "_extent",
        "encoded",
        "levels",
        "name",
        "order",
        "place",
        "sizes",
        "time",
        "values",
    )

    def __init__(
        self,
        name: str,
        values: Array,
        levels: list[Any] | None = None,
        absent: Flags | None = None,
        place: Callable[[int], str] = row_number,
        order: list[Label] | None = None,
        time: Time | None = None,
    ) -> None:
        self.name, self.values, self.levels, self.place = name, values, levels, place
        self._absent, self.order, self.time = absent, order, time
        self.sizes: Mapping[Any, float] | None = None  # if these are some rows: each label's in all
        self.encoded: tuple[Integers, list[Label]] | None = None  # kept by `labels.encode`
        self._extent: tuple[float, float] | None = None

    def __len__(self) -> int:
        return len(self.values)

    def extent(self) -> tuple[float, float]:
        """The least and greatest value; NaN if any value is."""
        if self._extent is None:
            self._extent = extent(self.values)
        return self._extent

    def detach(self) -> None:
        """Hold a copy of the values. Their extent is found while each block is in the cache."""
        source, self.values = self.values, np.empty_like(self.values)
        self._extent = _extent_in_blocks(source, self.values)

    def in_unit_range(self) -> bool:
        least, greatest = self.extent()
        return least >= 0 and greatest <= 1

    def with_values(self, values: Array, levels: list[Label] | None = None) -> "Column":
        """Other values for the same rows, which messages name and place as they do these."""
        return Column(self.name, values, levels, place=self.place)

    def missing(self) -> Flags | None:
        """Which rows lack a value, or None when none does."""
        absent = self._absent
        if (
            self.values.dtype.kind == "f"
            and len(self.values)
            and (least := self.extent()[0]) != least
        ):
            undefined = np.isnan(self.values).reshape(len(self), -1).any(axis=1)
            return undefined if absent is None else undefined | absent  # type: ignore[return-value]
        return absent if absent is not None and absent.any() else None

    def has_fractions(self) -> bool:
        """Whether the first rows show measurements or scores rather than labels."""
        return self.levels is None and any_fraction(self.values[:FIRST_ROWS])

    def distinct_at_first(self) -> int:
        """How many different values the first rows hold. `np.unique` would import `numpy.ma`."""
        head = np.sort(self.values[:FIRST_ROWS])
        return int(np.count_nonzero(head[1:] > head[:-1])) + 1

    def holds_lists(self) -> bool:
        """Whether rows hold lists of labels, which are kept among the levels as tuples."""
        return self.levels is not None and tuple in map(type, self.levels)

    def take(self, rows: Integers) -> "Column":
        """Those rows alone. Messages still point at where they were."""
        values, levels, place = self.values[rows], self.levels, self.place
        absent = None if self._absent is None else self._absent[rows]

        def moved(row: int) -> str:
            return place(int(rows[row]))

        taken = Column(self.name, values, levels, absent, moved, self.order, self.time)
        if isinstance(place, AmongSome):
            taken.place = AmongSome(moved)
        return taken.without_unused_levels()

    def without_unused_levels(self) -> "Column":
        values, levels, absent = self.values, self.levels, self._absent
        if levels is None:
            return self
        used = np.bincount(values if absent is None else values[~absent], None, len(levels)) > 0
        if used.all():
            return self
        levels = list(compress(levels, used.tolist()))
        renumbered = np.maximum(np.cumsum(used) - 1, 0).astype(values.dtype)
        return Column(
            self.name, renumbered[values], levels, absent, self.place, self.order, self.time
        )

    def refusal(self, bad: Flags, problem: str, fix: str) -> InputError:
        """An error that counts the bad rows and shows the first."""
        first = np.unravel_index(bad.argmax(), bad.shape) if bad.ndim > 1 else (bad.argmax(),)
        value = self.values[first] if self.levels is None else self.levels[self.values[first]]
        count = int(np.count_nonzero(bad))
        return bad_values(self.name, count, value, int(first[0]), self.place, problem, fix)


def any_fraction(values: Array) -> bool:
    """Whether any value is not whole. The first usually tells."""
    if values.dtype.kind != "f" or not values.size:
        return False
    return values.item(0) % 1 > 0 or bool((values != np.floor(values)).any())


def extent(values: Array) -> tuple[float, float]:
    if values.size <= 8192:  # finding the places has a third of the overhead of min and max
        return values.item(values.argmin()), values.item(values.argmax())
    return _extent_in_blocks(values)


def _extent_in_blocks(values: Array, copy: Array | None = None) -> tuple[float, float]:
    def of_block(rows: slice) -> tuple[np.generic, np.generic]:
        if copy is not None:
            copy[rows] = values[rows]
        block = (values if copy is None else copy)[rows].ravel("K")
        return block.min(), block.max()

    lows, highs = zip(*each_block(of_block, len(values), values[0].size), strict=True)
    if len(lows) == 1:
        return lows[0].item(), highs[0].item()
    return np.min(lows).item(), np.max(highs).item()


def to_column(given: object, name: str, *, wide: bool = False, any_types: bool = False) -> Column:
    """Read one value a row, or several when `wide`. Numeric arrays are not copied."""
    if (
        type(given) is np.ndarray
        and given.dtype.kind in "biuf"
        and (given.ndim == 1 or (wide and given.ndim == 2 and given.shape[1] != 1))
    ):
        return Column(name, given if given.dtype.isnative else _native(given))
    if wide and (lists := label_lists(given)) is not None:
        return _from_label_lists(lists, name)
    column = read_column(given, name, any_types)
    if column.values.ndim == 2 and column.values.shape[1] == 1:
        column.values = column.values[:, 0]
    if column.values.ndim != 1 and not (wide and column.values.ndim == 2):
        raise InputError(
            "{name} has shape {shape}. Pass one value for each row, such as probabilities[:, 1] "
            "for the positive class.",
            name=name,
            shape=column.values.shape,
        )
    return column


def _from_label_lists(lists: list[tuple[Label, ...] | None], name: str) -> Column:
    try:
        distinct = filter(None, set(lists))
    except TypeError:
        raise _nested(name) from None
    tidied = {row: tuple(map(tidy, row)) for row in distinct}
    return _from_objects([row and tidied[row] for row in lists], name, any_types=True)


def _native(values: Array) -> Array:
    return values.astype(values.dtype.newbyteorder("="), copy=False)


def read_column(given: Any, name: str, any_types: bool = False) -> Column:
    """A column of whatever shape its container has. With `any_types`, ids may mix numbers and text."""
    if isinstance(given, Column):
        return given
    if isinstance(given, list):
        return _from_list(given, name, any_types)
    pandas, arrow = sys.modules.get("pandas"), sys.modules.get("pyarrow")
    if pandas and isinstance(
        given, (pandas.Series, pandas.Index, pandas.api.extensions.ExtensionArray)
    ):
        return _from_pandas(given, name, any_types)
    if pandas and isinstance(given, pandas.DataFrame) and given.shape[1] == 1:
        return _from_pandas(given.iloc[:, 0], name, any_types)
    if arrow and isinstance(given, arrow.Array | arrow.ChunkedArray):
        return _from_arrow(given, name, any_types)
    if (series := as_polars(given)) is not None:
        return _from_polars(series, name, any_types)
    if isinstance(given, np.ndarray) and isinstance(given, np.ma.MaskedArray) and given.ndim:
        if given.dtype.kind not in "biuf":
            return _from_list(given.tolist(), name, any_types)
        masked = np.asarray(np.ma.getmaskarray(given).any(axis=tuple(range(1, given.ndim))))
        return Column(name, _native(np.asarray(given)), absent=masked)
    if isinstance(given, str | bytes):
        raise InputError(
            "{name} is the text {given}. Pass its values, or pass data= to name a column.",
            name=name,
            given=quote(given),
        )
    if hasattr(given, "__array__") or hasattr(given, "toarray") or hasattr(given, "toArray"):
        return _from_array(to_array(given, name), name, any_types)
    if isinstance(given, Mapping | Set) or not isinstance(given, Iterable):
        raise InputError(
            "{name} must be a list or array with one value a row, not {given}.",
            name=name,
            given=quote(given),
        )
    return _from_list(list(given), name, any_types)


def _from_list(given: list[object], name: str, any_types: bool) -> Column:
    if given and isinstance(given[0], str):
        return _from_objects(given, name, any_types)
    values = _packed(given) if given else None
    if values is not None and not any_types:
        return Column(name, values)
    values = to_array(given, name) if values is None else values
    kind = values.dtype.kind
    # NumPy turns 1 into "1" beside text, and rounds a long integer beside a float.
    if values.ndim == 1 and (kind in "SU" or (kind == "f" and (np.abs(values) >= _EXACT).any())):
        return _from_objects(given, name, any_types)
    return _from_array(values, name, any_types)


def _from_array(values: Array, name: str, any_types: bool) -> Column:
    kind = values.dtype.kind
    if values.ndim == 0:
        raise InputError("{name} is a single value. Pass one value for each row.", name=name)
    if kind in "biuf":
        return Column(name, _native(values))
    if kind == "m" and np.datetime_data(values.dtype)[0] not in ("Y", "M"):  # those vary in length
        return Column(name, values / np.timedelta64(1, "s"), time="duration")
    if values.size != len(values):
        try:
            return Column(name, values.astype(np.float64))
        except (TypeError, ValueError) as error:
            raise InputError(
                "{name} has several columns, so it must hold numbers: {error}",
                name=name,
                error=error,
            ) from None
    flat = values.ravel()
    if kind in "SU" and (pair := _from_pair(flat, name, _equal_text)) is not None:
        return pair
    if kind not in "mM":
        return _from_objects(flat.tolist(), name, any_types)
    column = _from_objects(np.where(np.isnat(flat), "", flat.astype(str)).tolist(), name, any_types)
    column.time = "date" if kind == "M" else "duration"
    return column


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


def _equal_text(text: Array, label: object) -> Flags:
    """Compares the characters as integers, which is several times faster than as text."""
    unit = np.uint32 if text.dtype.kind == "U" else np.uint8
    pattern = np.full(min(len(text), 1024), label, text.dtype).view(unit)
    width = text.itemsize // pattern.itemsize

    def of_block(rows: slice) -> Flags:
        characters = text[rows].view(unit)
        whole = len(characters) - len(characters) % len(pattern)
        same = np.empty(len(characters), bool)
        tiled = -1, len(pattern)
        np.equal(characters[:whole].reshape(tiled), pattern, out=same[:whole].reshape(tiled))
        np.equal(characters[whole:], pattern[: len(characters) - whole], out=same[whole:])
        matched = 1  # each flag speaks for this many characters, from its own on
        while matched < width:
            step = min(matched, width - matched)
            same, matched = same[:-step] & same[step:], matched + step
        return same[::width]

    return np.concatenate(each_block(of_block, len(text), width / 4))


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


def _from_arrow_pair(series: Any, name: str) -> Column | None:
    """The same for pandas' text. Rebuilding it from two labels is the cheapest check of every row."""
    import pyarrow as pa
    import pyarrow.compute as pc

    text = pa.chunked_array(pa.array(series))
    labels = sorted(set(text[:256].to_pylist()) - {None})
    if len(text) < 256 or len(labels) != 2 or text.null_count:
        return None
    first, second = (len(label.encode()) for label in labels)
    if first == second:
        is_second = pc.equal(text, labels[1]).to_numpy()
    else:
        is_second = pc.binary_length(text).to_numpy() == second
    codes = is_second.view(np.uint8)
    if not text.equals(pa.chunked_array(pa.array(labels, text.type).take(codes))):
        return None
    return _from_codes(codes, labels, name, any_types=True)


def _ordered(column: Column, categories: Iterable[object]) -> Column:
    column.order = [level for level in dict.fromkeys(map(tidy, categories)) if level is not None]
    return column


def _from_pandas(series: Any, name: str, any_types: bool) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "biufm":
        return _from_array(series.to_numpy(), name, any_types)
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        values = series.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return Column(name, values, absent=np.asarray(series.isna()))
    if hasattr(dtype, "pyarrow_dtype"):
        return _from_arrow(sys.modules["pyarrow"].array(series), name, any_types)
    if isinstance(dtype, np.dtype) and is_vector(first_present(series)):
        return _from_array(to_array(series, name), name, any_types)
    in_arrow = getattr(dtype, "storage", None) == "pyarrow"
    if in_arrow and (pair := _from_arrow_pair(series, name)) is not None:
        return pair
    try:
        codes, levels = series.factorize()
    except TypeError:
        raise _nested(name) from None
    codes = codes.astype(code_type(len(levels) + 1))  # a missing value's -1 wraps to the top
    np.minimum(codes, len(levels), out=codes)
    column = _from_codes(codes, [*levels.tolist(), None], name, any_types)
    ordered = getattr(dtype, "ordered", False)
    return _ordered(column, dtype.categories.tolist()) if ordered else column


def _from_arrow(array: Any, name: str, any_types: bool) -> Column:
    import polars as pl
    import pyarrow as pa

    if pa.types.is_dictionary(array.type):
        whole = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        column = _from_arrow(whole.dictionary_decode(), name, any_types)
        if not array.type.ordered:
            return column
        categories = _from_arrow(whole.dictionary, name, any_types)
        values, levels = categories.values.tolist(), categories.levels
        return _ordered(column, [levels[code] for code in values] if levels else values)
    if getattr(array.type, "extension_name", "").startswith("pandas."):  # periods and intervals
        return _from_pandas(array.type.to_pandas_dtype().__from_arrow__(array), name, any_types)
    if isinstance(array.type, pa.BaseExtensionType | pa.Decimal256Type | pa.RunEndEncodedType):
        return _from_list(array.to_pylist(), name, any_types)
    return _from_polars(pl.Series(array), name, any_types)


def _from_polars(series: "pl.Series", name: str, any_types: bool) -> Column:
    import polars as pl

    dtype = series.dtype
    if series.null_count() or not (dtype.is_float() or dtype.is_integer() or dtype == pl.Boolean):
        check_polars_can_run()  # plain numbers are handed over without a query
    if isinstance(dtype, pl.BaseExtension):
        from cutline.inputs.files import pandas_types

        return _from_polars(pandas_types.plain(series), name, any_types)
    if dtype.is_nested() or dtype == pl.Duration:
        return _from_array(to_array(series, name), name, any_types)
    if dtype in (pl.Object, pl.Binary):
        return _from_list(series.to_list(), name, any_types)
    if dtype.is_decimal() or dtype in (pl.Int128, pl.UInt128):
        whole = not getattr(dtype, "scale", 0)
        narrow = series.cast(pl.Int64 if whole else pl.Float64, strict=False)
        overflows = narrow.null_count() > series.null_count()
        if overflows or (not whole and (any_types or (narrow.abs() >= _EXACT).any())):
            return _from_objects(series.to_list(), name, any_types)
        series = narrow
    absent = series.is_null().to_numpy() if series.null_count() else None
    if series.dtype.is_numeric() or dtype == pl.Boolean:
        filled = series if absent is None else series.fill_null(strategy="zero")
        return Column(name, filled.to_numpy(), absent=absent)
    column = _from_text(series.cast(pl.String), name, absent)
    column.time = "date" if dtype.is_temporal() else None
    return _ordered(column, dtype.categories) if isinstance(dtype, pl.Enum) else column


def _from_text(text: "pl.Series", name: str, absent: Flags | None) -> Column:
    import polars as pl

    if absent is None:
        pair = _from_pair(text, name, lambda text, label: (text == label).to_numpy())
        if pair is not None:
            return pair
    are_many = len(text) > 1 << 16 and text.head(FIRST_ROWS).n_unique() > FIRST_ROWS // 2
    if are_many and (column := _from_hashes(text, name)) is not None:
        return column
    levels = text.drop_nulls().unique().sort()
    codes = text.cast(pl.Enum(levels)).to_physical()
    if absent is not None:
        codes = codes.cast(pl.UInt32).fill_null(len(levels))
    return _from_codes(codes.to_numpy(), [*levels.to_list(), None], name, any_types=True)


def _from_hashes(text: "pl.Series", name: str) -> Column | None:
    """Many different texts, numbered by sorting their hashes. None if two share one, which is rare."""
    codes, examples = number_scattered(text.hash().to_numpy() >> len(text).bit_length())
    levels = text.gather(examples)
    if not levels.gather(codes).eq_missing(text).all():
        return None
    order = levels.arg_sort(nulls_last=True)
    places = order.arg_sort().to_numpy().astype(codes.dtype)
    return _from_codes(places[codes], levels.gather(order).to_list(), name, any_types=True)


def number_scattered(keys: Array) -> tuple[Integers, Integers]:
    """Codes into the sorted distinct keys, and a row of each. The keys are uint64, and are spent.

    They must leave room for a row's number, since one sort of both is far quicker than an argsort.
    """
    bits = len(keys).bit_length()
    keys <<= bits
    keys |= np.arange(len(keys), dtype=np.uint64)
    keys.sort()
    rows = (keys & (2**bits - 1)).view(np.int64)
    keys >>= bits
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    codes = np.empty(len(keys), code_type(len(starts)))
    codes[rows] = np.arange(len(starts), dtype=codes.dtype).repeat(
        np.diff(starts, append=len(keys))
    )
    return codes, rows[starts]


def _from_objects(values: Sequence[object], name: str, any_types: bool) -> Column:
    try:
        code_of = {value: code for code, value in enumerate(dict.fromkeys(values))}
    except TypeError:
        raise _nested(name) from None
    numbered = map(code_of.__getitem__, values)
    if len(code_of) <= 256:
        codes = np.frombuffer(bytearray(numbered), np.uint8)  # twice as fast as fromiter
    else:
        codes = np.fromiter(numbered, code_type(len(code_of)), len(values))
    return _from_codes(codes, list(code_of), name, any_types)


def _nested(name: str) -> InputError:
    return InputError(
        "{name} holds lists or other containers. Pass one plain value for each row.", name=name
    )


def plain(value: Any) -> Any:
    """The Python value in a NumPy scalar, or in a tensor or array of one element."""
    return value.item() if getattr(value, "shape", None) in ((), (1,)) else value


def tidy(value: object) -> Any:
    """A level as it is meant, or None if it is missing. Spaces and Hangul's form mean nothing."""
    if type(value) is not str:
        value = plain(value)
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str):
        return normalize("NFC", value).strip() or None
    unequal = value != value  # pandas' NA answers with NA, which is not False either
    return value if unequal is False else None


def whole_as_int(level: Any) -> Any:
    """7 for 7.0 or Decimal("7.00"), and anything else as it is."""
    if isinstance(level, str | int) or not isinstance(level, Number):
        return level
    number: Any = level
    return int(number) if math.isfinite(number) and number == int(number) else level


def _exactly(numbers: list[Any], are_ids: bool) -> Array | None:
    """These distinct numbers as an array, or None if rounding could make two labels one."""
    array = np.array(numbers)
    if array.dtype.kind in "biu":
        return array
    try:
        array = array.astype(np.float64)
    except OverflowError:
        return None
    if (np.abs(array) >= _EXACT).any():
        whole = list(map(whole_as_int, numbers))
        if all(isinstance(number, int) for number in whole) and array.tolist() != whole:
            return np.array(whole, np.int64) if max(map(abs, whole)) < 2**63 else None
    return None if are_ids and len(np.unique(array)) < len(array) else array


def _are_tidy_texts(levels: list[Any]) -> bool:
    """Whether `tidy` would change none of them, found without a Python call for each."""
    return (
        set(map(type, levels)) == {str}
        and all(levels)
        and list(map(str.strip, levels)) == levels
        and is_normalized("NFC", "\n".join(levels))
    )


def _from_codes(
    codes: Integers, raw_levels: Sequence[object], name: str, any_types: bool
) -> Column:
    texts = list(raw_levels[:-1] if raw_levels and raw_levels[-1] is None else raw_levels)
    if _are_tidy_texts(texts):
        gaps = codes == len(texts) if len(texts) < len(raw_levels) else None
        if gaps is None or not gaps.any():
            return Column(name, codes, texts)
        return Column(name, np.where(gaps, 0, codes), texts, gaps)
    tidied = [tidy(level) for level in raw_levels]
    levels = list(dict.fromkeys(level for level in tidied if level is not None))
    absent = None
    if tidied[: len(levels)] != levels or (len(codes) and codes.max() >= len(levels)):
        absent = np.array([level is None for level in tidied])[codes]
        code_of = {level: code for code, level in enumerate(levels)}
        codes = np.array([code_of.get(level, 0) for level in tidied], code_type(len(levels)))[codes]
    is_number = [isinstance(level, Number) for level in levels]
    if all(is_number):
        if any(isinstance(level, complex) for level in levels):
            raise InputError(
                "{name} holds complex numbers, which have no order. Pass real ones.", name=name
            )
        numbers = _exactly(levels or [0], any_types)
        if numbers is None:
            return Column(name, codes, list(map(whole_as_int, levels)), absent)
        return Column(name, numbers[codes], absent=absent)
    if all(isinstance(level, timedelta) for level in levels):
        seconds = np.array([level.total_seconds() for level in levels])
        return Column(name, seconds[codes], absent=absent, time="duration")
    dated = all(isinstance(level, date | time) or hasattr(level, "freqstr") for level in levels)
    column = Column(name, codes, levels, absent, time="date" if dated else None)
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
        except (TypeError, ValueError, OverflowError):
            bad[code] = True
    if bad.any():
        rows, absent = bad[column.values], column._absent
        raise column.refusal(
            rows if absent is None else rows & ~absent, "that cannot be a number", fix
        )
    return Column(
        column.name, numbers[column.values], None, column._absent, column.place, column.order
    )


def check_times(first: Column, *others: Column) -> None:
    """Refuse durations or dates beside values of another kind, whose unit nothing tells."""
    for other in others:
        if other.time != first.time:
            timed, untimed = (first, other) if first.time else (other, first)
            raise InputError(
                "{timed} holds {time}s but {untimed} does not. Give both as durations, or both as "
                "numbers in one unit, such as seconds.",
                timed=timed.name,
                time=timed.time,
                untimed=untimed.name,
            )


def finite_numbers(column: Column, fix: str = "Pass numbers.") -> Array:
    column = as_numbers(column, fix)
    if not all(map(math.isfinite, column.extent())):
        raise column.refusal(
            ~np.isfinite(column.values), "that is not finite", "Correct or remove such rows."
        )
    return column.values.astype(np.float64, copy=False)
