"""What R's write.csv and write.table do differently: a bare NA, and row names with no heading."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from cutline.errors import InputError
from cutline.inputs.files.header import Row

MISSING_MARK = "\ud800"  # no UTF-8 file holds this, and unlike "" it leaves no row blank
_QUOTED = re.compile(r'"[^"]*(?:"|\Z)')
_BARE_WORD = re.compile(r"\b(?!(?:NA|NaN|Inf|TRUE|FALSE)\b)[^\W\d]")


def quotes_text(lines: Sequence[str], separator: str) -> bool:
    """Whether the header and the words under it are all in quotes, so that a bare NA is no word."""
    if not lines[0].startswith('"') or _QUOTED.sub("", lines[0]).strip(f"{separator}\r\n"):
        return False
    return not _BARE_WORD.search(_QUOTED.sub("", "".join(lines)))


def without_bare_na(block: bytes, separator: str) -> bytes:
    """Whole lines, which start after a newline, with an empty field for each NA outside quotes."""
    if b"NA" not in block:
        return block
    codes = np.frombuffer(block, np.uint8)
    starts = np.flatnonzero((codes[:-1] == ord("N")) & (codes[1:] == ord("A")))
    edges = list(f"{separator}\r\n".encode())
    starts = starts[np.isin(codes[starts - 1], edges) & np.isin(codes[starts + 2], edges)]
    starts = starts[np.flatnonzero(codes == ord('"')).searchsorted(starts) % 2 == 0]
    return np.delete(codes, np.concatenate([starts, starts + 1])).tobytes()


def marked_lines(lines: Iterable[str], separator: str) -> Iterator[str]:
    """The lines, with MISSING_MARK for each NA outside quotes."""
    edge = re.escape(separator)
    bare = re.compile(rf"(?<![^{edge}])NA(?![^{edge}\r\n])")
    is_inside = 0
    for line in lines:
        if "NA" in line:
            pieces = line.split('"')
            pieces[is_inside::2] = [bare.sub(MISSING_MARK, each) for each in pieces[is_inside::2]]
            line = '"'.join(pieces)
        is_inside ^= line.count('"') % 2
        yield line


def has_row_names(names: Row, rows: Sequence[Row], is_quoted: bool, name: str) -> bool:
    """Whether each row starts with a name of its own, for which the header has no field."""
    if len(rows) < 2 or any(len(row) != len(names) + 1 for row in rows):
        return False
    firsts = [row[0] for row in rows]
    is_numbered = firsts == [str(number) for number in range(1, len(rows) + 1)]
    if not (is_numbered or (is_quoted and len(set(firsts)) == len(rows))):
        return False
    if any(row[-1].strip() for row in rows):
        return is_quoted  # without quotes, the extra field may come from a decimal comma
    raise InputError(
        "The rows of {name} have one field more than its header. Either they start with R's row "
        "names or they end with a separator, which changes what every column holds. Add a name for"
        " that field to the header, or write with row.names = FALSE.",
        name=name,
    )
