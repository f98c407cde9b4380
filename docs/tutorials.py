"""Run the tutorials' cells, write their outputs into the pages, and make a notebook of each page.

A cell is a `python` block, and its output is the quotation below it. `make tutorial` runs this.
"""

import ast
import io
import re
import tempfile
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import matplotlib.pyplot as plt
import nbformat
from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parent
PAGES = [DOCS / "tutorial.md", DOCS / "tutorial.ko.md"]
SHARED_DATA = DOCS.parents[1] / "shared" / "data"
# What the cells download, and each file's name in the shared data.
DOWNLOADS = {
    "TitanicSurvival.csv": "titanic.csv",
    "winequality-red.csv": "winequality-red.csv",
    "winequality-white.csv": "winequality-white.csv",
}
CELL = re.compile(r"^```python\n(?s:(.*?))\n```\n(?:\n((?:>.*\n)+))?", re.M)
IMAGE = re.compile(r"^!\[.*\]\((.+)\)$", re.M)
PAGE_ONLY = re.compile(r"<!-- page only -->.*?<!-- end -->\s*", re.S)


class Cell(NamedTuple):
    code: str
    text: str  # the output that the page shows, as Markdown
    images: list[re.Match[str]]


class Output(NamedTuple):
    text: str
    figures: list[Figure]


def cells(markdown: str) -> Iterator[Cell]:
    for code, quotation in CELL.findall(markdown):
        shown = re.sub(r"(?m)^> ?", "", quotation)
        yield Cell(code, IMAGE.sub("", shown).strip(), list(IMAGE.finditer(shown)))


def without_downloads(markdown: str) -> str:
    """The sections that run with no data set at hand."""
    sections = re.split(r"(?m)^(?=## )", markdown)
    return "".join(part for part in sections if not re.search(r"(?<!def )download\(", part))


def link_data(folder: Path) -> None:
    """Put the shared data where `download` looks first, as a student with no network would."""
    (folder / "data").mkdir()
    for name, shared_name in DOWNLOADS.items():
        (folder / "data" / name).symlink_to(SHARED_DATA / shared_name)


def run(code: str, names: dict[str, object]) -> Output:
    """What a notebook shows of a cell: what it prints, its last expression and its figures."""
    statements = ast.parse(code).body
    last = statements.pop().value if isinstance(statements[-1], ast.Expr) else None
    with redirect_stdout(io.StringIO()) as printed, patch.object(plt, "show", return_value=None):
        exec(compile(ast.Module(statements, []), "<cell>", "exec"), names)
        value = last and eval(compile(ast.Expression(last), "<cell>", "eval"), names)
    figures = [plt.figure(number) for number in plt.get_fignums()]
    plt.close("all")

    plain, rich = printed.getvalue(), ""
    if hasattr(value, "to_markdown"):
        rich = value.to_markdown()
    elif value is not None:
        plain += f"{value!r}\n"
    return Output(((plain and f"```text\n{plain}```\n\n") + rich).strip(), figures)


def with_outputs(markdown: str) -> str:
    """The page with today's outputs. Each figure is saved as the image that its cell shows."""
    names: dict[str, object] = {}

    def rewritten(block: re.Match[str]) -> str:
        (cell,) = cells(block[0])
        output = run(cell.code, names)
        for figure, image in zip(output.figures, cell.images, strict=True):
            figure.savefig(DOCS / image[1], dpi=90, bbox_inches="tight")
        shown = "\n\n".join(filter(None, [output.text, *(image[0] for image in cell.images)]))
        quotation = "".join(f"> {line}".rstrip() + "\n" for line in shown.splitlines())
        return f"```python\n{cell.code}\n```\n" + (quotation and f"\n{quotation}")

    return CELL.sub(rewritten, markdown)


def notebook(markdown: str) -> nbformat.NotebookNode:
    """The page's prose and cells. The outputs are left for the reader's own run."""
    markdown = re.sub(r"(\(tutorial(?:\.ko)?)\.md\)", r"\1.ipynb)", PAGE_ONLY.sub("", markdown))
    parts = CELL.split(markdown)  # prose, code, output, prose, …
    makers = {0: nbformat.v4.new_markdown_cell, 1: nbformat.v4.new_code_cell}
    return nbformat.v4.new_notebook(
        cells=[
            makers[index % 3](part.strip(), id=f"cell-{index}")  # a random id would change the file
            for index, part in enumerate(parts)
            if index % 3 in makers and part.strip()
        ],
        metadata={
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            "language_info": {"name": "python"},
        },
    )


def main() -> None:
    plt.switch_backend("agg")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        if SHARED_DATA.is_dir():
            link_data(Path(folder))
        for page in PAGES:
            markdown = with_outputs(page.read_text("utf-8"))
            page.write_text(markdown, "utf-8")
            nbformat.write(notebook(markdown), page.with_suffix(".ipynb"))


if __name__ == "__main__":
    main()
