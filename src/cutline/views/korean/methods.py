"""Korean for methods."""

# fmt: off
KOREAN = {
    "Methods": "방법",
    "Predictions are out of fold, pooled over {folds:,} folds.":
        "폴드 {folds:,}개의 교차 검증 예측을 합쳐 계산했습니다.",
    "No test suits this metric on these rows.": "이 데이터에서 이 지표에 맞는 검정이 없습니다.",
    "Results are for {rows:,} observations.": "관측치 {rows:,}개에 대한 결과입니다.",
    "Results are for {rows:,} observations in {clusters:,} clusters.":
        "군집 {clusters:,}개에 속한 관측치 {rows:,}개에 대한 결과입니다.",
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
    "DeLong's method": "DeLong 방법",
    "Wald's method": "Wald 방법",
    "the percentile bootstrap": "백분위 부트스트랩",
    "the exact McNemar test": "McNemar 정확 검정",
    "a paired influence-function t-test": "영향 함수에 기반한 대응 t-검정",
    "order statistics": "순서 통계량",
    "the observed maximum as a lower bound": "관측 최댓값을 하한으로 사용",
    "each model's own interval": "각 모델의 신뢰구간",
    "the default method with Nadeau and Bengio's correction for refitting":
        "재학습에 대한 Nadeau-Bengio 보정을 적용한 기본 방법",
    "Cutline's adaptation of Newcombe's score method": "Newcombe 스코어 방법을 변형한 Cutline의 방법",
    "Cutline's MOVER limits at the best threshold, corrected for its choice":
        "최적 임계값에서의 MOVER 구간에 선택 편향을 보정한 Cutline의 방법",
    "Cutline's bias-aware normal limits": "편향을 고려한 Cutline의 정규 근사",
    "the influence-function method with Cutline's small-sample corrections":
        "Cutline의 소표본 보정을 적용한 영향 함수 방법",
    "the sandwich variance with Cutline's small-sample corrections":
        "Cutline의 소표본 보정을 적용한 샌드위치 분산",
    "Nadeau and Bengio's corrected resampled t-test": "Nadeau-Bengio 보정 재표본 t-검정",
    "Obuchowski's method for clustered data": "군집 자료에 대한 Obuchowski 방법",
    "the percentile bootstrap of whole clusters": "군집 단위 백분위 부트스트랩",
    "{method}, widened by the clusters' design effect": "군집의 설계 효과만큼 넓힌 {method}",
    "No confidence intervals are given.": "신뢰구간은 제시하지 않았습니다.",
    "n = {rows:,} in {clusters:,} clusters": "n = {rows:,}, 군집 {clusters:,}개",
    "{events:,} positive": "양성 {events:,}건",
    "The positive class is {positive}, and the number of events is {events:,} ({share}).":
        "양성 클래스는 {positive}이며, 양성은 {events:,}건({share})입니다.",
    "Estimates use sampling weights; the numbers of observations do not.":
        "추정값에는 표본 가중치를 적용했고, 관측치 수에는 적용하지 않았습니다.",
    "The bootstrap drew {resamples:,} resamples.": "부트스트랩은 {resamples:,}회 반복했습니다.",
    "Binomial limits use Kish's effective sample size.": "이항 구간에는 Kish의 유효 표본 크기를 썼습니다.",
    "An observation's repeated predictions form one cluster.":
        "한 관측치의 반복 예측은 하나의 군집으로 보았습니다.",
    "Intervals are widened for refitting, after Nadeau and Bengio.":
        "모델의 재학습을 고려해 Nadeau-Bengio 보정으로 구간을 넓혔습니다.",
    "The intervals of {metrics} do not allow for refitting.":
        "{metrics}의 구간은 모델의 재학습을 고려하지 않습니다.",
    "{metric} in slices": "그룹별 {metric}",
    "Woolf's log method":
        "Woolf 로그 방법",
    "Where a cell is empty, Woolf's limits add 0.5 to every cell.":
        "빈 칸이 있는 표의 Woolf 구간은 모든 칸에 0.5를 더해 계산했습니다.",
    "Sensitivity": "민감도", "PPV": "양성 예측도",
    "Cutline's profile score method for an estimated threshold":
        "임계값 추정의 불확실성을 반영한 Cutline의 프로파일 스코어 방법",
    "Cutline's paired profile score test for estimated thresholds":
        "임계값 추정의 불확실성을 반영한 Cutline의 대응 프로파일 스코어 검정",
    "The number of events is {events:,} ({share}).": "양성은 {events:,}건({share})입니다.",
    "interval (--interval) names {metric} twice. Give it one method.":
        "interval(--interval)에 {metric} 지표가 두 번 나옵니다. 방법을 하나만 지정하세요.",
    "interval (--interval) names {metric}, which is not in the table. Its metrics are {shown}.":
        "interval(--interval)에 지정한 {metric} 지표가 표에 없습니다. 표의 지표: {shown}.",
    "--interval was given twice. For one metric's own, write auc=delong.":
        "--interval을 두 번 지정했습니다. 지표마다 따로 정하려면 auc=delong처럼 쓰세요.",
    "Lower values of {models} indicate the positive class.": "{models}의 값은 낮을수록 양성을 뜻합니다.",
    "Sources: {sources}.": "출처: {sources}.",
}
# fmt: on
