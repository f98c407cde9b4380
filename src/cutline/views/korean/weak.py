"""Korean for weak slices."""

# fmt: off
KOREAN = {
    "Not searched, since they look like another model's output: {columns}. Name one to search it, or evaluate it as a model and make it the baseline.":
        "다른 모델의 출력으로 보여 탐색하지 않은 열: {columns}. 탐색하려면 열 이름을 지정하고, 비교하려면 모델로 평가해 기준 모델로 지정하세요.",
    "Not searched, since they give away the truth: {columns}. Name one to search it.":
        "정답을 그대로 드러내므로 탐색하지 않은 열: {columns}. 탐색하려면 열 이름을 지정하세요.",
    "There are too few clusters ({clusters}) to confirm most rules, however many rows they hold. If they are blocks of time, make them shorter, as with --bins cluster=hour.":
        "군집이 {clusters}개뿐이어서 행이 아무리 많아도 대부분의 규칙을 확인할 수 없습니다. 군집이 시간 구간이라면 --bins cluster=hour처럼 더 짧게 나누세요.",
    "Rule": "조건", "Other rows": "나머지 행",
    "{one} and {other}": "{one} 그리고 {other}",
    "{name} is missing": "{name} 값 없음", "{name} is not missing": "{name} 값 있음",
    "{model} does worse on {metric} where {rule}.": "{metric} 기준으로 {model} 모델은 다음 조건에서 성능이 낮습니다: {rule}.",
    "No slice was found where {model} does worse on {metric}.": "{metric} 기준으로 {model} 모델의 성능이 낮은 그룹을 찾지 못했습니다.",
    "The O/E ratio is of all the classes but the largest, taken together.":
        "O/E 비는 가장 큰 클래스를 뺀 나머지 클래스를 합쳐서 계산했습니다.",
    "A slice counts only if its outcomes differ from those of other rows with the same"
    " scores. Name a metric to see those that are merely hard too.":
        "점수가 같은 다른 행과 실제 결과가 다른 그룹만 보고합니다. 단지 예측이 어려운 그룹도 보려면 지표를 지정하세요.",
    "{model} loses to {baseline} on {metric} where {rule}.":
        "{metric} 기준으로 {model} 모델은 다음 조건에서 {baseline} 모델보다 나쁩니다: {rule}.",
    "No slice stands out where {model} loses to {baseline} on {metric}.":
        "{metric} 기준으로 {model} 모델이 {baseline} 모델보다 두드러지게 나쁜 그룹은 찾지 못했습니다.",
    "On all the rows it has {value}, against {other}.": "전체 행에서는 {value} 대 {other}입니다.",
    "A random two thirds of the rows chose the rules. The values come from the other third, and the {level} intervals hold together.":
        "무작위로 고른 3분의 2의 행에서 조건을 찾고, 나머지 3분의 1에서 값을 계산했습니다. 구간은 {level} 동시 신뢰구간입니다.",
    "A small or mild weakness can go unseen.": "그룹이 작거나 차이가 크지 않으면 놓칠 수 있습니다.",
    "Searched: {columns}.": "탐색한 열: {columns}.",
    "Not searched, since too few rows share a value, as with ids and free text: {columns}.":
        "ID나 자유 텍스트처럼 같은 값을 가진 행이 너무 적어 탐색하지 않은 열: {columns}.",
    "Not searched, since they could not be read (name one to see why): {columns}.":
        "읽을 수 없어 탐색하지 않은 열(열을 직접 지정하면 이유가 표시됩니다): {columns}.",
    "There is too little data to search.": "탐색하기에는 데이터가 너무 적습니다.",
    "The columns are many, so rules use only those that showed the most on their own.":
        "열이 많아서, 단독으로 차이가 가장 뚜렷한 열만 조건에 사용했습니다.",
}
# fmt: on
