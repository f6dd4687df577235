"""Tell a change of posture from the pictures before and after it.

The adapter learned only sitting down and standing up, and gives those names to any such change.
"""

import re
from collections.abc import Sequence

from vqa.features.plan import Window
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid
from vqa.results import Span
from vqa.tasks import clues
from vqa.tasks.activity import GLANCE, lively_windows

# Each posture, and how one gets into it. Two pictures cannot tell whether that was meant.
CHANGES = {"standing": "stands up", "sitting": "sits down", "lying down": "falls or lies down"}
PERSON = re.compile(r"\b(?:person|man|woman|boy|girl|child|people|someone)\b", re.IGNORECASE)


def changed_posture(
    hybrid: Hybrid, features: VideoFeatures, activity: Span, around: Sequence[Window], said: str
) -> str | None:
    """Return a caption in place of `said`, if a person ends a brief activity in another posture."""
    during = [window for window in around if window.overlap(activity) > 0]
    if not PERSON.search(said) or activity.duration > GLANCE or any(w.new_shot for w in during[1:]):
        return None
    later = [window for window in around if activity.end <= window.start < activity.end + GLANCE]
    goes_on = later and not later[0].new_shot
    # Two more keyframes are only worth it where the person comes to rest, or a change was claimed.
    rests = goes_on and not set(later) <= set(lively_windows(around))
    if not rests and not any(change in said for change in CHANGES.values()):
        return None
    after = _postures(hybrid, features, later[0].keyframe if goes_on else activity.end - 1e-3)
    reached = max(after, key=after.__getitem__)
    if after[reached] < 0:
        return None
    before = _postures(hybrid, features, activity.start)
    return f"A person {CHANGES[reached]}." if before[reached] < 0 < max(before.values()) else None


def _postures(hybrid: Hybrid, features: VideoFeatures, time: float) -> dict[str, float]:
    """Return the log odds of each posture."""
    picture = features.keyframes([time])
    return {posture: clues.appearance(hybrid, picture, f"a person {posture}")[0] for posture in CHANGES}
