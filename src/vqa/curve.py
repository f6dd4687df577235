"""A query's score over time, and the moments that are cut from it."""

import math
from dataclasses import dataclass

from vqa.errors import InputError
from vqa.results import Moment

DROP = 1.2  # Log odds: a moment reaches as far as its windows stay this close to its peak.


@dataclass(frozen=True)
class Curve:
    """`windows` tile the video in time order. `threshold` is the score that means "found"."""

    query: str
    windows: list[Moment]
    threshold: float

    def moments(self, min_score: float | None = None) -> list[Moment]:
        """Return the moments that score at least `min_score`, best first. Their edges do not depend on it."""
        least = self.threshold if min_score is None else min_score
        if not 0 <= least <= 1:
            raise InputError(f"min_score is {least}; it must be from 0 to 1")
        return [moment for moment in self._peaks() if moment.score >= least]

    def _peaks(self) -> list[Moment]:
        odds = [_log_odds(window.score) for window in self.windows]
        taken: set[int] = set()
        moments = []
        for peak in sorted(range(len(odds)), key=lambda index: -odds[index]):
            if peak in taken:
                continue
            first = last = peak
            while first > 0 and first - 1 not in taken and odds[first - 1] >= odds[peak] - DROP:
                first -= 1
            while last + 1 < len(odds) and last + 1 not in taken and odds[last + 1] >= odds[peak] - DROP:
                last += 1
            # What touches a better moment is that moment's slope, not another occurrence.
            if taken.isdisjoint({first - 1, last + 1}):
                moments.append(
                    Moment(self.windows[first].start, self.windows[last].end, self.windows[peak].score)
                )
            taken.update(range(first, last + 1))
        return moments


def _log_odds(score: float) -> float:
    return math.log((score + 1e-12) / (1 - score + 1e-12))
