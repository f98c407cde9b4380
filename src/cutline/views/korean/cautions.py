"""Korean for cautions."""

# fmt: off
KOREAN = {
    'Neighbouring rows have like errors (autocorrelation {value}), so intervals and tests are too sure. Pass blocks of time as clusters, such as cluster="time", bins={{"cluster": "hour"}} (--cluster time --bins cluster=hour), or the id that such rows share. Choose a period that outlasts a spell and gives dozens of blocks.':
        '이웃한 행끼리 오차가 비슷하므로(자기상관 {value}) 신뢰구간이 너무 좁고 검정이 지나치게 확신합니다. cluster="time", bins={{"cluster": "hour"}} (--cluster time --bins cluster=hour)처럼 시간 구간을 군집으로 지정하거나, 그런 행들이 공유하는 ID를 지정하세요. 구간은 비슷한 오차가 이어지는 기간보다 길고, 수십 개가 나오도록 고르세요.',
    "Too few clusters to test {slices}: a slice needs {fewest}, however many rows it has. If they are blocks of time, make them shorter, as with --bins cluster=hour.":
        "{slices} 그룹은 군집이 너무 적어 검정할 수 없습니다. 행이 아무리 많아도 그룹마다 군집이 {fewest}개는 필요합니다. 군집이 시간 구간이라면 --bins cluster=hour처럼 더 짧게 나누세요.",
    "Cautions": "주의할 점",
    "With only {rows:,} rows, trust the intervals rather than the values.":
        "{rows:,}행뿐이므로 값보다 신뢰구간을 보세요.",
    "Class {name} has few rows ({rows:,}), so trust the intervals rather than the values.":
        "‘{name}’ 클래스가 {rows:,}행뿐이므로 값보다 신뢰구간을 보세요.",
    "Classes {names} have under {rows} rows each, so trust the intervals rather than the values.":
        "{names} 클래스는 각각 {rows}행 미만이므로 값보다 신뢰구간을 보세요.",
    "{model} does no better than always predicting the mean (R² {value}).":
        "{model} 모델은 항상 평균으로 예측하는 것보다 낫지 않습니다(결정 계수 {value}).",
    "{model} gives negatives the higher scores (ROC AUC {value}). "
    "Check that its column is for the positive class. "
    'If low scores mean positive, pass direction="lower" (--direction lower).':
        "{model} 모델은 음성에 더 높은 점수를 줍니다(ROC AUC {value}). 양성 클래스의 열이 맞는지 확인하세요. "
        '낮은 점수가 양성을 뜻한다면 direction="lower"(--direction lower)를 지정하세요.',
    '{model} gives negatives the lower scores (ROC AUC {value}). Check that direction="lower" is right for it.':
        '{model} 모델은 음성에 더 낮은 점수를 줍니다(ROC AUC {value}). direction="lower"가 맞는지 확인하세요.',
    "The probabilities of {model} are poorly calibrated (ECE {value}), so do not read them as risks.":
        "{model} 모델의 확률은 보정이 좋지 않으므로(ECE {value}) 실제 위험도로 읽지 마세요.",
    "The probabilities of {model} are poorly calibrated: class {name} is observed {ratio} times as "
    "often as expected. Do not read them as risks.":
        "{model} 모델의 확률은 보정이 좋지 않습니다. ‘{name}’ 클래스가 예측의 {ratio}배로 관측되므로 "
        "실제 위험도로 읽지 마세요.",
    "{value} at worst, against a mean of {others} in the other slices":
        "가장 나쁜 그룹에서 {value}, 나머지 그룹 평균은 {others}",
    "{model} is weaker in {slices}: {metric} is {values}.":
        "{model} 모델은 {slices} 그룹에서 성능이 낮습니다. {metric} 값이 {values}입니다.",
    "At its threshold, {model} has lower recall in {slices}: {values}.":
        "현재 임계값에서 {model} 모델은 {slices} 그룹의 재현율이 낮습니다. {values}입니다.",
    "At its threshold, {model} has a higher false positive rate in {slices}: {values}.":
        "현재 임계값에서 {model} 모델은 {slices} 그룹의 위양성률이 높습니다. {values}입니다.",
    "At its present threshold, accuracy says little of how {model} ranks the rows (ROC AUC {value}). "
    "Choose a threshold for your goal with choose_threshold (cutline choose).":
        "현재 임계값의 정확도에는 {model} 모델의 판별력(ROC AUC {value})이 잘 드러나지 않습니다. "
        "choose_threshold(cutline choose)로 목적에 맞는 임계값을 고르세요.",
    "Accuracy says little about {model}, since {share} of rows are {name}. "
    "Its balanced accuracy is {value}, where chance gives {chance}.":
        "행의 {share}가 ‘{name}’ 클래스이므로 정확도로는 {model} 모델을 평가하기 어렵습니다. "
        "균형 정확도는 {value}이고, 무작위로 답하면 {chance}입니다.",
    "The accuracy of {model}, {value}, is no better than always guessing {name} ({majority}).":
        "{model} 모델의 정확도({value})는 항상 ‘{name}’ 클래스로 답할 때({majority})보다 낫지 않습니다.",
    "The accuracy of {model}, {value}, is not clearly better than always guessing {name} ({majority}).":
        "{model} 모델의 정확도({value})는 항상 ‘{name}’ 클래스로 답할 때({majority})보다 낫다고 하기 어렵습니다.",
}
# fmt: on
