"""Options that are for all the models, or for one as MODEL=VALUE."""

import re

from cutline.errors import InputError


def number_or_name(text: str) -> float | str:
    """A threshold, which for ordered categories is a name."""
    try:
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    except ValueError:
        return text


def _split(text: str) -> tuple[str, str]:
    """The model, or "" for all. The "=" of a category such as ">=3" names no model."""
    *model, value = re.split(r"(?<![<>])=", text)
    return "=".join(model), value


def thresholds_of(texts: list[str]) -> float | str | dict[str, float | str]:
    """The one for all the models that are not named is under ""."""
    by_model = {model: number_or_name(value) for model, value in map(_split, texts)}
    if len(by_model) < len(texts):
        raise InputError(
            "--threshold was given twice. For one model's own, write --threshold MODEL=0.3."
        )
    return by_model[""] if by_model.keys() == {""} else by_model


def for_models(texts: list[str] | None, option: str, example: str) -> str | dict[str, str] | None:
    if not texts:
        return None
    by_model = dict(map(_split, texts))
    if len(by_model) < len(texts) or ("" in by_model and len(texts) > 1):
        raise InputError(
            "Give {option} once for all models, or once for each as MODEL={example}.",
            option=option,
            example=example,
        )
    return by_model.get("", by_model)


def categories_of(texts: list[str] | None) -> list[str] | dict[str, list[str]] | None:
    lists = for_models(texts, "--categories", "none,mild,severe")
    if isinstance(lists, dict):
        return {model: names.split(",") for model, names in lists.items()}
    return None if lists is None else lists.split(",")
