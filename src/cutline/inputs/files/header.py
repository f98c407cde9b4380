"""Which row is the header, and which of its cells each requested name means."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from unicodedata import normalize

from cutline.errors import InputError, listing, quote, suggestion
from cutline.text import say

ROWS_SEARCHED = 100

Row = Sequence[str]


def fold(name: str) -> str:
    return " ".join(normalize("NFC", name).lstrip("\ufeff").casefold().split())


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def matches(row: Row, names: Collection[str]) -> int:
    return len(set(map(fold, names)).intersection(map(fold, row)))


def find_header(rows: Sequence[Row], names: Collection[str]) -> int:
    """The first row with the most of the names; failing any, the first as full as the data."""
    found = [matches(row, names) for row in rows]
    if any(found):
        return found.index(max(found))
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
    positions = {}
    for name in names:
        alike = [index for index, cell in enumerate(header) if fold(cell) == fold(name)]
        found = [index for index in alike if header[index].strip() == name.strip()] or alike
        if not found:
            known = [cell.strip() for cell in header if cell.strip()]
            hint = " If these are several, pass separator= (--separator)." * (len(header) == 1)
            raise InputError(
                f"{where} has no column {quote(name)}.{suggestion(name, known)} "
                f"Its columns are {listing(known, 40)}.{hint}"
            )
        if len(found) > 1:
            raise InputError(
                f"{where} has several columns named {quote(name)} "
                f"(columns {listing(index + 1 for index in found)}). Rename all but one."
            )
        positions[name] = found[0]
    return positions
