"""Arithmetic on spans that several tasks share."""

from collections.abc import Sequence

import numpy as np

from vqa.labels import LabelledVideo
from vqa.results import Moment, Span

IOU_THRESHOLDS = (0.3, 0.5, 0.7)


def iou(one: Span, other: Span) -> float:
    """Rounded, so that an IoU of exactly a threshold reaches it whatever the floats did."""
    shared = one.overlap(other)
    return round(shared / (one.duration + other.duration - shared), 9) if shared else 0.0


def best_iou(candidates: Sequence[Span], truth: Sequence[Span]) -> float:
    """Return how well the first candidate fits any of the true spans."""
    return max(iou(candidates[0], span) for span in truth) if candidates else 0.0


def judgeable(moments: Sequence[Moment], truth: Sequence[Span], labels: LabelledVideo) -> list[Moment]:
    """Leave out moments in the unlabelled part of a video that was reviewed only in stretches."""
    if not labels.reviewed:
        return list(moments)
    return [
        moment
        for moment in moments
        if labels.is_reviewed(moment) or any(s.start <= moment.end and moment.start <= s.end for s in truth)
    ]


def summed_precision(hits: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Sum, over the hits of each ranking (..., rank), the best precision at that rank or later."""
    found = hits * weights
    precision = found.cumsum(axis=-1) / np.maximum(weights.cumsum(axis=-1), 1)
    envelope = np.maximum.accumulate(precision[..., ::-1], axis=-1)[..., ::-1]
    return (envelope * found).sum(axis=-1)
