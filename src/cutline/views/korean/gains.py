"""Korean for the gains table and the 2x2 table."""

# fmt: off
KOREAN = {
    "positive": "양성", "negative": "음성",
    "every true value is 0": "실제값이 모두 0입니다",
    "Scores": "점수", "Positives": "양성 수", "Rate %": "양성 비율 %", "Lift": "리프트", "KS": "KS",
    "Cum. rows %": "누적 행 %", "Cum. positives %": "누적 양성 %", "Cum. negatives %": "누적 음성 %",
    "Cum. lift": "누적 리프트",
    "{low} to {high}": "{low} ~ {high}",
    "Bin 1 holds the rows most likely to be positive, and “Cum.” adds up from there.":
        "1구간이 양성일 가능성이 가장 높은 행이며, 누적값은 1구간부터 더한 것입니다.",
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
