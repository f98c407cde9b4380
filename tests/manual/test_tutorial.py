"""The tutorials' cells give the outputs that the pages show, here and in their notebooks."""

import ast
import html
import re
from collections import Counter

import matplotlib.pyplot as plt
import nbformat
import pytest

from docs import tutorials
from docs.tutorials import PAGES, cells

STALE = "run `make tutorial`"


@pytest.fixture(params=PAGES, ids=lambda page: page.name)
def page(request):
    return request.param


@pytest.fixture(params=["with the data sets", "without them"])
def markdown(request, page, tmp_path, monkeypatch):
    """The page, in a folder where it needs no network."""
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    if request.param == "without them":
        return tutorials.without_downloads(text)
    request.getfixturevalue("shared")
    files = {name for cell in cells(text) for name in re.findall(r"[\w-]+\.csv", cell.code)}
    assert files == set(tutorials.DOWNLOADS)
    tutorials.link_data(tmp_path)
    return text


def test_each_cell_gives_the_output_on_the_page(markdown):
    plt.switch_backend("agg")
    plt.close("all")
    names = {}
    for cell in cells(markdown):
        output = tutorials.run(cell.code, names)
        assert output.text == cell.text, STALE
        assert len(output.figures) == len(cell.images), cell.code


def test_no_name_is_assigned_in_two_cells(page):
    """So a cell that was skipped raises NameError in the next, which cannot use other data."""
    assigned = Counter(
        name
        for cell in cells(page.read_text("utf-8"))
        for name in {
            node.id
            for node in ast.walk(ast.parse(cell.code))
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }
    )
    assert max(assigned.values()) == 1, assigned.most_common(3)


def test_all_the_code_is_in_cells(page):
    assert set(re.findall(r"(?m)^ *```(\w+)", page.read_text("utf-8"))) == {"python", "sh"}


def test_the_notebook_is_made_from_the_page(page):
    saved = nbformat.read(page.with_suffix(".ipynb"), as_version=4)
    nbformat.validate(saved)
    assert saved == tutorials.notebook(page.read_text("utf-8")), STALE


def test_a_download_is_kept_and_a_failed_one_leaves_nothing(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    tutorials.run(next(cells(page.read_text("utf-8"))).code, names)
    download, source = names["download"], tmp_path / "rows.csv"
    with pytest.raises(OSError, match=r"file:.*rows\.csv.* data.rows\.csv"):
        download(source.as_uri())
    source.write_text("a\n1\n")
    assert download(source.as_uri()).read_text() == "a\n1\n"
    source.unlink()
    assert download(source.as_uri()).read_text() == "a\n1\n"


def words(text):
    return re.findall(r"-?\w+(?:[.,]\d+)*", html.unescape(text).replace("\\", ""))


def on_screen(output):
    """The text that Jupyter shows for one output."""
    if output.output_type == "stream":
        return output.text
    if "text/html" in output.data:
        return re.sub(r"(?s)<style>.*?</style>|<.*?>", " ", output.data["text/html"])
    return output.data["text/plain"]


@pytest.mark.kernel
def test_the_notebook_shows_what_the_page_does(markdown, tmp_path):
    from nbclient import execute

    notebook = execute(tutorials.notebook(markdown), cwd=tmp_path, timeout=120)
    executed = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for shown, cell in zip(cells(markdown), executed, strict=True):
        figures = [output for output in cell.outputs if "image/png" in output.get("data", {})]
        text = " ".join(on_screen(output) for output in cell.outputs if output not in figures)
        assert words(text) == words(shown.text.replace("```text", "")), cell.source
        assert len(figures) == len(shown.images), cell.source
