"""A rule as JSON. docs/rule-format.md is the contract, and every later release must keep it."""

import json
import math
import os
import re
import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, asdict, fields
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn, TypeAlias, TypeVar, get_args
from unicodedata import normalize

from cutline import __version__
from cutline.arrays import Label
from cutline.errors import InputError, listing, quote
from cutline.marker import Direction
from cutline.recalibration import CURVES, Curve, Isotonic, Recalibration, Scale, Temperature
from cutline.rules.decisions import (
    Band,
    Calibration,
    Confidence,
    LabelThresholds,
    Promise,
    Rule,
    Threshold,
)
from cutline.rules.scores import Scores

FORMAT, VERSION = "cutline-rule", 2
MOST_BYTES, DEEPEST = 16 << 20, 16
AnyRule: TypeAlias = Threshold | Band | Confidence | LabelThresholds | Calibration
Value = TypeVar("Value")

_KINDS: dict[str, type[AnyRule]] = {kind.kind: kind for kind in get_args(AnyRule)}
_INFINITIES = {"Infinity": math.inf, "-Infinity": -math.inf}
_LARGEST = sys.float_info.max
_UNSEEN = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class _Damage(ValueError):
    """What is wrong with a rule's content."""


def _plain(value: object) -> object:
    """JSON has no NaN or infinity, so these become null and "Infinity"."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return value


def _laid_out(value: object, indent: str = "") -> str:
    """An object has a line for each member. Lists of values, and the rows of a table, take one."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        members = (f"{inner}{_line(key)}: {_laid_out(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(members) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + _line(row) for row in value) + f"\n{indent}]"
    return _line(value)


def _line(value: object) -> str:
    """Hangul stays readable, but nothing in it can act on a terminal."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    return _UNSEEN.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _parameter_names(kind: type[Rule]) -> list[str]:
    return [field.name for field in fields(kind)[len(fields(Rule)) :]]


def _parameters(rule: Rule) -> dict[str, object]:
    if not isinstance(rule, Calibration):
        return {name: getattr(rule, name) for name in _parameter_names(type(rule))}
    mapping = rule.mapping
    return {
        "method": mapping.method,
        "curve": mapping.parameters,
        "prevalence": mapping.prevalence,
        "shift": mapping.shift,
    }


def _is_label(value: object) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def to_bytes(rule: Rule) -> bytes:
    """The content of a rule's file, which has been read back to check it."""
    for label in (*rule.classes, *(rule.scores.columns or ())):
        if label is not None and not _is_label(label):
            raise InputError(
                "The class {label} cannot be saved. Make the classes text, finite numbers or true "
                "and false.",
                label=quote(label),
            )
    scores = asdict(rule.scores)
    if scores["categories"] is None:
        del scores["categories"]
    document = {
        "format": FORMAT,
        "version": 2 if "categories" in scores else 1,  # the lowest, so that older releases read it
        "kind": rule.kind,
        "written_by": f"cutline {__version__}",
        "model": rule.model,
        "slice": rule.slice,
        "classes": rule.classes,
        "scores": scores,
        "parameters": _parameters(rule),
        "promise": asdict(rule.promise),
        "evidence": rule.evidence,
    }
    content = f"{_laid_out(_plain(document))}\n".encode()
    from_bytes(content, "The rule to be saved")
    return content


class _Part:
    """A value in the file, which knows its place there."""

    def __init__(self, value: object, place: str = "") -> None:
        self.value, self.place = value, place

    def refuse(self, wanted: str) -> NoReturn:
        raise _Damage(f"{self.place} must be {wanted}, not {quote(self.value)}")

    def of_type(self, kind: type[Value], wanted: str) -> Value:
        return self.value if isinstance(self.value, kind) else self.refuse(wanted)

    def members(self, *names: str, optional: Collection[str] = ()) -> dict[str, "_Part"]:
        """An unknown member is refused, since it may have been meant to change the decisions."""
        members, start = self.of_type(dict, "an object"), self.place and f"{self.place}."
        if missing := [name for name in names if name not in members]:
            raise _Damage(f"{start}{missing[0]} is missing")
        if unknown := [name for name in members if name not in (*names, *optional)]:
            raise _Damage(f"{quote(start + unknown[0])} is not part of the format")
        return {name: _Part(value, start + name) for name, value in members.items()}

    def each(self, read: Callable[["_Part"], Value]) -> tuple[Value, ...]:
        items = enumerate(self.of_type(list, "a list"))
        return tuple(read(_Part(item, f"{self.place}[{at}]")) for at, item in items)

    def or_null(self, read: Callable[["_Part"], Value]) -> Value | None:
        return None if self.value is None else read(self)

    def text(self) -> str:
        return self.of_type(str, "text")

    def category(self) -> str:
        """In the spelling in which scores are looked up."""
        return normalize("NFC", self.text()).strip()

    def one_of(self, allowed: Collection[Value]) -> Value:
        found = [each for each in allowed if each == self.value]
        return found[0] if found else self.refuse(f"one of {listing(allowed)}")

    def number(self) -> float:
        """A whole number stays one, as a float could round it."""
        value = self.value
        if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) > _LARGEST:
            self.refuse("a finite number")
        return value if abs(value) > 2**53 else float(value)

    def threshold(self) -> float:
        spelled = isinstance(self.value, str) and self.value in _INFINITIES
        return _INFINITIES[self.text()] if spelled else self.number()

    def share(self) -> float:
        return self.number() if 0 < self.number() < 1 else self.refuse("above 0 and below 1")

    def labels(self, with_rest: bool = False) -> tuple[Label, ...]:
        """`with_rest` lets the first be null, for all the classes but the positive."""
        labels = tuple(self.of_type(list, "a list"))
        named = labels[1:] if with_rest and labels[:1] == (None,) else labels
        if not all(map(_is_label, named)) or len(set(labels)) < max(len(labels), 2):
            self.refuse("two or more different texts, numbers or booleans")
        return labels


