"""From a result to a rule, and from a rule to its file."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple, TypedDict, cast

from cutline.arrays import Label
from cutline.errors import InputError, quote
from cutline.inputs.predictions import SCALES
from cutline.marker import Marker
from cutline.recalibration import Scale
from cutline.results.choice import Findings
from cutline.rules import Promise, Rule, Scores
from cutline.studies.study import Part, Study


class RuleFields(TypedDict):
    """Those that every kind of rule has."""

    classes: tuple[Label, ...]
    scores: Scores
    model: str
    slice: str | None
    promise: Promise
    evidence: Mapping[str, object]


class Origin(NamedTuple):
    """What a rule needs to know of the evaluation that it comes from. It holds no rows."""

    part: Part
    classes: tuple[Label, ...]
    scores: Scores | None  # None for a model that gives only labels
    promise: Promise
    sample: Mapping[str, object]
    inputs: tuple[Path, ...]  # never saved: they are what must not be written over
    marker: Marker

    def fields(self, **evidence: object) -> RuleFields:
        if self.scores is None:
            raise InputError(
                "Model {model} gives labels, so it needs no rule.", model=quote(self.part.model)
            )
        return RuleFields(
            classes=self.classes,
            scores=self.scores,
            model=self.part.model,
            slice=self.part.slice,
            promise=self.promise,
            evidence={**self.sample, **evidence},
        )

    def save(self, rule: Rule, path: str | os.PathLike[str]) -> Path:
        from cutline.rules.format import FORMAT, to_bytes
        from cutline.views.render.files import another_kind, check_destination, replacing

        content, target = to_bytes(rule), check_destination(path, self.inputs)
        if target.is_file():
            with target.open("rb") as existing:
                start = existing.read(64)
            if start and f'"format":"{FORMAT}"'.encode() not in b"".join(start.split()):
                raise another_kind(target)
        with replacing(target) as file:
            file.write(content)
        return target


def _typed(labels: Iterable[Label], from_file: bool) -> tuple[Label, ...]:
    """A file's true and false as booleans, since the text "false" would be true in an `if`."""
    labels, words = tuple(labels), {"false": False, "true": True}
    if from_file and sorted(str(label).lower() for label in labels) == list(words):
        return tuple(words[str(label).lower()] for label in labels)
    return labels


def origin(
    study: Study, part: Part, required: Iterable[object] = (), promised: bool = False
) -> Origin:
    data, settings = study.dataset, study.settings
    prediction, sample = data.predictions[part.model], study.sample(part)
    scale = {kind: cast("Scale", scale) for scale, kind in SCALES.items()}.get(prediction.kind)
    shift, from_file = data.weights.shift, bool(data.source)
    marker, columns = prediction.marker, _typed(prediction.columns, from_file) or None
    return Origin(
        part,
        _typed(data.classes, from_file),
        scale and Scores(scale, marker.direction, columns, marker.categories or None),
        Promise(tuple(map(str, required)), promised, settings.level, settings.prevalence),
        {
            "rows": int(sample.distinct_size()),
            "weighted": shift.weighted if shift else data.weights.sampled,
            "clustered": data.weights.clusters is not None,
        },
        tuple(path.absolute() for path in data.files),
        marker,
    )


def evidence_of(findings: Findings) -> dict[str, object]:
    """What a choice aimed at, and what to expect of it."""
    return {
        "maximize" if findings.maximize else "minimize": findings.objective,
        "metrics": [asdict(row) for row in findings.performance],
    }
