"""Each table of an evaluation as a screen: which method makes it, and which view lays it out."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from cutline.analysis import selection
from cutline.api.kinds import CurveKind
from cutline.api.shown import Screen
from cutline.errors import InputError, TooManyScores, listing, warn
from cutline.inputs.settings import check_choice, check_whole
from cutline.studies.study import EVERY, Study
from cutline.text import say, some
from cutline.views.content.clinical import with_clinical_labels
from cutline.views.content.document import Document, Line
from cutline.views.content.units import document_in

if TYPE_CHECKING:
    import polars as pl

_POINTS_TO_PICK_FROM = 10_000
_METRIC_OPTIONS = ("names", "metric", "metrics", "maximize", "minimize")


class _Call(NamedTuple):
    """A call of one of an evaluation's methods, with its defaults filled in."""

    study: Study
    method: Callable[..., Any]
    options: dict[str, Any]
    digits: int

    def run(self, **changed: object) -> Any:
        return self.method(**self.options | changed)

    def screen(self, view: Callable[["pl.DataFrame", int, bool], Document]) -> Screen:
        table = self.run()
        return Screen(table.clone, partial(view, table, self.digits), self.study.settings.lang)


def _verdict(make: Callable[[_Call], Screen], of_slices: bool = False) -> Callable[[_Call], Screen]:
    """A screen of tests, followed by any caution on what they assume of the rows."""

    def cautioned(call: _Call) -> Screen:
        from cutline.analysis.cautions import of_design
        from cutline.views.content.cautions import with_cautions

        screen = make(call)
        return Screen(
            screen.table,
            lambda whole: with_cautions(screen._compose(whole), of_design(call.study, of_slices)),
            call.study.settings.lang,
        )

    return cautioned


def _rows(call: _Call) -> Screen:
    from cutline.views.content import tables

    wanted = check_whole("n", call.options.get("n", 1), 1, 10**9) * len(call.study.models)
    return call.screen(partial(tables.table_document, most=max(tables.MOST_ROWS, wanted)))


def _scores(call: _Call) -> Screen:
    from cutline.analysis.cut_offs import markers_of

    screen, markers = _rows(call), markers_of(call.study)
    keys = [
        Line(
            say(
                "The scores of {model} are the ranks of its categories: {ranks}.",
                model=model,
                ranks=some([f"{rank} = {name}" for rank, name in enumerate(categories, 1)], 20),
            ),
            "quiet",
        )
        for model, _ in call.study.parts(call.options["model"], None)
        if (categories := markers[model].categories)
    ]
    return replace(screen, _compose=lambda whole: [*screen._compose(whole), *keys])


def _classes(call: _Call) -> Screen:
    from cutline.analysis.tables.estimates import class_notes
    from cutline.views.content.tables import table_document

    def view(table: "pl.DataFrame", digits: int, whole: bool) -> Document:
        options = (call.options[name] for name in ("names", "interval", "resamples"))
        return table_document(table, digits, whole, notes=class_notes(call.study, table, *options))

    return call.screen(view)


def _predictions(call: _Call) -> Screen:
    from cutline.views.content.predictions import predictions_document

    return call.screen(predictions_document)


def _leaderboard(call: _Call) -> Screen:
    from cutline.results.comparison import Standing
    from cutline.views.content.leaderboard import standings_document
    from cutline.views.content.summary import interval_footnote

    def view(table: "pl.DataFrame", digits: int, whole: bool) -> Document:
        document = standings_document([Standing(*row) for row in table.rows()], digits, whole)
        return [*document, Line(interval_footnote(call.study.settings.level), "quiet")]

    return call.screen(view)


def _curve(call: _Call) -> Screen:
    from cutline.views.content import tables

    return call.screen(tables.curve_document)


def _summary(call: _Call) -> Screen:
    study, options = call.study, call.options
    if options["model"] is not None or options["slice"] is not EVERY:
        return _rows(call)
    if options["names"] is not None:
        options["names"] = selection.listed_names(study, options["names"])
        selection.named(options["names"])  # a wrong name is refused now, not when it is printed
    # The table has every slice and the screen has cautions, so each waits until it is wanted.

    @cache
    def document() -> Document:
        from cutline.analysis.tables.summary import summary
        from cutline.views.content.summary import summary_document

        result = summary(study, options["names"], options["interval"], options["resamples"])
        return summary_document(result, call.digits)

    return Screen(call.run, lambda _: document(), study.settings.lang)


def _thresholds(call: _Call) -> Screen:
    from cutline.views.content import tables

    view = partial(tables.threshold_document, every_score=call.options["at"] is ...)
    try:
        return call.screen(view)
    except TooManyScores as error:
        refusal = error

    def selected(whole: bool) -> Document:
        if whole:
            raise refusal
        warn(str(refusal))
        return view(call.run(points=_POINTS_TO_PICK_FROM), call.digits, False)

    return Screen(call.run, selected, call.study.settings.lang)


