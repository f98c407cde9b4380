"""Korean for abstaining, thresholds by label, and comparing costs."""

# fmt: off
KOREAN = {
    "Answer when the top score is at least {at}": "최고 점수가 {at} 이상일 때만 응답",
    "Answer every row, at threshold {at}": "임계값 {at}에서 모든 행에 응답",
    "Negative below {lower}; abstain on the rest": "{lower} 미만은 음성, 나머지는 판단 보류",
    "Positive from {upper}; abstain on the rest": "{upper} 이상은 양성, 나머지는 판단 보류",
    "Negative below {lower}, positive from {upper}; abstain in between":
        "{lower} 미만은 음성, {upper} 이상은 양성, 그 사이는 판단 보류",
    "It answers the most rows that give {wanted} here, which is no promise.":
        "이 데이터에서 {wanted} 조건을 충족하면서 가장 많은 행에 응답합니다. 새 데이터에서는 보장되지 않습니다.",
    "It answers the most rows on which {wanted} is promised for new data, with {level} confidence.":
        "새 데이터의 응답한 행에서 {wanted} 조건을 {level} 신뢰수준으로 보장하면서 가장 많은 행에 응답합니다.",
    "No way of abstaining can promise {wanted} with {level} confidence.":
        "판단을 보류해도 {wanted} 조건을 {level} 신뢰수준으로 보장할 수 없습니다.",
    "No way of abstaining gives {wanted}, even on these rows.":
        "판단을 보류하더라도 이 데이터에서는 {wanted} 조건을 충족할 수 없습니다.",
    "The closest, shown below: {rule}.": "가장 가까운 규칙({rule})의 결과는 아래와 같습니다.",
    "A threshold for each label": "레이블별 임계값", "each label's own": "레이블별로 지정", "Label": "레이블",
    "No threshold can be chosen for {labels}.": "임계값을 고를 수 없는 레이블: {labels}.",
    "No threshold can promise {wanted} for {labels}.": "{wanted} 조건을 보장하는 임계값이 없는 레이블: {labels}.",
    "The {level} confidence level covers the {labels:,} labels together.":
        "{level} 신뢰수준은 레이블 {labels:,}개 전체에 동시에 적용됩니다.",
    "(needs {rows:,} more rows)": "({rows:,}행 더 필요)",
    "Cost to expect": "예상 비용",
    "Each model is at its own cheapest threshold. Costs and tests allow for that tuning. Verdicts use "
    "Holm-adjusted p-values; the {level} intervals are not adjusted.":
        "모델마다 비용이 가장 낮은 임계값을 썼고, 비용과 검정은 그 선택을 보정했습니다. 판정은 Holm 보정 "
        "p값을 따르며, {level} 신뢰구간은 보정하지 않았습니다.",
}
# fmt: on
