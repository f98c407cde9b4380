"""Korean for scores that have no truth."""

# fmt: off
KOREAN = {
    "Wins / ties / losses": "승 / 무 / 패",
    "{first} against {second}, by {unit}: wins {wins:,}, ties {ties:,}, losses {losses:,}.":
        "{unit} 단위로 비교하면 {first} 모델이 {second} 모델에 {wins:,}승 {ties:,}무 {losses:,}패입니다.",
    "row": "행", "cluster": "군집",
    "scores": "점수 평가",
    "a question has fewer than k samples": "표본이 k개보다 적은 문항이 있습니다",
}
