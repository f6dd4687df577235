"""Point events: does `find` land on the frame? Scored as E2E-Spot does."""

import math
from collections.abc import Sequence

import numpy as np

from vqa.eval.case import Case
from vqa.eval.meaning import Meaning
from vqa.eval.metrics.spans import judgeable, summed_precision
from vqa.eval.prediction import Request
from vqa.eval.statistics import Metric, Statistic, divide
from vqa.labels import LabelledVideo

FRAME_TOLERANCES = (0, 1, 2, 4)
# A time that was rounded when it was written may fall just before its frame begins.
_FRAME_SLACK = 0.25
_RESAMPLES_AT_ONCE = 64


def requests(videos: Sequence[LabelledVideo]) -> list[list[Request]]:
    """Ask for a video's own labels, and for every label where finding one can be known to be wrong."""
    everywhere = _point_labels(videos)
    asked = [
        everywhere if labels.complete or labels.reviewed else _point_labels([labels]) for labels in videos
    ]
    return [[Request("find", name) for name in names] for names in asked]


def _point_labels(videos: Sequence[LabelledVideo]) -> list[str]:
    return sorted({event.label for labels in videos for event in labels.events if event.is_point})


def score(cases: Sequence[Case], meaning: Meaning) -> dict[Metric, Statistic]:
    names = _point_labels([case.labels for case in cases])
    return {
        Metric(f"mAP within {tolerance} frame{'s' * (tolerance != 1)}"): _MeanPrecision(
            [_Ranking(cases, name, tolerance) for name in names], len(cases)
        )
        for tolerance in FRAME_TOLERANCES
    }


def _frame(time: float, fps: float) -> int:
    return math.floor(time * fps + _FRAME_SLACK)


class _Ranking:
    """One label's predictions from all videos, best first. Each claims the nearest free true event."""

    def __init__(self, cases: Sequence[Case], name: str, tolerance: int) -> None:
        self.counts = np.zeros(len(cases))
        rows = []
        for video, case in enumerate(cases):
            truth = [event for event in case.labels.events if event.is_point and event.label == name]
            fps = case.labels.fps
            if fps is None or not (truth or case.labels.complete or case.labels.reviewed):
                continue
            self.counts[video] = len(truth)
            free = [_frame(event.start, fps) for event in truth]
            moments = judgeable(case.reply(Request("find", name)).moments, truth, case.labels)
            for moment in sorted(moments, key=lambda moment: -moment.score):
                distances = [abs(frame - _frame(moment.middle, fps)) for frame in free]
                hit = min(distances, default=math.inf) <= tolerance
                if hit:
                    del free[distances.index(min(distances))]
                rows.append((moment.score, video, hit))
        rows.sort(key=lambda row: -row[0])
        self._videos = np.array([video for _, video, _ in rows], dtype=int)
        self._hits = np.array([hit for *_, hit in rows], dtype=bool)

    def average_precision(self, weights: np.ndarray) -> np.ndarray:
        blocks = np.split(weights, range(_RESAMPLES_AT_ONCE, len(weights), _RESAMPLES_AT_ONCE))
        sums = [summed_precision(self._hits, block[:, self._videos]) for block in blocks]
        return divide(np.concatenate(sums), weights @ self.counts)


class _MeanPrecision:
    def __init__(self, rankings: list[_Ranking], videos: int) -> None:
        self._rankings = rankings
        self.counts = sum((ranking.counts for ranking in rankings), np.zeros(videos))

    def at(self, weights: np.ndarray) -> np.ndarray:
        precisions = np.array([ranking.average_precision(weights) for ranking in self._rankings])
        return divide(np.nansum(precisions, axis=0), np.isfinite(precisions).sum(axis=0))
