"""A table for a paper."""

from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING

from cutline.api.shown import Printable

if TYPE_CHECKING:
    import polars as pl

    from cutline.results.paper import Paper
    from cutline.views.content.document import Document


@dataclass(frozen=True, repr=False, eq=False)
class PaperTable(Printable):
    """Estimates written as 26/41 = 0.634 (0.481-0.764), and the sentences that state the methods."""

    _paper: "Paper"
    _digits: int
    _lang: str = "en"

    @property
    def methods(self) -> str:
        """The rows, events, thresholds and methods, as sentences in the evaluation's language."""
        from cutline.views.content.clinical import clinical_wording
        from cutline.views.content.paper import paper_methods
        from cutline.views.language import translate

        worded = clinical_wording(self._paper.typed_names)
        return translate(worded(paper_methods(self._paper)), self._lang)

    def table(self) -> "pl.DataFrame":
        """The cells as text: a row for each slice and metric, and a column for each model."""
        import polars as pl

        from cutline.views.content.document import Grid

        grid, names = self._translated()[0], list[str]()
        assert isinstance(grid, Grid)
        for name in grid.header:
            while name in names:  # a model may be called "Metric"
                name += " "
            names.append(str(name))
        return pl.DataFrame(grid.rows, dict.fromkeys(names, pl.String), orient="row")

    def to_csv(self) -> str:
        """The table as CSV text, which is safe to open in a spreadsheet.

        A count such as 3/29 gets a leading apostrophe, or it would be read as a date.
        """
        import polars as pl

        from cutline.views.render.machine import write_csv

        table = self.table().select(pl.all().str.replace(r"^\d+/\d+$", "'$0"))
        write_csv(table, out := BytesIO())
        return out.getvalue().decode()

    def to_latex(self) -> str:
        """The table and its notes as LaTeX, to put in a `table` environment with your caption.

        Returns:
            Text whose first line names the packages to load: booktabs, longtable for a table longer
            than a page, and kotex for Hangul. Users' names stay plain text.
        """
        from cutline.views.content.document import Grid, Line
        from cutline.views.language import translated
        from cutline.views.render.latex import latex

        grid, *notes = translated(self._document(stacked=True), self._lang)
        assert isinstance(grid, Grid)
        return latex(grid, [note for note in notes if isinstance(note, Line)])

    def _document(self, stacked: bool = False) -> "Document":
        from cutline.views.content.clinical import with_clinical_labels
        from cutline.views.content.paper import paper_footnotes, paper_grid

        document = [paper_grid(self._paper, self._digits, stacked), *paper_footnotes(self._paper)]
        return with_clinical_labels(document, self._paper.typed_names)
