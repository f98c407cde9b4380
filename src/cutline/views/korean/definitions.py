"""Korean for the metrics' definitions, by their docstrings, and for their parameters' rules."""

# fmt: off
KOREAN = {
    "Positives predicted positive": "양성으로 예측한 양성의 수",
    "Negatives predicted positive": "양성으로 예측한 음성의 수",
    "Positives predicted negative": "음성으로 예측한 양성의 수",
    "Negatives predicted negative": "음성으로 예측한 음성의 수",
    "Correct predictions / all rows; with several labels, a row is correct if all of them are":
        "맞힌 예측 수 / 전체 행 수. 다중 레이블에서는 레이블을 모두 맞혀야 맞힌 행입니다",
    "(TP + FP) / all rows": "(TP + FP) / 전체 행 수",
    "(TP + FN) / all rows": "(TP + FN) / 전체 행 수",
    "(1 + β²) TP / ((1 + β²) TP + β² FN + FP), as in f1, f2 or f0.5":
        "(1 + β²) TP / ((1 + β²) TP + β² FN + FP). 예: f1, f2, f0.5",
    "The mean recall of the classes: (recall + specificity) / 2":
        "클래스별 재현율의 평균: (재현율 + 특이도) / 2",
    "(Accuracy − chance agreement) / (1 − chance agreement)":
        "(정확도 − 우연 일치율) / (1 − 우연 일치율)",
    "Recall − fall-out": "재현율 − 위양성률",
    "Recall / fall-out": "재현율 / 위양성률",
    "Miss rate / specificity": "위음성률 / 특이도",
    "Precision / prevalence": "정밀도 / 양성 비율",
    "(TP − FP · risk / (1 − risk)) / all rows, flagging probabilities of at least that risk":
        "확률이 위험도 이상이면 양성으로 볼 때, (TP − FP · 위험도 / (1 − 위험도)) / 전체 행 수",
    "The chance that a positive outscores a negative; a tie counts one half":
        "양성의 점수가 음성의 점수보다 높을 확률. 동점은 절반으로 셉니다",
    "The area under the ROC curve up to a fall-out, as in partial_auc_0.1":
        "주어진 위양성률까지의 ROC 곡선 아래 면적. 예: partial_auc_0.1",
    "Partial AUC rescaled so that chance is 0.5 and perfect is 1":
        "무작위 예측이 0.5, 완벽한 예측이 1이 되도록 조정한 부분 AUC",
    "The mean, over the positives, of the precision at each one's score; no interpolation":
        "각 양성의 점수를 임계값으로 했을 때 정밀도의 평균. 보간하지 않습니다",
    "The largest |recall − fall-out| at any threshold":
        "모든 임계값 중 |재현율 − 위양성률|의 최댓값",
    "The mean of −ln(the probability given to the true class)":
        "−ln(정답 클래스에 매긴 확률)의 평균",
    "Log loss in another base, as in log_loss_2 for bits":
        "로그의 밑을 바꾼 로그 손실. 예: 비트 단위는 log_loss_2",
    "The mean of (probability − outcome)²; with several classes, summed over them, so up to 2":
        "(확률 − 실제 결과)²의 평균. 다중 분류에서는 클래스별로 더하므로 최대 2입니다",
    "ECE with another number of bins, as in ece_15": "구간 수를 바꾼 ECE. 예: ece_15",
    "The size-weighted mean |observed rate − probability| over 10 equal bins (of the top class)":
        "폭이 같은 구간 10개에서 |실제 비율 − 확률|을 행 수로 가중한 평균(확률이 가장 높은 클래스 기준)",
    "Observed positives over the sum of the probabilities; ideally 1, and less if risks are too high":
        "실제 양성 수 / 확률의 합. 1이 이상적이며, 위험을 높게 잡을수록 작아집니다",
    "The intercept of a logistic fit on logit(p) with the slope held at 1; ideally 0":
        "기울기를 1로 고정하고 logit(p)에 적합한 로지스틱 회귀의 절편. 0이 이상적입니다",
    "The slope of a logistic fit of the truth on logit(p); ideally 1, and less if overconfident":
        "정답을 logit(p)에 적합한 로지스틱 회귀의 기울기. 1이 이상적이며, 과신할수록 작아집니다",
    "The mean |smooth calibration curve − probability| (of the top class), with no bins":
        "구간을 나누지 않고 구한 |평활 보정 곡선 − 확률|의 평균(확률이 가장 높은 클래스 기준)",
    "Kappa for ordered classes, where an error costs its distance":
        "순서형 클래스의 카파. 틀린 거리만큼 벌점을 줍니다",
    "Kappa for ordered classes, where an error costs its squared distance":
        "순서형 클래스의 카파. 틀린 거리의 제곱만큼 벌점을 줍니다",
    "How often the true class is among the k most probable; tied classes share the places left":
        "확률 상위 k개 안에 정답 클래스가 드는 비율. 동점인 클래스는 남은 자리를 나눠 가집니다",
    "The mean of max(0, 1 − the true class's margin), for decision values":
        "결정 함수 값으로 구한 max(0, 1 − 정답 클래스의 마진)의 평균",
    "The share of all labels that are wrong": "전체 레이블 중 틀린 비율",
    "The mean of |prediction − truth|": "|예측 − 실제|의 평균",
    "The mean of (prediction − truth)²": "(예측 − 실제)²의 평균",
    "1 − MSE / the variance of the truth": "1 − MSE / 실제값의 분산",
    "1 − the variance of the errors / the variance of the truth": "1 − 오차의 분산 / 실제값의 분산",
    "The mean of prediction − truth, so the mean residual with its sign reversed":
        "(예측 − 실제)의 평균. 잔차의 평균과 부호가 반대입니다",
    "The median of |prediction − truth|": "|예측 − 실제|의 중앙값",
    "The largest |prediction − truth|": "|예측 − 실제|의 최댓값",
    "The mean of |prediction − truth| / |truth|, as a fraction: 0.1 is 10%":
        "|예측 − 실제| / |실제|의 평균. 0.1이 10%입니다",
    "The mean of |prediction − truth| / the mean of their sizes, as a fraction":
        "|예측 − 실제| / (두 절댓값의 평균)의 평균. 백분율이 아닌 비율입니다",
    "The mean of (ln(1 + prediction) − ln(1 + truth))²":
        "(ln(1 + 예측) − ln(1 + 실제))²의 평균",
    "The loss of a predicted quantile, as in pinball_0.9":
        "분위수 예측의 손실. 예: pinball_0.9",
    "1 − pinball loss / that of always predicting the truth's own quantile":
        "1 − 핀볼 손실 / 항상 실제값의 분위수로 예측할 때의 핀볼 손실",
    "The mean Tweedie deviance, as in tweedie_1.5": "트위디 이탈도의 평균. 예: tweedie_1.5",
    "Tweedie deviance with power 1, for counts": "지수가 1인 트위디 이탈도. 횟수 자료에 씁니다",
    "Tweedie deviance with power 2, for positive amounts":
        "지수가 2인 트위디 이탈도. 금액처럼 양수인 자료에 씁니다",
    "1 − Tweedie deviance / that of always predicting the mean":
        "1 − 트위디 이탈도 / 항상 평균으로 예측할 때의 이탈도",
    "Lin's coefficient: 1 − MSE / what it would be if truth and prediction were unrelated":
        "Lin의 계수: 1 − MSE / 실제와 예측이 무관할 때의 MSE",
    "The share of the audited rows to which the judge and people gave the same score":
        "사람이 검수한 행 중 심사 모델과 사람의 점수가 같은 비율",
    "The mean score; for scores of 0 and 1, the share of 1s":
        "점수의 평균. 점수가 0과 1이면 1의 비율입니다",
    "The median score": "점수의 중앙값",
    "The mean over questions of 1 − C(n − c, k) / C(n, k), where c of n samples score 1":
        "샘플 n개 중 c개가 1점일 때, 1 − C(n − c, k) / C(n, k)의 문항별 평균",
    "The sum of relevance / log₂(1 + rank) over a query's top k, as a share of the best possible":
        "쿼리의 상위 k개에서 관련도 / log₂(1 + 순위)를 더해, 가능한 최댓값으로 나눈 값",
    "The relevant items in a query's top k, divided by k": "쿼리의 상위 k개에 든 관련 항목 수 / k",
    "The share of a query's relevant items that are in its top k":
        "쿼리의 관련 항목 중 상위 k개에 든 비율",
    "The share of queries with a relevant item in the top k":
        "상위 k개에 관련 항목이 있는 쿼리의 비율",
    "The mean of 1 / the rank of a query's first relevant item":
        "1 / (쿼리에서 첫 관련 항목의 순위)의 평균",
    "MRR, where a query with no relevant item in its top k scores 0":
        "상위 k개에 관련 항목이 없는 쿼리를 0점으로 친 MRR",
    "The precision at the rank of each relevant item, averaged within and then over queries":
        "각 관련 항목의 순위에서 구한 정밀도를 쿼리 안에서 평균한 뒤, 쿼리끼리 다시 평균한 값",
    "The mean of the queries' own ROC AUCs, over those that have an irrelevant item":
        "무관한 항목이 있는 쿼리마다 구한 ROC AUC의 평균",
    "beta must be 0 or more": "beta는 0 이상이어야 합니다",
    "the risk must be from 0 to below 1": "위험도는 0 이상 1 미만이어야 합니다",
    "the fall-out must be above 0 and at most 1": "위양성률은 0 초과 1 이하여야 합니다",
    "the base must be above 1": "밑은 1보다 커야 합니다",
    "the bins must number from 1 to 1,000": "구간 수는 1부터 1,000까지여야 합니다",
    "k must be a whole number from 1": "k는 1 이상의 정수여야 합니다",
    "k must be a whole number from 1 up": "k는 1 이상의 정수여야 합니다",
    "k must be a whole number, at least 1": "k는 1 이상의 정수여야 합니다",
    "the quantile must be from 0 to 1": "분위수는 0부터 1까지여야 합니다",
    "the power must be at most 0 or at least 1": "지수는 0 이하이거나 1 이상이어야 합니다",
}
# fmt: on
