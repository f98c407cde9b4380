"""Korean for tables."""

# fmt: off
KOREAN = {
    "Model": "모델", "Slice": "그룹", "Metric": "지표", "Class": "클래스", "Rows": "행 수", "Row": "행",
    "Truth": "실제", "Predicted": "예측", "Observed": "관측 비율", "Probability": "확률", "Score": "점수",
    "Threshold": "임계값", "Value": "값", "Lower": "하한", "Upper": "상한", "Method": "방법", "N": "행 수",
    "Note": "비고", "Count": "빈도", "Share": "비율", "Residual": "잔차", "Mean": "평균", "Median": "중앙값",
    "Lower fence": "아래 울타리", "Upper fence": "위 울타리", "Lower whisker": "아래 수염",
    "Upper whisker": "위 수염", "Outliers": "이상치", "Risk": "위험도", "Fold": "폴드", "Rank": "순위",
    "Miscalibration": "보정 오차", "Discrimination": "판별력", "Uncertainty": "불확실성",
    "Definition": "정의", "Better": "좋은 쪽", "Aliases": "다른 이름",
    "Train": "훈련", "Test": "테스트", "Overfit": "과적합", "Beside the best": "1위 대비",
    "Picked from": "후보 수", "Bin": "구간",
    "all": "전체",
    "“{name}”": "‘{name}’",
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
    "Showing {shown:,} of {rows:,} rows: {what}. table() and --format csv give them all.":
        "{rows:,}행 중 {shown:,}행({what})만 표시했습니다. 전체는 table()이나 --format csv로 볼 수 있습니다.",
    "Positive class {positive}, prevalence {share}.": "양성 클래스 ‘{positive}’, 양성 비율 {share}.",
    "{labels:,} labels.": "레이블 {labels:,}개.",
    "none": "없음",
    "There are more notes in metrics() and --format csv.": "나머지 비고는 metrics()나 --format csv로 볼 수 있습니다.",
    "the first, in even steps": "앞부분, 고른 간격",
    "the first": "앞부분", "even steps": "고른 간격",
    "even steps, and the peak of {metric}": "고른 간격과 {metric} 최고점",
}
# fmt: on
