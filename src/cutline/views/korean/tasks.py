"""Korean for what was made of the truth and the scores."""

# fmt: off
KOREAN = {
    "Rows left out for an ignored truth: {rows:,}.": "무시하도록 지정한 정답이 있는 {rows:,}행을 제외했습니다.",
    "Durations are in seconds.": "시간의 단위는 초입니다.",
    "Each cell of the truth counts as a row.": "정답 배열의 각 원소를 한 행으로 셉니다.",
    "Each image or sequence, along the first axis, is a cluster.": "첫 번째 축의 이미지나 시퀀스 하나하나를 군집으로 봅니다.",
    "With one image or sequence, intervals say nothing of any other.": "이미지나 시퀀스가 하나뿐이므로 신뢰구간은 다른 이미지나 시퀀스에 적용되지 않습니다.",
    "Probabilities just outside [0, 1] were taken as 0 or 1 for {models}.":
        "{models} 모델에서 [0, 1]을 아주 조금 벗어난 확률은 0 또는 1로 처리했습니다.",
    "Log loss, the Brier score and calibration are left out for {models}, whose scores are not probabilities.":
        "{models} 모델의 점수는 확률이 아니므로 로그 손실, 브라이어 점수, 보정 지표를 제외했습니다.",
    "Accuracy, precision, recall, F1 and the other metrics of the counts are left out for {models}, for want of a threshold.":
        "{models} 모델은 임계값이 없어 정확도, 정밀도, 재현율, F1 등 오차 행렬에 기반한 지표를 제외했습니다.",
}
