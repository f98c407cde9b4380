"""The screens for predictions and the leaderboard."""

KOREAN = {
    "Predicted at {at}": "임계값 {at}의 예측",
    "The first interval is widened, as its model is the best of {models:,} that may be equal.": "1위는 우열을 가릴 수 없는 모델 {models:,}개 가운데 고른 것이므로 신뢰구간을 넓혔습니다.",
}
