"""Move the threshold over seven rows, and choose one for screening and one for spam."""

from plumbing import from_command_line

import cutline

TRUTH = [0, 1, 0, 1, 1, 0, 0]
SCORES = [0.4, 0.9, 0.3, 0.8, 0.4, 0.5, 0.6]


def run(lesson):
    ev = cutline.evaluate(TRUTH, SCORES, lang=lesson.lang)
    table = ev.thresholds()
    labels = ev.predictions(table["threshold"].to_list()).pivot(
        "threshold", index=["row", "truth", "score"], values="predicted"
    )
    screening = ev.choose_threshold(maximize="precision", require="recall>=1", observed=True)
    spam = ev.choose_threshold(maximize="recall", require="precision>=1", observed=True)
    promise = ev.choose_threshold(maximize="recall", require="precision>=0.9")

    lesson.show("At threshold 0.5", "임계값이 0.5일 때", ev)
    lesson.show("At every threshold", "임계값별 지표", table.drop("model"))
    lesson.show("Each row's predicted label", "행별 예측 레이블", labels)
    lesson.show("Screening: miss nobody", "질병 선별: 한 명도 놓치지 않기", screening)
    lesson.show("Spam: block no real mail", "스팸 필터: 정상 메일은 막지 않기", spam)
    lesson.show("Asking for a promise", "새 데이터에서도 보장하려면", promise)
    with lesson.figure("seven-rows", 10, 4) as figure:
        left, right = figure.subplots(1, 2, width_ratios=[5, 4])
        ev.plot("thresholds", ax=left)
        ev.plot("roc", ax=right)
    return ev, labels, screening, spam, promise


if __name__ == "__main__":
    run(from_command_line(__doc__))
