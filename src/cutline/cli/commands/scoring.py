"""The command for scores that have no truth."""

from dataclasses import dataclass, field, replace
from typing import Annotated

from cyclopts import Parameter

from cutline.api.kinds import TaskName
from cutline.cli.commands.describing import evaluate
from cutline.cli.options import Data, File, Html, Interval, Metrics, Reading, Resamples, Shared
from cutline.errors import InputError

# Options that need a truth. They are still parsed, so that the refusal can say why.
_UNLISTED = Parameter(show=False)


@dataclass(frozen=True, kw_only=True)
class ScoresData(Data):
    positive: Annotated[str | None, _UNLISTED] = None
    threshold: Annotated[list[str] | None, _UNLISTED] = None
    scale: Annotated[list[str] | None, _UNLISTED] = None
    categories: Annotated[list[str] | None, _UNLISTED] = None
    task: Annotated[TaskName | None, _UNLISTED] = None
    classes: Annotated[str | None, _UNLISTED] = None
    fold: Annotated[str | None, _UNLISTED] = None
    query: Annotated[str | None, _UNLISTED] = None
    prevalence: Annotated[float | None, _UNLISTED] = None
    ignore: Annotated[list[str] | None, _UNLISTED] = None


@dataclass(frozen=True, kw_only=True)
class ScoresReading(Reading):
    truth_file: Annotated[str | None, _UNLISTED] = None


@dataclass(frozen=True, kw_only=True)
class ScoresShared(Shared):
    data: ScoresData = field(default_factory=ScoresData)
    reading: ScoresReading = field(default_factory=ScoresReading)


_DEFAULTS = ScoresShared()


def scores(
    file: File,
    /,
    *,
    score: Annotated[
        list[str] | None,
        Parameter(
            name=["--score", "--pred"],
            help=(
                "A model's column of scores; repeat it for several. In logs of"
                " lm-evaluation-harness, a metric and any filter: exact_match,strict-match."
            ),
        ),
    ] = None,
    metric: Metrics = None,
    interval: Interval = "auto",
    resamples: Resamples = 1_000,
    html: Html = None,
    shared: ScoresShared = _DEFAULTS,
) -> None:
    """Compare models by a checker's or a judge's scores, with no truth column.

    The other commands take such scores with --task scores.

    Example: cutline scores answers.csv --score base --score tuned --cluster question --metric pass@5
    """
    if shared.data.task not in (None, "scores"):
        raise InputError("--task does not apply to scores with no truth. Leave it out.")
    evaluate(
        file,
        pred=score,
        metric=metric,
        interval=interval,
        resamples=resamples,
        html=html,
        shared=replace(shared, data=replace(shared.data, task="scores")),
    )
