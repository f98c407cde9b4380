"""Which row is the header, and which of its cells each requested name means."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from unicodedata import normalize

from cutline.errors import InputError, listing, quote, suggestion
from cutline.text import say

ROWS_SEARCHED = 100
_FRACTION = re.compile(r"[-+]?[0-9]*[.,][0-9]+([eE][-+]?[0-9]+)?")

Row = Sequence[str]


def fold(name: str) -> str:
    """A name without what tells no columns apart. np.savetxt puts "# " before its header."""
    words = normalize("NFC", name).lstrip("\ufeff").casefold().split()
    return " ".join(words).removeprefix("# ")


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def absent(names: Iterable[str], header: Row) -> list[str]:
    """Those of the names that the header lacks."""
    present = set(map(fold, header))
    return [name for name in names if fold(name) not in present]


def matches(rows: Iterable[Row], names: Collection[str]) -> Iterator[int]:
    """How many of the names each row has, up to the first that has them all and is no comment."""
    folded = set(map(fold, names))
    for row in rows:
        yield (found := len(folded.intersection(map(fold, row))) if folded else 0)
        if found == len(folded) and not row[0].startswith("#"):
            return


def find_header(rows: Sequence[Row], names: Collection[str]) -> int:
    """The first row with the most of the names; failing any, the first as full as the data."""
    found = list(matches(rows, names))
    if any(found):
        return max(range(len(found)), key=lambda at: (found[at], not rows[at][0].startswith("#")))
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    enough = max(usual - 1, min(usual, 2))  # an index column has no name
    return next(index for index, count in enumerate(filled) if count >= enough)


def title_remarks(rows: int) -> tuple[str, ...]:
    if rows > 1:
        return (say("{rows} title rows skipped", rows=rows),)
    return (say("1 title row skipped"),) if rows else ()


def locate(names: Iterable[str], header: Row, where: str) -> dict[str, int]:
    """The position of each name. Case and spaces count only if they tell two columns apart."""
    by_name: dict[str, list[int]] = {}
    for index, cell in enumerate(header):
        by_name.setdefault(fold(cell), []).append(index)
    positions = {}
    for name in names:
        alike = by_name.get(fold(name), [])
        found = [index for index in alike if header[index].strip() == name.strip()] or alike
        if not found:
            raise _no_column(name, header, where)
        if len(found) > 1:
            raise InputError(
                "{where} has several columns named {name} (columns {found}). Rename all but one.",
                where=where,
                name=quote(name),
                found=listing(index + 1 for index in found),
            )
        positions[name] = found[0]
    return positions


def _no_column(name: str, header: Row, where: str) -> InputError:
    known = [cell.strip() for cell in header if cell.strip()]
    if known and (all(map(str.isdigit, known)) or any(map(_FRACTION.fullmatch, known))):
        return InputError(
            "{where} seems to have no header row: it starts with {known}, and has no column "
            "{name}. Put the columns' names on the first line, or save it again with its header.",
            where=where,
            known=listing(known, 6),
            name=quote(name),
        )
    hint = " If these are several, pass separator= (--separator)." * (len(header) == 1)
    return InputError(
        "{where} has no column {name}.{nearest} Its columns are {known}.{hint}",
        where=where,
        name=quote(name),
        nearest=suggestion(name, known),
        known=listing(known, 40),
        hint=say(hint),
    )
