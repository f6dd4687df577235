"""Say in one sentence what some windows show."""

import re
from collections.abc import Sequence

import numpy as np

from vqa.features.movement import HEADINGS, heading_clause
from vqa.features.plan import Window
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid, keyframe_times, spread
from vqa.language.prompts import CAPTION_REQUEST, Prompt
from vqa.tasks import clues, posture
from vqa.tasks.activity import GLANCE, lively_windows, with_fewer_keyframes

MAX_WINDOWS = 4
MAX_KEYFRAMES = 2  # As many as training shows.
MAX_TOKENS = 32
UNNAMED = "Something is in view."  # Stands in for an empty reply.

_THING = re.compile(r"\ban? \w+")
_WRITTEN_HEADING = re.compile(
    rf"(?:,? moving)? (?:{'|'.join(HEADINGS.values())}|from (?:left to right|right to left))(?=\W*$)"
    r"|, moving (?:in place|slightly)\b.*"
)


def caption(
    hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window], around: Sequence[Window] = ()
) -> str:
    """`around` holds `windows` and their neighbours, which show how the activity ends."""
    lively = lively_windows(windows) or windows
    shown = with_fewer_keyframes(spread(lively, MAX_WINDOWS))
    opening = _gesture(hybrid, features, shown)
    text = _write(hybrid, hybrid.prefix(features, shown, MAX_KEYFRAMES), opening)
    if _names_what_is_absent(hybrid, features, shown, text):
        text = _write(hybrid, hybrid.prefix(features, shown, MAX_KEYFRAMES, unfamiliar=True), opening)
    if hybrid.config.encoder and not opening:
        text = _with_heading(text, lively)
    return _changed_posture(hybrid, features, lively, around or windows, text) or text


def _changed_posture(
    hybrid: Hybrid, features: VideoFeatures, lively: Sequence[Window], around: Sequence[Window], said: str
) -> str | None:
    """Return a caption in place of `said`, if the activity is mostly a change of posture."""
    rest = posture.rest_after((w for w in around if w.start >= lively[-1].end), set(lively_windows(around)))
    # Two more keyframes are only worth it where the person comes to rest, or a change was claimed.
    if not posture.PERSON.search(said) or not (rest or any(way in said for way in posture.CHANGES.values())):
        return None
    change = posture.last_change(hybrid, features, lively, rest)
    brief = lively[-1].end - lively[0].start <= GLANCE
    return change.text if change and (brief or 2 * len(change.windows) >= len(lively)) else None


def _write(hybrid: Hybrid, prefix: Prompt, opening: str) -> str:
    language = hybrid.language
    request = language.prompts.question(CAPTION_REQUEST) + language.prompts.text(opening and f" {opening}")
    (rest,) = language.generate([prefix], request, MAX_TOKENS)
    return " ".join(re.split(r"(?<=[.!?])\s", f"{opening} {rest}")[0].split()) or UNNAMED


def _names_what_is_absent(
    hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window], text: str
) -> bool:
    """A learned action brings its words along, so a car that moves like a runner is "a person", or "runs"."""
    said, actions = text.lower(), hybrid.config.actions
    named = set(_THING.findall(" ".join(actions))).intersection(_THING.findall(said))
    subjects = (doer for doer in map(_THING.match, actions) if doer)
    implied = {doer[0] for doer in subjects if (deed := doer.string[doer.end() :]) and deed in said}
    pictures = features.keyframes(keyframe_times(windows, MAX_KEYFRAMES))
    return any(max(clues.appearance(hybrid, pictures, thing)) < 0 for thing in sorted(named | implied))


def _with_heading(text: str, windows: Sequence[Window]) -> str:
    """End with the direction that the track measured, in place of any that the model wrote."""
    movements = [window.movement for window in windows]
    directions = {movement.direction for movement in movements if movement.crosses}
    muddled = any(movement.two_way or movement.camera_direction for movement in movements)
    stem = _WRITTEN_HEADING.sub("", text).rstrip(".!?")
    if stem.endswith((" is", " are")):  # "Moving" was the sentence's own verb.
        stem += " moving"
    if len(directions) != 1 or muddled or any(window.new_shot for window in windows[1:]):
        # "Points to the left" says nothing about crossing the picture, and stays.
        return f"{stem}." if "moving" in text[len(stem) :] else text.rstrip(".!?") + "."
    direction = str(directions.pop())
    return f"{stem} {HEADINGS[direction]}." if stem.endswith(" moving") else stem + heading_clause(direction)


def _gesture(hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window]) -> str:
    """Return the caption's first words, if the motion encoder's own classes name what a hand does."""
    gestures = hybrid.config.gestures
    motion = [encoded for encoded in features.motion(windows) if encoded] if gestures else []
    if not motion:
        return ""
    chances = np.mean([clues.gesture_chances(hybrid, encoded) for encoded in motion], axis=0)
    if chances.max() < 0.5:
        return ""
    # Those classes are sure of themselves on whole bodies too, where they are nonsense.
    picture = features.keyframes([windows[len(windows) // 2].keyframe])
    if clues.appearance(hybrid, picture, "a close-up of a hand")[0] <= 0:
        return ""
    verb, *particles, _ = list(gestures)[chances.argmax()].split()
    return " ".join(["A hand", verb + ("es" if verb.endswith("sh") else "s"), *particles])
