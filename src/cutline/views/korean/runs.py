"""Korean for TREC runs."""

# fmt: off
KOREAN = {
    "Judged queries that {model} omits, which score 0: {count:,}.": "{model}에 빠진 판정 쿼리 {count:,}개는 0점으로 계산했습니다.",
    "Queries of {model} left out for having no judgments: {count:,}.": "{model}의 쿼리 중 적합성 판정이 없는 {count:,}개를 제외했습니다.",
    "No document of {model} was judged. Check that the ids are spelled alike.": "{model}의 문서 중 판정된 것이 없습니다. ID 표기가 서로 같은지 확인하세요.",
    "In most queries of {model}, scores do not fall as ranks rise. Only the scores are read, the highest first.": "{model}의 쿼리 대부분에서 순위가 뒤로 가도 점수가 낮아지지 않습니다. 점수만 읽어 높은 것부터 정렬합니다.",
}
