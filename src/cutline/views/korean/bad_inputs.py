"""Refusals of columns and options that cannot be evaluated."""

# fmt: off
KOREAN = {
    "{what} names {twice} twice. Give each once.":
        "{what}에 {twice}이 두 번 있습니다. 한 번씩만 적으세요.",
    "No column matches {pattern}. The columns are {names}.":
        "{pattern}에 맞는 열이 없습니다. 있는 열: {names}.",
    "pred names 0 models. Pass at least one.": "pred에 모델이 없습니다. 하나 이상 넘기세요.",
    "With a file for each model, name the column of predictions that every file has, or give a dict of each one's own: {files}.":
        "모델마다 파일이 따로 있을 때는 모든 파일에 공통인 예측 열을 지정하거나, 파일별 열을 딕셔너리로 넘기세요: {files}.",
    "Model {name}": "{name} 모델",
    "A model in {name}": "{name}의 모델",
    "audited= (--audited) takes people's scores for each model: a column for each of {models}, in a list or a dict by name (--audited MODEL=COLUMN).":
        "audited=(--audited)에는 모델마다 사람이 채점한 점수가 필요합니다. {models} 각각의 열을 리스트나 딕셔너리로 넘기세요(--audited MODEL=COLUMN).",
    "{column} is empty in every row. Fill in people's scores of a random few, or leave out audited= (--audited).":
        "{column}이 모든 행에서 비어 있습니다. 무작위로 고른 몇 행에 사람이 채점한 점수를 채우거나 audited=(--audited)를 빼세요.",
    "{name} has more values in some rows than in others. Make them alike.":
        "{name}에 든 값의 개수가 행마다 다릅니다. 개수를 맞추세요.",
    "{column} holds over {most_classes:,} different texts, the most classes there can be. Check that it is not an id, nor numbers kept as text.":
        "{column}에 든 서로 다른 문자열이 클래스 수의 한도인 {most_classes:,}개를 넘습니다. ID이거나 문자열로 저장된 숫자가 아닌지 확인하세요.",
    "{name} holds floats, and integers that a float would round. Give it one type.":
        "{name}에 실수와, 실수로 바꾸면 반올림되는 정수가 섞여 있습니다. 자료형을 통일하세요.",
    "Only numbers and times can be put in bins.": "숫자와 시각만 구간으로 나눌 수 있습니다.",
    "bins cannot be {bins}. {kinds}": "bins에 {bins}은 쓸 수 없습니다. {kinds}",
    "bins needs edges that rise, such as 18, 40, 65, not [{stated}].":
        "bins의 경계는 18, 40, 65처럼 점점 커져야 합니다. 받은 값: [{stated}].",
    "bins= (--bins) needs a column in by= (--by) or cluster= (--cluster).":
        "bins=(--bins)를 쓰려면 by=(--by)나 cluster=(--cluster)에 열이 있어야 합니다.",
    "bins names {unknown}, which is not in by= (--by) or cluster= (--cluster).{nearest} It may name {columns}.":
        "bins에 적은 {unknown}은 by=(--by)나 cluster=(--cluster)에 없습니다.{nearest} 쓸 수 있는 이름: {columns}.",
    '{name} holds times. Give its edges as times too, as "2024-01-31".':
        '{name}에는 시각이 들어 있습니다. 경계도 "2024-01-31"처럼 시각으로 적으세요.',
    "bins has no period {unit}.{nearest} {kinds}":
        "bins에 {unit} 기간은 없습니다.{nearest} {kinds}",
    "bins takes from 2 to {most_shares:,} equal shares, not {bins}. One edge is written [{bins}] (--bins {variable}={bins},).":
        "bins는 2등분부터 {most_shares:,}등분까지 됩니다. 받은 값: {bins}. 경계 하나를 뜻했다면 [{bins}](--bins {variable}={bins},)처럼 적으세요.",
    "bins has the edges {stated}, which are not all numbers or all times.":
        "bins의 경계({stated})는 모두 숫자이거나 모두 시각이어야 합니다.",
    "Say which of {columns} the bins are for, as bins={{name: ...}} (--bins NAME=...).":
        "{columns} 중 어느 열의 구간인지 bins={{name: ...}}(--bins NAME=...)처럼 지정하세요.",
    "Edges are read on the column's own clock. Give them no time zone.":
        "경계는 그 열의 시간대로 읽습니다. 경계에는 시간대를 적지 마세요.",
    "{column} has {width:,} columns, and nothing says which of {classes} each belongs to. Pass classes= in the columns' order, such as classes=model.classes_.":
        "{column}에 열이 {width:,}개 있는데, 각 열이 {classes} 중 어느 클래스인지 알 수 없습니다. classes=model.classes_처럼 classes=에 열 순서대로 적으세요.",
    "{name} must be a list of the classes, not {classes}.":
        "{name}은 클래스의 리스트여야 합니다. 받은 값: {classes}.",
    "{name} must name each class once, but it holds {listed}.":
        "{name}에는 각 클래스를 한 번씩 적어야 합니다. 받은 값: {listed}.",
    "ignore takes labels. For missing values, pass drop_missing=True (--drop-missing).":
        "ignore에는 레이블을 지정합니다. 결측값을 빼려면 drop_missing=True(--drop-missing)를 지정하세요.",
    '{name} holds {classes:,} classes, and the most is {most_classes:,}. Check that it is not an id; for values, pass task="regression" (--task regression).':
        '{name}에 클래스가 {classes:,}개 있는데, 한도는 {most_classes:,}개입니다. ID 열이 아닌지 확인하세요. 연속값이라면 task="regression"(--task regression)을 지정하세요.',
    "{truth} holds {classes} but {pred} holds {predicted}: the labels are of different types. Write both the same way.":
        "{truth}에는 {classes}, {pred}에는 {predicted}이 들어 있어 레이블의 자료형이 다릅니다. 같은 방식으로 적으세요.",
    "classes names {n_classes:,} classes, but there are {width:,} columns of scores. Pass one for each class.":
        "classes에는 클래스가 {n_classes:,}개인데 점수 열은 {width:,}개입니다. 클래스마다 열을 하나씩 넘기세요.",
    "for the sum of a row's probabilities, which should be 1": "행의 확률 합이 1이 아닌",
    "for the number of classes in a row, which should be 1": "행의 클래스 수가 1이 아닌",
    "other than 0 and 1": "0도 1도 아닌",
    "Model {model} has no column for the class {label}. Pass one for each class.":
        "{model} 모델에 {label} 클래스의 열이 없습니다. 클래스마다 열을 하나씩 넘기세요.",
    "Several columns of truth are taken as labels that are present or absent.":
        "정답이 여러 열이면 각 열을 레이블의 있음과 없음으로 읽습니다.",
    "If it is a class, pass classes= in the order of {column}'s columns.":
        "이것도 클래스라면 classes=에 {column}의 열 순서대로 적으세요.",
    "The columns {given} are not named after the classes {classes}. Pass classes= (--classes) in the columns' order.":
        "열 이름({given})이 클래스({classes})와 맞지 않습니다. classes=(--classes)에 열 순서대로 적으세요.",
    "{name} holds lists or other containers. Pass one plain value for each row.":
        "{name}에 리스트 같은 컨테이너가 들어 있습니다. 행마다 값을 하나씩 넘기세요.",
    "{name} has shape {shape}. Pass one value for each row, such as probabilities[:, 1] for the positive class.":
        "{name}의 모양이 {shape}입니다. 양성 클래스의 확률인 probabilities[:, 1]처럼 행마다 값을 하나씩 넘기세요.",
    "{name} is the text {given}. Pass its values, or pass data= to name a column.":
        "{name}에 문자열 {given}을 받았습니다. 값 자체를 넘기거나, 열 이름이라면 data=도 지정하세요.",
    "{name} must be a list or array with one value a row, not {given}.":
        "{name}은 행마다 값이 하나인 리스트나 배열이어야 합니다. 받은 값: {given}.",
    "{name} is a single value. Pass one value for each row.":
        "{name}이 값 하나뿐입니다. 행마다 값을 하나씩 넘기세요.",
    "of another type than the rest": "나머지와 자료형이 다른",
    "It mixes numbers and text: convert it to one or the other.":
        "숫자와 문자열이 섞여 있으니 한쪽으로 통일하세요.",
    "that cannot be a number": "숫자로 읽을 수 없는",
    "that is not finite": "유한하지 않은",
    "Correct or remove such rows.": "이런 행은 고치거나 지우세요.",
    "{name} holds complex numbers, which have no order. Pass real ones.":
        "{name}에 크기를 비교할 수 없는 복소수가 들어 있습니다. 실수를 넘기세요.",
    "{timed} holds {time}s but {untimed} does not. Give both as durations, or both as numbers in one unit, such as seconds.":
        "{timed}에는 시간 값({time})이 들어 있는데 {untimed}은 그렇지 않습니다. 둘 다 시간 간격으로, 또는 둘 다 초처럼 단위가 같은 숫자로 넘기세요.",
    "{name} has several columns, so it must hold numbers: {error}":
        "{name}은 열이 여럿이므로 숫자여야 합니다: {error}",
    "{name} has items of different shapes: {shape} at first, and {other} at item {row}. Pass one value a row, or as many in every row. If these are batches, join them with np.concatenate or torch.cat.":
        "{name}에 든 항목의 모양이 서로 다릅니다. 처음에는 {shape}, {row}번 항목은 {other}입니다. 행마다 값의 개수를 맞추세요. 배치라면 np.concatenate나 torch.cat으로 이어 붙이세요.",
    "{name} cannot be read as an array with one value a row: {error}":
        "{name}을 행마다 값이 하나인 배열로 읽을 수 없습니다: {error}",
    'If they are all classes, pass task="multiclass" (--task multiclass).':
        '모두 클래스라면 task="multiclass"(--task multiclass)를 지정하세요.',
    "that may only mark padding or a missing label": "패딩이나 결측 표시일 수 있는",
    "If it is a class, list the classes with classes= (--classes).":
        "이것도 클래스라면 classes=(--classes)에 클래스를 모두 적으세요.",
    "{if_meant} To leave such rows out, pass ignore={typed} (--ignore={typed}).":
        "{if_meant} 이런 행을 빼려면 ignore={typed}(--ignore={typed}) 옵션을 지정하세요.",
    "{truth} looks like scores and {pred} like true labels. If they are swapped, pass the truth first.":
        "{truth}은 점수처럼, {pred}은 정답 레이블처럼 보입니다. 순서가 바뀌었다면 정답을 먼저 넘기세요.",
    "that may mean a missing prediction": "예측이 없다는 뜻일 수 있는",
    'Fill in or remove such rows; or, to count them as wrong, pass task="multiclass" (--task multiclass).':
        '이런 행은 값을 채우거나 지우세요. 오답으로 세려면 task="multiclass"(--task multiclass)를 지정하세요.',
    "Correct such rows. {if_classes}": "이런 행을 고치세요. {if_classes}",
    "{column} holds lists written as text ({levels}). Save lists as Parquet or JSON Lines, which keep them. {if_classes}":
        "{column}에 문자열로 저장된 리스트({levels})가 들어 있습니다. 리스트는 Parquet이나 JSON Lines로 저장하세요. {if_classes}",
    "Write Y and N in one case. {if_classes}":
        "Y와 N의 대소문자를 통일하세요. {if_classes}",
    '{column} holds text ({texts}) that would make {classes:,} classes in {rows:,.0f} rows. For values, write plain numbers, without units or currency signs and with dates or durations as days or seconds, and pass task="regression" (--task regression). {if_classes}':
        '{column}에 문자열({texts})이 들어 있어 {rows:,.0f}행에 클래스가 {classes:,}개나 됩니다. 연속값이라면 단위나 통화 기호 없이 숫자만 적고(날짜와 기간은 일이나 초로) task="regression"(--task regression)을 지정하세요. {if_classes}',
    'If it is a class, pass task="{task}" (--task {task}).':
        '이것도 클래스라면 task="{task}"(--task {task}) 옵션을 지정하세요.',
    'Group numbers or times with bins= (--bins), such as 4 equal shares, the edges 18, 40, 65 or "week". An id of related rows belongs in cluster= (--cluster).':
        '숫자나 시각은 bins=(--bins)로 묶으세요. 예: 4(4등분), 경계 18, 40, 65, "week". 관련된 행을 묶는 ID라면 cluster=(--cluster)에 지정하세요.',
    "{name} makes {slices:,} slices, and the most{kind} is {most:,}. {fewer}":
        "{name}으로 나누면 그룹이 {slices:,}개인데, 한도{kind}는 {most:,}개입니다. {fewer}",
    "{name} makes {count:,} slices of {rows:,.0f} rows. {fewer}":
        "{name}으로 나누면 {rows:,.0f}행이 그룹 {count:,}개로 쪼개집니다. {fewer}",
    "{column} puts every row in one cluster, which leaves nothing to compare it with. Pass an id such as the patient's.":
        "{column}에 따르면 모든 행이 한 군집이어서 비교할 대상이 없습니다. 환자 ID 같은 열을 지정하세요.",
    "The by columns give two slices one name. Remove ' / ' from their values.":
        "by 열로 만든 두 그룹의 이름이 같습니다. 값에서 ' / '를 빼세요.",
    "The positive class {positive} is not in {name}, which holds {classes}.{nearest} Name one of them with {option}.":
        "양성 클래스 {positive}이 {name}에 없습니다. 있는 값: {classes}.{nearest} 이 중 하나를 {option} 옵션으로 지정하세요.",
    "other than {usual}": "{usual} 이외의",
    "{name} holds {classes}, which do not say what is positive. Name the positive class with {option}.":
        "{name}의 값({classes})만으로는 어느 쪽이 양성인지 알 수 없습니다. {option} 옵션으로 양성 클래스를 지정하세요.",
    "{key} has shape {shape} but the truth has {cells}. Pass one value for each cell, or one for each item of the first axis.":
        "{key}의 모양은 {shape}인데 정답은 {cells}입니다. 원소마다, 또는 첫 축의 항목마다 값을 하나씩 넘기세요.",
    "{name} has shape {shape} but the truth has {cells}. Pass the same shape, or that with one more axis for the classes.":
        "{name}의 모양은 {shape}인데 정답은 {cells}입니다. 같은 모양으로, 또는 클래스 축을 하나 더한 모양으로 넘기세요.",
    "{name} has shape {shape}, so the classes could be on axis {axis} or {other_axis}. Pass truth.ravel() and np.moveaxis(pred, axis, -1).reshape(-1, {classes}).":
        "{name}의 모양이 {shape}이어서 클래스 축이 {axis}번인지 {other_axis}번인지 알 수 없습니다. truth.ravel()과 np.moveaxis(pred, axis, -1).reshape(-1, {classes})를 넘기세요.",
    "truth has shape {shape}, but multilabel takes a column for each label. Pass np.moveaxis(values, axis, -1).reshape(-1, labels) of the truth and the predictions.":
        "truth의 모양이 {shape}인데, 다중 레이블은 레이블마다 열이 하나여야 합니다. 정답과 예측에 np.moveaxis(values, axis, -1).reshape(-1, labels)를 적용해 넘기세요.",
    "{name} has shape {shape} for output {label}, where a label needs two columns, for 0 and 1. Pass the model to evaluate_fitted, or evaluate the outputs one at a time.":
        "{name}에서 출력 {label}의 모양이 {shape}인데, 레이블에는 0과 1의 두 열이 필요합니다. 모델을 evaluate_fitted에 넘기거나 출력을 하나씩 평가하세요.",
    "Check that the truth and the scores are not swapped, and evaluate several outputs one at a time.":
        "정답과 점수의 순서가 바뀌지 않았는지 확인하고, 출력이 여럿이면 하나씩 평가하세요.",
    'Correct such rows; or pass the numbers of each row\'s labels as sets; or, for a mask, pass task="multiclass".':
        '이런 행을 고치거나, 행마다 레이블 번호를 집합으로 넘기세요. 마스크라면 task="multiclass"를 지정하세요.',
    'Correct such rows; or, for any number of labels, pass task="multilabel" (--task multilabel).':
        '이런 행을 고치세요. 레이블 개수가 행마다 달라도 된다면 task="multilabel"(--task multilabel)을 지정하세요.',
    "The columns {columns} are not named after the labels {labels}. Name them alike, or pass arrays in one order.":
        "열 이름({columns})이 레이블({labels})과 맞지 않습니다. 이름을 맞추거나 순서가 같은 배열로 넘기세요.",
    "classes names {n_labels:,} labels, but the truth has {width:,} columns.":
        "classes에는 레이블이 {n_labels:,}개인데 정답은 {width:,}열입니다.",
    "{matrix} has shape {shape} but the truth has {true_shape}. Pass a column for each label.":
        "{matrix}의 모양은 {shape}인데 정답은 {true_shape}입니다. 레이블마다 열을 하나씩 넘기세요.",
    "Every label needs its column of scores, and its place in classes= (--classes).":
        "모든 레이블은 점수 열이 있어야 하고 classes=(--classes)에도 들어 있어야 합니다.",
    "with {label}, which is not among the labels {labels}":
        "레이블({labels})에 없는 {label}이 든",
    "None is above 0, so they look like log-probabilities. If they are, pass their exp().":
        "0보다 큰 값이 없어 로그 확률처럼 보입니다. 맞다면 exp()를 취해 넘기세요.",
    "outside [0, 1], so it does not hold probabilities": "확률의 범위 [0, 1]을 벗어난",
    'If these are logits, pass scale="logit" (--scale logit).':
        '로짓이라면 scale="logit"(--scale logit)을 지정하세요.',
    "{name} is None, which is what a failed choose_threshold() gives. Pass a number, or leave the argument out.":
        "{name}이 None입니다. choose_threshold()가 임계값을 찾지 못하면 None이 됩니다. 숫자를 넘기거나 이 인수를 빼세요.",
    "{name} must be a number, not {number}.":
        "{name}은 숫자여야 합니다. 받은 값: {number}.",
    "that is not a number": "숫자가 아닌",
    "Fill in or remove such rows.": "이런 행은 값을 채우거나 지우세요.",
    "If these are percentages, divide them by 100. {fix}": "백분율이라면 100으로 나누세요. {fix}",
    '{column} holds scores, not probabilities: scale is "score".':
        'scale이 "score"이므로 {column}의 값은 확률이 아닌 점수입니다.',
    "prevalence is the share of positives, so it must be above 0 and below 1 (by at least 1e-9), such as 0.02 for 2%, not {prevalence}.":
        "prevalence는 양성 비율이므로 0보다 크고 1보다 작아야 합니다(양 끝에서 1e-9 이상). 2%라면 0.02로 적으세요. 받은 값: {prevalence}.",
    "{column} varies within a query{where}. A ranking is judged by whole queries, so it needs one value for all the rows of each.":
        "{column}의 값이 한 쿼리 안에서 달라집니다{where}. 순위는 쿼리 단위로 평가하므로 같은 쿼리의 행은 값이 모두 같아야 합니다.",
    "With query= (--query), count= (--count) could repeat an item or a whole query. Repeat the items' rows, or weigh the queries with weight= (--weight).":
        "query=(--query)와 함께 쓰면 count=(--count)가 항목의 반복인지 쿼리의 반복인지 알 수 없습니다. 항목의 행을 반복하거나 weight=(--weight)로 쿼리에 가중치를 주세요.",
    ", first at {place}": "(처음 나온 곳: {place})",
    "No rows are left: every row is ignored, or has a missing value or a weight of zero.":
        "남은 행이 없습니다. 모든 행이 무시 대상이거나, 결측값이 있거나, 가중치가 0입니다.",
    "{name} has {count} missing (NaN or empty) value, at {place}. {fix}":
        "{name}에 결측값(NaN 또는 빈 값)이 {count}개 있습니다. 위치는 {place}입니다. {fix}",
    "{name} has {count} missing (NaN or empty) values, the first at {place}. {fix}":
        "{name}에 결측값(NaN 또는 빈 값)이 {count}개 있습니다. 첫 위치는 {place}입니다. {fix}",
    "that is infinite": "무한대인",
    "Pass finite costs.": "비용은 유한한 수로 넘기세요.",
    "{name} adds up to more than 2**53 rows, the most Cutline counts.":
        "{name}의 합이 Cutline이 셀 수 있는 한도인 2**53행을 넘습니다.",
    "{first} has no rows, so there is nothing to evaluate.":
        "{first}에 행이 없어 평가할 것이 없습니다.",
    "below zero": "0보다 작은",
    "Weights and counts cannot be negative: correct them.":
        "가중치와 빈도는 음수일 수 없으니 값을 고치세요.",
    "Pass finite weights.": "가중치는 유한한 수로 넘기세요.",
    "{first_name} and {name} differ in the order or the coordinates of their axes {shared}. Align them with .transpose() and .reindex_like(), or pass .values to pair the cells by position.":
        "{first_name}과 {name}은 축({shared})의 순서나 좌표가 다릅니다. .transpose()와 .reindex_like()로 맞추거나, 위치대로 짝지으려면 .values를 넘기세요.",
    "{first_name} and {name} have different pandas indexes: row {row} is {first} in one and {index} in the other. Align them with .reindex(), or pass .to_numpy() to pair the rows by position.":
        "{first_name}과 {name}의 pandas 인덱스가 다릅니다. {row}번 행이 한쪽은 {first}, 다른 쪽은 {index}입니다. .reindex()로 맞추거나, 위치대로 짝지으려면 .to_numpy()를 넘기세요.",
    "{first} has {first_rows:,} rows but {column} has {rows:,}. Pass one value of each for every row.":
        "{first}은 {first_rows:,}행인데 {column}은 {rows:,}행입니다. 행마다 값을 하나씩 넘겨 길이를 맞추세요.",
    "that cannot count rows": "행의 개수로 쓸 수 없는",
    "A count is a whole number; for sampling weights pass weight= (--weight).":
        "빈도는 정수여야 합니다. 표본 가중치라면 weight=(--weight)로 지정하세요.",
    "Fill in or remove such rows, or pass drop_missing=True (--drop-missing).":
        "이런 행은 값을 채우거나 지우세요. 빼고 평가하려면 drop_missing=True(--drop-missing)를 지정하세요.",
    "{name} cannot be {value}.{nearest} Choose from {allowed}.":
        "{name}에 {value}은 쓸 수 없습니다.{nearest} 고를 수 있는 값: {allowed}.",
    "{name} must be a whole number from {least:,} to {most:,}, not {value}.":
        "{name}은 {least:,}부터 {most:,}까지의 정수여야 합니다. 받은 값: {value}.",
    "memory must be a size with a unit, such as 500MB or 2GB, not {given}.":
        "memory는 500MB, 2GB처럼 단위가 붙은 크기여야 합니다. 받은 값: {given}.",
    "level must be at least 0.5 and below 1, such as 0.95, not {level}.":
        "level은 0.95처럼 0.5 이상 1 미만이어야 합니다. 받은 값: {level}.",
    " Pass the files' paths, or join the tables first.": " 파일 경로를 넘기거나 표를 미리 결합하세요.",
    "data is a {kind}. Pass a path, or a pandas, Polars, Arrow or Spark table.":
        "data의 자료형이 {kind}입니다. 파일 경로나 pandas, Polars, Arrow, Spark 표를 넘기세요.",
    "With data=, pass the names of its columns as truth and pred.":
        "data=를 쓸 때는 truth와 pred에 열 이름을 넘기세요.",
    "{reading} says how to read a file, but data is not a path.{fix}":
        "{reading}은 파일을 읽는 방법인데, data가 파일 경로가 아닙니다.{fix}",
    "data has no column {name}.{nearest} Its columns are {names}.":
        "data에 {name} 열이 없습니다.{nearest} 있는 열: {names}.",
    "data has several columns named {name}. Rename all but one.":
        "data에 이름이 {name}인 열이 여럿입니다. 하나만 남기고 이름을 바꾸세요.",
    "row {row}": "{row}번 행",
    "{name} has {count} values {problem}: the first is {value} at {place}. {fix}":
        "{name}에 {problem} 값이 {count}개 있습니다. 첫 번째는 {place}의 {value}입니다. {fix}",
    "at least {found:,}": "적어도 {found:,}",
    "{name} has {count} value {problem}: {value} at {place}. {fix}":
        "{name}에 {problem} 값이 {count}개 있습니다. {place}의 {value}입니다. {fix}",
    "threshold must be a number. Only a multilabel task takes one for each label.":
        "threshold는 숫자 하나여야 합니다. 레이블별 임계값은 다중 레이블 문제에서만 쓸 수 있습니다.",
    "A model in threshold": "threshold의 모델",
    "threshold has {n_values:,} numbers, but there are {n_labels:,} labels.":
        "threshold에는 숫자가 {n_values:,}개인데 레이블은 {n_labels:,}개입니다.",
    "A model or label in threshold": "threshold의 모델이나 레이블",
    "The scores are not probabilities, so the label {name} needs a threshold too.":
        "점수가 확률이 아니므로 {name} 레이블에도 임계값이 필요합니다.",
    "Write times with the year first, as 2024-01-31 or 2024-01-31 14:30:00.":
        "시각은 2024-01-31이나 2024-01-31 14:30:00처럼 연도부터 적으세요.",
    "{name} has times with no time zone, so they cannot be moved to {zone}. Leave the zone out of bins, or give the times theirs.":
        "{name}의 시각에는 시간대가 없어 {zone} 시간대로 바꿀 수 없습니다. bins에서 시간대를 빼거나 시각에 시간대를 넣으세요.",
    "with no four-digit year": "네 자리 연도가 없는",
    "that cannot be read as a date or time": "날짜나 시각으로 읽을 수 없는",
    "{name} has times both with a time zone and without. Make them alike.":
        "{name}에 시간대가 있는 시각과 없는 시각이 섞여 있습니다. 한쪽으로 통일하세요.",
    '{name} has times in several time zones. Name the one to use after the period, as in "day UTC" or "day Asia/Seoul".':
        '{name}에 여러 시간대의 시각이 있습니다. "day UTC"나 "day Asia/Seoul"처럼 기간 뒤에 쓸 시간대를 적으세요.',
    "{zone} is not a time zone. Name one such as UTC or Asia/Seoul.":
        "{zone}은 시간대가 아닙니다. UTC나 Asia/Seoul처럼 적으세요.",
    "that could have the day or the month first": "월과 일 중 어느 쪽이 먼저인지 알 수 없는",
    "A binary task has two classes: correct such rows, leave them out with ignore= (--ignore), or name one class against the rest with positive= (--positive).":
        "이진 분류는 클래스가 둘이어야 합니다. 이런 행을 고치거나, ignore=(--ignore)로 빼거나, positive=(--positive)로 나머지와 구분할 클래스 하나를 지정하세요.",
    "Pass scores, or labels among the true classes: {classes}.":
        "점수를 넘기거나, 정답 클래스({classes})에 속하는 레이블을 넘기세요.",
    "Correct it.": "값을 고치세요.",
    'Correct it; or, if these are scores, pass task="binary" (--task binary).':
        '값을 고치세요. 점수가 맞다면 task="binary"(--task binary)를 지정하세요.',
    "not in classes": "classes에 없는",
    "other than the true classes, {classes}": "정답 클래스({classes})가 아닌",
    "other than the labels {classes}": "레이블({classes})이 아닌",
    "Every class needs its place; to leave a true label out, pass ignore= (--ignore).":
        "클래스를 빠짐없이 적으세요. 어떤 정답 레이블을 빼려면 ignore=(--ignore)를 지정하세요.",
    "one class a row": "행마다 클래스 하나",
    "{given} holds lists of labels, but {truth} has one value a row. Pass one value a row for both, or sets of labels for both.":
        "{given}에는 레이블의 리스트가 들어 있는데 {truth}은 행마다 값이 하나입니다. 둘 다 행마다 값 하나로, 또는 둘 다 레이블의 집합으로 넘기세요.",
    'If the truth holds values, pass task="regression" (--task regression).':
        '정답이 연속값이라면 task="regression"(--task regression)을 지정하세요.',
    'For sets of labels, pass task="multilabel" (--task multilabel). For sequences of tokens, pass task="multiclass" and a predicted label for each token, as lists or with a row for each.':
        '레이블의 집합이라면 task="multilabel"(--task multilabel)을 지정하세요. 토큰 시퀀스라면 task="multiclass"를 지정하고, 토큰마다 예측 레이블을 리스트나 행으로 넘기세요.',
    '{name} and the predictions hold whole numbers ({classes}), which could be classes or values. Say which with task="multiclass" or task="regression" (--task).':
        '{name}과 예측이 모두 정수({classes})여서 클래스인지 연속값인지 알 수 없습니다. task="multiclass"나 task="regression"(--task)으로 지정하세요.',
    'truth is a list of {arrays:,} arrays of {length:,} values, which could be batches of rows, or rows of several labels. Join batches with np.concatenate or torch.cat; for labels, pass task="multilabel".':
        'truth는 값 {length:,}개짜리 배열 {arrays:,}개의 리스트여서, 배치인지 다중 레이블의 행인지 알 수 없습니다. 배치는 np.concatenate나 torch.cat으로 이어 붙이고, 레이블이라면 task="multilabel"을 지정하세요.',
    "in which a label repeats": "같은 레이블이 반복되는",
    'The truth has one label in every row, and the scores do not say whether a row could have more. Pass task="{task}" (--task {task}) if the highest score wins, or task="multilabel" if each label is decided alone.':
        '정답은 행마다 레이블이 하나인데, 점수만으로는 한 행에 레이블이 여럿일 수 있는지 알 수 없습니다. 점수가 가장 높은 것을 고른다면 task="{task}"(--task {task}), 레이블마다 따로 정한다면 task="multilabel"을 지정하세요.',
    "Otherwise, pass task= (--task).": "그렇지 않다면 task=(--task)를 지정하세요.",
    '{name} holds {n_classes:,} different whole numbers ({classes}), but the predictions look like probabilities. Check that it is the right column. For one class against the rest, pass positive= (--positive); for a column for each class, classes= (--classes) in their order; to leave a label out, ignore= (--ignore); for values, task="regression" (--task regression).':
        '{name}에는 서로 다른 정수가 {n_classes:,}개({classes}) 있는데 예측은 확률처럼 보입니다. 맞는 열인지 확인하세요. 한 클래스를 나머지와 구분하려면 positive=(--positive), 클래스마다 열이 있다면 그 순서대로 classes=(--classes), 어떤 레이블을 빼려면 ignore=(--ignore), 연속값이라면 task="regression"(--task regression)을 지정하세요.',
    'truth has shape {shape}, which could be a mask or several outputs. Pass task="multiclass" or task="binary" for a mask; for labels that are present or absent, pass 0 and 1 and no ignore=; evaluate other outputs one at a time.':
        'truth의 모양이 {shape}이어서 마스크인지 여러 출력인지 알 수 없습니다. 마스크라면 task="multiclass"나 task="binary"를 지정하고, 레이블의 있음과 없음이라면 ignore= 없이 0과 1로 넘기세요. 그 밖의 출력은 하나씩 평가하세요.',
    "{column} has as many labels as {truth} in each row, at times the same ones in another order. {sets_or_tokens}":
        "{column}은 행마다 레이블 수가 {truth}과 같고, 같은 레이블이 순서만 다른 행도 있습니다. {sets_or_tokens}",
    'pred could hold a matrix for each label, or one for each row of a mask. Say which with task="multilabel" or task="binary".':
        'pred가 레이블별 행렬인지 마스크의 행별 행렬인지 알 수 없습니다. task="multilabel"이나 task="binary"로 지정하세요.',
    " For one class against the rest, pass positive= (--positive).":
        " 한 클래스를 나머지와 구분하려면 positive=(--positive)를 지정하세요.",
    "with no column of scores": "점수 열이 없는 클래스의",
    'Pass predicted labels, or a column of probabilities for each class. For one class against the rest, pass positive= (--positive); for values, plain numbers and task="regression" (--task regression).':
        '예측 레이블이나 클래스별 확률 열을 넘기세요. 한 클래스를 나머지와 구분하려면 positive=(--positive)를, 연속값이라면 숫자만 적고 task="regression"(--task regression)을 지정하세요.',
    "The classes {low} and {high} differ only by rounding. Give the truth and the predictions one type, such as float32, or pass class numbers.":
        "클래스 {low}과 {high}은 반올림 오차만큼만 다릅니다. 정답과 예측의 자료형을 float32 등으로 통일하거나 클래스 번호를 넘기세요.",
    "Every class needs its place.": "클래스를 빠짐없이 적으세요.",
    "that cannot be one of the {n_classes:,} classes in {column}":
        "{column}의 클래스 {n_classes:,}개 중 어느 것도 아닌",
    "a column of truth for each label, or a list of labels for each row":
        "레이블마다 정답 열 하나, 또는 행마다 레이블의 리스트",
    "{column} or a model has a missing label in a list, or no labels.":
        "{column}이나 모델의 리스트에 빈 레이블이 있거나, 레이블이 하나도 없습니다.",
    "Nothing says which of {seen} each column of scores belongs to. Pass classes= (--classes) in the columns' order.":
        "각 점수 열이 {seen} 중 어느 레이블인지 알 수 없습니다. classes=(--classes)에 열 순서대로 적으세요.",
    "{given} holds as many whole numbers in every row, which could be labels or scores. Pass labels as sets, or scores as floats.":
        "{given}에는 행마다 같은 개수의 정수가 있어 레이블인지 점수인지 알 수 없습니다. 레이블은 집합으로, 점수는 실수로 넘기세요.",
    "{matrix} has one value a row, but the truth has {n_labels:,} labels. Pass a column for each label.":
        "{matrix}은 행마다 값이 하나인데 정답의 레이블은 {n_labels:,}개입니다. 레이블마다 열을 하나씩 넘기세요.",
    "{name} needs a column for each of the {needed:,} labels.":
        "{name}에는 레이블 {needed:,}개 각각의 열이 필요합니다.",
    "Relevance is 0 for an irrelevant item, and 1 or a higher grade for a relevant one.":
        "관련도는 무관한 항목이 0, 관련 있는 항목이 1 이상입니다.",
    "one column of relevance and one of scores, with a row for each item of each query":
        "쿼리의 항목마다 한 행씩, 관련도 열 하나와 점수 열 하나",
    " To judge the items one by one, pass the query as cluster= (--cluster) instead.":
        " 항목을 하나씩 평가하려면 쿼리를 cluster=(--cluster)로 지정하세요.",
    "Pass scores, of which the highest is ranked first.": "높을수록 순위가 앞서는 점수를 넘기세요.",
    "The truth is 0 in every row, so no item is relevant. {grades}":
        "정답이 모든 행에서 0이어서 관련 있는 항목이 없습니다. {grades}",
    "query differs in every row, which leaves nothing to rank. Pass the id that the items of one query share.":
        "query가 행마다 달라 순위를 매길 것이 없습니다. 같은 쿼리의 항목들이 공유하는 ID를 넘기세요.",
    'Regression takes numbers; for classes, pass task="multiclass" (--task multiclass).':
        '회귀에는 숫자가 필요합니다. 클래스라면 task="multiclass"(--task multiclass)를 지정하세요.',
    '{truth} holds dates. Subtract a starting date from the truth and the predictions, so that they are durations. If the dates are classes, pass task="multiclass" (--task multiclass).':
        '{truth}에 날짜가 들어 있습니다. 정답과 예측에서 시작 날짜를 빼서 기간으로 바꾸세요. 날짜가 클래스라면 task="multiclass"(--task multiclass)를 지정하세요.',
    "one column of scores for each model, and no truth": "정답 없이 모델마다 점수 열 하나",
    "{metric} needs scores of 0 and 1 from every model. Pass whether each sample passed, such as score >= 4.":
        "{metric}에는 모든 모델의 점수가 0 또는 1이어야 합니다. score >= 4처럼 샘플별 통과 여부를 넘기세요.",
    "{metric} needs several samples of each question, a row for each. Name the question with cluster= (--cluster). With one sample each, ask for the mean.":
        "{metric}에는 문항마다 샘플이 여러 개(한 행씩) 필요합니다. cluster=(--cluster)로 문항을 지정하세요. 샘플이 하나씩이라면 평균을 구하세요.",
    "{first} holds dates, which are not scores.":
        "{first}에는 점수가 아닌 날짜가 들어 있습니다.",
    "The columns do not fit a {task} task, which takes {takes}. Evaluate several outputs one at a time.":
        "열이 {task} 문제에 맞지 않습니다. 필요한 형태: {takes}. 출력이 여럿이면 하나씩 평가하세요.",
    "query does not apply to a {task} task. Leave out one of the two.":
        "{task} 문제에는 query를 쓸 수 없습니다. 둘 중 하나를 빼세요.",
    " Or, for one class against the rest, pass positive= (--positive) and no task.":
        " 한 클래스를 나머지와 구분하려면 task 없이 positive=(--positive)를 지정하세요.",
    "{option} does not apply to a {task} task. Leave it out.{other}":
        "{task} 문제에는 {option}을 쓸 수 없습니다. 이 인수를 빼세요.{other}",
    "one of the rows": "어느 한 행",
    'Pass a column for every class; or, if these are not probabilities, scale="score" (--scale score).':
        '모든 클래스의 열을 넘기세요. 확률이 아니라면 scale="score"(--scale score)를 지정하세요.',
    "Pass numbers.": "숫자를 넘기세요.",
    'say what this is with task="multiclass" or task="regression" (--task).':
        'task="multiclass"나 task="regression"(--task)으로 문제 유형을 지정하세요.',
    " for fractions or times": "(소수나 시각일 때)",
    "The truth": "정답",
    "The truth with the predictions": "정답과 예측",
    "A score is a number, or true or false.": "점수는 숫자이거나 참/거짓이어야 합니다.",
    "one column of truth and one of predictions": "정답 열 하나와 예측 열 하나",
    "Correct such rows, or leave them out with ignore= (--ignore). If they are right, {fix}":
        "이런 행을 고치거나 ignore=(--ignore)로 빼세요. 맞는 값이라면 {fix}",
    "If it is right, {fix}": "맞는 값이라면 {fix}",
    "Pass edges such as [18, 40, 65], a number of equal shares such as 4, or a period: {periods}.":
        "[18, 40, 65] 같은 경계, 4 같은 등분 수, 기간({periods}) 중 하나를 지정하세요.",
    "positive= (--positive)": "positive=(--positive)",
}
# fmt: on
