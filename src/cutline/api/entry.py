"""Where an evaluation begins."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypedDict

from cutline.api.evaluation import Evaluation
from cutline.api.kinds import Direction, Language, Scale, TaskName
from cutline.api.localized import localized
from cutline.arrays import ArrayLike, Floats, Label
from cutline.formulas import catalogue
from cutline.inputs.arguments import with_a_file_each
from cutline.inputs.columns import finite_numbers, to_column
from cutline.inputs.predictions import check_threshold
from cutline.inputs.rows import keep_rows
from cutline.inputs.settings import LANGUAGES, check_choice, settings
from cutline.inputs.sources import is_path
from cutline.inputs.thresholds import ThresholdOption
from cutline.studies.placement import study_of
from cutline.studies.request import Options, request
from cutline.summaries.boxes import BoxStats, box

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes


class SupportsColumns(Protocol):
    """A table whose columns can be had by name."""

    def __getitem__(self, name: str, /) -> object: ...


Path: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = "Path | Mapping[str, Path] | SupportsColumns | pl.LazyFrame"
Column: TypeAlias = ArrayLike | str  # values, or with `data` a column's name
Columns: TypeAlias = Column | Sequence[str] | Mapping[str, Column]
Bins: TypeAlias = ArrayLike | int | str  # edges, a number of equal shares, or a period


class EvaluateOptions(TypedDict, total=False):
    """The options of `evaluate` that apply to an estimator's predictions."""

    data: "Data | None"
    task: TaskName | None
    positive: Label
    classes: ArrayLike | None
    threshold: ThresholdOption
    scale: Scale | Mapping[str, Scale] | None
    direction: Direction | Mapping[str, Direction] | None
    weight: Column | None
    count: Column | None
    by: Columns | None
    bins: Bins | Mapping[str, Bins] | None
    cluster: Columns | None
    fold: Column | None
    drop_missing: bool
    ignore: Label | Iterable[Label]
    prevalence: float | None
    level: float
    seed: int
    lang: Language


@localized
def evaluate(
    truth: Columns,
    pred: Columns | Mapping[str, Columns],
    *,
    data: "Data | None" = None,
    task: TaskName | None = None,
    positive: Label = None,
    classes: ArrayLike | None = None,
    threshold: ThresholdOption = None,
    scale: Scale | Mapping[str, Scale] | None = None,
    direction: Direction | Mapping[str, Direction] | None = None,
    categories: ArrayLike | Mapping[str, ArrayLike] | None = None,
    weight: Column | None = None,
    count: Column | None = None,
    by: Columns | None = None,
    bins: Bins | Mapping[str, Bins] | None = None,
    cluster: Columns | None = None,
    fold: Column | None = None,
    query: Column | None = None,
    drop_missing: bool = False,
    ignore: Label | Iterable[Label] = None,
    prevalence: float | None = None,
    level: float = 0.95,
    seed: int = 0,
    lang: Language = "en",
    memory: int | str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    truth_file: Path | None = None,
    on: str | Sequence[str] | None = None,
) -> Evaluation:
    """Check predictions against the truth now, and compute whatever is asked of them later.

    Args:
        truth: What happened: a list, array, Series or tensor, or a column name with `data`. It
            may be one-hot, masks of any shape, or a list of labels for each row.
        pred: One model's predictions, or a dict of several. With `data`, column names. Class
            probabilities are a 2-D array, columns named after the classes, or a pattern as "p_*".
        data: A path, or a pandas, Polars, Arrow or Spark table, whose columns the others name.
            Or a dict of each model's own file, with `on`.
        task: Settles what kind of problem this is, where the values leave doubt.
        positive: The positive class. Not needed for 0/1, -1/1, true/false or yes/no.
        classes: The classes, in the order of the columns of scores, or from lowest to highest.
        threshold: A score at or above it is positive. One number, or a dict by model. For
            several labels, also a number for each: a list in their order, or a dict by label.
            A category's name or a `Choice` may stand for a number, and a failed choice is refused.
        scale: What the scores are, for all models or by model. Logits are never guessed.
        direction: "lower" if a low score means positive, for all models or by model. A score at or
            below the threshold is then positive, and none is taken for a probability.
        categories: Where scores are text, such as grades: their order, from lowest to highest, for
            all such models or by model. A column of an ordered type brings its own.
        weight: Sampling weights. Multiplying them all changes no rate.
        count: How many identical rows each row stands for.
        by: Values to slice by. Several columns, as a list of names or a dict, are crossed.
        bins: How to group the numbers or times of a `by` or `cluster` column, in a dict by its
            name: edges such as [18, 40, 65], a number of equal shares, or "hour", "day", "week",
            "month", "quarter" or "year". With only one such column, the dict may be left out.
        cluster: An id that related rows share, such as a patient's, or a time with `bins`.
            Intervals and tests allow for it. Several columns mean their combination.
        fold: The cross-validation fold that each row was predicted in.
        query: The query, or user, that each row is an item for. The truth is then its relevance,
            and each model's scores rank the items. Minus infinity means "not retrieved".
        drop_missing: Drop rows with a missing value, for all models, rather than refuse them.
        ignore: A true label, or a list of them, whose rows are left out and counted, such as -100.
        prevalence: The share of positives where the model will be used, if these rows were sampled
            at another. Every result is as it would be there, and intervals take it as known.
        level: The confidence level of intervals, verdicts and promises.
        seed: The seed of all resampling.
        lang: The language of screens, plots, reports, warnings and refusals. Tables stay English.
        memory: How much a file's rows may take, such as "500MB", before they go to the disk. By
            default, half of what is available. On Spark, how much each task may take.
        encoding: A text file's encoding, where it is not UTF-8, UTF-16 or CP949.
        separator: A text file's separator, where the header leaves doubt.
        decimal: A text file's decimal mark, where its numbers leave doubt.
        sheet: A workbook's sheet.
        truth_file: A second file, which holds the truth.
        on: The id column, or columns, that join the models' files and `truth_file`.

    Returns:
        An `Evaluation`. Print it for a summary, or ask it for metrics, comparisons and plots.

    Raises:
        InputError: The input cannot be evaluated. The message names the place and the fix.

    Example:
        >>> import cutline
        >>> ev = cutline.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
        >>> ev.metric("roc_auc").value
        0.75
    """
    checked = settings(level, seed, lang, prevalence)
    design = {"weight": weight, "count": count, "cluster": cluster, "fold": fold}
    if query is not None:
        design["query"], task = query, task or "ranking"
    reading = {
        "encoding": encoding,
        "separator": separator,
        "decimal": decimal,
        "sheet": sheet,
        "truth_file": truth_file,
        "on": on,
    }
    reading = {name: value for name, value in reading.items() if value is not None}
    options = Options(
        task, positive, classes, threshold, scale, drop_missing, ignore, direction, categories
    ).checked()
    models, table, joining = with_a_file_each(pred, data, reading)
    requested = request(truth, models, by, design, options, table, joining, bins)
    study = study_of(requested, table, joining, checked, memory)
    if is_path(data) and "explorer" in study.task.report:
        from cutline.api.command import command_of

        study.command = command_of(requested, data, reading, pred, bins)
    return Evaluation(study)


