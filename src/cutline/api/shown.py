"""How a result shows itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from cutline.api.localized import Localized
from cutline.inputs.settings import check_whole

if TYPE_CHECKING:
    import polars as pl
    from rich.console import RenderableType

    from cutline.views.content.document import Document


class Printable(Localized):
    """Something that reads well in a terminal, in a notebook and as Markdown."""

    @property
    def _lang(self) -> str:
        raise NotImplementedError

    def _document(self) -> "Document":
        raise NotImplementedError

    def _whole_document(self) -> "Document":
        """With the rows that a screen has no room for."""
        return self._document()

    def _translated(self, whole: bool = False) -> "Document":
        from cutline.views.language import translated

        return translated(self._whole_document() if whole else self._document(), self._lang)

    def __repr__(self) -> str:
        from cutline.views.render.terminal import plain

        return plain(self._translated())

    def __rich__(self) -> "RenderableType":
        from cutline.views.render.terminal import Page

        return Page(self._translated())

    def _repr_html_(self) -> str:
        from cutline.views.render.html import notebook_html

        return notebook_html(self._translated())

    def cautions(self) -> list[str]:
        """The cautions that printing it shows, for which a table has no place."""
        from cutline.views.content.document import Line

        lines = (block for block in self._translated() if isinstance(block, Line))
        return [str(line.text) for line in lines if line.tone == "caution"]

    def to_markdown(self) -> str:
        """The same as Markdown, in which users' names stay plain text."""
        from cutline.views.render.markdown import markdown

        return markdown(self._translated(whole=True))


@dataclass(frozen=True, repr=False, eq=False)
class Screen(Printable):
    """A table as the command line shows it. Get one from `Evaluation.show`.

    It prints as text, and a notebook shows it as HTML. Both shorten a long table, and say so.
    """

    _table: Callable[[], "pl.DataFrame"]
    _compose: Callable[[bool], "Document"]  # given whether to keep every row
    _lang: str = "en"

    def table(self) -> "pl.DataFrame":
        """Every row at full precision, as a Polars frame with English column names."""
        return self._table()

    def _document(self) -> "Document":
        return self._compose(False)

    def _whole_document(self) -> "Document":
        return self._compose(True)


def stacked(screens: Sequence[Screen]) -> Screen:
    """Screens whose tables have the same columns, one below another."""
    import polars as pl

    from cutline.views.content.document import Line

    def compose(whole: bool) -> "Document":
        """A caution that they share is told once, at the end."""
        blocks = [block for screen in screens for block in screen._compose(whole)]
        cautions = {b.text: b for b in blocks if isinstance(b, Line) and b.tone == "caution"}
        rest = [b for b in blocks if not (isinstance(b, Line) and b.text in cautions)]
        return [*rest, *cautions.values()]

    return Screen(lambda: pl.concat(each.table() for each in screens), compose, screens[0]._lang)


class Shown(Printable):
    """A result with a table behind it, which can be shown to any number of decimals."""

    def table(self) -> "pl.DataFrame":
        raise NotImplementedError

    def _document(self, digits: int = 4) -> "Document":
        raise NotImplementedError

    def show(self, digits: int = 4) -> Screen:
        """What `print` shows, as a `Screen` with `digits` decimals."""
        digits = check_whole("digits", digits, 1, 15)
        return Screen(self.table, lambda _: self._document(digits), self._lang)


Evidence = TypeVar("Evidence")


class WithEvidence(Shown, Generic[Evidence]):
    """A result whose evidence, from resamples or folds, costs more than it and waits to be asked for.

    It pickles with that evidence and without the rows.
    """

    _language: str
    _evidence: Evidence | Callable[[], Evidence]

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_evidence": self._findings}

    @property
    def _lang(self) -> str:
        return self._language

    @property
    def _findings(self) -> Evidence:
        evidence = self._evidence() if callable(self._evidence) else self._evidence
        object.__setattr__(self, "_evidence", evidence)
        return evidence
