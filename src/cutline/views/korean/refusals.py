"""Refusals and warnings about what is asked of an evaluation."""

# fmt: off
KOREAN = {
    " Did you mean {name}?": " 혹시 {name}인가요?",
    "{first} or {last}": "{first} 또는 {last}",
    "At {place}, {problem}": "{place}: {problem}",
    "A calibrator": "보정기",
    "A calibrator needs scores or probabilities, and {prediction} holds predicted labels.":
        "보정기에는 점수나 확률이 필요한데, {prediction}에는 예측 레이블이 들어 있습니다.",
    'The method "none" needs probabilities. {improbable}':
        '"none" 방법에는 확률이 필요합니다. {improbable}',
    "A calibrator needs rows of two classes or more, and {rows} one.":
        "보정기에는 두 클래스 이상의 행이 필요한데, {rows}에는 클래스가 하나뿐입니다.",
    "These rows are too few, or all in one cluster, so none can be held out to judge a calibrator.":
        "행이 너무 적거나 모두 한 군집에 속해, 보정기를 검증할 행을 떼어 둘 수 없습니다.",
    "The {method} method": "{method} 방법",
    'Platt\'s fit does not converge on these scores. Use "isotonic".':
        '이 점수에서는 Platt 적합이 수렴하지 않습니다. "isotonic"을 쓰세요.',
    "The Brier decomposition": "브라이어 점수 분해",
    "A confusion plot takes at most {most_classes:,} classes. Use most_confused().":
        "오차 행렬 그림에는 클래스를 {most_classes:,}개까지만 그릴 수 있습니다. most_confused()를 쓰세요.",
    "The {kind} plot": "{kind} 그림",
    "{refusal} The kinds that suit it are {suited}.":
        "{refusal} 그릴 수 있는 종류: {suited}.",
    "There are no slices to plot. Pass by= (--by).":
        "그릴 그룹이 없습니다. by=(--by)를 지정하세요.",
    'A trend needs slices in an order: a by= (--by) column of numbers, times or ordered categories. Plot other slices with the kind "slices".':
        '추세를 그리려면 그룹에 순서가 있어야 합니다. 숫자, 시각, 순서형 범주 열을 by=(--by)로 지정하세요. 그 밖의 그룹은 "slices" 그림으로 그리세요.',
    "Comparing costs": "비용 비교",
    "cost has a test of its own. Leave out metric and method, or cost.":
        "cost에는 전용 검정이 있습니다. metric과 method를 빼거나 cost를 빼세요.",
    "There are no folds. Pass fold= (--fold), or use cross_evaluate.":
        "폴드가 없습니다. fold=(--fold)를 지정하거나 cross_evaluate를 쓰세요.",
    "Neither more nor less {metric} is better, so it cannot rank models.":
        "{metric}은 크거나 작다고 좋은 지표가 아니어서 모델의 순위를 매길 수 없습니다.",
    "A comparison needs two models or more. Pass a dict or list as pred (repeat --pred).":
        "비교하려면 모델이 둘 이상 필요합니다. pred에 딕셔너리나 리스트를 넘기세요(명령줄에서는 --pred를 반복).",
    "That is {needed:,} comparisons, and the most is {most_comparisons:,}, of {most_pairs:,} pairs of models. Choose fewer models or slices.":
        "비교가 {needed:,}번 필요한데, 한도는 {most_comparisons:,}번(모델 {most_pairs:,}쌍)입니다. 모델이나 그룹을 줄이세요.",
    "margin is how much worse the candidate may be: 0 or more, not {margin}.":
        "margin은 후보 모델이 얼마나 나빠도 되는지를 뜻하므로 0 이상이어야 합니다. 받은 값: {margin}.",
    "There is a margin for {stray}, but the gate judges by {names}. Name every metric with metric= (--metric).":
        "{stray}의 허용 차이를 지정했지만, 판정에 쓰는 지표는 {names}입니다. metric=(--metric)에 지표를 모두 적으세요.",
    "There is no margin for {missing}. Give each metric one, or 0.":
        "{missing}의 허용 차이가 없습니다. 지표마다 지정하세요(0도 됩니다).",
    "Name the model to judge with candidate=. Choose from {models}.":
        "판정할 모델을 candidate=로 지정하세요. 고를 수 있는 모델: {models}.",
    "require_each (--require-each) needs slices. Pass by= (--by).":
        "require_each(--require-each)에는 그룹이 필요합니다. by=(--by)를 지정하세요.",
    "The baseline and the candidate are both {candidate}. Name two models.":
        "기준 모델과 후보 모델이 모두 {candidate}입니다. 서로 다른 두 모델을 지정하세요.",
    "margin names one metric twice, among {margin}.":
        "margin에 같은 지표가 두 번 있습니다: {margin}.",
    "A metric and a margin need a baseline (--baseline) to compare with.":
        "지표와 허용 차이를 쓰려면 비교할 기준 모델(--baseline)이 필요합니다.",
    'The gate has nothing to check. Give a baseline (--baseline), or a requirement (--require) such as "recall>=0.9".':
        '확인할 항목이 없습니다. 기준 모델(--baseline)이나 "재현율>=0.9" 같은 조건(--require)을 지정하세요.',
    "Neither more nor less {judged} is better, so it cannot gate. Put a bound on it with require=.":
        "{judged}은 크거나 작다고 좋은 지표가 아니어서 판정에 쓸 수 없습니다. require=로 범위를 정하세요.",
    "The bootstrap of {metric}": "{metric}의 부트스트랩",
    "The bootstrap needs each row's weight, which an Accumulator adds up. Use evaluate.":
        "부트스트랩에는 행별 가중치가 필요한데, Accumulator는 그 합계만 보관합니다. evaluate를 쓰세요.",
    "The {requested} interval does not suit {metric}. Choose from {suited}.":
        "{requested} 구간은 {metric}에 맞지 않습니다. 고를 수 있는 방법: {suited}.",
    "{name} must be above {low:g}{below}, not {value}.":
        "{name}은 {low:g} 초과{below}의 값이어야 합니다. 받은 값: {value}.",
    "Not even a sample of {most_rows:,} would do. Ask for less, or start from a sample on which the metric has a finite interval.":
        "이 데이터로 보면 표본 크기 {most_rows:,}개로도 부족합니다. 목표를 낮추거나, 지표의 신뢰구간이 유한한 표본으로 시작하세요.",
    "This sample does not show how {first} and {second} vary against each other on {metric}. Start from a larger sample, on which they differ.":
        "이 데이터로는 {first}과 {second}의 {metric} 차이가 얼마나 변동하는지 알 수 없습니다. 두 모델의 결과가 갈리는 더 큰 표본으로 시작하세요.",
    "Planning for a difference needs two models' predictions on one sample, since how alike they are decides it. Pass both, or plan for a width.":
        "차이를 가리는 데 필요한 표본 크기는 두 모델이 얼마나 비슷한지에 달려 있어, 같은 표본에 대한 두 모델의 예측이 필요합니다. 둘 다 넘기거나 구간의 폭을 목표로 하세요.",
    "Give one aim: width= (--width) for an interval, or difference= (--difference) to tell two models apart.":
        "목표를 하나만 지정하세요. 신뢰구간의 폭은 width=(--width), 두 모델의 차이는 difference=(--difference)입니다.",
    "{metric} is a total, which grows with the rows. Plan for a rate.":
        "{metric}은 행이 늘수록 커지는 합계입니다. 비율 지표로 계획하세요.",
    " and below {high:g}": ", {high:g} 미만",
    "A plan for a difference in {metric}": "{metric} 차이에 대한 표본 크기 계산",
    " If that is wrong, pass task= (--task).":
        " 문제 유형이 잘못되었다면 task=(--task)를 지정하세요.",
    "{metric} is for {suited} tasks, and this one is {task}.{fix}":
        "{metric}은 {suited} 문제의 지표인데, 지금은 {task} 문제입니다.{fix}",
    "No metric was named. Name at least one, or leave the argument out.":
        "지표를 지정하지 않았습니다. 하나 이상 적거나 이 인수를 빼세요.",
    "{name} has a value for each class. Name an average, such as {name}_macro or {name}_weighted, or use per_class().":
        "{name}은 클래스마다 값이 다릅니다. {name}_macro, {name}_weighted처럼 평균 방법을 지정하거나 per_class()를 쓰세요.",
    " Give a depth, as in {example}.": " {example}처럼 순위 깊이를 지정하세요.",
    "{base} weighs acting on one class's risk, so it has no average or table by class. Name the class with positive= (--positive).":
        "{base}은 한 클래스의 위험도에 따른 조치를 평가하므로 평균이나 클래스별 표가 없습니다. positive=(--positive)로 클래스를 지정하세요.",
    "{metric} needs a threshold, and there is no default for {prediction}, whose scores are not probabilities. Pass threshold= (--threshold); thresholds() shows them all.":
        "{metric}에는 임계값이 필요한데, {prediction}의 점수는 확률이 아니어서 기본 임계값이 없습니다. threshold=(--threshold)를 지정하세요. 후보는 thresholds()로 볼 수 있습니다.",
    "{metric} needs a score for each class, but {prediction} holds predicted labels.":
        "{metric}에는 클래스별 점수가 필요한데, {prediction}에는 예측 레이블이 들어 있습니다.",
    "{metric} needs probabilities. {improbable}":
        "{metric}에는 확률이 필요합니다. {improbable}",
    "{metric} needs people's scores of some rows. Pass audited= (--audited).":
        "{metric}에는 일부 행을 사람이 채점한 점수가 필요합니다. audited=(--audited)를 지정하세요.",
    "{metric} needs the classes' order, which their names do not give. Pass classes= (--classes) from lowest to highest.":
        "{metric}에는 클래스의 순서가 필요한데, 이름만으로는 알 수 없습니다. classes=(--classes)에 낮은 것부터 차례로 적으세요.",
    "Gaps need two slices or more. Pass by= (--by) to make them.":
        "격차를 보려면 그룹이 둘 이상 필요합니다. by=(--by)로 그룹을 나누세요.",
    "Gaps need two slices or more, and every row is in {slice}. Slice by another column, or with finer bins.":
        "격차를 보려면 그룹이 둘 이상 필요한데, 모든 행이 {slice}에 속합니다. 다른 열로 나누거나 구간을 더 잘게 나누세요.",
    "{metric} is a total, so a larger slice has more. Compare a rate, such as recall or flag_rate.":
        "{metric}은 합계여서 그룹이 클수록 큽니다. recall, flag_rate 같은 비율을 비교하세요.",
    "The search for weak slices": "취약 그룹 탐색",
    'There are no unused columns to search. Evaluate with data=, or pass the features\' values, as in weak_slices({"age": ages}).':
        '탐색에 쓸 열이 남아 있지 않습니다. data=로 평가하거나, weak_slices({"age": ages})처럼 특성의 값을 넘기세요.',
    "No feature was named. Name at least one, or leave the argument out.":
        "특성을 지정하지 않았습니다. 하나 이상 적거나 이 인수를 빼세요.",
    "{metric} has no better direction, so no slice is weak by it. Name another metric.":
        "{metric}은 크거나 작다고 좋은 지표가 아니어서 취약 그룹을 찾을 수 없습니다. 다른 지표를 지정하세요.",
    "{metric} is a number of rows, which grows with the slice. Name a rate, such as recall.":
        "{metric}은 행의 개수여서 그룹이 클수록 큽니다. recall 같은 비율을 지정하세요.",
    "{metric} reads an extreme, which a sample cannot bound. Name another metric.":
        "{metric}은 극단값이어서 표본으로는 범위를 정할 수 없습니다. 다른 지표를 지정하세요.",
    "The baseline {baseline} needs another model to be compared with. The models are {models}.":
        "기준 모델 {baseline}과 비교할 다른 모델이 필요합니다. 현재 모델: {models}.",
    "A confusion matrix": "오차 행렬",
    "The list of confused classes": "자주 혼동되는 클래스 목록",
    "A table of residuals": "잔차 표",
    "A table of scores by class": "클래스별 점수 표",
    "{prediction} holds predicted labels, so it has no scores to describe.":
        "{prediction}에는 예측 레이블이 들어 있어 요약할 점수가 없습니다.",
    "A table by class": "클래스별 표",
    "With two classes, {metric} is one number for both. Ask metrics() for it.":
        "클래스가 둘이면 {metric}은 두 클래스에서 값이 같습니다. metrics()로 구하세요.",
    "{metric} is an average over classes. For each class's value, ask for {base}.":
        "{metric}은 클래스들의 평균입니다. 클래스별 값을 보려면 {base}을 지정하세요.",
    "A table of predictions": "예측 표",
    "A table of each row's prediction": "행별 예측 표",
    "The list of worst rows": "가장 크게 틀린 행의 목록",
    "A threshold": "임계값",
    "Abstaining cannot promise {requirement}. Require a least accuracy, as in 'accuracy>=0.95'. For precision or npv, choose a threshold.":
        "판단 보류로는 {requirement}을 보장할 수 없습니다. '정확도>=0.95'처럼 정확도의 하한을 요구하세요. 정밀도나 음성 예측도가 목표라면 임계값을 고르세요.",
    'Abstaining takes one requirement, such as require="accuracy>=0.95".':
        '판단 보류에는 require="정확도>=0.95" 같은 조건 하나가 필요합니다.',
    "A band": "신뢰대",
    "No threshold was given. Give at least one, or leave the argument out.":
        "임계값을 지정하지 않았습니다. 하나 이상 적거나 이 인수를 빼세요.",
    "{metric} does not depend on a threshold. Name a metric of the counts, such as f1.":
        "{metric}은 임계값과 무관합니다. f1처럼 오차 행렬에 기반한 지표를 지정하세요.",
    "A cell in cost": "cost의 항목",
    "Choosing a threshold": "임계값 선택",
    "The cost of {cell} must be finite, not {cost}.":
        "{cell}의 비용은 유한한 수여야 합니다. 받은 값: {cost}.",
    "Give one of maximize, minimize and cost. Put other wishes in require.":
        "maximize, minimize, cost 중 하나만 지정하세요. 나머지 조건은 require에 적으세요.",
    "Only one metric can be optimised. Put the others in require.":
        "최적화할 지표는 하나만 지정할 수 있습니다. 나머지는 require에 적으세요.",
    "{metric} is an average, but a threshold is chosen for one class or label at a time. Name {base}.":
        "{metric}은 평균인데, 임계값은 클래스나 레이블마다 따로 고릅니다. {base}을 지정하세요.",
    'cost gives each cell a number or a column, as in {"fp": 1, "fn": "amount"}.':
        'cost에는 {"fp": 1, "fn": "amount"}처럼 항목마다 숫자나 열을 지정하세요.',
    'Say what the threshold is for: maximize="f1", require="precision>=0.9" or cost={"fp": 1, "fn": 5}.':
        '임계값을 고를 기준을 지정하세요. 예: maximize="f1", require="정밀도>=0.9", cost={"fp": 1, "fn": 5}.',
    "With several labels, each cost is one number for all rows and labels.":
        "다중 레이블에서는 각 비용이 모든 행과 레이블에 공통인 숫자 하나여야 합니다.",
    "{prediction} holds predicted labels. {what} needs scores.":
        "{prediction}에는 예측 레이블이 들어 있습니다. {what}에는 점수가 필요합니다.",
    "No rule meets the requirement. Print the result for why.":
        "조건을 충족하는 규칙이 없습니다. 이유는 결과를 출력해 확인하세요.",
    "merge takes another Accumulator, not {other}.":
        "merge에는 다른 Accumulator를 넘겨야 합니다. 받은 값: {other}.",
    "No threshold was found, so there is no rule. Print the choice for why.":
        "임계값을 찾지 못해 규칙이 없습니다. 이유는 결과를 출력해 확인하세요.",
    "y has several outputs, which are not labels that are present or absent. Evaluate the outputs one at a time.":
        "y에 출력이 여럿 있는데, 있음과 없음을 나타내는 레이블이 아닙니다. 출력을 하나씩 평가하세요.",
    "models names 0 models. Pass at least one.": "models에 모델이 없습니다. 하나 이상 넘기세요.",
    "Model {name} gives one score a row, which is for the class {scored}, but positive is {positive}. Leave positive out, or pass that class's scores to cutline.evaluate.":
        "{name} 모델은 행마다 {scored} 클래스의 점수 하나를 내는데, positive는 {positive}입니다. positive를 빼거나 그 클래스의 점수를 cutline.evaluate에 넘기세요.",
    "Model {name} has no classes_, so nothing says which of {named} each of its columns belongs to. Pass classes= in the columns' order.":
        "{name} 모델에 classes_가 없어 각 열이 {named} 중 어느 클래스인지 알 수 없습니다. classes=에 열 순서대로 적으세요.",
    "A grid varies one estimator. Pass that one, or a dict of estimators and no grid.":
        "그리드는 추정기 하나의 설정을 바꿉니다. 추정기를 하나만 넘기거나, 그리드 없이 추정기 딕셔너리를 넘기세요.",
    "{name} has {rows:,} rows, which is fewer than the truth has.":
        "{name}은 {rows:,}행으로, 정답보다 적습니다.",
    "cross_evaluate makes its own folds. For yours, pass cv=PredefinedSplit(fold).":
        "cross_evaluate는 폴드를 직접 나눕니다. 이미 나눈 폴드를 쓰려면 cv=PredefinedSplit(fold)를 넘기세요.",
    "Model {name} has no predict method. Pass an estimator, or a dict of them by name. For any other model, pass its outputs to cutline.evaluate.":
        "{name} 모델에 predict 메서드가 없습니다. 추정기나, 이름을 키로 한 추정기 딕셔너리를 넘기세요. 그 밖의 모델은 출력을 cutline.evaluate에 넘기세요.",
    "Model {name} predicts clusters, whose numbers are not classes. Map them to classes, and pass those to cutline.evaluate.":
        "{name} 모델은 군집을 예측하는데, 군집 번호는 클래스가 아닙니다. 클래스로 바꿔서 cutline.evaluate에 넘기세요.",
    "Model {name} predicts -1 for an outlier and 1 for the rest. Write y that way too, and pass positive=-1.":
        "{name} 모델은 이상치를 -1, 나머지를 1로 예측합니다. y도 그렇게 적고 positive=-1을 지정하세요.",
    "The grid does not fit the estimator: {error}": "그리드가 추정기에 맞지 않습니다: {error}",
    "Model {name} cannot be cloned and fitted as scikit-learn's estimators are. Pass its scikit-learn wrapper or, if it is already fitted, use evaluate_fitted.":
        "{name} 모델은 scikit-learn 추정기처럼 복제해 학습할 수 없습니다. scikit-learn 래퍼를 넘기거나, 이미 학습했다면 evaluate_fitted를 쓰세요.",
    "A model cannot predict these rows, or knows a class outside classes=: {error}":
        "모델이 이 행들을 예측하지 못하거나, classes=에 없는 클래스를 알고 있습니다: {error}",
    "No threshold was found for {lacking}, so there is no rule.":
        "{lacking}의 임계값을 찾지 못해 규칙이 없습니다.",
    "scale is {scale}, but model {name} has no {method}. Leave scale out: an estimator's methods say what its scores are.":
        "scale이 {scale}인데 {name} 모델에는 {method}가 없습니다. 점수의 종류는 추정기의 메서드로 알 수 있으니 scale을 빼세요.",
    "qrels and runs are paths of files, not a {kind}. For judgments and scores in a table, use cutline.evaluate with query=.":
        "qrels와 runs는 파일 경로여야 하는데 {kind}을 받았습니다. 판정과 점수가 표에 있다면 cutline.evaluate에 query=를 지정하세요.",
    "Pass at least one run file after the qrels.": "qrels 뒤에 run 파일을 하나 이상 넘기세요.",
    "To slice, weigh or cluster the queries, pass a table with a row for each as data= (--data), its column of query ids as on= (--on), and the names of its other columns.":
        "쿼리를 그룹이나 군집으로 나누거나 가중치를 주려면, 쿼리마다 한 행인 표를 data=(--data)로, 쿼리 ID 열을 on=(--on)으로 지정하고 나머지 열은 이름으로 적으세요.",
    "Two runs are called {name}. Name each, in a dict or on the command line as NAME=FILE.":
        "이름이 {name}인 run이 둘입니다. 딕셔너리로, 명령줄에서는 NAME=FILE로 각각 이름을 붙이세요.",
    "Model {model} gives labels, so it needs no rule.":
        "{model} 모델은 레이블을 내므로 규칙이 필요 없습니다.",
    "Give the scores as the first argument (--score).{held}":
        "점수를 첫 번째 인수(--score)로 지정하세요.{held}",
    " The columns are {names}.": " 있는 열: {names}.",
    "show({name!r}) {error}. Its options are {parameters}.":
        "show({name!r})의 인수가 잘못되었습니다({error}). 쓸 수 있는 옵션: {parameters}.",
    "The rows cannot be split this way: cv must give training and test rows.":
        "이 방법으로는 행을 나눌 수 없습니다. cv는 훈련 행과 테스트 행을 내야 합니다.",
    "The rows cannot be split this way: {error}":
        "이 방법으로는 행을 나눌 수 없습니다: {error}",
    "There is no metric {name}.{nearest} `cutline metrics` and cutline.list_metrics() list them all.":
        '{name} 지표는 없습니다.{nearest} 전체 목록은 `cutline metrics --lang ko`나 cutline.list_metrics(lang="ko")로 볼 수 있습니다.',
    "In {name}, {rule}; it is {number:g}.":
        "{name}에서 {rule}. 받은 값: {number:g}.",
    "{text} compares slices, which only the gate can require.":
        "{text}은 그룹을 비교하는 조건이어서 gate에서만 쓸 수 있습니다.",
    "{text} is not a requirement. Write one as 'precision>=0.9' or 'fall_out<=1%', in quotes on a command line.":
        "{text}은 조건의 형식이 아닙니다. '정밀도>=0.9'나 '위양성률<=1%'처럼 적고, 명령줄에서는 따옴표로 묶으세요.",
    "{metric} runs from {low:g} to {high:g}, so {text} makes no sense. For a percentage, add %.":
        "{metric}의 범위는 {low:g}부터 {high:g}까지여서 {text}은 맞지 않는 조건입니다. 백분율이라면 %를 붙이세요.",
    "{text} makes no sense. A gap's size, either way, takes an upper bound from 0 to {widest:g}, as in 'gap({metric})<=0.05'.":
        "{text}은 맞지 않는 조건입니다. 격차의 크기에는 'gap({metric})<=0.05'처럼 0부터 {widest:g}까지의 상한을 지정하세요.",
    "A prevalence is for one score a row, not a column for each class.":
        "prevalence는 행마다 점수가 하나일 때만 쓸 수 있고, 클래스별 열에는 쓸 수 없습니다.",
    "prevalence must be above 0 and below 1, not {prevalence}.":
        "prevalence는 0보다 크고 1보다 작아야 합니다. 받은 값: {prevalence}.",
    "A score is missing or not a number. Fill in or remove such rows.":
        "비어 있거나 숫자가 아닌 점수가 있습니다. 이런 행은 값을 채우거나 지우세요.",
    "The score {value:g} is outside [0, 1], and this calibrator was fitted to probabilities.":
        "점수 {value:g}이 [0, 1]을 벗어나는데, 이 보정기는 확률로 학습했습니다.",
    "The scores must be numbers: {error}.": "점수는 숫자여야 합니다: {error}.",
    "The scores have shape {shape}, and need a column for each class: {classes}.":
        "점수의 모양이 {shape}입니다. 클래스({classes})마다 열이 하나씩 필요합니다.",
    "The scores have shape {shape}. Pass one a row: the probability of {label}, or its logit or score less the other class's.":
        "점수의 모양이 {shape}입니다. 행마다 {label} 클래스의 확률을, 또는 그 로짓이나 점수에서 다른 클래스의 것을 뺀 값을 하나씩 넘기세요.",
    "a score is missing or not a number. Fill it in.":
        "점수가 비어 있거나 숫자가 아닙니다. 값을 채우세요.",
    "the score {value} is outside [0, 1], and this rule takes probabilities.":
        "점수 {value}이 [0, 1]을 벗어나는데, 이 규칙은 확률을 받습니다.",
    "The scores must be numbers, not values of type {dtype}.":
        "점수는 숫자여야 합니다. 받은 자료형: {dtype}.",
    'This rule takes logits, and these scores are all in [0, 1], as probabilities are. If they are logits, say so with scale="logit" (--scale logit).':
        '이 규칙은 로짓을 받는데, 점수가 확률처럼 모두 [0, 1] 안에 있습니다. 로짓이 맞다면 scale="logit"(--scale logit)을 지정하세요.',
    "the probabilities add up to {value}, not 1.": "확률의 합이 1이 아닌 {value}입니다.",
    "The scores must be numbers: {error}": "점수는 숫자여야 합니다: {error}",
    "The scores have shape {shape}, and this rule takes a column for each of {columns}.":
        "점수의 모양이 {shape}인데, 이 규칙에는 {columns} 각각의 열이 필요합니다.",
    "The scores have shape {shape}, and this rule takes one a row. Pass those for {positive}, as in probabilities[:, 1].":
        "점수의 모양이 {shape}인데, 이 규칙은 행마다 점수 하나를 받습니다. probabilities[:, 1]처럼 {positive} 클래스의 점수를 넘기세요.",
    'This rule takes the scale "{scale}", not {stated}.':
        '이 규칙의 scale은 "{scale}"입니다. 받은 값: {stated}.',
    "audited= (--audited) corrects the mean score only, not {metric}. Ask for the mean, or leave it out for the judge's own {metric}.":
        "audited=(--audited)는 평균 점수만 보정하며 {metric}은 보정하지 않습니다. 평균을 구하거나, 심사 모델 자체의 {metric}을 보려면 이 인수를 빼세요.",
    "The cluster {largest} has {rows:,} rows, and memory= (--memory) has room for {most:,} in one cluster. Raise that, or if this id stands for unknown, give those rows their own ids.":
        "{largest} 군집은 {rows:,}행인데, 지금의 memory=(--memory)로는 한 군집에 {most:,}행까지 담을 수 있습니다. memory를 늘리세요. 이 ID가 미상을 뜻한다면 그 행들에 각각 다른 ID를 주세요.",
    "these are on disk, being too many for memory= (--memory). Raise that, or use fewer.":
        "지금은 memory=(--memory)에 비해 행이 많아 디스크에 있습니다. memory를 늘리거나 행을 줄이세요.",
    "An evaluation on disk cannot be used in a forked process. Evaluate the file in the worker. {use_spawn}":
        "디스크에 있는 평가는 fork한 프로세스에서 쓸 수 없습니다. 작업 프로세스 안에서 파일을 평가하세요. {use_spawn}",
    "The temporary folder cannot hold this evaluation: {strerror}. Free some space, set TMPDIR to a larger disk, or raise memory= (--memory).":
        "임시 폴더에 이 평가를 담을 수 없습니다: {strerror}. 공간을 비우거나, TMPDIR을 더 큰 디스크로 바꾸거나, memory=(--memory)를 늘리세요.",
    "A table of all {distinct:,} distinct scores does not fit in memory= (--memory), which has room for {most:,}. Pass points= (--points) for an even selection of them, or name the thresholds.":
        "서로 다른 점수 {distinct:,}개를 모두 담은 표는 memory=(--memory)의 한도인 {most:,}개를 넘습니다. points=(--points)로 고르게 추리거나 임계값을 직접 지정하세요.",
    "{what} needs every row in memory, but {refusal}":
        "{what}에는 모든 행이 메모리에 있어야 하는데, {refusal}",
    "This takes the {slices:,} slices one at a time, and the most for that on this engine is {most_slices:,}. Name one with slice= (--slice).":
        "그룹 {slices:,}개를 하나씩 처리해야 하는데, 이 엔진의 한도는 {most_slices:,}개입니다. slice=(--slice)로 하나를 지정하세요.",
    "{metric} was not accumulated: this Accumulator kept counts, not scores. Add it to metrics=.":
        "이 Accumulator는 점수 대신 빈도만 보관해 {metric}은 누적하지 않았습니다. metrics=에 추가하세요.",
    "{what} needs the rows in order, which an Accumulator does not keep. Use evaluate.":
        "{what}에는 행의 순서가 필요한데, Accumulator는 순서를 보관하지 않습니다. evaluate를 쓰세요.",
    "{metric} was not accumulated. Add it to the Accumulator's metrics=.":
        "{metric}은 누적하지 않았습니다. Accumulator의 metrics=에 추가하세요.",
    "These accumulators differ in their options, metrics or settings. Make them alike.":
        "두 Accumulator의 옵션, 지표, 설정이 서로 다릅니다. 똑같이 맞추세요.",
    "There are no rows yet. Call update(truth, pred) first.":
        "아직 행이 없습니다. 먼저 update(truth, pred)를 호출하세요.",
    "This batch has {request}, but earlier ones have {first}. Pass the same models, weights and slices each time.":
        "이번 배치({request})가 이전 배치({first})와 다릅니다. 매번 같은 모델, 가중치, 그룹을 넘기세요.",
    "This batch reads as other classes than earlier ones. Pass classes=.":
        "이번 배치의 클래스가 이전 배치와 다르게 읽힙니다. classes=를 지정하세요.",
    "A batch's largest weight must be from {least:g} to {most:g}.":
        "배치의 가장 큰 가중치는 {least:g}부터 {most:g}까지여야 합니다.",
    "Some batches of these rows read as other classes or scales than the whole. State them with classes= (--classes) and scale= (--scale).":
        "일부 배치의 클래스나 점수 종류가 전체와 다르게 읽힙니다. classes=(--classes)와 scale=(--scale)로 지정하세요.",
    "by has different types in different parts. Give it one type.":
        "by의 자료형이 파일마다 다릅니다. 자료형을 통일하세요.",
    "The data has changed since it was evaluated, and a cost column means reading it again. Evaluate it anew; on Spark, cache the frame first.":
        "비용 열을 쓰려면 데이터를 다시 읽어야 하는데, 평가한 뒤에 데이터가 바뀌었습니다. 다시 평가하세요. Spark에서는 먼저 프레임을 캐시하세요.",
    "pred names {n_models:,} models, and the most is {most_models:,}.":
        "pred에 모델이 {n_models:,}개 있는데, 한도는 {most_models:,}개입니다.",
    "Costs for each row need the rows. Give each cell's cost as one number.":
        "행별 비용을 쓰려면 행이 남아 있어야 합니다. 항목마다 비용을 숫자 하나로 지정하세요.",
    "{names} names a column, but this evaluation has no table: it was made without data=, or pickled without its frame. Pass the column's values.":
        "{names}은 열 이름인데 이 평가에는 표가 없습니다. data= 없이 만들었거나 표 없이 피클로 저장했기 때문입니다. 열의 값을 넘기세요.",
    "The rows of data have changed since evaluate. Evaluate it again.":
        "evaluate를 호출한 뒤에 data의 행이 바뀌었습니다. 다시 평가하세요.",
    "{column} has {length:,} rows but the truth has {rows:,}.":
        "{column}은 {length:,}행인데 정답은 {rows:,}행입니다.",
    "{column} has {rows:,} rows, which is fewer than the truth has.":
        "{column}은 {rows:,}행으로, 정답보다 적습니다.",
    "{prediction} holds scores that are not probabilities, so counting needs threshold=.":
        "{prediction}의 점수는 확률이 아니므로 빈도를 세려면 threshold=가 필요합니다.",
    'Pass a column for each class as one model, as in {"model": columns}.':
        '클래스별 열은 {"model": columns}처럼 한 모델로 묶어 넘기세요.',
    "memory= (--memory) is too small for about {rows:,} rows. Pass at least {megabytes:,}MB.":
        "memory=(--memory)가 약 {rows:,}행을 다루기에 너무 작습니다. {megabytes:,}MB 이상으로 지정하세요.",
    "prevalence= (--prevalence) needs rows of both classes, and these have no {which}.":
        "prevalence=(--prevalence)에는 두 클래스의 행이 모두 필요한데, {which} 행이 없습니다.",
    "negatives": "음성",
    "positives": "양성",
    "A {task} task needs each row's query. Pass query= (--query) to evaluate.":
        "{task} 문제에는 행마다 쿼리가 필요합니다. evaluate에 query=(--query)를 지정하세요.",
    "that is missing": "비어 있는",
    "Give every row its query's id.": "모든 행에 쿼리 ID를 적으세요.",
    "{ids} holds {repeated} twice. Keep one row for each query.":
        "{ids}에 {repeated}이 두 번 있습니다. 쿼리마다 한 행만 남기세요.",
    "{ids} lacks {n_absent:,} of the judged queries: {absent}. Add a row for each.":
        "{ids}에 판정된 쿼리 {n_absent:,}개가 없습니다: {absent}. 각각의 행을 추가하세요.",
    "{name} has no relevance above 0, so no document is relevant.":
        "{name}에 0보다 큰 관련도가 없어 관련 문서가 하나도 없습니다.",
    "{run} and {name} have no query in common. One has {ids} and the other {judged}. Ids must be spelled alike.":
        "{run}과 {name}에 공통인 쿼리가 없습니다. 한쪽은 {ids}, 다른 쪽은 {judged}입니다. ID 표기를 맞추세요.",
    "prevalence= (--prevalence)": "prevalence=(--prevalence) 옵션",
    "There are several models: {models}. Name one with model=.":
        "모델이 여럿입니다: {models}. model=로 하나를 지정하세요.",
    "There are no slices. Pass by= (--by) to make them.":
        "그룹이 없습니다. by=(--by)로 그룹을 나누세요.",
    "{what} is for {suited} tasks, and this one is {task}.{way_to}":
        "{what}은 {suited} 문제에서만 쓸 수 있는데, 지금은 {task} 문제입니다.{way_to}",
    "This accumulator kept only the totals of its metrics. For intervals, tests and plots, make it without metrics=.":
        "이 Accumulator는 지표의 합계만 보관했습니다. 신뢰구간, 검정, 그림이 필요하면 metrics= 없이 만드세요.",
    "{candidate} is worse than {baseline} on {metric}, {places}.":
        "{places}에서 {candidate} 모델의 {metric} 값이 {baseline} 모델보다 나쁩니다.",
    'No Hangul font is installed, so Korean in plots is spelled in Latin letters. Install Cutline\'s ko extra (pip install ".[ko]" in its folder), or a font such as Noto Sans KR or NanumGothic.':
        '한글 글꼴이 없어 그림 속 한글을 로마자로 적습니다. Cutline의 ko 추가 패키지(Cutline 폴더에서 pip install ".[ko]")나 Noto Sans KR, 나눔고딕 같은 글꼴을 설치하세요.',
    "these have": "전체 행",
    "Each threshold": "각 임계값",
    "The training X": "훈련용 X",
    "The threshold": "임계값",
    "The prediction": "예측",
    "The scores": "점수",
    "The threshold {threshold} is not one of the model's categories: {categories}. Name one, and give any other model its own.":
        "임계값 {threshold}은 모델의 범주({categories})에 없습니다. 이 중 하나를 지정하고, 다른 모델에는 따로 지정하세요.",
    "A cost that is not a number or a column's name": "숫자도 열 이름도 아닌 비용",
    "cluster= (--cluster) beside query= (--query)":
        "query=(--query)와 함께 쓴 cluster=(--cluster)",
    "Finding equal shares, unlike edges such as bins={name: [18, 40, 65]} (--bins),":
        "bins={name: [18, 40, 65]}(--bins) 같은 경계가 아닌 등분",
    "An argument that holds values rather than a column's name": "열 이름 대신 값을 담은 인수",
    "Abstaining": "판단 보류",
    "the slice {name} has": "{name} 그룹",
    "{name} is not a Cutline rule. Make one with .save() or --save.":
        "{name}은 Cutline 규칙 파일이 아닙니다. .save()나 --save로 만드세요.",
    "{name} is over {most_bytes} MiB, which is too large for a rule.":
        "{name}은 {most_bytes}MiB가 넘어 규칙 파일로 보기에는 너무 큽니다.",
    "The class {label} cannot be saved. Make the classes text, finite numbers or true and false.":
        "{label} 클래스는 저장할 수 없습니다. 클래스를 문자열, 유한한 숫자, 참/거짓 중 하나로 바꾸세요.",
    "{name} is in version {version} of the rule format, and Cutline {release} reads up to version {newest}. Upgrade Cutline.":
        "{name}의 규칙 형식은 버전 {version}인데, Cutline {release}은 버전 {newest}까지 읽습니다. Cutline을 업그레이드하세요.",
    "{name} is damaged: {reason}. Save or copy it again.":
        "{name}이 손상되었습니다: {reason}. 다시 저장하거나 복사하세요.",
}
# fmt: on