def _curve(kind: type[Curve], part: _Part) -> Curve:
    needed = [field.name for field in fields(kind) if field.default is MISSING]
    members = part.members(*needed, optional=[field.name for field in fields(kind)])
    if kind is Isotonic:
        scores = members["scores"].each(lambda score: float(score.number()))
        probabilities = members["probabilities"].each(_Part.number)
        if not scores or any(low >= high for low, high in pairwise(scores)):
            members["scores"].refuse("in ascending order, with no two equal")
        steps = pairwise((0, *probabilities, 1))
        if len(probabilities) != len(scores) or any(low > high for low, high in steps):
            members["probabilities"].refuse("one for each score, ascending from 0 to 1")
        return Isotonic(scores, probabilities)
    numbers = {name: float(member.number()) for name, member in members.items()}
    if numbers.get("temperature", 1) <= 0:
        members["temperature"].refuse("above 0")
    if numbers.get("floor", -math.inf) > numbers.get("ceiling", math.inf):
        members["floor"].refuse("at most the ceiling")
    build: Callable[..., Curve] = kind
    return build(**numbers)


def _mapping(part: _Part, scale: Scale, classes: tuple[Label, ...]) -> Recalibration:
    members = part.members("method", "curve", "prevalence", "shift")
    curve = _curve(CURVES[members["method"].one_of(CURVES)], members["curve"])
    prevalence, shift = members["prevalence"].or_null(_Part.share), members["shift"].number()
    if prevalence is None and (shift or curve.method not in ("none", Temperature.method)):
        members["prevalence"].refuse("a number, in a calibrator of one score a row")
    return Recalibration(curve, scale, classes, prevalence, float(shift))


def _read_parameters(
    kind: type[AnyRule], part: _Part, scale: Scale, classes: tuple[Label, ...]
) -> tuple[Mapping[str, object], bool]:
    """The fields of this kind of rule, and whether it is for two classes with one score a row."""
    if kind is Calibration:
        mapping = _mapping(part, scale, classes)
        return {"mapping": mapping}, mapping.prevalence is not None
    members = part.members(*_parameter_names(kind))
    if kind is LabelThresholds:
        thresholds = members["thresholds"].each(_Part.threshold)
        if len(thresholds) != len(classes):
            members["thresholds"].refuse("one for each class")
        return {"thresholds": thresholds}, False
    numbers = {name: member.threshold() for name, member in members.items()}
    if kind is Band and numbers["lower"] > numbers["upper"]:
        members["lower"].refuse("at most the upper threshold")
    return numbers, kind is not Confidence


def _promise(part: _Part) -> Promise:
    members = part.members("requirements", "promised", "level", "prevalence")
    return Promise(
        members["requirements"].each(_Part.text),
        members["promised"].of_type(bool, "true or false"),
        members["level"].share(),
        members["prevalence"].or_null(_Part.share),
    )


