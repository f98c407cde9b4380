"""Results go to standard output; notes and progress go to standard error."""

import errno
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

from cyclopts import Group, Parameter, validators

from cutline.api.kinds import TableName
from cutline.cli.whole import WHOLE
from cutline.errors import InputError, warn
from cutline.progress import console
from cutline.views.content.document import visible
from cutline.views.language import translate

if TYPE_CHECKING:
    import polars as pl

    from cutline import Evaluation, PaperTable, Screen

# The groups of options, in the order of the help.
COLUMNS, READING, _OUTPUT = map(Group.create_ordered, ("Data", "Reading the file", "Output"))


@Parameter(name="*", group=_OUTPUT)
@dataclass(frozen=True, kw_only=True)
class Output:
    format: Annotated[
        Literal["table", "json", "csv", "markdown"],
        Parameter(help="JSON and CSV hold every row at full precision."),
    ] = "table"
    lang: Annotated[
        Literal["en", "ko"], Parameter(help="The language of tables, plots, reports and messages.")
    ] = "en"
    digits: Annotated[
        int | None,
        WHOLE,
        Parameter(
            help="Decimals in a table: 4, or 3 for a paper.",
            validator=validators.Number(gte=1, lte=15),
        ),
    ] = None

    @property
    def for_programs(self) -> bool:
        return self.format in ("csv", "json")


def _visible_lines(text: str) -> str:
    return "\n".join(map(visible, text.split("\n")))


def tell(message: str, lang: str = "en") -> None:
    print(_visible_lines(translate(message, lang)), file=sys.stderr)


def working(activity: str) -> AbstractContextManager[object]:
    """A spinner, for a person who is watching."""
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.text import Text

    return console().status(Text(visible(activity)))


def emit(
    output: Output,
    screen: "Screen | PaperTable",
    notes: Sequence[str] = (),
    cautioned: bool = True,
    **formats: Callable[[], str],
) -> None:
    """Write a screen in the chosen format. `formats` are those that only this command has.

    JSON and CSV have no place for the screen's cautions, so if `cautioned` they become warnings.
    """
    for note in notes:
        tell(note, output.lang)
    if sys.stdout is None:
        raise OSError("Standard output is closed")
    if output.for_programs:
        with working("Evaluating"):
            table, told = screen.table(), {translate(note, output.lang) for note in notes}
            for caution in screen.cautions() if cautioned else ():
                if caution not in told:
                    warn(caution)
        _write_table(table, output.format)
    elif output.format == "table" and sys.stdout.isatty():
        from rich.console import Console
        from rich.protocol import rich_cast

        with working("Evaluating"):
            page = rich_cast(screen)
        Console().print(page)
    else:
        formats |= {"table": lambda: f"{screen}\n", "markdown": screen.to_markdown}
        with working("Evaluating"):
            text = formats[output.format]()
        _print(text)


def show_table(
    ev: "Evaluation", output: Output, name: TableName, *arguments: object, **options: object
) -> None:
    """Write one of an evaluation's tables, after the notes on its input."""
    emit(output, ev.show(name, *arguments, digits=output.digits, **options), ev.notes)


def _write_table(table: "pl.DataFrame", format: str) -> None:
    from cutline.views.render import machine

    write = machine.write_csv if format == "csv" else machine.write_json
    if sys.stdout.isatty():  # where a name could hold an escape sequence
        write(table, written := BytesIO())
        _print(_visible_lines(written.getvalue().decode()))
    else:
        with _standard_output() as out:
            write(table, out)


@contextmanager
def writing_output() -> Iterator[None]:
    """Says that a failed write was of standard output. Windows reports a closed pipe as EINVAL."""
    try:
        yield
    except OSError as error:
        code = errno.EPIPE if error.errno == errno.EINVAL else error.errno
        raise OSError(code, f"Cannot write the output: {error.strerror or error}") from None


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    """Buffered even under PYTHONUNBUFFERED, where a write may otherwise stop short in silence."""
    with writing_output(), open(sys.stdout.fileno(), "wb", closefd=False) as out:
        yield out


@contextmanager
def whole_output(target: Path | None, is_text: bool) -> Iterator[BinaryIO]:
    """A file whose content reaches the target, or standard output, only if the block succeeds."""
    from shutil import copyfileobj
    from tempfile import TemporaryFile

    from cutline.views.render.files import replacing

    if target and (target.is_file() or not target.exists()):
        with replacing(target) as file:
            yield file
        return
    if not target and sys.stdout is None:
        raise OSError("Standard output is closed")
    watched = not target and sys.stdout.isatty()
    if watched and not is_text:
        raise InputError("This format is not text. Name a file with --output.")
    with TemporaryFile() as draft:
        yield draft
        draft.seek(0)
        with replacing(target) if target else _standard_output() as out:
            if watched:  # where a cell could hold an escape sequence
                lines = (line.decode().rstrip("\r\n").expandtabs() for line in draft)
                out.writelines(f"{visible(line)}\n".encode() for line in lines)
            else:
                copyfileobj(draft, out)


def _print(text: str) -> None:
    with _standard_output() as out:
        out.write(text.encode())
