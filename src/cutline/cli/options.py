"""Options that several commands share, and how they become an evaluation."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias, cast

from cyclopts import Parameter

import cutline
from cutline.api.kinds import IntervalMethod, TaskName
from cutline.cli.by_model import categories_of, for_models, number_or_name, thresholds_of
from cutline.cli.output import COLUMNS, READING, Output, working
from cutline.cli.whole import WHOLE
from cutline.errors import InputError, listing, quote
from cutline.text import say

if TYPE_CHECKING:
    from cutline import Evaluation

File: TypeAlias = Annotated[
    list[str],
    Parameter(
        help=(
            "The predictions: CSV, TSV, Parquet, Arrow, JSON Lines or xlsx; a glob or folder of"
            " parts; or - for standard input. With --on, a file for each model, as old=a.csv"
            " new=b.csv."
        ),
    ),
]
Truth: TypeAlias = Annotated[
    str | None, Parameter(help='The column of what happened; "is_*" for several labels.')
]
Models: TypeAlias = Annotated[
    list[str] | None,
    Parameter(
        help=(
            "A model's column of predictions. Repeat it for several models, or for each class's"
            ' probability; "p_*" takes the columns of one model by pattern.'
        )
    ),
]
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
Resamples: TypeAlias = Annotated[int, WHOLE, Parameter(help="How many, for the bootstrap.")]
Require: TypeAlias = Annotated[
    list[str] | None,
    Parameter(help='A requirement, such as "precision>=0.9". Repeat it for several.'),
]
Html: TypeAlias = Annotated[
    Path | None, Parameter(help="Write an interactive report to this file.")
]


@Parameter(name="*", group=COLUMNS)
@dataclass(frozen=True, kw_only=True)
class Data:
    positive: Annotated[
        str | None,
        Parameter(help="The positive class. Not needed for 0/1, -1/1, true/false or yes/no."),
    ] = None
    threshold: Annotated[
        list[str] | None,
        Parameter(
            help=(
                "A score at or above it is positive; 0.5 for probabilities. MODEL=0.3 sets one"
                " model's, and LABEL=0.3 one label's. For ordered categories, name one."
            ),
            allow_leading_hyphen=True,
        ),
    ] = None
    scale: Annotated[
        list[str] | None,
        Parameter(
            help=(
                "What the scores are: probability, logit or score. Logits are never guessed."
                " MODEL=logit sets one model's."
            )
        ),
    ] = None
    task: Annotated[
        TaskName | None,
        Parameter(help="The kind of problem, where the values leave doubt."),
    ] = None
    direction: Annotated[
        list[str] | None,
        Parameter(
            help=(
                "lower, if low scores mean positive or, with no truth, are better. By default,"
                " higher. MODEL=lower sets one model's."
            )
        ),
    ] = None
    categories: Annotated[
        list[str] | None,
        Parameter(
            help=(
                "For scores that are text: their order from lowest to highest, as none,mild,severe."
                " MODEL=none,mild,severe sets one model's."
            ),
            allow_leading_hyphen=True,
        ),
    ] = None
    audited: Annotated[
        list[str] | None,
        Parameter(
            help=(
                "For a judge's scores: a column of people's scores of a random few rows, which"
                " correct the mean. MODEL=COLUMN gives each model its own."
            )
        ),
    ] = None
    classes: Annotated[
        str | None,
        Parameter(
            help=(
                "The classes, with commas between: in the order of the --pred columns, or from"
                " lowest to highest."
            )
        ),
    ] = None
    by: Annotated[
        list[str] | None, Parameter(help="A column to slice by. Repeat it to cross columns.")
    ] = None
    bins: Annotated[
        list[str] | None,
        Parameter(
            help=(
                "Group a --by or --cluster column by edges, equal shares or a period: age=18,40,65"
                " or age=4 or time=week (hour, day, week, month, quarter, year)."
            ),
            allow_leading_hyphen=True,
        ),
    ] = None
    weight: Annotated[str | None, Parameter(help="A column of sampling weights.")] = None
    count: Annotated[
        str | None, Parameter(help="A column of how many identical rows each row stands for.")
    ] = None
    cluster: Annotated[
        list[str] | None,
        Parameter(
            help=(
                "An id column that related rows share, such as the patient's, or a time with"
                " --bins. Repeat it for the combination of several."
            )
        ),
    ] = None
    fold: Annotated[
        str | None,
        Parameter(help="A column of the cross-validation fold that each row was predicted in."),
    ] = None
    query: Annotated[
        str | None,
        Parameter(
            help="A column of the query that each row is an item for. Scores rank its items."
        ),
    ] = None
    prevalence: Annotated[
        float | None,
        Parameter(help="The share of positives in real use, such as 0.02. Results are for it."),
    ] = None
    level: Annotated[float, Parameter(help="The confidence level.")] = 0.95
    seed: Annotated[int, WHOLE, Parameter(help="The seed of all resampling.")] = 0
    drop_missing: Annotated[
        bool, Parameter(help="Drop rows with a missing value rather than refuse them.")
    ] = False
    ignore: Annotated[
        list[str] | None,
        Parameter(
            help="A true label whose rows are left out, such as -100. Repeat it for several.",
            allow_leading_hyphen=True,
        ),
    ] = None
    plugin: Annotated[
        list[Path] | None,
        Parameter(help="A Python file to run first, which registers your own metrics or losses."),
    ] = None


@Parameter(name="*", group=READING)
@dataclass(frozen=True, kw_only=True)
class Decoding:
    encoding: Annotated[
        str | None, Parameter(help="The encoding, if not UTF-8, UTF-16 or CP949.")
    ] = None
    separator: Annotated[
        str | None, Parameter(help="The separator, where the header leaves doubt.")
    ] = None
    decimal: Annotated[
        str | None, Parameter(help="The decimal mark, where the numbers leave doubt.")
    ] = None

    def file_options(self) -> dict[str, str]:
        """Those that were given, but for the memory budget."""
        options = asdict(self) | {"memory": None}
        return {name: value for name, value in options.items() if value is not None}


@Parameter(name="*", group=READING)
@dataclass(frozen=True, kw_only=True)
class Reading(Decoding):
    sheet: Annotated[str | None, Parameter(help="A workbook's sheet.")] = None
    truth_file: Annotated[str | None, Parameter(help="A second file, which holds the truth.")] = (
        None
    )
    on: Annotated[
        list[str] | None,
        Parameter(help="The id column that joins the files. Repeat it for a compound id."),
    ] = None
    memory: Annotated[
        str | None,
        Parameter(help="How much the rows may take, such as 500MB, before they go to the disk."),
    ] = None


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Shared:
    data: Data = field(default_factory=Data)
    reading: Reading = field(default_factory=Reading)
    output: Output = field(default_factory=Output)


SHARED, OUTPUT = Shared(), Output()


def number(text: str, option: str) -> float:
    if isinstance(value := number_or_name(text), str):
        raise InputError("{option} takes a number, not {text}.", option=option, text=quote(text))
    return value


def interval_method(text: str) -> IntervalMethod | None:
    """What --interval names. The evaluation checks that there is such a method."""
    return None if text == "none" else cast(IntervalMethod, text)


def named_numbers(texts: list[str], option: str, example: str) -> dict[str, float]:
    """From 0.5 and new=0.3 to a number for each name. The one for all the rest is under ""."""
    pairs = [text.rpartition("=") for text in texts]
    numbers = {name: number(value, option) for name, _, value in pairs}
    if len(numbers) < len(pairs):
        raise InputError(
            "{option} was given twice. For one {example}.", option=option, example=say(example)
        )
    return numbers


def parse_bins(texts: list[str]) -> object:
    """From age=18,40,65, age=4 and time=week to edges, a number of shares and a period."""

    def read(text: str) -> object:
        if text[:1].isalpha():
            return text
        if text.isascii() and text.isdigit():
            return int(text)
        edges = [edge.strip() for edge in text.removesuffix(",").split(",")]
        if sum(map(edges[0].count, "-/.")) >= 2 and edges[0][:4].isdigit():
            return edges  # times
        return [number(edge, "--bins") for edge in edges]

    by_name = {name: read(value) for name, _, value in (text.rpartition("=") for text in texts)}
    if len(by_name) < len(texts) or ("" in by_name and len(texts) > 1):
        raise InputError("--bins takes each column once, as age=18,40,65 or time=week.")
    return by_name.get("", by_name or None)


def table_bins(shared: Shared) -> tuple[int, Shared]:
    """For a table of bins: how many, from a bare --bins 20, and the options with the other --bins."""
    texts = shared.data.bins or []
    counts = [text for text in texts if text.removeprefix("-").isdecimal()]
    if len(counts) > 1:
        raise InputError("--bins takes each column once, as age=18,40,65 or time=week.")
    grouping = [text for text in texts if text not in counts]
    return int(counts[0]) if counts else 10, replace(
        shared, data=replace(shared.data, bins=grouping)
    )


def cell_costs(texts: list[str] | None) -> dict[str, float | str] | None:
    """From fp=1 and fn=amount to a number and a column's name."""
    costs: dict[str, float | str] = {}
    for text in texts or []:
        cell, _, cost = text.partition("=")
        if not cost or cell in costs:
            raise InputError(
                "--cost takes each cell once, as fp=1 or fn=amount, not {text}.", text=quote(text)
            )
        try:
            costs[cell] = float(cost)
        except ValueError:
            costs[cell] = cost
    return costs or None


