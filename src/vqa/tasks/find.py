"""Score every window against a query."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from vqa.curve import Curve
from vqa.features.plan import Window
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid
from vqa.results import Moment
from vqa.tasks import clues
from vqa.tasks.activity import lively_level


def score(hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window], query: str) -> Curve:
    """Return the calibrated chance that each window shows `query`."""
    weights = hybrid.config.calibration
    times = sorted({window.keyframe for window in windows})
    looks = dict(zip(times, clues.appearance(hybrid, features.keyframes(times), query), strict=True))
    odds = weights.bias + weights.appearance * np.array([looks[window.keyframe] for window in windows])
    if hybrid.config.encoder:
        movements, actions = clues.concepts_asked(hybrid, query)
        lively = lively_level([window.movement for window in windows])
        for index, (window, encoded) in enumerate(zip(windows, features.motion(windows), strict=True)):
            odds[index] += weights.action * actions @ clues.action_evidence(hybrid, encoded)
            odds[index] += weights.movement * movements @ clues.movement_evidence(window.movement, lively)
    scored = zip(windows, expit(odds).tolist(), strict=True)
    return Curve(
        query,
        [Moment(window.start, window.end, chance) for window, chance in scored],
        hybrid.config.threshold,
    )
