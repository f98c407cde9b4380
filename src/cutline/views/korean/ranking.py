"""Korean for rankings by query."""

# fmt: off
KOREAN = {
    "ranking": "랭킹",
    "MAP over the top k; a query's sum is still divided by all its relevant items, even if over k":
        "상위 k개까지의 MAP. 관련 항목이 k개보다 많아도 쿼리의 합을 관련 항목 전체 수로 나눕니다",
    '{name} looks like ranks within each query. If the lowest is best, pass direction="lower" (--direction lower). If the highest is, pass direction="higher".':
        '{name}의 값이 쿼리 안의 순위로 보입니다. 낮을수록 좋으면 direction="lower"(--direction lower)를, 높을수록 좋으면 direction="higher"를 지정하세요.',
    "every item is relevant": "모든 항목이 관련 항목입니다",
    "Items: {items:,}. Queries: {queries:,}.":
        "항목은 {items:,}개, 쿼리는 {queries:,}개입니다.",
    "About {queries:,} queries that have a relevant item": "관련 항목이 있는 쿼리 약 {queries:,}개",
    "Queries left out for having no relevant item: {count:,}.": "관련 항목이 없는 쿼리 {count:,}개를 제외했습니다.",
}