def run_plugins(paths: list[Path] | None) -> None:
    import runpy

    for path in paths or []:
        if not path.is_file():
            raise InputError("--plugin names {path}, which is not a file.", path=quote(str(path)))
        runpy.run_path(str(path))


def data_of(files: list[str], reading: Reading, needs_id: bool = True) -> str | dict[str, str]:
    """The one file, or each model's own: named as in old=a.csv, or else after its path."""
    if len(files) == 1:
        return files[0]
    if needs_id and not reading.on:
        raise InputError(
            "There are {n_files} files: {files}. If each holds a model, pass --on with the id "
            'column. If they are parts of one table, quote a glob such as "*.csv".',
            n_files=len(files),
            files=listing(files, 3),
        )
    from cutline.api.columns import model_names

    by_model = {}
    for name, file in zip(model_names(files), files, strict=True):
        if "=" in file and not Path(file).exists():
            name, file = file.split("=", 1)
        by_model[name] = file
    if len(by_model) < len(files):
        raise InputError("Give each model one file and its own name, as old=a.csv new=b.csv.")
    return by_model


def _audits(texts: list[str]) -> str | dict[str, str]:
    """One column, or each model's by name, since commands put their models in different orders."""
    if len(texts) == 1 and "=" not in texts[0]:
        return texts[0]
    columns = dict(text.split("=", 1) for text in texts if "=" in text)
    if len(columns) < len(texts):
        raise InputError("Give each model its own column once, as --audited MODEL=COLUMN.")
    return columns


