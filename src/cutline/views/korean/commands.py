"""Refusals of the command line."""

# fmt: off
KOREAN = {
    "Column {name}": "{name} 열",
    "Name the scores with --pred. The rule is for {model}, and {file} has {names}.":
        "점수 열을 --pred로 지정하세요. 이 규칙은 {model} 모델용이고, {file}의 열은 {names}입니다.",
    "This rule takes one column of scores: those for {label}.":
        "이 규칙에는 {label} 클래스의 점수 열 하나가 필요합니다.",
    "{file} already has a column {present}. Name the new one with --column.":
        "{file}에 이미 {present} 열이 있습니다. 새 열의 이름을 --column으로 지정하세요.",
    "{option} names the columns {named}, which are not one for each of the rule's classes, {classes}.":
        "{option}에 지정한 열({named})이 규칙의 클래스({classes})와 하나씩 대응하지 않습니다.",
    'This rule takes a score for each of {score_classes}. Repeat --pred, or give a pattern such as "p_*".':
        '이 규칙에는 {score_classes} 각각의 점수가 필요합니다. --pred를 반복하거나 "p_*" 같은 패턴을 쓰세요.',
    "Column {name} is empty or not a number at {place}. Fill in or remove such rows.":
        "{place}에서 {name} 열이 비어 있거나 숫자가 아닙니다. 이런 행은 값을 채우거나 지우세요.",
    "This rule has no requirement to check against --truth. To see how it does, leave --truth out and evaluate the new column.":
        "이 규칙에는 --truth로 확인할 조건이 없습니다. 성능을 보려면 --truth를 빼고 실행한 뒤 새 열을 평가하세요.",
    "--truth takes one column for this rule.": "이 규칙에서는 --truth에 열을 하나만 지정합니다.",
    "{column} holds lists. --truth takes one class a row.":
        "{column}에 리스트가 들어 있습니다. --truth는 행마다 클래스가 하나여야 합니다.",
    "other than the rule's classes, {classes}": "규칙의 클래스({classes})가 아닌",
    "Correct such rows.": "이런 행을 고치세요.",
    "--truth needs a column for each of {labels}.":
        "--truth에는 {labels} 각각의 열이 필요합니다.",
    "that cannot be a {option}": "{option}으로 쓸 수 없는",
    "--weight, --count, --cluster and --drop-missing go with --truth.":
        "--weight, --count, --cluster, --drop-missing은 --truth와 함께 써야 합니다.",
    "--format is that of the promise's check, so it goes with --truth. The rows keep the input's format.":
        "--format은 보장 조건을 확인한 결과의 형식이므로 --truth와 함께 써야 합니다. 행은 입력과 같은 형식으로 저장됩니다.",
    "--save takes the calibrator of one model. Name one with --pred.":
        "--save는 모델 하나의 보정기만 저장합니다. --pred로 하나를 지정하세요.",
    "Name the metrics with --metric, or give each --margin as roc_auc=0.01.":
        "--metric으로 지표를 지정하거나, --margin을 각각 roc_auc=0.01처럼 적으세요.",
    "With one file, name its columns with --baseline and --candidate alone.":
        "파일이 하나일 때는 --baseline과 --candidate만으로 열을 지정하세요.",
    '--baseline and --candidate each name one model. For a column a class, give each a pattern such as "old_*".':
        '--baseline과 --candidate에는 모델을 하나씩 지정합니다. 클래스마다 열이 있다면 "old_*" 같은 패턴을 쓰세요.',
    "Cannot read {value} as TOML: {error}":
        "{value} 파일을 TOML로 읽을 수 없습니다: {error}",
    "The report holds the comparison already. Leave out --compare or --html.":
        "보고서에 이미 비교가 들어 있습니다. --compare나 --html을 빼세요.",
    "--compare needs two runs or more.": "--compare에는 run이 둘 이상 필요합니다.",
    "--task does not apply to scores with no truth. Leave it out.":
        "정답이 없는 점수에는 --task를 쓸 수 없습니다. 이 옵션을 빼세요.",
    " For scores with no truth, pass --task scores.":
        " 정답 없이 점수만 있다면 --task scores를 지정하세요.",
    "{option} was given twice. For one {example}.":
        "{option}을 두 번 지정했습니다. 각각 따로 정하려면: {example}.",
    "--bins takes each column once, as age=18,40,65 or time=week.":
        "--bins에는 age=18,40,65나 time=week처럼 각 열을 한 번씩만 적으세요.",
    'There are {n_files} files: {files}. If each holds a model, pass --on with the id column. If they are parts of one table, quote a glob such as "*.csv".':
        '파일이 {n_files}개입니다: {files}. 파일마다 모델이 하나라면 --on으로 ID 열을 지정하세요. 한 표를 나눈 파일이라면 "*.csv"처럼 패턴을 따옴표로 묶어 적으세요.',
    "Give each model one file and its own name, as old=a.csv new=b.csv.":
        "old=a.csv new=b.csv처럼 모델마다 파일 하나와 서로 다른 이름을 지정하세요.",
    "Give each model its own column once, as --audited MODEL=COLUMN.":
        "--audited MODEL=COLUMN처럼 모델마다 열을 한 번씩 지정하세요.",
    "--{option} does not apply to scores with no truth. Leave it out.":
        "정답이 없는 점수에는 --{option} 옵션을 쓸 수 없습니다. 이 옵션을 빼세요.",
    "Name the columns with {wanted}. {file} has {columns}.{no_truth}":
        "{wanted} 옵션으로 열을 지정하세요. {file}에 있는 열: {columns}.{no_truth}",
    "{option} takes a number, not {text}.":
        "{option}에는 숫자를 적어야 합니다. 받은 값: {text}.",
    "--cost takes each cell once, as fp=1 or fn=amount, not {text}.":
        "--cost에는 fp=1이나 fn=amount처럼 각 항목을 한 번씩만 적으세요. 받은 값: {text}.",
    "--plugin names {path}, which is not a file.":
        "--plugin에 지정한 {path} 파일이 없습니다.",
    "--{option} is for scores with no truth. Pass it with --task scores.":
        "--{option} 옵션은 정답이 없는 점수용입니다. --task scores와 함께 쓰세요.",
    "This format is not text. Name a file with --output.":
        "이 형식은 텍스트가 아닙니다. --output으로 파일을 지정하세요.",
    "Error: {message}": "오류: {message}",
    "Note: {message}": "참고: {message}",
    "Out of memory. Set a lower budget with --memory.": "메모리가 부족합니다. --memory로 한도를 낮추세요.",
    "The command crashed.": "명령이 비정상 종료되었습니다.",
    "Unknown option: {option}.{nearest}": "{option} 옵션은 없습니다.{nearest}",
    "Unknown command {name}.{nearest}": "{name} 명령은 없습니다.{nearest}",
    "{option} needs a value.": "{option}에 값을 지정하세요.",
    "{option} was given more than once.": "{option} 옵션은 한 번만 쓸 수 있습니다.",
    "No option takes {values}.": "{values}을 받을 옵션이 없습니다. 공백이 든 값은 따옴표로 묶으세요.",
    "{name} takes a whole number, not {value}.": "{name}은 정수여야 합니다. 받은 값: {value}.",
    "{option} cannot take this value. {reason}": "{option}에 쓸 수 없는 값입니다. {reason}",
    "Must be >= 1.": "1 이상이어야 합니다.",
    "Must be <= 15.": "15 이하여야 합니다.",
    "Permission denied": "권한이 없습니다",
    "No such file or directory": "파일이나 폴더가 없습니다",
    "No space left on device": "디스크 공간이 부족합니다",
    "--threshold was given twice. For one model's own, write --threshold MODEL=0.3.":
        "--threshold를 두 번 지정했습니다. 모델마다 따로 정하려면 --threshold MODEL=0.3처럼 적으세요.",
    "metric's own, write recall=0.02": "recall=0.02처럼 지표 이름을 붙이세요",
    "Standard output is closed": "표준 출력이 닫혀 있습니다",
    "--truth and --pred": "--truth와 --pred",
}
# fmt: on
