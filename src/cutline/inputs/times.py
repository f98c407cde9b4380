"""Dates and times, from any container or from text, as their own clock shows them."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from cutline.arrays import Array
from cutline.errors import InputError, quote
from cutline.forks import check_polars_can_run
from cutline.inputs.columns import Column, to_column

if TYPE_CHECKING:
    import polars as pl

MICROSECONDS = "datetime64[us]"
_WRITTEN = r"""(?xi) ^
    (?P<a>[0-9]{4}|[0-9]{1,2}) [-/.년]\ ? (?P<b>[0-9]{1,2}) [-/.월]\ ? (?P<c>[0-9]{1,4}) [.일]?
    (?: (?:T|,?\ +) (?:(?P<before>오전|오후)\ ?)?
        (?P<hour>[0-9]{1,2}) (?: :(?P<minute>[0-5][0-9]) (?: :(?P<second>[0-6][0-9](?:[.,][0-9]+)?))?)?
        (?:\ ?(?P<after>[AP]M))?
        (?:\ ?(?P<offset>Z|UTC|[+-][01][0-9](?::?[0-5][0-9])?))?
    )? $"""
_AS_ISO = "Write times with the year first, as 2024-01-31 or 2024-01-31 14:30:00."
_SUMMER_TIME = 60  # minutes, by which one zone's offsets may differ


def is_typed_time(values: object) -> bool:
    """Whether the container's own type is that of dates or times."""
    dtype = getattr(values, "dtype", getattr(values, "type", None))
    return getattr(dtype, "kind", "") == "M" or str(dtype).startswith(("Date", "date", "timestamp"))


def is_written_time(text: str) -> bool:
    """Whether the text has the form of a date or time, clear or not."""
    return bool(re.match(_WRITTEN, text.strip()) or re.fullmatch("(19|20)[0-9]{6}", text.strip()))


class Clock:
    """Reads one column's times, in a named zone or else in their own.

    It remembers how earlier batches of text were written, so that all are read in one way.
    """

    def __init__(self, zone: str | None = None) -> None:
        self._zone = zone
        self._offsets: set[int | None] = set()
        self._day_first: bool | None = None
        if zone is not None:
            try:
                ZoneInfo(zone)
            except (ZoneInfoNotFoundError, ValueError, OSError):
                raise InputError(
                    "{zone} is not a time zone. Name one such as UTC or Asia/Seoul.",
                    zone=quote(zone),
                ) from None

    def read(self, values: object, name: str, place: Callable[[int], str]) -> Array:
        """A `datetime64` for each row, or NaT where there is none."""
        import polars as pl

        check_polars_can_run()
        if is_typed_time(values) and getattr(values, "ndim", 1) == 1:
            return self._typed(values, name).astype(MICROSECONDS, copy=False)
        if isinstance(values, pl.Series) and values.dtype == pl.String:
            return self._written(values, name, place)
        column = to_column(values, name, any_types=True)
        if column.levels is None:
            texts = pl.Series(column.values).cast(pl.String).str.strip_suffix(".0")
        else:
            texts = pl.Series([*map(str, column.levels), ""]).gather(column.values)
        if (missing := column.missing()) is not None:
            texts = texts.set(pl.Series(missing), None)
        return self._written(texts, name, place)

    def _check_zoned(self, has_zone: bool, name: str) -> None:
        if self._zone and not has_zone:
            raise InputError(
                "{name} has times with no time zone, so they cannot be moved to {zone}. Leave the "
                "zone out of bins, or give the times theirs.",
                name=name,
                zone=self._zone,
            )

    def _typed(self, values: Any, name: str) -> Array:
        import polars as pl

        if isinstance(values, pl.Series):
            if zoned := bool(getattr(values.dtype, "time_zone", None)):
                values = values.dt.convert_time_zone(self._zone) if self._zone else values
                values = values.dt.replace_time_zone(None)
        elif not hasattr(values, "dtype"):  # Arrow, whose fixed offsets Polars does not take
            import pyarrow.compute as pc

            if zoned := bool(getattr(values.type, "tz", None)):
                zone = self._zone or values.type.tz
                values = values.cast(sys.modules["pyarrow"].timestamp(values.type.unit, zone))
                values = pc.local_timestamp(values)
        elif isinstance(values.dtype, np.dtype):
            zoned = False
        else:
            values = sys.modules["pandas"].DatetimeIndex(values)
            if zoned := values.tz is not None:
                values = values.tz_convert(self._zone or values.tz).tz_localize(None)
        self._check_zoned(zoned, name)
        return np.asarray(values)

    def _written(self, texts: "pl.Series", name: str, place: Callable[[int], str]) -> Array:
        import polars as pl

        def refusal(bad: "pl.Series", problem: str, fix: str) -> InputError:
            shown = Column(name, texts.to_numpy(), place=place)
            return shown.refusal(bad.fill_null(False).to_numpy(), problem, fix)

        text = texts.str.strip_chars()
        absent = text.is_null() | text.is_in(["", "NA", "NaT", "NULL", "null"])
        if (text.str.len_bytes() == 8).any():
            text = text.str.replace(r"^((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})$", "$1-$2-$3")
        parts = text.str.extract_groups(_WRITTEN).struct.unnest()
        a, b, c = (parts[part].cast(pl.Int32) for part in "abc")
        year_first = parts["a"].str.len_bytes() == 4
        year_last = ~year_first & (parts["c"].str.len_bytes() == 4)
        if (short := ~year_first & ~year_last).any():
            raise refusal(short, "with no four-digit year", _AS_ISO)
        if year_last.any() and self._day_first is None:
            shown = [(year_last & (part > 12)).any() for part in (a, b)]
            if any(shown):
                self._day_first = shown[0]
            elif (ambiguous := year_last & (a != b)).any():
                raise refusal(ambiguous, "that could have the day or the month first", _AS_ISO)
        day, month = (a, b) if self._day_first else (b, a)
        iso = parts.select(
            pl.when(year_first)
            .then(pl.format("{}-{}-{}", pl.lit(a), pl.lit(b), pl.lit(c)))
            .otherwise(pl.format("{}-{}-{}", pl.lit(c), pl.lit(month), pl.lit(day)))
            .str.to_date("%Y-%m-%d", strict=False)
            .cast(pl.Datetime("us"))
            + _since_midnight().cast(pl.Duration("us"))
        ).to_series()
        if (unread := iso.is_null() & ~absent).any():
            raise refusal(unread, "that cannot be read as a date or time", _AS_ISO)
        offsets = parts.select(_offset_minutes()).to_series()
        self._check_offsets(set(offsets.filter(~absent).unique()), name)
        if self._zone:
            utc = (
                iso - pl.select(pl.duration(minutes=pl.lit(offsets))).to_series()
            ).dt.replace_time_zone("UTC")
            return self._typed(utc, name)
        return iso.to_numpy()

    def _check_offsets(self, offsets: set[int | None], name: str) -> None:
        self._offsets |= offsets
        stated = [offset for offset in self._offsets if offset is not None]
        self._check_zoned(None not in self._offsets, name)
        if stated and None in self._offsets:
            raise InputError(
                "{name} has times both with a time zone and without. Make them alike.", name=name
            )
        if stated and not self._zone and max(stated) - min(stated) > _SUMMER_TIME:
            raise InputError(
                "{name} has times in several time zones. Name the one to use after the period, as "
                'in "day UTC" or "day Asia/Seoul".',
                name=name,
            )


