"""Korean for the gate."""

# fmt: off
KOREAN = {
    "PASS: {reasons}": "통과: {reasons}",
    "FAIL: {reasons}": "실패: {reasons}",
    "INCONCLUSIVE: {reasons}": "판단 보류: {reasons}",
    "overall and in {slices}": "전체와 {slices} 그룹",
    "not shown": "미확인",
    "{candidate} is no worse than {baseline} on {metric}, within a margin of {margin}.":
        "{metric} 기준으로 {candidate} 모델은 {baseline} 모델보다 나쁘지 않습니다(허용 차이 {margin}).",
    "{candidate} meets {required}.": "{candidate} 모델이 {required} 조건을 충족합니다.",
    "{candidate} meets {required} in every slice.": "{candidate} 모델이 모든 그룹에서 {required} 조건을 충족합니다.",
    "{candidate} misses {required} {places}.": "{places}에서 {candidate} 모델이 {required} 조건을 충족하지 못합니다.",
    "{required} cannot be checked {places}, where the metric has no value.":
        "{places}에서는 지표 값이 없어 {required} 조건을 확인할 수 없습니다.",
    "{candidate} meets {required} {places} on these rows, but no confidence bound shows it.":
        "{places}에서 {candidate} 모델의 관측값은 {required} 조건을 충족하지만, 신뢰한계로는 확인되지 않습니다.",
    "{candidate} is worse than {baseline} on {metric} by more than {margin}, {places}.":
        "{places}에서 {candidate} 모델의 {metric} 값이 {baseline} 모델보다 나쁩니다. 그 차이가 허용 차이({margin})를 넘습니다.",
    "{candidate} is worse than {baseline} on {metric} {places}, perhaps by more than {margin}.":
        "{places}에서 {candidate} 모델의 {metric} 값이 {baseline} 모델보다 나쁘며, "
        "그 차이가 허용 차이({margin})를 넘을 수 있습니다.",
    "{metric} was not shown to be within the margin {places}.":
        "{places}에서는 {metric} 값이 허용 차이 이내인지 확인하지 못했습니다.",
    "{metric} has no finite value for {baseline}. Choose another metric.":
        "{baseline} 모델의 {metric} 값이 유한하지 않습니다. 다른 지표를 고르세요.",
    "No test suits {metric} on these rows.": "이 데이터에서 {metric}에 맞는 검정이 없습니다.",
    "There are too few rows to judge {metric}.": "{metric} 값을 판단하기에는 행이 너무 적습니다.",
    "These rows cannot show that {candidate} is at least as good as {baseline} on {metric}.":
        "이 데이터로는 {metric} 기준으로 {candidate} 모델이 {baseline} 모델 이상인지 알 수 없습니다.",
    "These rows cannot show whether {candidate} is within {margin} of {baseline} on {metric}.":
        "이 데이터로는 {metric} 기준으로 {candidate} 모델이 {baseline} 모델의 {margin} 이내인지 알 수 없습니다.",
    "{metric} {place}: {value}.": "{place} {metric}: {value}.",
    "{metric} {place}: {old} to {new}, a change of {value}.": "{place} {metric}: {old} → {new}, 차이 {value}.",
    "To let an equally good model pass, give a margin.": "성능이 같은 모델을 통과시키려면 허용 차이를 지정하세요.",
    "More rows or a wider margin would settle it.": "행을 늘리거나 허용 차이를 넓히세요.",
    "More rows would tighten the bound.": "행을 늘리면 신뢰구간이 좁아집니다.",
    "observed=True (--observed) judges by these rows alone, and promises nothing.":
        "observed=True(--observed)는 관측값만으로 판단하며, "
        "새 데이터에 대해서는 보장하지 않습니다.",
    "If {candidate} will run at another threshold, give it: threshold= (--threshold).":
        "{candidate} 모델을 다른 임계값으로 운영한다면 threshold=(--threshold)로 지정하세요.",
    "Rows dropped for a missing value, and not judged: {rows:,}.": "결측값이 있는 {rows:,}행은 판단에서 제외했습니다.",
    "Too small to judge: {slices}.": "행이 적어 판단하지 않은 그룹: {slices}.",
    "What counts is the rows of each class that the metric needs.": "지표에 필요한 클래스별 행 수가 기준입니다.",
    "What the models decide was not checked. That needs a threshold for each.":
        "모델의 분류 결과는 확인하지 않았습니다. 확인하려면 모델마다 임계값이 필요합니다.",
    "Requirements were judged on these rows alone, which promises nothing.":
        "조건은 관측값만으로 판단했으므로 새 데이터에 대해서는 보장하지 않습니다.",
    "{metric}, margin {margin}": "{metric}, 허용 차이 {margin}",
    "Guard on decisions: {metric}, margin {margin}": "분류 결과 점검: {metric}, 허용 차이 {margin}",
    "overall, those that block the gate, and the worst small slices":
        "전체, 통과를 막는 항목, 가장 나쁜 작은 그룹",
    "in class {names}": "{names} 클래스",
    "class {name}": "{name} 클래스",
    "{metric} has no value {places}: {reason}.": "{places}에서는 {metric} 값이 없습니다: {reason}.",
    "{baseline} has a threshold and {candidate} has none, so what they decide cannot be compared.":
        "{baseline} 모델에는 임계값이 있고 {candidate} 모델에는 없어서 분류 결과를 비교할 수 없습니다.",
    "If {candidate} should give probabilities, look for a missing sigmoid. Otherwise give its "
    "threshold: threshold= (--threshold).":
        "{candidate} 모델이 확률을 내야 한다면 시그모이드가 빠지지 않았는지 확인하세요. "
        "그렇지 않다면 threshold=(--threshold)로 임계값을 지정하세요.",
    "What the models decide was not really checked: at its threshold, {baseline} flags {share} of "
    "the rows. Give the thresholds that you ship: threshold= (--threshold).":
        "분류 결과는 사실상 확인하지 못했습니다. 현재 임계값에서 {baseline} 모델은 행의 {share}를 양성으로 "
        "예측합니다. 운영에 쓸 임계값을 threshold=(--threshold)로 지정하세요.",
    "Models are compared by the mean of their folds. Requirements pool the folds.":
        "모델은 폴드 평균으로 비교하고, 조건은 모든 폴드를 합쳐 확인합니다.",
    "Intervals are at {level}.": "신뢰수준은 {level}입니다.",
    "Intervals are at {level}, widened for the number of comparisons.":
        "신뢰수준은 {level}이며, 비교 횟수를 고려해 신뢰구간을 넓혔습니다.",
    "A slice or the guard can stop the gate, but need not pass.":
        "그룹별 비교와 분류 결과 점검은 통과를 막을 수 있지만, 모두 통과할 필요는 없습니다.",
    "A slice can stop the gate, but need not be shown to be within the margin.":
        "그룹별 비교는 통과를 막을 수 있지만, 모든 그룹이 허용 차이 이내로 확인될 필요는 없습니다.",
}
# fmt: on
