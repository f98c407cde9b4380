"""The commands."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, cast

from cyclopts import App, Parameter

import cutline
from cutline.cli.options import (
    Data,
    File,
    Models,
    Output,
    Reading,
    Shared,
    Truth,
    cell_costs,
    load,
    load_values,
    number,
    run_plugins,
)
from cutline.cli.output import emit, tell, working
from cutline.errors import InputError, TooManyScores
from cutline.text import say
from cutline.views.language import translate

app = App(
    name="cutline",
    help="Evaluate models from their predictions: exactly, quickly, and down to a decision.",
    help_epilogue=(
        "Try `cutline demo`. Exit status: 0 done or gate passed, 1 gate failed or no threshold"
        " found, 2 bad input, 3 gate inconclusive."
    ),
    help_format="plaintext",
    version=cutline.__version__,
    default_parameter=Parameter(negative=(), json_dict=False, json_list=False),
    exit_on_error=False,
    print_error=False,
    suppress_keyboard_interrupt=False,
    result_action="return_value",
)

Metrics: TypeAlias = Annotated[
    list[str] | None,
    Parameter(help="A metric to show. Repeat it for several; `cutline metrics` lists them."),
]
Interval: TypeAlias = Annotated[
    str,
    Parameter(
        help=(
            "auto, none, wilson, clopper_pearson, delong or bootstrap. Metrics that it does not"
            " suit keep their default."
        )
    ),
]
Resamples: TypeAlias = Annotated[int, Parameter(help="How many, for the bootstrap.")]
Require: TypeAlias = Annotated[
    list[str] | None,
    Parameter(help="A requirement, such as 'precision>=0.9'. Repeat it for several."),
]
Html: TypeAlias = Annotated[
    Path | None, Parameter(help="Write an interactive report to this file.")
]
_POINTS_TO_PICK_FROM = 10_000
GATE_STATUS = {"pass": 0, "fail": 1, "inconclusive": 3}
SHARED, OUTPUT = Shared(), Output()
DEMO_FILE = Path(__file__).parents[1] / "data" / "diabetes_predictions.csv"


@app.command(sort_key=0)
def demo(*, html: Html = None, output: Output = OUTPUT) -> None:
    """Evaluate three models on a small file that comes with Cutline, and write a report."""
    import tempfile

    models = ["tree", "logistic", "forest"]
    html = html or Path(tempfile.mkdtemp(prefix="cutline-")) / "report.html"
    evaluate(
        str(DEMO_FILE),
        truth="progressed",
        pred=models,
        html=html,
        shared=Shared(data=Data(by=["age"]), output=output),
    )
    credit = say(
        "These are out-of-fold predictions on the diabetes data of Efron, Hastie, Johnstone and"
        " Tibshirani (2004). Next, try:"
    )
    tell(
        f"{translate(credit, output.lang)}\n  cutline choose '{DEMO_FILE}' --truth progressed"
        " --pred logistic --require 'recall>=0.9'"
    )


@app.command(sort_key=1)
def evaluate(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    metric: Metrics = None,
    interval: Interval = "auto",
    resamples: Resamples = 1_000,
    html: Html = None,
    html_rows: Annotated[
        bool, Parameter(help="Let the report hold raw rows: the worst ones.")
    ] = False,
    shared: Shared = SHARED,
) -> None:
    """Show how good each model is, side by side.

    Example: cutline evaluate predictions.csv --truth y --pred old --pred new --by region
    """
    ev = load(file, truth, pred, shared)
    output, method = shared.output, None if interval == "none" else interval
    if html is not None:
        with working(f"Writing {html}"):
            ev.report(html, metrics=metric, rows=html_rows)
    notes = ev.notes if output.format in ("csv", "json") else []
    emit(
        output,
        lambda: ev.metrics(metric, interval=method, resamples=resamples),
        lambda: ev._document(metric, output.digits, method, resamples),
        notes,
    )
    if html is not None:
        tell(translate(say("The report is at {path}", path=str(html.absolute())), output.lang))


@app.command(sort_key=2)
def thresholds(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    at: Annotated[
        list[str] | None,
        Parameter(
            help="A threshold to show, rather than every score. Repeat it for several.",
            allow_leading_hyphen=True,
        ),
    ] = None,
    metric: Metrics = None,
    points: Annotated[
        int | None, Parameter(help="Keep only about this many scores, evenly through each class.")
    ] = None,
    rows: Annotated[bool, Parameter(help="Show each row's predicted label instead.")] = False,
    shared: Shared = SHARED,
) -> None:
    """Show the counts and metrics at every threshold.

    Example: cutline thresholds predictions.csv --truth y --pred p --at 0.3 --at 0.4
    """
    from cutline.views import tables

    ev = load(file, truth, pred, shared)
    output, given = shared.output, [number(text, "--at") for text in at] if at else None
    complete = output.format == "markdown"
    if rows:
        table = ev.predictions(given)
        most = None if complete else tables.MOST_ROWS
        emit(
            output,
            lambda: table,
            lambda: tables.table_document(table, output.digits, most),
            ev.notes,
        )
    else:
        try:
            table = ev.thresholds(given, metrics=metric, points=points)
        except TooManyScores as refusal:
            if output.format != "table":
                raise
            tell(f"Note: {refusal}")  # a screen shows a selection anyway
            table = ev.thresholds(metrics=metric, points=_POINTS_TO_PICK_FROM)
        emit(
            output,
            lambda: table,
            lambda: tables.threshold_document(table, output.digits, not at, complete),
            ev.notes,
        )


@app.command(sort_key=3)
def choose(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    maximize: Annotated[str | None, Parameter(help="A metric to make as high as possible.")] = None,
    minimize: Annotated[str | None, Parameter(help="A metric to make as low as possible.")] = None,
    require: Require = None,
    cost: Annotated[
        list[str] | None,
        Parameter(help="A cell's cost, a number or a column: --cost fp=1 --cost fn=amount."),
    ] = None,
    observed: Annotated[
        bool, Parameter(help="Meet the requirements on this sample only, which promises nothing.")
    ] = False,
    shared: Shared = SHARED,
) -> int:
    """Choose a threshold, with a promise that holds on new data.

    Example: cutline choose predictions.csv --truth y --pred p --maximize recall --require 'precision>=0.9'
    """
    import polars as pl

    costs = cell_costs(cost)
    ev = load(
        file,
        truth,
        pred,
        shared,
    )
    choices = [
        ev.choose_threshold(
            maximize,
            minimize=minimize,
            require=require,
            cost=costs,
            observed=observed,
            model=model,
            slice=slice,
        )
        for model in ev.models
        for slice in (None, *ev.slices)
    ]
    emit(
        shared.output,
        lambda: pl.concat(choice.table() for choice in choices),
        lambda: [
            block
            for choice in choices
            for block in choice._document(shared.output.digits, len(choices) > 1)
        ],
        ev.notes,
    )
    return int(any(choice.threshold is None and choice.slice is None for choice in choices))


@app.command(sort_key=4)
def compare(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    metric: Metrics = None,
    method: Annotated[Literal["auto", "bootstrap"], Parameter(help="How to test.")] = "auto",
    resamples: Resamples = 1_000,
    shared: Shared = SHARED,
) -> None:
    """Say which model is better, or that the data cannot tell.

    Example: cutline compare predictions.csv --truth y --pred old --pred new --metric roc_auc
    """
    from cutline.views.verdicts import comparison_document

    ev, output = load(file, truth, pred, shared), shared.output
    table = ev.compare(metric, method=method, resamples=resamples)
    emit(
        output,
        lambda: table,
        lambda: comparison_document(
            table, shared.data.level, output.digits, output.format == "markdown"
        ),
        ev.notes,
    )


@app.command(sort_key=5)
def gate(
    file: File,
    /,
    *,
    truth: Truth = None,
    baseline: Annotated[str, Parameter(help="The column of the model in use.")],
    candidate: Annotated[str, Parameter(help="The column of the model that would replace it.")],
    metric: Annotated[
        str | None, Parameter(help="The metric to judge by; ROC AUC for scores.")
    ] = None,
    margin: Annotated[float, Parameter(help="How much worse the candidate may be.")] = 0.0,
    require: Require = None,
    shared: Shared = SHARED,
) -> int:
    """Pass or fail a new model, for CI.

    Example: cutline gate predictions.csv --truth y --baseline old --candidate new --margin 0.01 --by region
    """
    ev = load(file, truth, [baseline, candidate], shared)
    if len(ev.models) != 2:
        raise InputError(
            "--baseline and --candidate are columns of one model. For a column a class, give each a"
            " pattern such as 'old_*'."
        )
    result = ev.gate(ev.models[0], ev.models[1], metric, margin=margin, require=require)
    emit(shared.output, result.table, lambda: result._document(shared.output.digits), ev.notes)
    return GATE_STATUS[result.verdict]


@app.command(sort_key=6)
def calibration(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    show: Annotated[
        Literal["reliability", "brier", "net-benefit"],
        Parameter(help="The reliability table, the Brier score's parts, or the decision curve."),
    ] = "reliability",
    bins: Annotated[int, Parameter(help="How many equal-width bins.")] = 10,
    at: Annotated[
        list[float] | None, Parameter(help="A risk for the decision curve. Repeat it for several.")
    ] = None,
    shared: Shared = SHARED,
) -> None:
    """Check whether probabilities mean what they say.

    Example: cutline calibration predictions.csv --truth y --pred p
    """
    from cutline.views.calibration import calibration_document

    ev, output = load(file, truth, pred, shared), shared.output
    tables: dict[str, Callable[[], Any]] = {
        "reliability": lambda: ev.calibration(bins),
        "brier": ev.brier_decomposition,
        "net-benefit": lambda: ev.net_benefit(at),
    }
    table = tables[show]()
    emit(
        output,
        lambda: table,
        lambda: calibration_document(
            ev._study, table, bins, output.digits, output.format == "markdown"
        ),
        ev.notes,
    )


@app.command(sort_key=7)
def paper(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    metric: Metrics = None,
    interval: Interval = "auto",
    resamples: Resamples = 1_000,
    shared: Shared = SHARED,
) -> None:
    """Write a table for a paper, with the sentences for its methods.

    Example: cutline paper scans.csv --truth y --pred p --cluster patient --format markdown
    """
    ev, output = load(file, truth, pred, shared), shared.output
    method = None if interval == "none" else interval
    result = ev.paper_table(
        metric, interval=method, resamples=resamples, digits=output.decimals or 3
    )
    emit(
        output,
        result.table,
        result._document,
        [result.methods] * (output.format in ("csv", "json")),
    )


@app.command(sort_key=8)
def table(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    show: Annotated[
        Literal[
            "confusion",
            "classes",
            "confused",
            "scores",
            "residuals",
            "worst",
            "folds",
            "leaderboard",
            "roc",
            "pr",
            "det",
            "gain",
            "lift",
        ],
        Parameter(help="Which table."),
    ],
    metric: Metrics = None,
    normalize: Annotated[
        Literal["true", "pred", "all"] | None,
        Parameter(help="For the confusion matrix: shares of what."),
    ] = None,
    top: Annotated[int, Parameter(help="How many worst rows or confused pairs.")] = 10,
    shared: Shared = SHARED,
) -> None:
    """Show one more table: by class, by fold, the worst rows, a curve's points and others.

    Example: cutline table predictions.csv --truth species --pred 'p_*' --show classes
    """
    from cutline.views.tables import MOST_ROWS, table_document

    ev, output = load(file, truth, pred, shared), shared.output
    tables: dict[str, Callable[[], Any]] = {
        "confusion": lambda: ev.confusion(normalize),
        "classes": lambda: ev.per_class(metric),
        "confused": lambda: ev.most_confused(top),
        "scores": ev.scores_by_class,
        "residuals": ev.residuals,
        "worst": lambda: ev.worst(top),
        "folds": lambda: ev.folds(metric),
        "leaderboard": lambda: ev.leaderboard(metric),
    }
    found = tables[show]() if show in tables else ev.curve(cast(Any, show))
    most = None if output.format == "markdown" else max(MOST_ROWS, top * len(ev.models))
    emit(output, lambda: found, lambda: table_document(found, output.digits, most), ev.notes)


@app.command(sort_key=9)
def plot(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    kind: Annotated[
        str | None,
        Parameter(
            help=(
                "roc, pr, thresholds, confusion, calibration, scores, det, gain, lift, decision,"
                " compare, slices, residuals, predicted or box. A box of one --pred column needs no"
                " --truth."
            )
        ),
    ] = None,
    output: Annotated[Path, Parameter(help="The file to write: .png, .svg or .pdf.")],
    metric: Annotated[str | None, Parameter(help="The metric of a compare or slices plot.")] = None,
    lang: Annotated[Literal["en", "ko"], Parameter(help="The language.")] = "en",
    data: Data = SHARED.data,
    reading: Reading = SHARED.reading,
) -> None:
    """Draw a plot.

    Example: cutline plot predictions.csv --truth y --pred p --kind roc --output roc.png
    """
    from matplotlib import use

    from cutline.views import plots
    from cutline.views.files import check_destination, write_whole

    use("agg")
    plots.check_format(output)
    if kind == "box" and truth is None and pred and len(pred) == 1:
        values, inputs = load_values(file, pred[0], reading)
        ax = cutline.plot_box(values, label=pred[0], lang=lang)
    else:
        ev = load(file, truth, pred, Shared(data=data, reading=reading, output=Output(lang=lang)))
        ax, inputs = ev.plot(kind, metric=metric), ev._study.dataset.files
    write_whole(check_destination(output, inputs), plots.image_bytes(ax, output))


@app.command(sort_key=20)
def metrics(
    *,
    plugin: Annotated[
        list[Path] | None, Parameter(help="A Python file that registers your own metrics.")
    ] = None,
    output: Output = OUTPUT,
) -> None:
    """List every metric with its formula."""
    from cutline.views import tables

    run_plugins(plugin)
    table = cutline.list_metrics()
    shown = table.select("metric", "definition", "better", "aliases")
    emit(output, lambda: table, lambda: tables.table_document(shown, most=None))