def _since_midnight() -> "pl.Expr":
    """In microseconds, or null for an hour that no clock has."""
    import polars as pl

    hour, minute = (pl.col(part).cast(pl.Int64).fill_null(0) for part in ("hour", "minute"))
    second = pl.col("second").str.replace(",", ".", literal=True).cast(pl.Float64).fill_null(0)
    half = pl.coalesce("before", "after").str.to_uppercase()
    afternoon = half.is_in(["PM", "오후"]).cast(pl.Int64)
    hour = pl.when(half.is_null()).then(hour).when(hour <= 12).then(hour % 12 + 12 * afternoon)
    # Rounding must not carry 59.9999999 into the next period.
    within = (second * 1e6).round().cast(pl.Int64).clip(0, 59_999_999)
    return pl.when(hour < 24).then((hour * 60 + minute) * 60_000_000 + within)


def _offset_minutes() -> "pl.Expr":
    import polars as pl

    text = pl.col("offset")
    digits = (
        text.str.replace(":", "", literal=True).str.pad_end(5, "0").cast(pl.Int32, strict=False)
    )
    minutes = digits.sign() * (digits.abs() // 100 * 60 + digits.abs() % 100)
    return pl.when(text.is_not_null()).then(minutes.fill_null(0))


def starts_of(names: list[str]) -> Array | None:
    """When each of these dates or periods starts, or None if some are neither."""
    import polars as pl

    starts = pl.Series(names).str.replace(r"^([0-9-]{10})/[0-9-]{10}$", "$1")  # a week
    for quarter in range(4):
        starts = starts.str.replace(f"^([0-9]{{4}})-?Q{quarter + 1}$", f"$1-{3 * quarter + 1:02}")
    starts = starts.str.replace(r"^[0-9]{4}$", "$0-01").str.replace(r"^[0-9]{4}-[0-9]{2}$", "$0-01")
    with suppress(InputError):
        times = Clock().read(starts, "", str)
        # Text is sorted as text, which is the order of time only if the year comes first.
        return times if (times[1:] >= times[:-1]).all() else None
    return None
