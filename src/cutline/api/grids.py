"""A grid of parameters as models, one for each point."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from cutline.api.outputs import Estimator
from cutline.errors import InputError
from cutline.inputs.arguments import UNNAMED

Grid: TypeAlias = Mapping[str, Iterable[object]] | Sequence[Mapping[str, Iterable[object]]]


def _names_of(points: Sequence[Mapping[str, object]]) -> list[str]:
    """Such as "C=0.0464159": with no pipeline step and six digits, where those tell points apart."""
    keys = {key for point in points for key in point}
    last = {key: key.rpartition("__")[2] for key in keys}
    uses = Counter(last.values())
    short = {key: name if uses[name] == 1 else key for key, name in last.items()}

    def spelled(value: object, digits: int) -> str:
        rounded = float(f"{value:.{digits}g}") if isinstance(value, float) else value
        return " ".join(str(rounded).split())  # an estimator's repr may take several lines

    brief, exact = (
        [
            ", ".join(f"{short[key]}={spelled(value, digits)}" for key, value in point.items())
            or UNNAMED
            for point in points
        ]
        for digits in (6, 17)
    )
    return brief if len(set(brief)) == len(set(exact)) else exact


def with_grid(models: dict[str, Estimator], grid: Grid) -> dict[str, Estimator]:
    from sklearn.base import clone
    from sklearn.model_selection import ParameterGrid

    if len(models) > 1:
        raise InputError(
            "A grid varies one estimator. Pass that one, or a dict of estimators and no grid."
        )
    (model,) = models.values()
    try:
        points = list(ParameterGrid(grid))
        return {
            name: clone(model).set_params(**point)
            for name, point in zip(_names_of(points), points, strict=True)
        }
    except (TypeError, ValueError) as error:
        raise InputError("The grid does not fit the estimator: {error}", error=error) from error
