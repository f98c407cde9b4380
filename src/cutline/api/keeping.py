"""Whether a saved rule keeps its promise on new rows, once their truth is known."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from cutline.analysis.frames import frame_of
from cutline.api.entry import evaluate
from cutline.api.kinds import Language
from cutline.api.shown import Screen
from cutline.arrays import Array, Flags
from cutline.errors import InputError, listing, quote
from cutline.formulas.requirements import Requirement, requirements
from cutline.inputs.classes import indicators
from cutline.inputs.columns import Column, as_numbers, to_column
from cutline.inputs.labels import class_key, codes_by_key, encode
from cutline.inputs.multilabel import list_flags
from cutline.inputs.rows import missing_refusal
from cutline.inputs.table import Role, Table
from cutline.results.estimate import Estimate
from cutline.results.promise import BROKEN, CANNOT_TELL, HOLDS, PromiseCheck, RequirementCheck
from cutline.rules.decisions import ABSTAINS, Rule
from cutline.text import say
from cutline.views.content.promise import promise_document


def _checked(label: str | None, need: Requirement, estimate: Estimate | None) -> RequirementCheck:
    if estimate is None or math.isnan(estimate.value):
        n = estimate.n if estimate else 0
        return RequirementCheck(label, str(need), math.nan, None, None, n, CANNOT_TELL)
    limits = estimate.lower, estimate.upper
    met = {None if end is None or math.isnan(end) else bool(need.met_by(end)) for end in limits}
    verdict = HOLDS if met == {True} else BROKEN if met == {False} else CANNOT_TELL
    return RequirementCheck(label, str(need), estimate.value, *limits, estimate.n, verdict)


class Outcomes:
    """Each row's truth and decision, kept in `folder` until all have been seen.

    `truth` is one column, or one for each label in the order of the decisions. `design` names the
    columns of any weight, count and cluster.
    """

    def __init__(
        self,
        rule: Rule,
        truth: Sequence[str],
        design: Mapping[str, str],
        drop_missing: bool,
        folder: Path,
    ) -> None:
        self.required = requirements(rule.promise.requirements)
        if not self.required:
            raise InputError(
                "This rule has no requirement to check against --truth. To see how it does, leave"
                " --truth out and evaluate the new column."
            )
        if len(truth) > 1 and not rule.gives_each_class:
            raise InputError("--truth takes one column for this rule.")
        self.rule, self.truth, self.design = rule, truth, design
        self.drop_missing, self.folder = drop_missing, folder
        self.labels = (rule.scores.columns or rule.classes) if rule.gives_each_class else [None]
        self.wanted = {
            name: Role.LABEL if option == "cluster" else Role.NUMBER
            for option, name in design.items()
        } | dict.fromkeys(truth, Role.EITHER)
        self.parts = self.dropped = self.rows = self.answered = self.positives = 0

    def _truth(self, columns: list[Column]) -> Array:
        """A column for each label, or one of the classes' positions."""
        if self.rule.gives_each_class:
            if columns[0].holds_lists():
                return list_flags(columns[0], list(self.labels)).values
            flags = np.column_stack([indicators(column) for column in columns])
            if flags.shape[1] != len(self.labels):
                raise InputError(
                    "--truth needs a column for each of {labels}.", labels=listing(self.labels)
                )
            return flags
        if columns[0].values.ndim > 1:
            raise InputError(
                "{column} holds lists. --truth takes one class a row.", column=columns[0].name
            )
        classes, labels = self.rule.classes, encode(columns[0])
        code_of, other = codes_by_key(classes), 0 if classes[0] is None else -1
        codes = np.take([code_of.get(class_key(c), other) for c in labels.classes], labels.codes)
        if (codes < 0).any():
            problem = say("other than the rule's classes, {classes}", classes=listing(classes))
            raise columns[0].refusal(codes < 0, problem, "Correct such rows.")
        return codes[:, None]

    def add(self, table: Table, decisions: Array) -> None:
        columns, known = {}, np.ones(len(decisions), bool)
        for name, role in self.wanted.items():
            is_id, is_truth = role is Role.LABEL, role is Role.EITHER
            values, title = table.columns[name], say("Column {name}", name=quote(name))
            columns[name] = column = to_column(values, title, wide=is_truth, any_types=is_id)
            column.place = table.place
            if (missing := column.missing()) is not None:
                if not self.drop_missing:
                    raise missing_refusal(column, missing, can_drop=True)
                known &= ~missing.reshape(len(known), -1).any(axis=1)
        kept = np.flatnonzero(known)
        self.dropped += len(known) - len(kept)
        if not len(kept):
            return
        truth = self._truth([columns[name].take(kept) for name in self.truth]).astype(np.int32)
        decided = decisions[kept].reshape(truth.shape).astype(np.int32)
        answered: Flags = decided[:, 0] != ABSTAINS
        part: dict[str, Array | pl.Series] = {"answered": answered.astype(np.int8)}
        for at in range(len(self.labels)):
            part |= {f"truth {at}": truth[:, at], f"decision {at}": decided[:, at].clip(0)}
        for option, name in self.design.items():
            if self.wanted[name] is Role.LABEL:
                part[option] = table.columns[name].gather(kept).cast(pl.String)
                continue
            column = as_numbers(columns[name].take(kept))
            if (bad := ~np.isfinite(column.values) | (column.values < 0)).any():
                raise column.refusal(
                    bad, say("that cannot be a {option}", option=option), "Correct such rows."
                )
            part[option] = column.values.astype(np.float64)
        pl.DataFrame(part).write_parquet(self.folder / f"{self.parts:09}.parquet")
        self.parts, self.rows = self.parts + 1, self.rows + len(kept)
        self.answered += int(answered.sum())
        self.positives += int(np.count_nonzero(truth[:, 0]))

    def _estimates(self, at: int, level: float) -> Sequence[Estimate | None]:
        """Of each requirement's metric, on the answered rows."""
        prevalence = self.rule.promise.prevalence
        if not self.answered or (prevalence and self.positives in (0, self.rows)):
            return [None] * len(self.required)
        classes = 2 if self.rule.gives_each_class else len(self.rule.classes)
        abstained = self.answered < self.rows
        weight, count, cluster = (
            option if option in self.design else None for option in ("weight", "count", "cluster")
        )
        ev = evaluate(
            f"truth {at}",
            f"decision {at}",
            data=self.folder,
            classes=range(classes),
            by="answered" if abstained else None,  # a prevalence is that of all the rows
            weight=weight,
            count=count,
            cluster=cluster,
            prevalence=prevalence,
            level=level,
        )
        return [ev.metric(r.metric.name, slice=1 if abstained else None) for r in self.required]

    def _notes(self) -> Iterator[str]:
        rule = self.rule
        if self.answered < self.rows:
            yield say(
                "The rule answered {answered:,} of {rows:,} rows.",
                answered=self.answered,
                rows=self.rows,
            )
        if self.dropped:
            yield say("Rows left out of the check for a missing value: {n:,}.", n=self.dropped)
        if not rule.promise.promised:
            yield say("The rule met its requirements on its own sample only, with no promise.")
        if rule.promise.prevalence:
            yield say(
                "As the promise was, it is judged at a prevalence of {stated}. Positives are {own} of"
                " these rows.",
                stated=f"{100 * rule.promise.prevalence:.6g}%",
                own=f"{100 * self.positives / max(self.rows, 1):.3g}%",
            )
        for fact, option in (("weighted", "weight"), ("clustered", "cluster")):
            if rule.evidence.get(fact) and option not in self.design:
                yield say(
                    "The rule was chosen with --{option}. If these rows need it too, pass it.",
                    option=option,
                )

    def check(self) -> PromiseCheck:
        """The intervals share the rule's level, by Bonferroni's inequality."""
        level = self.rule.promise.level
        each = min(1 - (1 - level) / (len(self.labels) * len(self.required)), 1 - 1e-9)
        checks = tuple(
            _checked(None if label is None else str(label), need, estimate)
            for at, label in enumerate(self.labels)
            for need, estimate in zip(self.required, self._estimates(at, each), strict=True)
        )
        return PromiseCheck(checks, level, tuple(self._notes()))


def promise_screen(result: PromiseCheck, digits: int, lang: Language) -> Screen:
    return Screen(
        lambda: frame_of(result.checks, RequirementCheck),
        lambda _: promise_document(result, digits),
        lang,
    )