def _numbers(values: ArrayLike) -> Floats:
    return finite_numbers(keep_rows({"values": to_column(values, "values")}).columns["values"])


@localized
def box_stats(values: ArrayLike, *, fence: float = 1.5, lang: Language = "en") -> BoxStats:
    """What a box plot shows of some numbers.

    Args:
        values: Finite numbers, in a list, array or Series.
        fence: How many interquartile ranges beyond the quartiles the fences lie.
        lang: The language that the result prints in.

    Returns:
        The quartiles, fences, whiskers and outliers.

    Example:
        >>> import cutline
        >>> cutline.box_stats([1, 2, 3, 4, 100]).median
        3.0
    """
    from cutline.api.boxes import KoreanBoxStats

    check_choice("lang", lang, LANGUAGES)
    stats = box(_numbers(values), fence=abs(check_threshold(fence, "fence")))
    return KoreanBoxStats(**vars(stats)) if lang == "ko" else stats


@localized
def plot_box(
    values: ArrayLike,
    *,
    ax: "Axes | None" = None,
    label: str = "",
    lang: Language = "en",
    size: float | tuple[float, float] | None = None,
) -> "Axes":
    """A box plot of some numbers, with its quartiles, fences and outliers written out.

    Args:
        values: Finite numbers, in a list, array or Series.
        ax: The Matplotlib axes to draw on. By default, those of a new figure.
        label: What the numbers are.
        lang: The language of the plot's words.
        size: A new figure's width in inches, or its width and height.

    Returns:
        The axes.
    """
    from cutline.views.charts.values import plain_box_chart
    from cutline.views.render.plots import draw

    check_choice("lang", lang, LANGUAGES)
    numbers = _numbers(values)
    return draw([plain_box_chart(box(numbers), numbers, label)], ax, lang, size)


def plot_fonts() -> list[str]:
    """The font families of Cutline's plots, for figures of your own that hold Hangul.

    Returns:
        Names in order of preference, as Matplotlib's `font.family` takes them.
    """
    from cutline.views.render.fonts import families

    return families()


def list_metrics(*, lang: Language = "en") -> "pl.DataFrame":
    """Every metric, your own included.

    Args:
        lang: The language of the definitions. With "ko", the aliases begin with the Korean name.

    Returns:
        A row for each: its name, aliases, definition, better direction, range and tasks, the
        summary that it reads, and when it is undefined.
    """
    import polars as pl

    from cutline.views.language import names_in, translate_message

    check_choice("lang", lang, LANGUAGES)
    return pl.DataFrame(
        {
            "metric": metric.name,
            "aliases": ", ".join(names_in(metric, lang)),
            "definition": translate_message(metric.definition, lang),
            "better": metric.direction,
            "minimum": float(metric.range[0]),
            "maximum": float(metric.range[1]),
            "tasks": ", ".join(metric.tasks),
            "reads": metric.reads.value,
            "undefined": translate_message(metric.undefined, lang) or None,
        }
        for metric in catalogue()
    )