def _comparison(call: _Call) -> Screen:
    from cutline.analysis.cut_offs import markers_of
    from cutline.analysis.tables import summary
    from cutline.results.comparison import Difference
    from cutline.views.content import verdicts

    if call.options["cost"] is not None:
        from cutline.views.content.costs import cost_document

        level, markers = call.study.settings.level, markers_of(call.study)
        return call.screen(partial(cost_document, level=level, markers=markers))
    study, table = call.study, call.run()
    comparison = summary.comparison(study, [Difference(*row) for row in table.rows()])
    view = partial(verdicts.comparison_document, comparison, call.digits)
    return Screen(table.clone, view, study.settings.lang)


def _reliability(call: _Call) -> Screen:
    from cutline.analysis.tables import summary
    from cutline.views.content import calibration

    options = call.options
    overall = cache(partial(summary.calibration, call.study, options["model"], options["bins"]))
    return call.screen(lambda *layout: calibration.reliability_document(overall(), *layout))


def _net_benefit(call: _Call) -> Screen:
    from cutline.views.content import calibration

    return call.screen(calibration.net_benefit_document)


def _paper(call: _Call) -> Screen:
    paper = call.run()
    return Screen(paper.table, lambda _: paper._document(), call.study.settings.lang)


def _gaps(call: _Call) -> Screen:
    from cutline.views.content.gaps import gaps_document

    return call.screen(partial(gaps_document, level=call.study.settings.level))


def _gains(call: _Call) -> Screen:
    from cutline.analysis.cut_offs import markers_of
    from cutline.views.content.gains import gains_document

    bins, level, markers = call.options["bins"], call.study.settings.level, markers_of(call.study)
    return call.screen(partial(gains_document, bins=bins, level=level, markers=markers))


def _weak_slices(call: _Call) -> Screen:
    from cutline.analysis.slices import weak
    from cutline.views.content.weak import weak_slices_document

    result = weak.weak_slices(call.study, **call.options)
    document = weak_slices_document(result, call.digits)
    return Screen(partial(weak.table_of, result), lambda _: document, call.study.settings.lang)


def _result(call: _Call) -> Screen:
    screen: Screen = call.run().show(call.digits)
    return screen


# The command line's name for each table: the method of Evaluation behind it, and its screen.
SCREENS: dict[str, tuple[str, Callable[[_Call], Screen]]] = {
    "evaluate": ("metrics", _summary),
    "metrics": ("metrics", _summary),
    "thresholds": ("thresholds", _thresholds),
    "gains": ("gains", _gains),
    "predictions": ("predictions", _predictions),
    "choose": ("choose_threshold", _verdict(_result)),
    "abstain": ("choose_abstention", _verdict(_result)),
    "compare": ("compare", _verdict(_comparison)),
    "gate": ("gate", _result),
    "gaps": ("gaps", _verdict(_gaps, of_slices=True)),
    "weak_slices": ("weak_slices", _verdict(_weak_slices)),
    "calibration": ("calibration", _reliability),
    "reliability": ("calibration", _reliability),
    "smooth": ("calibration_curve", _curve),
    "calibrate": ("calibrate", _result),
    "brier": ("brier_decomposition", _rows),
    "net-benefit": ("net_benefit", _net_benefit),
    "paper": ("paper_table", _paper),
    "confusion": ("confusion", _rows),
    "classes": ("per_class", _classes),
    "confused": ("most_confused", _rows),
    "scores": ("scores_by_class", _scores),
    "residuals": ("residuals", _rows),
    "worst": ("worst", _rows),
    "folds": ("folds", _rows),
    "leaderboard": ("leaderboard", _verdict(_leaderboard)),
    **dict.fromkeys(get_args(CurveKind), ("curve", _curve)),
}


def _typed(study: Study, options: Mapping[str, Any]) -> frozenset[str]:
    """The metrics as the call named them, under whichever option its method has for that."""
    names = next((options[key] for key in _METRIC_OPTIONS if options.get(key) is not None), None)
    return selection.typed_names(selection.listed_names(study, names))


def screen_of(
    evaluation: object,
    study: Study,
    name: str,
    digits: int | None,
    arguments: tuple[object, ...],
    options: dict[str, object],
) -> Screen:
    """The work of `Evaluation.show`, which documents the arguments."""
    check_choice("table", name, SCREENS)
    method_name, make = SCREENS[name]
    method = getattr(evaluation, method_name)
    if method_name == "curve":
        method = partial(method, name)
    signature = inspect.signature(method)
    try:
        bound = signature.bind(*arguments, **options)
    except TypeError as error:
        raise InputError(
            "show({name!r}) {error}. Its options are {parameters}.",
            name=name,
            error=error,
            parameters=listing(signature.parameters, 20),
        ) from None
    bound.apply_defaults()
    usual = bound.arguments.get("digits", 4)  # a paper's table has a default of its own
    digits = check_whole("digits", usual if digits is None else digits, 1, 15)
    if "digits" in bound.arguments:
        bound.arguments["digits"] = digits
    screen = make(_Call(study, method, bound.arguments, digits))
    return replace(
        screen,
        _compose=lambda whole: document_in(
            study.task.unit,
            with_clinical_labels(screen._compose(whole), _typed(study, bound.arguments)),
        ),
    )


def metric_list(table: "pl.DataFrame", lang: str) -> Screen:
    """The screen for `list_metrics`."""
    from cutline.views.content import tables

    shown = table.select("metric", "definition", "better", "aliases")
    return Screen(table.clone, lambda _: [tables.grid_of(shown)], lang)
