"""Sentences for people, which keep their template so that a view can translate them."""


class Text(str):
    """An English sentence that remembers how it was made."""

    template: str
    fields: dict[str, object]


def say(template: str, /, **fields: object) -> Text:
    text = Text(template.format(**fields))
    text.template, text.fields = template, fields
    return text
