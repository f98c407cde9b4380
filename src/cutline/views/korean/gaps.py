"""Korean for gaps between slices."""

# fmt: off
KOREAN = {
    "There is no room for the ratios. gaps() and --format csv give them.":
        "화면이 좁아 비율 열은 생략했습니다. gaps() 또는 --format csv로 볼 수 있습니다.",
    "{subject} is worse in {slices} than in {reference}.": "{subject}: {slices} 그룹이 {reference} 그룹보다 나쁩니다.",
    "{subject} is better in {slices} than in {reference}.": "{subject}: {slices} 그룹이 {reference} 그룹보다 좋습니다.",
    "{subject} is lower in {slices} than in {reference}.": "{subject}: {slices} 그룹이 {reference} 그룹보다 낮습니다.",
    "{subject} is higher in {slices} than in {reference}.": "{subject}: {slices} 그룹이 {reference} 그룹보다 높습니다.",
    "{subject}: cannot tell any slice from {reference} with these rows.":
        "{subject}: 이 데이터로는 {reference} 그룹과 다르다고 할 수 있는 그룹이 없습니다.",
    "{subject}: cannot tell {slice} from {reference} with these rows.":
        "{subject}: 이 데이터로는 {slice} 그룹이 {reference} 그룹과 다르다고 할 수 없습니다.",
    "{subject}, each slice against the other": "{subject}, 상대 그룹 대비",
    "{subject} is undefined in {reference}, so choose another reference.":
        "{subject}: {reference} 그룹에서는 정의되지 않으므로 다른 기준 그룹을 고르세요.",
    "A test needs rows and clusters enough in a slice and its reference.":
        "검정하려면 그룹과 기준 그룹 모두에 행과 군집이 충분해야 합니다.",
    "not tested": "검정 안 함", "the largest slices": "가장 큰 그룹",
    "the other slices": "나머지", "Ratio": "상대비", "the clearest gaps": "격차가 가장 뚜렷한 그룹",
    "{subject}, against the mean of the other slices": "{subject}, 나머지 그룹의 평균 대비",
    "{subject}, against {value} in {reference}": "{subject}, {reference} 그룹({value}) 대비",
    "Verdicts use Holm-adjusted p-values; the {level} intervals are not adjusted.":
        "판정에는 Holm 보정 p값을 쓰며, {level} 신뢰구간은 보정하지 않았습니다.",
    "ROC AUCs with rows enough are compared by DeLong's unpaired test.":
        "행이 충분한 그룹의 ROC AUC는 독립 표본 DeLong 검정으로 비교합니다.",
    "The mean is unweighted, and leaves out small slices.": "평균은 가중하지 않으며, 표본이 부족한 그룹은 뺍니다.",
}
# fmt: on
