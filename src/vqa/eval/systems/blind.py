"""Guess without looking: a set on which this scores well says little."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vqa.eval.system import Found
from vqa.eval.systems.configured import Configured
from vqa.eval.systems.sampling import stretch
from vqa.media import open_footage
from vqa.results import Answer, Event, Moment, Timeline

STOCK_SENTENCE = "a person is moving"
COUNTING = re.compile(r"\bhow (many|often)\b", re.IGNORECASE)
_YES_OR_NO = re.compile(r"\s*(is|are|was|were|do|does|did|has|have|can|will)\b", re.IGNORECASE)


def guess(question: str, choices: Sequence[str] | None) -> str:
    """Answer from the wording alone, with the priors that question sets are known to reward."""
    if choices:
        return max(choices, key=len)
    if COUNTING.search(question):
        return "2"
    return "yes" if _YES_OR_NO.match(question) else "man"


@dataclass
class BlindViewer:
    duration: float

    def find(self, query: str) -> Found:
        whole = [Moment(0.0, self.duration, 1.0)]
        return Found(whole, whole)

    def summarize(self) -> Timeline:
        return Timeline(STOCK_SENTENCE, [Event(0.0, self.duration, STOCK_SENTENCE)])

    def ask(
        self, question: str, choices: Sequence[str] | None, start: float | None, end: float | None
    ) -> Answer:
        return Answer(question, guess(question, choices), [stretch(self.duration, start, end)])

    def caption(self) -> str:
        return STOCK_SENTENCE


class Blind(Configured):
    def open(self, video: Path) -> BlindViewer:
        return BlindViewer(open_footage(video).info.duration)
