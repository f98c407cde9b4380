"""Korean for the gains table and the 2x2 table."""

# fmt: off
KOREAN = {
    "positive": "양성", "negative": "음성",
    "every true value is 0": "실제값이 모두 0입니다",
    "Scores": "점수", "Positives": "양성 수", "Rate %": "양성 비율 %", "Lift": "리프트",
    "Rows %": "행 %", "Positives %": "양성 %", "Negatives %": "음성 %",
    "Each bin": "구간별", "Cumulative": "누적",
    "The diagnostic odds ratio: (TP · TN) / (FP · FN), which is LR+ / LR−":
        "(TP · TN) / (FP · FN), 곧 양성 우도비 / 음성 우도비",
    "The sum of |prediction − truth| / the sum of |truth|, as a fraction: 0.1 is 10%":
        "|예측 − 실제|의 합 / |실제|의 합. 비율이므로 0.1은 10%",
    "A gains table": "이득표",
    "{bins:,} bins in each of {slices:,} slices are over {most:,} rows of table. Ask for fewer bins, or make fewer slices.":
        "그룹 {slices:,}개마다 구간이 {bins:,}개이면 표가 {most:,}행을 넘습니다. 구간이나 그룹을 줄이세요.",
    "tp, fp, fn and tn are all 0, so there is nothing to evaluate.": "tp, fp, fn, tn이 모두 0이어서 평가할 것이 없습니다.",
    "{name} takes one number, of one table. Separate tables do not say which subjects two tests agree on, so they "
    "cannot be compared as pairs. For two tests of the same subjects, give evaluate() a row for each combination "
    "of results, with count=. For different subjects, add by= and ask for gaps().":
        "{name}에는 표 하나의 숫자 하나만 넣을 수 있습니다. 별개의 표로는 두 검사가 어느 대상에서 일치하는지 알 수 없어 "
        "대응 비교를 할 수 없습니다. 같은 대상의 두 검사라면 결과 조합마다 한 행씩 만들어 count=와 함께 evaluate()에 "
        "넣으세요. 대상이 다르면 by=를 더하고 gaps()를 쓰세요.",
    "--paper writes a table and --html a report. Ask for one at a time.":
        "--paper는 표를, --html은 보고서를 만듭니다. 한 번에 하나만 쓰세요.",
    "--format latex, and an --interval for each metric, need --paper.":
        "--format latex와 지표별 --interval은 --paper와 함께 써야 합니다.",
    "{low} to {high}": "{low} ~ {high}",
    "Bin 1 holds the rows most likely to be positive.": "양성일 가능성이 가장 높은 행이 1구간에 들어갑니다.",
    "▶ marks the largest KS at a bin's edge. The metric ks tries every score.":
        "▶는 구간 경계에서 가장 큰 KS입니다. ks 지표는 모든 점수에서 최댓값을 찾습니다.",
    "In parentheses: {level} confidence intervals, for new rows with such scores.":
        "괄호 안은 같은 점수 범위의 새 데이터에 대한 {level} 신뢰구간입니다.",
    "Equal scores stay together, which leaves under {bins:,} bins.":
        "같은 점수는 나누지 않으므로 구간이 {bins:,}개보다 적습니다.",
    "Rows and positives are weighted.": "행 수와 양성 수에는 가중치를 적용했습니다.",
    "How many positives do the top scores hold?": "상위 점수에 양성이 얼마나 모여 있는가?",
}
# fmt: on
