"""A box's numbers, printed in Korean."""

from cutline.summaries.boxes import BoxStats
from cutline.views.language import translate


class KoreanBoxStats(BoxStats):
    def __repr__(self) -> str:
        return translate(self._description(), "ko")
