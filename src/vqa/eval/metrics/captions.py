"""Captions: does `caption` say what the reference captions say?"""

import math
from collections import Counter
from collections.abc import Sequence

from vqa.eval.case import Case
from vqa.eval.meaning import Meaning
from vqa.eval.prediction import Request
from vqa.eval.statistics import Metric, Statistic, Tally
from vqa.eval.words import tokens
from vqa.labels import LabelledVideo

CAPTION = Request("caption")

# As CIDEr-D defines them.
GRAM_SIZES = (1, 2, 3, 4)
LENGTH_SIGMA = 6.0


def requests(videos: Sequence[LabelledVideo]) -> list[list[Request]]:
    return [[CAPTION] if labels.captions else [] for labels in videos]


def score(cases: Sequence[Case], meaning: Meaning) -> dict[Metric, Statistic]:
    tally = Tally(len(cases))
    captioned = {video: case for video, case in enumerate(cases) if case.labels.captions}
    cider = _Cider([case.labels.captions for case in captioned.values()])
    for video, case in captioned.items():
        caption, references = case.reply(CAPTION).caption, case.labels.captions
        if len(captioned) > 1:  # Among one video's captions every phrase is common, and weighs nothing.
            tally.add(video, Metric("CIDEr"), cider.score(caption, references))
        similarity = meaning.similarity([caption], references).max() if tokens(caption) else 0
        tally.add(video, Metric("caption similarity", ranks=True), similarity)
    return tally.statistics()


def _grams(text: str, size: int) -> Counter[tuple[str, ...]]:
    words = tokens(text)
    return Counter(tuple(words[at : at + size]) for at in range(len(words) - size + 1))


class _Cider:
    """CIDEr-D, with phrases weighted by how rare they are among these videos' references."""

    def __init__(self, references: list[list[str]]) -> None:
        self._videos = len(references)
        self._videos_with = Counter(
            gram
            for texts in references
            for gram in {gram for text in texts for size in GRAM_SIZES for gram in _grams(text, size)}
        )

    def score(self, caption: str, references: list[str]) -> float:
        fits = [self._fit(caption, reference, size) for reference in references for size in GRAM_SIZES]
        return 10 * sum(fits) / len(fits)

    def _fit(self, caption: str, reference: str, size: int) -> float:
        ours, theirs = self._weighted(caption, size), self._weighted(reference, size)
        shared = sum(min(ours[gram], theirs[gram]) * theirs[gram] for gram in ours.keys() & theirs.keys())
        if not shared:
            return 0.0
        gap = len(tokens(caption)) - len(tokens(reference))
        penalty = math.exp(-(gap**2) / (2 * LENGTH_SIGMA**2))
        return penalty * shared / (math.hypot(*ours.values()) * math.hypot(*theirs.values()))

    def _weighted(self, text: str, size: int) -> dict[tuple[str, ...], float]:
        return {
            gram: count * math.log(self._videos / max(self._videos_with[gram], 1))
            for gram, count in _grams(text, size).items()
        }
