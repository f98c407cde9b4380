"""Gaps between slices, as a document that leads with the verdict."""

import math
from collections.abc import Iterator

import polars as pl

from cutline.formulas import lookup
from cutline.results.comparison import CANNOT_TELL
from cutline.results.gaps import OTHERS
from cutline.text import Text, joined, say, some
from cutline.views.content import numbers
from cutline.views.content.document import Cell, Document, Grid, Line
from cutline.views.content.tables import MOST_ROWS, label, left_out
from cutline.views.content.verdicts import TONES, p_text

_SENTENCES = {
    "worse": "{subject} is worse in {slices} than in {reference}.",
    "better": "{subject} is better in {slices} than in {reference}.",
    "lower": "{subject} is lower in {slices} than in {reference}.",
    "higher": "{subject} is higher in {slices} than in {reference}.",
}
_FEWEST_ROWS = 6  # of each model and metric, however many share the screen


def _reference(family: pl.DataFrame) -> str:
    name: str = family["reference"][0]
    return say("the other slices") if name == OTHERS else name


def _is_pair(family: pl.DataFrame) -> bool:
    """Whether there are two slices, each of which is the other's reference."""
    return len(family) == 2 and family["reference"][0] == OTHERS


def _verdict_lines(family: pl.DataFrame, subject: Text) -> Iterator[Line]:
    facts = {"subject": subject, "reference": _reference(family)}
    if family["reference"][0] != OTHERS and math.isnan(family["reference_value"][0]):
        sentence = "{subject} is undefined in {reference}, so choose another reference."
        yield Line(say(sentence, **facts), "strong")
        return
    widest_first = family.sort(pl.col("difference").abs(), descending=True, maintain_order=True)
    if _is_pair(family):  # one test, told once
        widest_first = family.sort(
            ~pl.col("verdict").is_in(["worse", "lower"]), maintain_order=True
        )
        facts["reference"], widest_first = widest_first["slice"][1], widest_first.head(1)
    for verdict, sentence in _SENTENCES.items():
        if slices := widest_first.filter(verdict=verdict)["slice"].to_list():
            yield Line(say(sentence, slices=some(slices), **facts), TONES.get(verdict, "strong"))
            if verdict == "worse" and family["reference"][0] == OTHERS:
                break  # a weak slice lowers the mean, so "better" would say the same again
    if (family["verdict"] == CANNOT_TELL).all():
        sentence = "{subject}: cannot tell any slice from {reference} with these rows."
        if len(widest_first.filter(pl.col("slice") != facts["reference"])) == 1:
            sentence = "{subject}: cannot tell {slice} from {reference} with these rows."
        yield Line(say(sentence, slice=widest_first["slice"][0], **facts), "strong")


def _grid(family: pl.DataFrame, subject: Text, digits: int) -> Grid:
    rows: list[list[str | Cell]] = []
    for gap in family.iter_rows(named=True):
        tested, verdict = not math.isnan(gap["p_value"]), gap["verdict"]
        if not tested and math.isfinite(gap["difference"]) and gap["method"] != "none":
            verdict = "not tested"
        ratio = gap["ratio"], gap["ratio_lower"], gap["ratio_upper"]
        rows.append(
            [
                gap["slice"],
                numbers.amount(gap["n"]),
                numbers.number(gap["value"], digits),
                numbers.with_interval(gap["difference"], gap["lower"], gap["upper"], digits, True),
                p_text(gap["p_adjusted"]) if tested else "",
                Cell(say(verdict), tone=TONES.get(verdict, "")),
                numbers.with_interval(*ratio, max(digits - 1, 1)),
            ]
        )
    title = say("{subject}, against the mean of the other slices", subject=subject)
    if _is_pair(family):
        title = say("{subject}, each slice against the other", subject=subject)
    elif family["reference"][0] != OTHERS:
        title = say(
            "{subject}, against {value} in {reference}",
            subject=subject,
            value=numbers.number(family["reference_value"][0], digits),
            reference=_reference(family),
        )
    header = [say("Slice"), say("Rows"), say("Value"), say("Difference")]
    header += [say("Adjusted p"), say("Verdict"), say("Ratio")]
    note = say("There is no room for the ratios. gaps() and --format csv give them.")
    return Grid(header, rows, title, spare_note=note)


def _clearest(family: pl.DataFrame, most: int) -> pl.DataFrame:
    """Those with the least p-values, in their usual order.

    The worse come before the better. Of those that are not tested, the largest with a value lead.
    """
    ranked = family.with_row_index().sort(
        pl.col("verdict") != "worse",
        "p_value",
        pl.col("value").is_nan(),
        -pl.col("n").cast(pl.Float64),
        maintain_order=True,
    )
    return ranked.head(most).sort("index")


def _footnote(table: pl.DataFrame, level: float) -> Text:
    methods = set(table["method"].unique())
    if methods == {"none"}:
        return say("No test suits this metric on these rows.")
    sentences = [
        say(
            "Verdicts use Holm-adjusted p-values; the {level} intervals are not adjusted.",
            level=numbers.percent(level),
        )
    ]
    if (table["p_value"].is_nan() & table["difference"].is_finite()).any():
        sentences.append(say("A test needs rows and clusters enough in a slice and its reference."))
    if "delong" in methods:
        sentences.append(say("ROC AUCs with rows enough are compared by DeLong's unpaired test."))
    if "mover_clustered" in methods:
        sentences.append(say("Variances are cluster-robust."))
    if table["reference"][0] == OTHERS and table["slice"].n_unique() > 2:
        sentences.append(say("The mean is unweighted, and leaves out small slices."))
    return joined(sentences, " ")


def gaps_document(
    table: pl.DataFrame, digits: int, whole: bool, level: float = 0.95, most: int = MOST_ROWS
) -> Document:
    """The verdicts, then a grid for each model and metric. Unless `whole`, about `most` rows."""
    families = table.partition_by("model", "metric")
    several_models = table["model"].n_unique() > 1
    most = len(table) if whole else max(most // len(families), _FEWEST_ROWS)
    lines: Document = []
    grids = []
    for family in families:
        subject = say(label(lookup(family["metric"][0])))
        if several_models:
            subject = joined([family["model"][0], subject], " · ")
        lines += _verdict_lines(family, subject)
        grids.append(_grid(_clearest(family, most), subject, digits))
    kept = (
        say("the largest slices") if table["p_value"].is_nan().all() else say("the clearest gaps")
    )
    return [
        *lines,
        *grids,
        *left_out(sum(len(grid.rows) for grid in grids), len(table), kept),
        Line(_footnote(table, level), "quiet"),
    ]
