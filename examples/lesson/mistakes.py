"""Make five common mistakes on purpose, each beside the right answer."""

import numpy as np
import polars as pl
from mathematics import compound
from plumbing import from_command_line
from seven_rows import SCORES, TRUTH

import cutline
from cutline.metrics import balanced_accuracy_score


def run(lesson):
    ev = cutline.evaluate(TRUTH, SCORES, lang=lesson.lang)
    precision, recall, f1, auc = ev.metrics(["precision", "recall", "f1", "roc_auc"])["value"]
    beta = 1
    doubled = (1 + beta) ** 2 * precision * recall / (beta**2 * precision + recall)
    # The ROC curve of labels has one corner, and the area under it is balanced accuracy.
    from_labels = balanced_accuracy_score(TRUTH, ev.predictions()["predicted"])
    curve = ev.curve("roc")
    lower = curve.filter(pl.col("threshold").is_finite())
    lower = lower.group_by("fall_out").agg(pl.col("recall").min()).sort("fall_out")
    thinned = np.trapezoid(lower["recall"], lower["fall_out"])

    say = lesson.say
    table = pl.DataFrame(
        [
            (say("F1 with (1 + β)²", "(1 + β)²으로 구한 F1"), doubled, f1),
            (say("AUC from labels", "레이블로 구한 AUC"), from_labels, auc),
            (say("AUC without tied points", "겹치는 점을 버린 AUC"), thinned, auc),
            (say("e from a large x", "큰 x로 구한 e"), compound(1e8), compound(1e-8)),
        ],
        schema=[say("mistake", "실수"), say("wrong", "틀린 값"), say("right", "맞는 값")],
        orient="row",
    )
    lesson.show("Four wrong numbers", "틀린 숫자 넷", table)
    lesson.show(
        "And one wrong name",
        "그리고 틀린 이름 하나",
        f"False Position Ratio → false positive rate: {ev.metric('fpr').value}",
    )
    with lesson.figure("mistakes", 4.8, 4.8) as figure:
        ax = figure.subplots()
        ax.plot(curve["fall_out"], curve["recall"], "o-", label=say("every point", "모든 점"))
        label = say("lower recall only", "낮은 재현율만")
        ax.plot(lower["fall_out"], lower["recall"], "--", label=label)
        label = say("lost area: 1/24", "사라지는 넓이: 1/24")
        ax.fill([0, 0, 0.25], [1 / 3, 2 / 3, 2 / 3], color="C1", alpha=0.3, label=label)
        ax.set(xlabel=say("Fall-out", "위양성률"), ylabel=say("Recall", "재현율"))
        ax.legend(loc="lower right")
        ax.grid()
    return table


if __name__ == "__main__":
    run(from_command_line(__doc__))
