"""The commands that describe models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

from cyclopts import Parameter

import cutline
from cutline.api.kinds import BinStrategy, CalibrationTable, DetailTable
from cutline.cli.by_model import number_or_name
from cutline.cli.figures import Band, Dpi, Size, inches
from cutline.cli.options import (
    OUTPUT,
    SHARED,
    Data,
    File,
    Html,
    Interval,
    Metrics,
    Models,
    Reading,
    Resamples,
    Shared,
    Truth,
    interval_method,
    load,
    run_plugins,
    table_bins,
)
from cutline.cli.output import Output, emit, show_table, tell, working
from cutline.cli.whole import WHOLE
from cutline.text import say

if TYPE_CHECKING:
    from cutline.results.charts import PlotKind

DEMO_FILE = Path(__file__).parents[2] / "data" / "diabetes_predictions.csv"


def demo(*, html: Html = None, output: Output = OUTPUT) -> None:
    """Evaluate three models on a small file that comes with Cutline, and write a report."""
    import tempfile

    models = ["tree", "logistic", "forest"]
    html = html or Path(tempfile.mkdtemp(prefix="cutline-")) / "report.html"
    evaluate(
        [str(DEMO_FILE)],
        truth="progressed",
        pred=models,
        html=html,
        shared=Shared(data=Data(by=["age"]), output=output),
    )
    credit = say(
        "These are out-of-fold predictions on the diabetes data of Efron, Hastie, Johnstone and"
        " Tibshirani (2004). Next, try:"
    )
    tell(credit, output.lang)
    tell(
        f'  cutline choose "{DEMO_FILE}" --truth progressed --pred logistic --require "recall>=0.9"'
    )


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
    show_summary(ev, shared.output, metric, interval, resamples, html, html_rows)


def show_summary(
    ev: "cutline.Evaluation",
    output: Output,
    metric: list[str] | None,
    interval: str,
    resamples: int,
    html: Path | None,
    html_rows: bool = False,
) -> None:
    """Write the models side by side, and the report if a path is given."""
    method = interval_method(interval)
    if html is not None:
        with working(f"Writing {html}"):
            ev.report(html, metrics=metric, rows=html_rows)
    screen = ev.show("evaluate", metric, interval=method, resamples=resamples, digits=output.digits)
    notes = ev.notes if output.for_programs else []  # the screen holds them
    # The cautions take further passes over the rows, which a call for bare values is spared.
    emit(output, screen, notes, cautioned=metric is None and method is not None)
    if html is not None:
        tell(say("The report is at {path}", path=str(html.absolute())), output.lang)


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
        int | None,
        WHOLE,
        Parameter(help="Keep only about this many scores, evenly through each class."),
    ] = None,
    rows: Annotated[bool, Parameter(help="Show each row's predicted label instead.")] = False,
    shared: Shared = SHARED,
) -> None:
    """Show the counts and metrics at every threshold.

    Example: cutline thresholds predictions.csv --truth y --pred p --at 0.3 --at 0.4
    """
    ev = load(file, truth, pred, shared)
    chosen = list(map(number_or_name, at)) if at else ...
    if rows:
        show_table(ev, shared.output, "predictions", chosen)
    else:
        show_table(ev, shared.output, "thresholds", chosen, metrics=metric, points=points)


def calibration(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    show: Annotated[
        CalibrationTable,
        Parameter(help="Bins, a smooth curve, the Brier score's parts, or net benefit."),
    ] = "reliability",
    strategy: Annotated[
        BinStrategy, Parameter(help="Bins of equal width, or of equal shares of the rows.")
    ] = "uniform",
    at: Annotated[
        list[float] | None, Parameter(help="A risk for the decision curve. Repeat it for several.")
    ] = None,
    shared: Shared = SHARED,
) -> None:
    """Check whether probabilities mean what they say.

    Here a bare number, as in --bins 20, is how many bins of probability to show: 10 by default.

    Example: cutline calibration predictions.csv --truth y --pred p
    """
    bins, shared = table_bins(shared)
    options: dict[str, dict[str, object]] = {
        "reliability": {"bins": bins, "strategy": strategy},
        "net-benefit": {"at": at or ...},
    }
    show_table(load(file, truth, pred, shared), shared.output, show, **options.get(show, {}))


def table(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    show: Annotated[DetailTable, Parameter(help="Which table.")],
    metric: Metrics = None,
    normalize: Annotated[
        Literal["true", "pred", "all"] | None,
        Parameter(help="For the confusion matrix: shares of what."),
    ] = None,
    top: Annotated[int, WHOLE, Parameter(help="How many worst rows or confused pairs.")] = 10,
    shared: Shared = SHARED,
) -> None:
    """Show one more table: by class, by fold, the worst rows, a curve's points and others.

    Example: cutline table predictions.csv --truth species --pred "p_*" --show classes
    """
    arguments: dict[str, list[object]] = {
        "confusion": [normalize],
        **{name: [metric] for name in ("classes", "folds", "leaderboard")},
        **{name: [top] for name in ("confused", "worst")},
    }
    show_table(load(file, truth, pred, shared), shared.output, show, *arguments.get(show, []))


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
                " compare, slices, trend, residuals, predicted or box. A box of one --pred column"
                " needs no --truth."
            )
        ),
    ] = None,
    output: Annotated[Path, Parameter(help="The file to write: .png, .tiff, .svg or .pdf.")],
    metric: Annotated[
        str | None, Parameter(help="The metric of a compare, slices or trend plot.")
    ] = None,
    band: Band = None,
    interval: Annotated[
        str,
        Parameter(help="For the AUC in the roc plot's legend: auto, none, delong or bootstrap."),
    ] = "auto",
    size: Size = None,
    dpi: Dpi = 300,
    lang: Annotated[Literal["en", "ko"], Parameter(help="The language.")] = "en",
    data: Data = SHARED.data,
    reading: Reading = SHARED.reading,
) -> None:
    """Draw a plot.

    Example: cutline plot predictions.csv --truth y --pred p --kind roc --output roc.png
    """
    from matplotlib import use

    from cutline.api.columns import read_numbers
    from cutline.views.render import figure
    from cutline.views.render.files import check_destination, write_whole

    use("agg")
    figure.check_file(output, dpi)
    sides = inches(size)
    if kind == "box" and truth is None and pred and len(pred) == len(file) == 1:
        values, inputs = read_numbers(file[0], pred[0], reading.file_options())
        ax = cutline.plot_box(values, label=pred[0], lang=lang, size=sides)
    else:
        ev = load(file, truth, pred, Shared(data=data, reading=reading, output=Output(lang=lang)))
        method = interval_method(interval)
        ax = ev.plot(cast("PlotKind", kind), metric=metric, band=band, interval=method, size=sides)
        inputs = ev.files
    write_whole(check_destination(output, inputs), figure.image_bytes(ax, output, dpi))


def metrics(
    *,
    plugin: Annotated[
        list[Path] | None, Parameter(help="A Python file that registers your own metrics.")
    ] = None,
    output: Output = OUTPUT,
) -> None:
    """List every metric with its formula."""
    from cutline.api.screens import metric_list

    run_plugins(plugin)
    table = cutline.list_metrics(lang="en" if output.for_programs else output.lang)
    emit(output, metric_list(table, output.lang))
