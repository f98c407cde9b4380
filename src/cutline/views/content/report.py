"""The HTML report: the verdict and the cautions first, then the evidence, then the methods."""

import re
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from math import comb
from typing import NamedTuple

from cutline.formulas import lookup
from cutline.results.charts import ChartData, Differences
from cutline.results.report import Report
from cutline.results.summary import SideBySide
from cutline.text import joined, quoted, say
from cutline.views.charts import chart_of
from cutline.views.charts.chart import COLORS, Chart
from cutline.views.charts.clinical import with_clinical_metric
from cutline.views.content import methods, numbers, summary
from cutline.views.content.clinical import clinical_wording
from cutline.views.content.document import Beside, Block, Document, Grid, Line, map_texts
from cutline.views.content.errors import errors_document
from cutline.views.content.explorer import explorer_fields
from cutline.views.content.gains import gains_document
from cutline.views.content.gaps import gaps_document
from cutline.views.content.names import listed, models_left_out
from cutline.views.content.tables import grid_of, label
from cutline.views.content.units import text_in
from cutline.views.content.verdicts import comparison_grid, leader_line
from cutline.views.content.weak import weak_slices_document
from cutline.views.language import translate, translated
from cutline.views.render.html import templates
from cutline.views.render.svg import picture

_MOST_CAUTIONS, _MOST_GAPS, _DIGITS = 12, 12, 4
_CALIBRATION_LEADS = {
    "risks": say(
        "Of the rows given 30%, about 30% should be positive. A model is worth acting on where its"
        " net benefit is above both treating all and treating none."
    ),
    "top_class": say(
        "Of the rows whose most probable class was given 80%, about 80% should be in it. Bars are"
        " confidence intervals."
    ),
}


class Section(NamedTuple):
    title: str
    lead: str = ""
    charts: Sequence[ChartData] = ()
    document: Sequence[Block] = ()
    colors: Sequence[int] = ()  # of the charts' models, where some models of the page are skipped


def _headline(models: SideBySide, level: float) -> str:
    if models.against_rest:
        return leader_line(models.against_rest, level).text
    of_leader = [e for e in models.estimates if e.model == models.ranking[0]]
    first = next((e for e in of_leader if e.metric == models.metric), of_leader[0])
    cell = numbers.with_interval(first.value, first.lower, first.upper, 3)
    return say(
        "{model}: {metric} {value} {interval}",
        model=quoted(first.model),
        metric=label(lookup(first.metric)),
        value=cell.text,
        interval=cell.aside,
    )


def _cautions(report: Report) -> Document:
    """The summary's cautions, after the verdict of any search that found a weak slice."""
    found = weak_slices_document(report.weak, _DIGITS)[:1] if report.weak else []
    warned = [
        Line(line.text, "caution")
        for line in found
        if isinstance(line, Line) and line.tone == "bad"
    ]
    return [*warned, *summary.caution_lines(report.summary, _MOST_CAUTIONS)]


