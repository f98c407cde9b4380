"""Korean for scores where low means positive, and for ordered categories."""

# fmt: off
KOREAN = {
    "Score category": "점수 범주",
    "Pass numbers; or, if these are ordered categories, list them from lowest to highest with"
    " categories= (--categories).":
        "숫자를 넣으세요. 순서형 범주라면 categories=(--categories)에 낮은 것부터 차례로 적으세요.",
    "Pass scores, or labels among the true classes: {classes}. If these are ordered categories,"
    " list them from lowest to highest with categories= (--categories).":
        "점수를 넣거나 실제 클래스({classes}) 중 하나를 넣으세요. 순서형 범주라면 categories=(--categories)에 "
        "낮은 것부터 차례로 적으세요.",
    "categories must list two or more, each once, from lowest to highest, not {given}.":
        "categories에는 둘 이상의 범주를 낮은 것부터 한 번씩 적어야 합니다. 받은 값: {given}.",
    "The categories of {name} are numbers, but not in rising order: {names}. Pass plain numbers,"
    ' with direction="lower" (--direction lower) if low ones mean positive.':
        "{name}의 범주는 숫자인데 오름차순이 아닙니다: {names}. 보통의 숫자로 넣고, 낮은 값이 양성을 뜻한다면 "
        'direction="lower"(--direction lower)를 지정하세요.',
    "The categories are {names}.": "범주: {names}.",
    "outside its categories": "범주에 없는",
    "{name} holds whole numbers too large to be negated. Pass floats.":
        "{name}의 정수가 너무 커서 부호를 바꿀 수 없습니다. 실수로 넣으세요.",
    'Ordered categories, and scores with direction="lower", cannot have the scale {scale}. Leave'
    " scale out; or, if {name} is for the negative class, pass 1 − probability or −logit, and no"
    " direction.":
        '순서형 범주나 direction="lower"인 점수에는 scale {scale}을 쓸 수 없습니다. scale을 빼세요. '
        "{name}이 음성 클래스의 값이라면 direction 없이 1 − 확률이나 −로짓을 넣으세요.",
    "{name} holds ordered categories, not probabilities.": "{name}은 확률이 아니라 순서형 범주입니다.",
    '{name} holds scores, not probabilities: direction is "lower".':
        'direction이 "lower"이므로 {name}은 확률이 아니라 점수입니다.',
    "The threshold was chosen with direction={direction}. Evaluate with that too.":
        "이 임계값은 direction={direction}에서 고른 것입니다. 같은 direction으로 평가하세요.",
    'direction="lower" is for one score a row, and model {model} has a column for each class.'
    " Pass the positive class's column alone.":
        'direction="lower"는 행마다 점수가 하나일 때 씁니다. {model} 모델에는 클래스마다 열이 있으니 '
        "양성 클래스의 열만 넣으세요.",
    "direction is for a regressor's values, and model {model} says itself which scores mean"
    " positive. Leave it out.":
        "direction은 회귀 모델의 예측값에 씁니다. {model} 모델은 어느 점수가 양성인지 스스로 정하므로 빼세요.",
    "direction and categories are for the scores of a binary task, and this one is {task}. Leave"
    " them out; or, for one class against the rest, pass positive= (--positive).":
        "direction과 categories는 이진 분류의 점수에 씁니다. 이 과제는 {task}이므로 빼거나, 한 클래스와 "
        "나머지를 비교하려면 positive=(--positive)를 지정하세요.",
    "Give {option} once for all models, or once for each as MODEL={example}.":
        "{option}은 모든 모델에 한 번만 주거나, MODEL={example}처럼 모델마다 한 번씩 주세요.",
    "Positive up to {lower}; abstain on the rest": "{lower} 이하는 양성, 나머지는 판단 보류",
    "Negative above {upper}; abstain on the rest": "{upper} 초과는 음성, 나머지는 판단 보류",
    "Positive up to {lower}, negative above {upper}; abstain in between":
        "{lower} 이하는 양성, {upper} 초과는 음성, 그 사이는 판단 보류",
    "The sign beside the threshold says which scores are called positive. Flag more to miss fewer"
    " positives, or flag fewer for fewer false alarms.":
        "임계값 옆의 부호가 어느 점수를 양성으로 예측하는지 알려 줍니다. 양성 예측을 늘리면 놓치는 양성이 줄고, "
        "줄이면 오경보가 줄어듭니다.",
    "the score {value} is not one of the rule's categories.": "점수 {value}은 규칙의 범주에 없습니다.",
    "The scores of {model} are the ranks of its categories: {ranks}.":
        "{model} 모델의 점수는 범주의 순위입니다: {ranks}.",
    "Type a category: {names}.": "범주를 입력하세요: {names}.",
}
