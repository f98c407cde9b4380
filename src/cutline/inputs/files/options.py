"""What a user can say about how a file is to be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cutline.errors import InputError, quote
from cutline.inputs.files.paths import Source

SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}


@dataclass(frozen=True)
class FileOptions:
    encoding: str | None = None
    separator: str | None = None
    sheet: str | int | None = None  # a name, or a position counted from 1
    truth_file: Source | None = None
    model_files: Mapping[str, Source] = field(default_factory=dict)
    on: str | Sequence[str] | None = None
    drop_missing: bool = False  # whether ids that some file lacks will be dropped
    only: tuple[str, str] | None = None  # a column of text, and its value in the rows to read
    name_pattern: str | None = None  # a regular expression: its groups in a file's name are columns
    decimal: str | None = None
    has_classes: bool = False  # whether task or classes says that the truth holds classes

    @property
    def ids(self) -> list[str]:
        """The columns that files are joined on."""
        return [self.on] if isinstance(self.on, str) else list(self.on or ())

    @property
    def joins(self) -> bool:
        return self.truth_file is not None or bool(self.model_files)

    def all(self, source: Source) -> list[Source]:
        """The source, or each model's file in its place, and then any truth file."""
        sources = list(self.model_files.values()) or [source]
        return sources if self.truth_file is None else [*sources, self.truth_file]

    def __post_init__(self) -> None:
        if self.joins != bool(self.ids):
            raise InputError(
                "To join files, pass both truth_file= (--truth-file) or a file for each model, and"
                " on= (--on), the id column that they share."
            )
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
            except (LookupError, ValueError, TypeError):
                raise InputError(
                    "{encoding} is not a text encoding. Pass one such as utf-8, cp949 or cp1252 as"
                    " encoding= (--encoding).",
                    encoding=quote(self.encoding),
                ) from None
        if self.separator is not None:
            mark = {**SEPARATOR_NAMES, r"\t": "\t"}.get(self.separator, str(self.separator))
            if len(mark) != 1 or not mark.isascii() or mark in '"\r\n':
                raise InputError(
                    "{mark} cannot separate fields. Pass one ASCII character, or the word tab, as "
                    "separator= (--separator).",
                    mark=quote(mark),
                )
            object.__setattr__(self, "separator", mark)
        if self.decimal not in (None, ".", ","):
            raise InputError(
                "Pass '.' or ',' as decimal= (--decimal), not {decimal}.",
                decimal=quote(self.decimal),
            )
