"""A text file as blocks of whole lines. They are read, not mapped, so none stays in memory."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

from cutline.inputs.files.decoding import LONGEST_LINE
from cutline.inputs.files.storage import File
from cutline.parallel import THREADS, each

BLOCK = 1 << 23
_SAMPLE = 1 << 16

Parsed = TypeVar("Parsed")


class Block(NamedTuple):
    file: File
    start: int
    stop: int

    def read(self) -> bytes:
        with self.file.path.open("rb") as stream:
            stream.seek(self.start)
            return stream.read(self.stop - self.start)


def estimated_lines(file: File) -> int:
    """Exact for a small file."""
    sample = file.start(_SAMPLE)
    ends = sample.count(b"\n") or sample.count(b"\r")
    if len(sample) < _SAMPLE:
        return ends + (not sample.endswith((b"\n", b"\r")))
    return max(ends, 1) * file.path.stat().st_size // _SAMPLE


def parsed_blocks(
    file: File, start: int, parse: Callable[[Block], Parsed | None], rows: int
) -> Iterator[Parsed | None]:
    """Each block from byte `start` on, in threads, with about `rows` rows in hand at a time."""
    wanted = rows * file.path.stat().st_size // max(estimated_lines(file), 1) // BLOCK
    blocks = _blocks(file, start)
    while some := list(islice(blocks, min(max(wanted, 1), 16 * THREADS))):
        yield from each(partial(_unless_too_long, parse), some)


def _unless_too_long(parse: Callable[[Block], Parsed | None], block: Block) -> Parsed | None:
    return parse(block) if block.stop - block.start < LONGEST_LINE else None


def _blocks(file: File, start: int) -> Iterator[Block]:
    size = file.path.stat().st_size
    while start < size:
        with file.path.open("rb") as stream:
            stream.seek(start + BLOCK)
            stream.readline(LONGEST_LINE)
            stop = min(stream.tell(), size)
        yield Block(file, start, stop)
        start = stop
