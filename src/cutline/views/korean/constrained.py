"""Korean for one rate at a bound on another."""

# fmt: off
KOREAN = {
    "The first rate at its best, among thresholds where the second meets the limit":
        "둘째 비율이 기준을 만족하는 임계값에서 얻을 수 있는 첫째 비율의 가장 좋은 값",
    "the limit must be from 0 to 1, as in 0.9": "기준은 0.9처럼 0 이상 1 이하여야 합니다",
}
