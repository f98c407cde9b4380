"""Sentences for people, which keep their template so that a view can translate them."""

from collections.abc import Iterable, Sequence


class Text(str):
    """An English sentence that remembers how it was made."""

    template: str
    fields: dict[str, object]


def say(template: str, /, **fields: object) -> Text:
    text = Text(template.format(**fields))
    text.template, text.fields = template, fields
    return text


def joined(parts: Iterable[object], separator: str = ", ") -> Text:
    """Several texts or names as one, each of which can still be translated."""
    fields = {f"part{index}": part for index, part in enumerate(parts)}
    return say(separator.join(f"{{{name}}}" for name in fields), **fields)


def some(names: Sequence[str], most: int = 5) -> Text:
    """The first few names, and how many more there are."""
    return joined(
        names
        if len(names) <= most
        else [*names[:most], say("{more:,} more", more=len(names) - most)]
    )
