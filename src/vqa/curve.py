"""A query's score over time, and the moments that are cut from it."""

import math
from dataclasses import dataclass
from numbers import Real

from vqa.errors import InputError
from vqa.results import Moment

# Log odds below its peak that a moment's windows may fall.
FOUND_DROP = 3.0  # Twenty times less likely: the way into or out of the event, though above the threshold.
CANDIDATE_DROP = 1.2  # A peak below the threshold has nothing else to bound it.


@dataclass(frozen=True)
class Curve:
    """`windows` tile the video in time order. `threshold` is the score that means "found"."""

    query: str
    windows: list[Moment]
    threshold: float

    def moments(self, min_score: float | None = None) -> list[Moment]:
        """Return the moments that score at least `min_score`, best first. Their edges do not depend on it."""
        check_score(min_score)
        least = self.threshold if min_score is None else min_score
        return [moment for moment in self._peaks() if moment.score >= least]

    def _peaks(self) -> list[Moment]:
        odds = [_log_odds(window.score) for window in self.windows]
        taken: set[int] = set()
        moments = []
        for peak in sorted(range(len(odds)), key=lambda index: -odds[index]):
            if peak in taken:
                continue
            floor = self._floor(odds[peak])
            first = last = peak
            while first > 0 and first - 1 not in taken and odds[first - 1] >= floor:
                first -= 1
            while last + 1 < len(odds) and last + 1 not in taken and odds[last + 1] >= floor:
                last += 1
            # What touches a better moment is that moment's slope, not another occurrence.
            if taken.isdisjoint({first - 1, last + 1}):
                moments.append(
                    Moment(self.windows[first].start, self.windows[last].end, self.windows[peak].score)
                )
            taken.update(range(first, last + 1))
        return moments

    def _floor(self, peak: float) -> float:
        """Return the least log odds of a window in the moment around a peak."""
        found = _log_odds(self.threshold)
        return peak - CANDIDATE_DROP if peak < found else max(found, peak - FOUND_DROP)


def check_score(min_score: float | None) -> None:
    if min_score is not None and not (isinstance(min_score, Real) and 0 <= min_score <= 1):
        raise InputError(f"min_score is {min_score!r}; it must be a number from 0 to 1")


def _log_odds(score: float) -> float:
    return math.log((score + 1e-12) / (1 - score + 1e-12))
