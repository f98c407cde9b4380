"""Korean for calibrators and the calibration plot."""

# fmt: off
KOREAN = {
    "This needs probabilities. {improbable}": "확률이 필요합니다. {improbable}",
    "No change": "보정 안 함", "Platt scaling": "플랫 스케일링", "Isotonic regression": "등위 회귀",
    "Temperature scaling": "온도 스케일링", "Before": "보정 전", "After": "보정 후",
    "The probabilities of {model} stay as they are.": "{model} 모델의 확률을 그대로 둡니다.",
    "Leave {model} as it is: no calibrator lowered its log loss.":
        "{model} 모델은 그대로 두세요. 로그 손실을 낮춘 보정 방법이 없습니다.",
    "{method} turns the scores of {model} into probabilities.": "{method} 방법으로 {model} 모델의 점수를 확률로 바꿉니다.",
    "{method} lowers the log loss of {model} from {before} to {after}.":
        "{method} 방법으로 {model} 모델의 로그 손실이 낮아집니다({before} → {after}).",
    "{method} raises the log loss of {model} from {before} to {after}.":
        "{method} 방법을 쓰면 {model} 모델의 로그 손실이 높아집니다({before} → {after}).",
    "{method} takes the log loss of {model} from {before} to {after}, which may be chance.":
        "{method} 방법에 따른 {model} 모델의 로그 손실 변화({before} → {after})는 우연일 수 있습니다.",
    "New log odds = {slope} × log odds {sign} {intercept}.": "새 로그 오즈 = {slope} × 로그 오즈 {sign} {intercept}.",
    "Log odds = {slope} × score {sign} {intercept}.": "로그 오즈 = {slope} × 점수 {sign} {intercept}.",
    "Levels of the curve: {levels:,}.": "곡선의 계단 수: {levels:,}.",
    "The logits are divided by {by}.": "로짓을 나누는 온도: {by}.",
    "Rows: {rows:,}.": "행 수: {rows:,}.",
    "Each row was judged by a fit that did not see it, in {folds} folds. Intervals are {level}.":
        "{folds}개 폴드로 나누어, 각 행을 그 행 없이 적합한 보정으로 평가했습니다. 구간은 {level} 신뢰구간입니다.",
    "The folds keep clusters whole.": "같은 군집의 행은 같은 폴드에 넣었습니다.",
    "Fall in log loss: {fall} {limits}.": "로그 손실 감소량: {fall} {limits}.",
    "Log loss by method: {losses}.": "방법별 로그 손실: {losses}.",
    'Even "No change" keeps probabilities away from 0 and 1.':
        '"보정 안 함"도 확률이 0이나 1에 너무 가까워지지 않도록 제한합니다.',
    "The odds are then shifted to a prevalence of {stated}. The figures above are for these rows' {seen}, before that shift.":
        "이어서 오즈를 양성 비율 {stated}에 맞게 옮깁니다. 위 수치는 옮기기 전, 이 데이터의 양성 비율 {seen} 기준입니다.",
    "The slope is negative, so this reverses the order of the scores.": "기울기가 음수이므로 점수의 순서가 뒤집힙니다.",
    "Rows with the rarer outcome: only {rows:,}, so the fit is rough.": "드문 쪽 결과가 {rows:,}행뿐이어서 보정이 부정확할 수 있습니다.",
    "{metric} is clearly worse after calibration.": "보정 후 {metric} 지표가 뚜렷이 나빠집니다.",
    "every probability is 0": "모든 확률이 0입니다",
    "Bins of equal width": "같은 너비의 구간", "Bins of equal share": "같은 비율의 구간",
}
# fmt: on
