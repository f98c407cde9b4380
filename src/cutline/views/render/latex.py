"""Documents as LaTeX, for the user to put in a float of their own."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len

from cutline.views.content.document import Cell, Grid, Line, as_cell, visible

_LINE_WIDTH = 80  # characters of \small digits across an article's page
_MOST_LINES = 40  # that leave a page room for the caption and the notes

# pdfLaTeX reads accented Latin letters as they are, but not these, which markers' names often hold.
_GREEK = (
    "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho"
    " σsigma τtau υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi"
    " ΨPsi ΩOmega"
)
_ESCAPES = str.maketrans(
    {
        **{symbol: f"\\{symbol}" for symbol in "&%$#_{}"},
        **{symbol: f"{{{symbol}}}" for symbol in "[]*"},  # or a line break takes them as options
        **{word[0]: f"$\\{word[1:]}$" for word in f"{_GREEK} ≥geq ≤leq ∞infty".split()},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "−": "$-$",
    }
)
_LIGATURE = re.compile(r"([-',])(?=\1)")


def _escape(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", visible(text).translate(_ESCAPES)).replace("–", "--")


def _number(text: str) -> str:
    """With an en dash for a range, and a true minus sign."""
    return _escape(re.sub(r"(?<=\d)-", "–", text).replace("-", "−"))


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _body(grid: Grid) -> Iterator[str]:
    """All the keys but the last head a group of rows. Asides get a line of their own."""
    named = max(grid.keys - 1, 0)
    rows = ([as_cell(cell) for cell in row] for row in grid.rows)
    for index, (keys, group) in enumerate(groupby(rows, lambda row: row[:named])):
        if keys:
            title = _escape(", ".join(key.text for key in keys))
            span = rf"\multicolumn{{{len(grid.header) - named}}}{{l}}{{\textbf{{{title}}}}} \\*"
            yield r"\addlinespace" * (index > 0) + span
        for name, *cells in (row[named:] for row in group):
            line = _row([_escape(name.text), *(_number(cell.text) for cell in cells)])
            if any(cell.aside for cell in cells):
                yield line + "*"  # no page break before the asides
                line = _row(["", *(_number(cell.aside) for cell in cells)]) + "[2pt]"
            yield line


def _table(grid: Grid) -> str:
    header = [_escape(name) for name in grid.header[grid.keys - 1 :]]
    head, body = [r"\toprule", _row(header), r"\midrule"], list(_body(grid))
    kind = "tabular"
    if len(body) > _MOST_LINES:
        kind, head = "longtable", [*head, r"\endhead"]
    begin = rf"\begin{{{kind}}}{{l{'c' * (len(header) - 1)}}}"
    return "\n".join([begin, *head, *body, r"\bottomrule", rf"\end{{{kind}}}"])


def _panels(grid: Grid) -> Iterator[Grid]:
    """The grid, continued in further tables where it is too wide for a page."""

    def width(column: int) -> int:
        cells: list[str | Cell] = [grid.header[column], *(row[column] for row in grid.rows)]
        return max(cell_len(text) for cell in cells for text in as_cell(cell)[:2]) + 2

    widths = {column: width(column) for column in range(grid.keys, len(grid.header))}
    room = _LINE_WIDTH - width(grid.keys - 1)
    panels: list[list[int]] = [[]]
    for column in widths:
        if panels[-1] and sum(widths[shown] for shown in [*panels[-1], column]) > room:
            panels.append([])
        panels[-1].append(column)
    return (grid.without(*widths.keys() - set(panel)) for panel in panels)


def latex(grid: Grid, notes: Sequence[Line]) -> str:
    """A booktabs table of numbers with notes beneath. Its first line lists the packages it needs."""
    tables = "\n\\par\\medskip\n".join(map(_table, _panels(grid)))
    footnotes = "\\par\n".join(_escape(note.text) for note in notes)
    packages = ["booktabs"]
    if r"\begin{longtable}" in tables:
        packages.append("longtable")
    if re.search("[가-힣]", tables + footnotes):
        packages.append("kotex")
    return (
        f"% Needs \\usepackage{{{','.join(packages)}}}\n"
        f"{{\\centering\\small\n{tables}\n\\par}}\n"
        f"\\smallskip{{\\raggedright\\footnotesize\n{footnotes}\\par}}\n"
    )