def _rule(document: _Part, version: int) -> AnyRule:
    top = document.members(
        *("format", "version", "kind", "model", "slice", "classes"),
        *("scores", "parameters", "promise", "evidence"),
        optional=["written_by"],
    )
    kind, classes = _KINDS[top["kind"].one_of(_KINDS)], top["classes"].labels(with_rest=True)
    added = ["categories"] if version >= 2 else []
    taken = top["scores"].members("scale", "direction", "columns", optional=added)
    scores = Scores(
        taken["scale"].one_of(get_args(Scale)),
        taken["direction"].one_of(get_args(Direction)),
        taken["columns"].or_null(_Part.labels),
        taken["categories"].each(_Part.category) if "categories" in taken else None,
    )
    parameters, is_binary = _read_parameters(kind, top["parameters"], scores.scale, classes)
    if (names := scores.categories) is not None:
        one_score = is_binary and scores.scale == "score" and scores.columns is None
        if not one_score or len(set(names)) < max(len(names), 2):
            taken["categories"].refuse("two or more different names, of one plain score a row")
    if is_binary:
        if len(classes) != 2:
            top["classes"].refuse("the negative class and the positive")
        if scores.columns and classes[1] not in scores.columns:
            taken["columns"].refuse("a list that has the positive class")
    elif None in classes:
        top["classes"].refuse("a list without null")
    elif set(scores.columns or classes) != set(classes):
        taken["columns"].refuse("the classes, in some order")
    elif scores.direction != "higher" and kind is not LabelThresholds:
        taken["direction"].refuse('"higher", where the top class wins')
    build: Callable[..., AnyRule] = kind
    return build(
        classes=classes,
        scores=scores,
        model=top["model"].text(),
        slice=top["slice"].or_null(_Part.text),
        promise=_promise(top["promise"]),
        evidence=top["evidence"].of_type(dict, "an object"),
        **parameters,
    )


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(members := dict(pairs)) < len(pairs):
        raise _Damage("an object has two members of one name")
    return members


def _constant(name: str) -> NoReturn:
    raise _Damage(f"{name} is not a JSON number")


def _check_depth(document: object) -> None:
    level = [document]
    for _ in range(DEEPEST):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inside for item in items if isinstance(item, dict | list)]  # type: ignore[attr-defined]
    if level:
        raise RecursionError


def from_bytes(content: bytes, name: str) -> AnyRule:
    """The rule in a file's content. `name` is what messages call it."""
    if len(content) > MOST_BYTES:
        raise InputError(
            "{name} is over {most_bytes} MiB, which is too large for a rule.",
            name=name,
            most_bytes=MOST_BYTES >> 20,
        )
    other = InputError("{name} is not a Cutline rule. Make one with .save() or --save.", name=name)
    try:
        document = json.loads(content, object_pairs_hook=_object, parse_constant=_constant)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise other
        version = document.get("version")
        if type(version) is not int or version < 1:
            _Part(version, "version").refuse("a whole number from 1 up")
        if version > VERSION:
            raise InputError(
                "{name} is in version {version} of the rule format, and Cutline {release} "
                "reads up to version {newest}. Upgrade Cutline.",
                name=name,
                version=quote(version),
                release=__version__,
                newest=VERSION,
            )
        _check_depth(document)
        return _rule(_Part(document), version)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() not in content:
            raise other from None
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(
            "{name} is damaged: {reason}. Save or copy it again.", name=name, reason=reason
        ) from None


# Only the file says which kind comes back, so a union would make every caller test for it.
def load(path: str | os.PathLike[str]) -> Any:
    """Read a rule that `.save` or `--save` wrote. It needs only NumPy, and runs no code from it.

    Args:
        path: The JSON file.

    Returns:
        A `cutline.rules.Rule`. A choice has `.predict(scores)`, an abstention `.answers(scores)`
        too, and a calibrator `.apply(scores)`.

    Raises:
        InputError: The file cannot be read, is damaged, or is in a newer version of the format.

    Example:
        labels = cutline.load("rule.json").predict(scores)
    """
    name = quote(os.fspath(path))
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(
            "{name} cannot be read: {strerror}.", name=name, strerror=error.strerror
        ) from None
    return from_bytes(content, name)
