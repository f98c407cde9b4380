"""Korean for sample sizes."""

# fmt: off
KOREAN = {
    "About {rows:,} rows": "약 {rows:,}행",
    "About {rows:,} rows in {clusters:,} clusters": "약 {rows:,}행 (군집 {clusters:,}개)",
    "They give {model} a {level} interval for {metric} that is {width:g} wide. The {rows:,} at hand give {now}.":
        "이만큼 있으면 {model} 모델의 {metric} {level} 신뢰구간 폭이 {width:g}입니다. 지금의 {rows:,}행으로는 {now}입니다.",
    "They tell {model} from {other} {power} of the time, at {level} confidence, if {metric} truly differs by {difference:g}. The {rows:,} at hand could show {now}.":
        "이만큼 있으면 {metric} 차이가 실제로 {difference:g}일 때 {model} 모델과 {other} 모델의 우열을 {power}의 확률로 "
        "가립니다(신뢰수준 {level}). 지금의 {rows:,}행으로 가릴 수 있는 차이는 {now}입니다.",
    "The plan is for rows like these, and is only as sure as they are.":
        "지금과 비슷한 행을 가정한 추정이므로, 지금의 표본이 작으면 그만큼 불확실합니다.",
    "These rows could have shown a difference of about {size}.": "이 데이터로 가릴 수 있는 차이는 약 {size}입니다.",
    "With values as tied as these, {metric} moves in steps of {step:.3g}. The rows needed then depend on how near each model is to a step, which a difference does not say. Plan for a mean instead, such as the share of rows at or above some value.":
        "같은 값이 많아 {metric} 값이 {step:.3g} 단위로만 움직입니다. 이때 필요한 행 수는 각 모델이 다음 값에 얼마나 가까운지에 "
        "달려 있어 차이만으로는 알 수 없습니다. 어떤 값 이상인 행의 비율처럼 평균을 기준으로 계획하세요.",
}
# fmt: on
