"""Sentences for people, which keep their template so that a view can translate them."""

import re
from collections.abc import Iterable, Sequence


class Text(str):
    """An English sentence that remembers how it was made."""

    template: str
    fields: dict[str, object]
    korean: str | None = None  # for a metric's label, which the registry holds in both languages


# A count, what it counts, and any verb that must agree with it.
_COUNTED = (
    r"([Tt]here are )?(\{(\w+)(?::[,.\dfg]+)?\} (?:(?:more|other|different|distinct|whole|missing|judged) )?)"
    r"(class(?=es)|quer(?=ies)|(?:row|value|column|label|model|slice|cluster|fold|field|item|id|"
    r"number|part|file|document|question|sample|positive|negative|threshold|score|pair|error|"
    r"feature|resample|comparison|array|bin|time|cell|test|name|observation|period)(?=s))(?:ies|es|s)\b"
    r"(?:( that| which)? (are|were|have|do)\b)?"
)
_SINGULAR = {"quer": "query", "are": "is", "were": "was", "have": "has", "do": "does"}


def _in_agreement(template: str, fields: dict[str, object]) -> str:
    """A template is written in the plural. Here "1 rows were" becomes "1 row was"."""

    def agree(match: re.Match[str]) -> str:
        there, count, name, noun, pronoun, verb = match.groups("")
        if fields.get(name) != 1:
            return match[0]
        subject = f"{there.replace(' are', ' is')}{count}{_SINGULAR.get(noun, noun)}"
        return f"{subject}{pronoun} {_SINGULAR.get(verb, '')}".rstrip()

    return re.sub(_COUNTED, agree, template)


def say(template: str, /, **fields: object) -> Text:
    """A sentence or phrase of Cutline's own. With no fields, its braces are only braces."""
    if isinstance(template, Text):
        return template
    text = Text(template.format(**fields) if fields else template)
    if fields and (" 1 " in text or "(1 " in text or text.startswith("1 ")):
        text = Text(_in_agreement(template, fields).format(**fields))
    text.template, text.fields = template, fields
    return text


def in_plural(clause: str) -> Text:
    """A clause such as "that is not a number", as it is said of several."""
    clause = say(clause)
    english = re.sub(r"^(that (?:is not|cannot be)) a ((?:whole )?\w+)", r"\1 \2s", clause)
    text = Text(re.sub(r"^that is\b", "that are", english))
    text.template, text.fields = clause.template, clause.fields
    return text


def joined(parts: Iterable[object], separator: str = ", ") -> Text:
    """Several texts or names as one, each of which can still be translated."""
    fields = {f"part{index}": part for index, part in enumerate(parts)}
    return say(separator.join(f"{{{name}}}" for name in fields), **fields)


def sentences(*parts: str) -> Text:
    """Several of Cutline's own sentences as one text, without any that is empty."""
    return joined(map(say, filter(None, parts)), " ")


def quoted(name: str) -> str:
    """A user's name, in quotes if a comma in it (but for 1,000's) would read as a list's."""
    if isinstance(name, Text) or not re.search(r",(?!\d{3}\b)", name):
        return name
    return say("“{name}”", name=name)


def some(names: Sequence[str], most: int = 5) -> Text:
    """The first few names, and how many more there are."""
    names = [*map(quoted, names[: most + 1]), *names[most + 1 :]]
    if len(names) < 2:
        return joined(names)
    last = names[-1] if len(names) <= most + 1 else say("{more:,} more", more=len(names) - most)
    return say("{first} and {last}", first=joined(names[: min(len(names) - 1, most)]), last=last)


def bilingual(english: str, korean: str) -> Text:
    text = Text(english)
    text.template, text.fields, text.korean = english, {}, korean
    return text
