"""The commands."""

from pathlib import Path
from typing import Annotated, TypeAlias

from cyclopts import App, Parameter

import cutline
from cutline.cli.options import File, Models, Output, Shared, Truth, load, number, run_plugins
from cutline.cli.output import emit, tell

app = App(
    name="cutline",
    help="Evaluate models from their predictions: exactly, quickly, and down to a decision.",
    help_epilogue="Try `cutline demo`. Exit status: 0 done, 2 bad input.",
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
SHARED, OUTPUT = Shared(), Output()
DEMO_FILE = Path(__file__).parents[1] / "data" / "diabetes_predictions.csv"


@app.command(sort_key=0)
def demo(*, output: Output = OUTPUT) -> None:
    """Evaluate three models on a small file that comes with Cutline."""
    models = ["tree", "logistic", "forest"]
    evaluate(str(DEMO_FILE), truth="progressed", pred=models, shared=Shared(output=output))
    options = " ".join(f"--pred {model}" for model in models)
    tell(
        "\nOut-of-fold predictions on the diabetes data of Efron, Hastie, Johnstone and Tibshirani"
        f" (2004).\nNext, slice them by age:\n  cutline evaluate '{DEMO_FILE}' --truth progressed"
        f" {options} --by age"
    )


@app.command(sort_key=1)
def evaluate(
    file: File,
    /,
    *,
    truth: Truth = None,
    pred: Models = None,
    metric: Metrics = None,
    shared: Shared = SHARED,
) -> None:
    """Show how good each model is, side by side.

    Example: cutline evaluate predictions.csv --truth y --pred old --pred new --by region
    """
    ev = load(file, truth, pred, shared)
    output = shared.output
    notes = ev.notes if output.format in ("csv", "json") else []
    emit(output, lambda: ev.metrics(metric), lambda: ev._document(metric, output.digits), notes)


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
        table = ev.thresholds(given, metrics=metric)
        emit(
            output,
            lambda: table,
            lambda: tables.threshold_document(table, output.digits, not at, complete),
            ev.notes,
        )


@app.command(sort_key=9)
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
