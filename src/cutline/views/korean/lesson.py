"""The screens for predictions, the leaderboard and a box's numbers."""

KOREAN = {
    "Median {median} (n = {n:,})\nQuartiles {q1} to {q3} (IQR {iqr})\nWhiskers {lower_whisker} to {upper_whisker}\nFences {lower_fence} to {upper_fence}\nOutliers {n_outliers:,}": "중앙값 {median} (n = {n:,})\n사분위수 {q1} ~ {q3} (IQR {iqr})\n수염 {lower_whisker} ~ {upper_whisker}\n울타리 {lower_fence} ~ {upper_fence}\n이상치 {n_outliers:,}개",
    "Predicted at {at}": "임계값 {at}의 예측",
    "The first interval is widened, as its model is the best of {models:,} that may be equal.": "1위는 우열을 가릴 수 없는 모델 {models:,}개 가운데 고른 것이므로 신뢰구간을 넓혔습니다.",
}
