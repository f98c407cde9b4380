"""Korean for choosing a threshold."""

# fmt: off
KOREAN = {
    "Threshold {at}": "임계값 {at}",
    "Flag nothing (threshold {at})": "모두 음성으로 예측 (임계값 {at})",
    "Cost per row": "행당 비용", "On these rows": "이 데이터에서", "Expect on new data": "새 데이터 예상치",
    "It has the highest {metric}": "{metric}이 가장 높습니다",
    "It has the lowest {metric}": "{metric}이 가장 낮습니다",
    "{aim} on these rows.": "이 데이터에서 {aim}.",
    "{aim} among those that promise {wanted} on new data, with {level} confidence.":
        "새 데이터에서 {wanted} 조건을 {level} 신뢰수준으로 보장하는 임계값 중 {aim}.",
    "{aim} among those with {wanted} on these rows. That is no promise for new data.":
        "이 데이터에서 {wanted} 조건을 충족하는 임계값 중 {aim}. 새 데이터에서는 보장되지 않습니다.",
    "No threshold can promise {wanted} with {level} confidence.":
        "{wanted} 조건을 {level} 신뢰수준으로 보장하는 임계값이 없습니다.",
    "{at} meets it on these rows, as shown below, but that is no promise. {more}":
        "임계값 {at}에서 이 데이터는 아래처럼 조건을 충족하지만, 새 데이터에서는 보장되지 않습니다. {more}",
    "About {needed:,} more rows like these would allow one.": "비슷한 데이터가 약 {needed:,}행 더 필요합니다.",
    "No number of rows like these would allow one: ask for a little less.":
        "데이터를 늘려도 보장할 수 없습니다. 조건을 조금 낮추세요.",
    "No threshold gives {wanted}, even on these rows.": "새 데이터는 물론 이 데이터에서도 {wanted} 조건을 충족하는 임계값이 없습니다.",
    "The closest is {at}, shown below.": "가장 가까운 임계값({at})의 결과는 아래와 같습니다.",
    "No threshold can be chosen: the metrics are undefined on these rows.":
        "이 데이터에서는 지표가 정의되지 않아 임계값을 고를 수 없습니다.",
    "On resamples, {level} of choices fall from {lower} to {upper}, and {found} find a threshold.":
        "재표본의 {found}에서 임계값을 찾았고, 그중 {level}는 {lower} ~ {upper} 범위에 있습니다.",
    "The confidence level covers the {models:,} models together.":
        "신뢰수준은 모델 {models:,}개 전체에 동시에 적용됩니다.",
    "The confidence level covers the {slices:,} slices together.":
        "신뢰수준은 그룹 {slices:,}개 전체에 동시에 적용됩니다.",
    "The confidence level covers the {models:,} models in the {slices:,} slices together.":
        "신뢰수준은 모델 {models:,}개와 그룹 {slices:,}개 전체에 동시에 적용됩니다.",
    "No model has a threshold. Of the {models:,}, this one comes closest.":
        "모델 {models:,}개 모두 임계값을 찾지 못했습니다. 이 모델이 조건에 가장 가깝습니다.",
    "Each model at its own threshold, on these rows": "이 데이터에서 모델별 임계값과 그 결과",
    "{metric} is infinite only because a cell is empty on these rows. On new data, rely on its "
    "lower limit. A requirement such as recall>=0.5 gives a steadier threshold.":
        "{metric} 값이 무한대인 것은 이 데이터에서 오차 행렬의 한 칸이 비어 있기 때문입니다. 새 데이터에서는 "
        "신뢰구간의 하한을 기준으로 삼으세요. 재현율>=0.5 같은 조건을 주면 임계값이 더 안정됩니다.",
}
# fmt: on