def _metrics(report: Report) -> Section:
    models, title, lead = (
        report.summary.models,
        say("Metrics"),
        summary.interval_footnote(report.level),
    )
    grid = summary.models_grid(models, _DIGITS)
    table: Block = grid
    if len(report.summary.read.models) > 1:
        title = say("The models side by side")
        lead = joined([lead, say("Bold marks the best value, which may be luck.")], " ")
    elif (half := (len(grid.rows) + 1) // 2) > 2:  # one column would leave the page half empty
        table = Beside([grid._replace(rows=rows) for rows in (grid.rows[:half], grid.rows[half:])])
    standings = summary.leaderboard_document(report.summary.leaderboard, _DIGITS)
    return Section(title, lead, document=[*standings, table, *summary.below_models(models)])


def _comparison(result: Differences, models: SideBySide) -> Section:
    lead = methods.of_comparisons(((row.metric, row.method) for row in result.pairs), result.level)
    document: Document = [comparison_grid(result.pairs, _DIGITS)]
    if len(result.pairs) < comb(len(result.models), 2):
        hint = say(
            "Only the best model's pairs are shown, with p-values adjusted for every pair."
            " compare() gives them all."
        )
        document.append(Line(hint, "quiet"))
    document += models_left_out(result.models, models.ranking)
    return Section(say("Is the difference real?"), lead, [result], document)


def _not_drawn(drawn: Sequence[str], suited: Sequence[str], report: Report) -> Document:
    """Which models a section's charts leave out, and why."""
    lines = models_left_out(drawn, suited)
    if drawn and (unsuited := [m for m in report.summary.models.ranking if m not in suited]):
        why = say("Not drawn, lacking the scores for it: {models}.", models=listed(unsuited))
        lines.append(Line(why, "quiet"))
    return lines


def _methods(report: Report) -> Section:
    read, estimates = report.summary.read, report.summary.models.estimates
    lines = [
        say(
            "Every value is exact: nothing is sampled or binned, except where a picture is thinned"
            " for drawing."
        ),
        methods.of_intervals(((e.metric, e.method) for e in estimates), report.level),
        *read.notes,
    ]
    if report.holds_rows:
        lines.append(say("This file holds some raw rows."))
    else:
        lines.append(say("This file holds no raw rows."))
    return Section(say("Methods"), document=[Line(text) for text in lines])


def _where_it_fails(report: Report) -> Iterator[Section]:
    ranking = report.summary.models.ranking
    others = models_left_out(ranking[:1], ranking)
    of_leader = say("For {model}, the best model.", model=quoted(ranking[0])) if others else ""
    if trend := report.trend:
        lead = say(
            "Marked slices differ from the mean of the others, allowing for the number of slices."
            " The bars show the rows in each."
        )
        title = say("Does it hold over time?") if trend.kind == "time" else say("Is there a trend?")
        drawn = [trend.model or ranking[0]] if trend.groups else list(trend.lines)
        yield Section(title, lead, [trend], models_left_out(drawn, ranking))
    if by_slice := report.summary.by_slice:
        tables = [  # the chart above the table has its title already
            block._replace(title="") if isinstance(block, Grid) else block
            for block in summary.slices_document(by_slice, _DIGITS)
        ]
        charts = [report.slice_chart] if report.slice_chart else []
        yield Section(say("Does it hold in every slice?"), "", charts, tables)
    if report.gaps is not None:
        gaps = gaps_document(report.gaps, _DIGITS, False, report.level, _MOST_GAPS)
        yield Section(say("Are the gaps between slices real?"), of_leader, document=gaps + others)
    if report.weak:
        rules = weak_slices_document(report.weak, _DIGITS)
        yield Section(say("Does it fail where nobody looked?"), document=rules + others)


def _after_explorer(report: Report) -> Iterator[Section]:
    errors, ranking = report.summary.errors, report.summary.models.ranking
    if report.gains is not None:
        deciles = gains_document(report.gains, _DIGITS, True, 10, report.level, report.markers)
        title = say("How many positives do the top scores hold?")
        yield Section(title, document=deciles + models_left_out(ranking[:1], ranking))
    for evidence in report.evidence:
        omitted = _not_drawn(evidence.drawn, evidence.suited, report)
        if lead := _CALIBRATION_LEADS.get(evidence.topic):
            title, ranks = (
                say("Can the probabilities be trusted?"),
                map(ranking.index, evidence.drawn),
            )
            yield Section(title, lead, evidence.charts, omitted, list(ranks))
        else:
            tables = errors_document(errors, _DIGITS) if errors else []
            yield Section(say("Where the errors are"), "", evidence.charts, omitted + tables)
    yield from _where_it_fails(report)
    if report.worst is not None:
        omitted = models_left_out(set(report.worst["model"]), ranking)
        yield Section(say("The worst rows"), document=[grid_of(report.worst), *omitted])
    yield _methods(report)


def _explorer(report: Report, lang: str) -> dict[str, object] | None:
    if (explorer := report.explorer) is None:
        return None
    omitted = _not_drawn([slider.model for slider in explorer.sliders], explorer.suited, report)
    level = numbers.percent(report.level)
    return explorer_fields(explorer, lang) | {"document": translated(omitted, lang), "level": level}


def _chart(result: ChartData, colors: Sequence[int]) -> Chart:
    """A model keeps its colour down the page, unless two would then share one."""
    chart, by_place = chart_of(result), dict[int | None, int](enumerate(colors))
    if len({color % len(COLORS) for color in colors}) < len(colors):
        return chart
    series = [each._replace(color=by_place.get(each.color, each.color)) for each in chart.series]
    return chart._replace(series=series)


def _fields(section: Section, worded: Callable[[str], str], lang: str) -> dict[str, object]:
    return {
        "title": translate(section.title, lang),
        "lead": translate(worded(section.lead), lang),
        "charts": [picture(_chart(result, section.colors), lang) for result in section.charts],
        "document": translated(map_texts(list(section.document), worded), lang),
    }


def report_html(report: Report, title: str | None, lang: str) -> str:
    """The whole page, with its styles and script."""
    read, first = report.summary.read, [_metrics(report)]
    if report.comparison:
        first.append(_comparison(report.comparison, report.summary.models))
    typed = report.summary.models.typed_names
    clinical = clinical_wording(typed)

    def worded(text: str) -> str:
        return text_in(report.unit, clinical(text))

    def fields(section: Section) -> dict[str, object]:
        charts = [with_clinical_metric(chart, typed) for chart in section.charts]
        return _fields(section._replace(charts=charts), worded, lang)

    template = templates().get_template("report.html")
    page = template.render(
        lang=lang,
        words=lambda text: translate(text, lang),
        say=lambda text, **fields: translate(say(text, **fields), lang),
        title=title or translate(say("Model evaluation"), lang),
        facts=worded(summary.facts_of(read)),
        about=summary.about_the_task(read, report.summary.models.ranking),
        verdict=worded(_headline(report.summary.models, report.level)),
        cautions=map_texts(_cautions(report), worded),
        first=[fields(section) for section in first],
        explorer=_explorer(report, lang),
        later=[
            fields(section)
            for section in _after_explorer(report)
            if section.charts or section.document
        ],
        version=version("cutline"),
    )
    return re.sub(r"\n +", "\n", page)  # the templates' indentation only adds to its size