def _load_scores(
    files: list[str], truth: str | None, models: list[str] | None, shared: Shared
) -> "Evaluation":
    from inspect import signature

    options = {"truth": truth, **asdict(shared.data), **asdict(shared.reading), "task": None}
    run_plugins(options.pop("plugin"))
    options["bins"] = parse_bins(shared.data.bins or [])
    options["direction"] = for_models(shared.data.direction, "--direction", "lower")
    options["audited"] = shared.data.audited and _audits(shared.data.audited)
    options = {name: value for name, value in options.items() if value is not None}
    if stray := sorted(options.keys() - signature(cutline.evaluate_scores).parameters.keys()):
        option = stray[0].replace("_", "-")
        raise InputError(
            "--{option} does not apply to scores with no truth. Leave it out.", option=option
        )
    data = data_of(files, shared.reading, needs_id=False)
    scores = models[0] if models and len(models) == 1 else models
    with working(f"Reading {files[0]}"):
        return cutline.evaluate_scores(scores, data=data, lang=shared.output.lang, **options)


def load(
    files: list[str], truth: str | None, models: list[str] | None, shared: Shared
) -> "Evaluation":
    from cutline.api.columns import column_names

    if shared.data.task == "scores":
        return _load_scores(files, truth, models, shared)
    reading, data = shared.reading.file_options(), data_of(files, shared.reading)
    file = data if isinstance(data, str) else next(iter(data.values()))
    if truth is None or not models:
        wanted = " and ".join(
            name for name, value in (("--truth", truth), ("--pred", models)) if not value
        )
        no_truth = " For scores with no truth, pass --task scores." if truth is None else ""
        raise InputError(
            "Name the columns with {wanted}. {file} has {columns}.{no_truth}",
            wanted=say(wanted),
            file=file,
            columns=listing(column_names(file, reading if file == data else {}), 60),
            no_truth=say(no_truth),
        )
    settings = asdict(shared.data)
    settings.update(reading)
    if settings.pop("audited"):
        raise InputError(
            "--{option} is for scores with no truth. Pass it with --task scores.", option="audited"
        )
    settings["scale"] = for_models(shared.data.scale, "--scale", "logit")
    settings["direction"] = for_models(shared.data.direction, "--direction", "lower")
    settings["categories"] = categories_of(shared.data.categories)
    run_plugins(settings.pop("plugin"))
    settings["threshold"] = thresholds_of(shared.data.threshold or [])
    settings["bins"] = parse_bins(shared.data.bins or [])
    settings["classes"] = shared.data.classes and shared.data.classes.split(",")
    with working(f"Reading {file}"):
        return cutline.evaluate(
            truth,
            models,
            data=data,
            lang=shared.output.lang,
            memory=shared.reading.memory,
            **settings,
        )
