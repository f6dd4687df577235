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
from vqa.tasks.posture import posture_doubt

NAMES_AN_ACTION = 0.05  # Below it the motion encoder could not move a score, so it is not run.


def score(hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window], query: str) -> Curve:
    """Return the calibrated chance that each window shows `query`."""
    weights = hybrid.config.calibration
    times = sorted({window.keyframe for window in windows})
    pictures = features.keyframes(times)
    seen = clues.appearance(hybrid, pictures, query) + posture_doubt(hybrid, pictures, query)
    looks = dict(zip(times, seen, strict=True))
    odds = weights.bias + weights.appearance * np.array([looks[window.keyframe] for window in windows])
    if hybrid.config.encoder:
        movements, actions = clues.concepts_asked(hybrid, query)
        lively = lively_level([window.movement for window in windows])
        moves = np.array([clues.movement_evidence(window.movement, lively) for window in windows])
        odds += weights.movement * moves @ movements
        if actions.sum() > NAMES_AN_ACTION:
            motion = zip(features.motion(windows), hybrid.readings(features, windows), strict=True)
            acts = np.array([clues.action_evidence(hybrid, *seen) for seen in motion])
            odds += acts @ actions @ [weights.action, weights.rival]
    scored = zip(windows, expit(odds).tolist(), strict=True)
    return Curve(
        query,
        [Moment(window.start, window.end, chance) for window, chance in scored],
        hybrid.config.threshold,
    )
