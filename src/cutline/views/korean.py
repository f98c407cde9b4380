"""The Korean catalogue, by English template. Metrics' labels are in the registry.

A particle never follows a user's name directly, since which one is right depends on the name.
"""

# fmt: off
KOREAN = {
    # What was read
    "binary": "이진 분류", "multiclass": "다중 분류", "multilabel": "다중 레이블", "regression": "회귀",
    "{rows:,} rows": "{rows:,}행",
    "{clusters:,} clusters": "군집 {clusters:,}개",
    "{folds:,} folds": "폴드 {folds:,}개",
    "weighted": "가중치 적용",
    "encoding {encoding}": "인코딩 {encoding}",
    "{separator}-separated": "{separator} 구분",
    "tab": "탭", "semicolon": "세미콜론", "pipe": "세로줄", "space": "공백",
    "1 title row skipped": "제목 행 1개 건너뜀",
    "{rows} title rows skipped": "제목 행 {rows}개 건너뜀",
    "joined with {file} on {on}": "{on} 열로 {file} 파일과 결합",
    "decimal comma": "소수점은 쉼표",
    "{parts} parts": "파일 {parts}개",
    "sheet {sheet}": "시트 {sheet}",
    "No interval: only totals were accumulated.": "합계만 누적했으므로 구간이 없습니다.",
    "These are counted as different classes: {classes}.": "다음은 서로 다른 클래스로 셉니다: {classes}.",
    "These are counted as different slices: {slices}.": "다음은 서로 다른 그룹으로 셉니다: {slices}.",
    "Rows dropped for missing values: {rows:,}.": "결측값이 있어 {rows:,}행을 제외했습니다.",
    "Weighted counts are in units of the largest weight, {unit}.":
        "가중 빈도의 단위는 가장 큰 가중치({unit})입니다.",
    "Positive class {positive}, prevalence {share}. {rule}": "양성 클래스 ‘{positive}’, 양성 비율 {share}. {rule}",
    "{classes:,} classes. The largest is {largest}, with {share} of the rows.":
        "클래스 {classes:,}개. 가장 큰 클래스는 {largest}({share})입니다.",
    "{labels:,} labels. {rule}": "레이블 {labels:,}개. {rule}",
    "Threshold: {rules}.": "임계값: {rules}.",
    "{rule} for {models}": "{models}: {rule}",
    "predicted labels": "예측 레이블",
    "none, as the scores are not probabilities (pass one for accuracy and the like)":
        "점수가 확률이 아니어서 없음 (정확도 등을 보려면 지정하세요)",
    "logit": "로짓", "score": "점수",
    "not {positive}": "{positive} 아님",
    "{model} is judged by its predicted labels, which its scores do not reproduce.":
        "{model} 모델은 점수가 예측 레이블과 맞지 않아 예측 레이블로 평가했습니다.",

    # Tables
    "Model": "모델", "Slice": "그룹", "Metric": "지표", "Class": "클래스", "Rows": "행 수", "Row": "행",
    "Truth": "실제", "Predicted": "예측", "Observed": "관측 비율", "Probability": "확률", "Score": "점수",
    "Threshold": "임계값", "Value": "값", "Lower": "하한", "Upper": "상한", "Method": "방법", "N": "행 수",
    "Note": "비고", "Count": "빈도", "Share": "비율", "Residual": "잔차", "Mean": "평균", "Median": "중앙값",
    "Iqr": "IQR", "Lower fence": "아래 울타리", "Upper fence": "위 울타리", "Lower whisker": "아래 수염",
    "Upper whisker": "위 수염", "Outliers": "이상치", "Risk": "위험도", "Fold": "폴드", "Rank": "순위",
    "Miscalibration": "보정 오차", "Discrimination": "판별력", "Uncertainty": "불확실성",
    "Definition": "정의", "Better": "좋은 쪽", "Aliases": "다른 이름",
    "Train": "훈련", "Test": "테스트", "Overfit": "과적합", "Beside the best": "1위 대비",
    "all": "전체",
    "{first} and {last}": "{first}, {last}",
    "{more:,} more": "그 외 {more:,}개",
    "({low} to {high})": "({low} ~ {high})",
    "By class": "클래스별", "By slice": "그룹별",
    "The {shown:,} weakest of {classes:,} classes": "클래스 {classes:,}개 중 성능이 가장 낮은 {shown:,}개",
    "Most confused": "가장 많이 혼동한 쌍",
    "Confusion matrix": "오차 행렬",
    "Confusion matrix (rows: truth, columns: predicted)": "오차 행렬 (행: 실제, 열: 예측)",
    "Residuals (truth − prediction)": "잔차 (실제 − 예측)",
    "{metric}, mean of the folds": "{metric}, 폴드 평균",
    "All out-of-fold predictions together:": "모든 폴드의 검증 예측을 합친 결과:",
    "In parentheses: {level} confidence intervals.": "괄호 안은 {level} 신뢰구간입니다.",
    "Showing {shown:,} of {rows:,} rows: {what}. --format csv gives them all.":
        "{rows:,}행 중 {shown:,}행({what})만 표시했습니다. 전체는 --format csv로 볼 수 있습니다.",
    "Showing the {shown:,} largest of {slices:,} slices. metrics() and --format csv give them all.":
        "그룹 {slices:,}개 중 가장 큰 {shown:,}개만 표시했습니다. 전체는 metrics()나 --format csv로 볼 수 있습니다.",
    "the first": "앞부분", "even steps": "고른 간격", "overall and failing": "전체와 실패한 항목",
    "even steps, and the peak of {metric}": "고른 간격과 {metric} 최고점",

    # Notes on values
    "Undefined: {reason}.": "정의되지 않음: {reason}.",
    "for every class, {reason}": "모든 클래스에서 {reason}",
    "no row is predicted positive": "양성으로 예측한 행이 없습니다",
    "no row is predicted negative": "음성으로 예측한 행이 없습니다",
    "no row is truly positive": "실제 양성인 행이 없습니다",
    "no row is truly negative": "실제 음성인 행이 없습니다",
    "no row is positive, in truth or in prediction": "실제에도 예측에도 양성이 없습니다",
    "the rows hold only one class": "클래스가 하나뿐입니다",
    "the truth or the predictions hold only one class": "실제 또는 예측의 클래스가 하나뿐입니다",
    "the truth and the predictions are all one class": "실제와 예측이 모두 한 클래스입니다",
    "there is no false positive, or no positive row": "위양성이 없거나 양성인 행이 없습니다",
    "there is no true negative, or no positive row": "진음성이 없거나 양성인 행이 없습니다",
    "no row is predicted positive, or none is truly positive": "예측 또는 실제에 양성이 없습니다",
    "the logistic fit has no finite answer: the scores are constant or separate the classes":
        "점수가 일정하거나 클래스를 완전히 가르므로 로지스틱 회귀의 해가 없습니다",
    "its formula has no value on these counts": "이 빈도에서는 식의 값이 없습니다",
    "every true value is the same": "실제값이 모두 같습니다",
    "a true value is 0": "실제값에 0이 있습니다",
    "a true value and its prediction are both 0": "실제값과 예측이 모두 0인 행이 있습니다",
    "a value is -1 or less": "-1 이하인 값이 있습니다",
    "a value is 0 or less": "0 이하인 값이 있습니다",
    "a prediction is 0 or less, or a true value is negative": "예측이 0 이하이거나 실제값이 음수입니다",
    "a value is too low for this power": "이 지수에서 허용되는 것보다 작은 값이 있습니다",
    "every true value is the same, or a value is too low for this power":
        "실제값이 모두 같거나, 이 지수에서 허용되는 것보다 작은 값이 있습니다",
    "the truth and the predictions are all one value": "실제와 예측이 모두 한 값입니다",
    "Infinite: too large for a 64-bit number.": "무한대: 64비트 수로 나타내기에 너무 큽니다.",
    "Infinite: a true class was given a probability of exactly 0.":
        "무한대: 실제 클래스에 정확히 0인 확률을 준 행이 있습니다.",
    "{name} looks like hard 0/1 labels, but ranking and probability metrics need scores: "
    "pass probabilities or decision values.":
        "{name} 값은 0/1 레이블로 보입니다. 순위 지표와 확률 지표에는 확률이나 결정 함수 값이 필요합니다.",
    "Left out of the average, having no value: {classes}.": "값이 없어 평균에서 뺀 클래스: {classes}.",
    "Left out of the average, having no value: {share:.1%} of the rows.":
        "값이 없어 평균에서 뺀 행: {share:.1%}.",
    "Biased downward, since most folds hold one class.": "폴드 대부분에 클래스가 하나뿐이어서 실제보다 낮게 나옵니다.",
    "Most folds hold one class, as in leave-one-out. Such folds make false winners, so models are "
    "not tested against each other. Use stratified folds.":
        "LOO 교차 검증처럼 폴드 대부분에 클래스가 하나뿐입니다. 없는 차이가 나타나기 쉬워 모델 간 검정은 하지 "
        "않습니다. 층화 폴드를 쓰세요.",
    "Never predicted, so counted as 0: {classes}.": "한 번도 예측하지 않아 0으로 계산한 클래스: {classes}.",
    "Undefined in {share:.1%} of resamples, which are left out.":
        "재표본의 {share:.1%}는 값이 정의되지 않아 제외했습니다.",
    "DeLong's variance is zero or undefined here. The default interval holds up better.":
        "DeLong 분산이 0이거나 정의되지 않습니다. 기본 신뢰구간이 더 믿을 만합니다.",
    "The resamples do not vary, so this is the default interval.":
        "재표본의 값이 모두 같아 기본 신뢰구간을 썼습니다.",

    # Cautions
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
    "Check that its column is for the positive class.":
        "{model} 모델은 음성에 더 높은 점수를 줍니다(ROC AUC {value}). 양성 클래스의 열이 맞는지 확인하세요.",
    "The probabilities of {model} are poorly calibrated (ECE {value}), so do not read them as risks.":
        "{model} 모델의 확률은 보정이 좋지 않으므로(ECE {value}) 실제 위험도로 읽지 마세요.",
    "{model} is weaker in {slices}: {metric} is {value} at worst, against {whole} overall.":
        "{model} 모델은 {slices} 그룹에서 성능이 낮습니다. {metric} 값이 전체에서는 {whole}, 가장 나쁜 그룹에서는 {value}입니다.",
    "The accuracy of {model}, {value}, is no better than always guessing {name} ({majority}).":
        "{model} 모델의 정확도({value})는 항상 ‘{name}’ 클래스로 답할 때({majority})보다 낫지 않습니다.",
    "The accuracy of {model}, {value}, is not clearly better than always guessing {name} ({majority}).":
        "{model} 모델의 정확도({value})는 항상 ‘{name}’ 클래스로 답할 때({majority})보다 낫다고 하기 어렵습니다.",

    # Comparisons and the gate
    "better": "더 좋음", "worse": "더 나쁨", "higher": "더 높음", "lower": "더 낮음", "cannot tell": "판단 불가",
    "pass": "통과", "fail": "실패", "inconclusive": "판단 보류", "too small": "표본 부족",
    "First": "모델 A", "Second": "모델 B", "Difference": "차이", "Adjusted p": "보정 p값", "First is": "A의 판정",
    "Check": "항목", "Verdict": "판정", "overall": "전체", "in {slice}": "{slice} 그룹",
    "{leader} is better than {beaten} on {metric}.": "{metric} 기준으로 {leader} 모델이 {beaten} 모델보다 좋습니다.",
    "{leader} is better than {beaten} on {metric}; cannot tell it from {level}.":
        "{metric} 기준으로 {leader} 모델이 {beaten} 모델보다 좋지만, {level} 모델과는 우열을 가릴 수 없습니다.",
    "Cannot tell {leader} from {level} on {metric} with these rows.":
        "이 데이터로는 {metric} 기준으로 {leader} 모델과 {level} 모델의 우열을 가릴 수 없습니다.",
    "PASS: {candidate} is no worse than {baseline} on {metric}, within a margin of {margin}.":
        "통과: {metric} 기준으로 {candidate} 모델은 {baseline} 모델보다 나쁘지 않습니다(허용 차이 {margin}).",
    "INCONCLUSIVE: these rows cannot show whether {candidate} is within {margin} of {baseline} on "
    "{metric}. More rows or a wider margin would settle it.":
        "판단 보류: 이 데이터로는 {metric} 기준으로 {candidate} 모델이 {baseline} 모델의 {margin} 이내인지 "
        "알 수 없습니다. 행을 늘리거나 허용 차이를 넓히세요.",
    "INCONCLUSIVE: {metric} has no finite value for {baseline}. Choose another metric.":
        "판단 보류: {baseline} 모델의 {metric} 값이 유한하지 않습니다. 다른 지표를 고르세요.",
    "FAIL: {reasons}": "실패: {reasons}",
    "{candidate} is worse than {baseline} on {metric} by more than {margin}, {places}.":
        "{places}에서 {candidate} 모델의 {metric} 값이 {baseline} 모델보다 {margin} 넘게 나쁩니다.",
    "{candidate} misses {missed}.": "{candidate} 모델이 {missed} 조건을 충족하지 못합니다.",
    "INCONCLUSIVE: these rows cannot show that {candidate} is at least as good as {baseline} on "
    "{metric}. To let an equally good model pass, give a margin.":
        "판단 보류: 이 데이터로는 {metric} 기준으로 {candidate} 모델이 {baseline} 모델 이상인지 알 수 없습니다. "
        "성능이 같은 모델을 통과시키려면 허용 차이를 지정하세요.",
    "INCONCLUSIVE: no test suits {metric} on these rows.": "판단 보류: 이 데이터에서 {metric}에 맞는 검정이 없습니다.",
    "Too small to judge: {slices}.": "행이 적어 판단하지 않은 그룹: {slices}.",
    "What counts is the rows of each class that the metric needs.": "지표에 필요한 클래스별 행 수가 기준입니다.",
    "Models are compared by the mean of their folds. Requirements pool the folds.":
        "모델은 폴드 평균으로 비교하고, 조건은 모든 폴드를 합쳐 확인합니다.",
    "Intervals are at {level}.": "신뢰수준은 {level}입니다.",
    "Intervals are at {level}, and wider for slices to allow for their number. "
    "A slice can fail the gate, but need not pass.":
        "신뢰수준은 {level}이며, 그룹별 신뢰구간은 그룹 수를 고려해 넓혔습니다. "
        "한 그룹이라도 실패하면 전체가 실패이지만, 모든 그룹이 통과할 필요는 없습니다.",

    # Choosing a threshold
    "Threshold {at}": "임계값 {at}",
    "Flag nothing (threshold inf)": "모두 음성으로 예측 (임계값 inf)",
    "Cost per row": "행당 비용", "On these rows": "이 데이터에서", "Expect on new data": "새 데이터 예상치",
    "It has the highest {metric}": "{metric} 값이 가장 높습니다",
    "It has the lowest {metric}": "{metric} 값이 가장 낮습니다",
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
    "No threshold gives {wanted}, even on these rows.": "이 데이터에서조차 {wanted} 조건을 충족하는 임계값이 없습니다.",
    "The closest is {at}, shown below.": "가장 가까운 임계값({at})의 결과는 아래와 같습니다.",
    "No threshold can be chosen: the metrics are undefined on these rows.":
        "이 데이터에서는 지표가 정의되지 않아 임계값을 고를 수 없습니다.",
    "On resamples, {level} of choices fall from {lower} to {upper}, and {found} find a threshold.":
        "재표본의 {found}에서 임계값을 찾았고, 그중 {level}는 {lower} ~ {upper} 범위에 있습니다.",

    # Methods
    "Methods": "방법",
    "Sensitivity": "민감도", "PPV": "양성 예측도",
    "{slice} (n = {rows:,} in {clusters:,} clusters)": "{slice} (n = {rows:,}, 군집 {clusters:,}개)",
    "Predictions are out of fold, pooled over {folds:,} folds.":
        "폴드 {folds:,}개의 교차 검증 예측을 합쳐 계산했습니다.",
    "No test suits this metric on these rows.": "이 데이터에서 이 지표에 맞는 검정이 없습니다.",
    "Results are for {rows:,} observations.": "관측치 {rows:,}개에 대한 결과입니다.",
    "Results are for {rows:,} observations in {clusters:,} clusters.":
        "군집 {clusters:,}개에 속한 관측치 {rows:,}개에 대한 결과입니다.",
    "Estimates use sampling weights.": "표본 가중치를 적용했습니다.",
    "Variances are cluster-robust.": "분산은 군집을 고려해 추정했습니다.",
    "In parentheses are {level} confidence intervals, by {uses}.":
        "괄호 안은 {level} 신뢰구간이며 방법은 다음과 같습니다: {uses}.",
    "Models are compared on the same rows by {uses}. Verdicts use Holm-adjusted p-values; "
    "the {level} intervals are not adjusted.":
        "같은 행에서 모델을 비교했습니다: {uses}. 판정에는 Holm 보정 p값을 썼고, "
        "{level} 신뢰구간은 보정하지 않았습니다.",
    "Wilson's score method": "Wilson 스코어 방법",
    "the Clopper-Pearson method": "Clopper-Pearson 방법",
    "Wilson limits combined by MOVER": "Wilson 구간을 결합한 MOVER 방법",
    "a score method on DeLong-type variance": "DeLong형 분산에 기반한 스코어 방법",
    "DeLong's method": "DeLong 방법",
    "the Kolmogorov-Smirnov bound": "Kolmogorov-Smirnov 한계",
    "a bias-aware normal bound": "편향을 고려한 정규 근사",
    "a skew-corrected influence-function method": "왜도를 보정한 영향 함수 방법",
    "Wald's method": "Wald 방법",
    "the percentile bootstrap": "백분위 부트스트랩",
    "the exact McNemar test": "McNemar 정확 검정",
    "a paired influence-function t-test": "영향 함수에 기반한 대응 t-검정",
    "order statistics": "순서 통계량",
    "the observed maximum as a lower bound": "관측 최댓값을 하한으로 사용",
    "the corrected resampled t-test": "보정 재표본 t-검정",
    "each model's own interval": "각 모델의 신뢰구간",

    # Plots
    "ROC curve": "ROC 곡선", "Precision-recall curve": "정밀도-재현율 곡선",
    "Detection error trade-off": "DET 곡선", "Cumulative gain": "누적 이득", "Lift curve": "리프트 곡선",
    "Metrics by threshold": "임계값에 따른 지표", "Scores by class": "클래스별 점수", "Calibration": "확률 보정",
    "Decision curve": "의사결정 곡선", "Paired differences": "모델 간 차이", "Box plot": "상자 그림",
    "Paired differences (Holm-adjusted verdicts)": "모델 간 차이 (판정은 다중 비교 보정)",
    "Residuals": "잔차", "Predicted against actual": "실제값과 예측값",
    "Chance": "무작위 예측", "At the threshold": "현재 임계값", "{level} band": "{level} 신뢰구간",
    "Prevalence {share}": "양성 비율 {share}", "True class {name}": "실제 클래스 {name}",
    "Share of the class": "클래스 내 비율", "Share of the true class": "실제 클래스 내 비율",
    "Perfect calibration": "완벽한 보정", "Predicted probability": "예측 확률", "Observed rate": "관측 비율",
    "Treat all": "모두 처치", "Treat none": "처치 안 함", "Net benefit": "순이익",
    "Risk at which to act": "처치 기준 위험도", "Perfect prediction": "완벽한 예측",
    "Truth − prediction": "실제 − 예측", "Values": "값", "Median {value}": "중앙값 {value}",
    "Fences (1.5 × IQR)": "울타리 (1.5 × IQR)",
    "Difference in {metric}, with its {level} interval": "{metric} 차이와 {level} 신뢰구간",
    "{metric}, with its {level} interval": "{metric} 값과 {level} 신뢰구간",
    "The {shown:,} largest of {slices:,} slices": "그룹 {slices:,}개 중 가장 큰 {shown:,}개",
    "Fall-out (false positive rate)": "위양성률 (FPR)", "Recall (true positive rate)": "재현율 (TPR)",
    "Top class's probability": "가장 높은 예측 확률",
    "largest {shown} of {all:,}": "{all:,}개 중 가장 큰 {shown}개", "first {shown} of {all:,}": "{all:,}개 중 처음 {shown}개",
    "{model} is better": "{model} 우세", "{model} is higher": "{model} 쪽이 높음",

    # The report
    "Bold marks the best value, which may be luck.": "굵은 글씨는 가장 좋은 값이지만, 그 차이는 우연일 수 있습니다.",
    "Model evaluation": "모델 평가", "Metrics": "지표", "The models side by side": "모델별 성능",
    "Is the difference real?": "우연이 아닌 차이인가?", "Which threshold?": "임계값은 어디에 둘 것인가?",
    "Where the errors are": "어디서 틀리는가", "Can the probabilities be trusted?": "확률을 믿어도 되는가?",
    "Does it hold in every slice?": "모든 그룹에서 잘 맞는가?", "The worst rows": "가장 크게 틀린 행",
    "Predicted {name}": "예측 {name}", "Truly {name}": "실제 {name}",
    "True positives": "진양성", "True negatives": "진음성", "False alarms": "위양성", "Missed": "위음성",
    "A score at or above the threshold is called positive. Lower it to miss fewer positives, "
    "or raise it for fewer false alarms.":
        "점수가 임계값 이상이면 양성으로 예측합니다. 낮추면 놓치는 양성이 줄고, 높이면 위양성이 줄어듭니다.",
    "Of the rows given 30%, about 30% should be positive. A model is worth acting on where its net "
    "benefit is above both treating all and treating none.":
        "확률이 30%인 행은 약 30%가 양성이어야 합니다. 순이익이 '모두 처치'와 '처치 안 함'보다 높은 범위에서 "
        "모델을 쓸 가치가 있습니다.",
    "Of the rows whose most probable class was given 80%, about 80% should be in it. "
    "Bars are confidence intervals.":
        "가장 높은 확률이 80%인 행은 약 80%가 그 클래스여야 합니다. 세로선은 신뢰구간입니다.",
    "Every value is exact: nothing is sampled or binned, except where a picture is thinned for drawing.":
        "모든 값은 표본 추출이나 근사 없이 정확히 계산했습니다. 그림만 점을 줄여 그렸습니다.",
    "Charts show {models}.": "그림에는 {models} 모델만 표시했습니다.",
    "This file holds some raw rows.": "이 파일에는 원본 행 일부가 들어 있습니다.",
    "This file holds no raw rows.": "이 파일에는 원본 행이 들어 있지 않습니다.",
    "The report is at {path}": "보고서 위치: {path}",
    "These are out-of-fold predictions on the diabetes data of Efron, Hastie, Johnstone and "
    "Tibshirani (2004). Next, try:":
        "Efron, Hastie, Johnstone, Tibshirani(2004)의 당뇨병 데이터를 교차 검증한 예측입니다. 다음도 해 보세요:",
}
# fmt: on
