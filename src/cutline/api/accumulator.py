"""Evaluating batch by batch."""

from collections.abc import Iterable, Mapping
from typing import Self

from cutline.analysis.selection import named
from cutline.api.evaluation import Evaluation
from cutline.api.kinds import Direction, Language, Scale, TaskName
from cutline.api.localized import Localized, localized
from cutline.arrays import ArrayLike, Label
from cutline.errors import InputError, quote
from cutline.inputs.settings import settings
from cutline.inputs.thresholds import ThresholdOption
from cutline.studies.accumulation import Accumulation
from cutline.studies.request import Options, request


class Accumulator(Localized):
    """Takes batches from a training loop or from worker processes, in any split and order.

    Predicted labels take constant memory. So do scores and values, if `metrics` names only metrics
    of the counts or only regression errors; otherwise they are kept. An accumulator can be pickled.

    Args:
        metrics: The metrics that will be asked for, if not all.

    The other arguments are those of `evaluate`.

    Example:
        >>> accumulator = Accumulator(["recall"])
        >>> for truth, scores in [([0, 1], [0.2, 0.9]), ([1, 0], [0.4, 0.1])]:
        ...     _ = accumulator.update(truth, scores)
        >>> accumulator.result().metric("recall").value
        0.5
    """

    @localized
    def __init__(
        self,
        metrics: str | Iterable[str] | None = None,
        *,
        task: TaskName | None = None,
        positive: Label | None = None,
        classes: ArrayLike | None = None,
        threshold: ThresholdOption = None,
        scale: Scale | Mapping[str, Scale] | None = None,
        direction: Direction | Mapping[str, Direction] | None = None,
        categories: ArrayLike | Mapping[str, ArrayLike] | None = None,
        drop_missing: bool = False,
        ignore: Label | Iterable[Label] | None = None,
        prevalence: float | None = None,
        level: float = 0.95,
        seed: int = 0,
        lang: Language = "en",
    ) -> None:
        options = Options(
            task, positive, classes, threshold, scale, drop_missing, ignore, direction, categories
        ).checked()
        names = () if metrics is None else tuple(metric.name for metric in named(metrics))
        self._lang = lang
        self._held = Accumulation(
            options, settings(level, seed, lang, prevalence)._replace(metrics=names)
        )

    def update(
        self,
        truth: ArrayLike,
        pred: ArrayLike | Mapping[str, ArrayLike],
        *,
        weight: ArrayLike | None = None,
        count: ArrayLike | None = None,
        by: ArrayLike | Mapping[str, ArrayLike] | None = None,
    ) -> Self:
        """Add a batch. It is copied, and a refused one changes nothing.

        Args:
            truth: What happened in these rows.
            pred: One model's predictions, or a dict of several. Every batch has the same models.
            weight: Sampling weights, on the same scale in every batch.
            count: How many identical rows each row stands for.
            by: Values to slice by, or a dict of several columns to cross.

        Returns:
            This accumulator.
        """
        design = {"weight": weight, "count": count}
        self._held.add(request(truth, pred, by, design, self._held.options, None, {}))
        return self

    def merge(self, other: "Accumulator") -> Self:
        """Add another accumulator's batches.

        Args:
            other: One that was made with the same arguments. It is left as it is.

        Returns:
            This accumulator.
        """
        if not isinstance(other, Accumulator) or other is self:
            raise InputError("merge takes another Accumulator, not {other}.", other=quote(other))
        self._held.merge(other._held)
        return self

    def result(self) -> Evaluation:
        """The evaluation of every batch so far. More can be added afterwards."""
        return Evaluation(self._held.study())

    def __getstate__(self) -> dict[str, object]:
        self._held.reduce()
        return self.__dict__
