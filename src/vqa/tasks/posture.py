"""Tell a change of posture from the pictures before and after it.

The adapter learned only sitting down and standing up, and gives those names to any such change.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import torch

from vqa.features.movement import LEAST_TRAVEL
from vqa.features.plan import Window
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid
from vqa.tasks import clues
from vqa.tasks.activity import GLANCE

LYING = "lying down"
# Each posture, and how one gets into it. Two pictures cannot tell whether that was meant.
CHANGES = {"standing": "stands up", "sitting": "sits down", LYING: "falls or lies down"}
PERSON = re.compile(r"\b(?:person|man|woman|boy|girl|child|people|someone)\b", re.IGNORECASE)
UNSURE = -1.0  # Log odds: a body between two postures scores about this for each.

_NAMED = {
    "standing": r"\bstand(?:s|ing)?\b(?! up)",
    "sitting": r"\b(?:sit(?:s|ting)?|seated)\b(?! down)",
    LYING: r"\b(?:lies?|lying|lays|laying)\b",
}


@dataclass(frozen=True)
class Change:
    windows: Sequence[Window]
    posture: str

    @property
    def text(self) -> str:
        return f"A person {CHANGES[self.posture]}."


def rest_after(later: Iterable[Window], lively: Collection[Window]) -> list[Window]:
    """Return the idle windows with which `later` begins, as far as they are of the same shot."""
    return list(takewhile(lambda window: window not in lively and not window.new_shot, later))


def last_change(
    hybrid: Hybrid, features: VideoFeatures, activity: Sequence[Window], rest: Sequence[Window]
) -> Change | None:
    """Return the end of an activity, if a person takes another posture in it. `rest` shows the outcome."""
    settled = [window.keyframe for window in rest if window.start < activity[-1].end + GLANCE / 2]
    after = _postures(hybrid, features, settled[-1] if settled else activity[-1].end - 1e-3)
    reached = max(after, key=after.__getitem__)
    if after[reached] < 0:
        return None
    windows = [activity[-1]]
    for window in reversed(activity[:-1]):
        if windows[0].new_shot or window.end < windows[0].start or activity[-1].end - window.start > GLANCE:
            break
        towards = window.movement.heading[1] * (-1 if reached == "standing" else 1) > LEAST_TRAVEL
        if not towards and _odds(hybrid, features.keyframes([window.keyframe]), reached)[0] < UNSURE:
            break
        windows.insert(0, window)
    before = _postures(hybrid, features, windows[0].start)
    changed = before[reached] < 0 and max(before.values()) > (UNSURE if reached == LYING else 0)
    # Someone who tumbles off a bed is lying down at both ends.
    dropped = reached == LYING and sum(w.movement.heading[1] for w in windows) > 2 * LEAST_TRAVEL
    return Change(windows, reached) if changed or dropped else None


def posture_doubt(hybrid: Hybrid, keyframes: Sequence[torch.Tensor], query: str) -> np.ndarray:
    """Return, as log odds of at most 0, how far another posture beats the one that `query` names.

    Asked about one posture alone, the language model says yes to any person who holds still.
    """
    named = [posture for posture, words in _NAMED.items() if re.search(words, query.lower())]
    if len(named) != 1 or not PERSON.search(query):
        return np.zeros(len(keyframes))
    odds = {posture: _odds(hybrid, keyframes, posture) for posture in CHANGES}
    return np.asarray(np.minimum(0, odds[named[0]] - np.max(list(odds.values()), axis=0) - UNSURE))


def _postures(hybrid: Hybrid, features: VideoFeatures, time: float) -> dict[str, float]:
    picture = features.keyframes([time])
    return {posture: _odds(hybrid, picture, posture)[0] for posture in CHANGES}


def _odds(hybrid: Hybrid, keyframes: Sequence[torch.Tensor], posture: str) -> np.ndarray:
    return np.array(clues.appearance(hybrid, keyframes, f"a person {posture}"))
