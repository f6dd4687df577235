"""Say in one sentence what some windows show."""

import re
from collections.abc import Sequence

import numpy as np

from vqa.features.movement import HEADINGS, Movement, heading_clause
from vqa.features.plan import Window
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid, Sight, keyframe_times, spread
from vqa.language.prompts import CAPTION_REQUEST
from vqa.tasks import clues, posture
from vqa.tasks.activity import GLANCE, lively_windows, with_fewer_keyframes

MAX_WINDOWS = 4
MAX_KEYFRAMES = 2  # As many as training shows.
MAX_TOKENS = 32
CLOSE_UP = 0.15  # Share of the picture that changes: a passing walker or car makes under 0.1.
UNNAMED = "Something is in view."  # Stands in for an empty reply.

_THING = re.compile(r"\ban? \w+")
# The stock model mostly invents such a last clause.
_AFTERTHOUGHT = re.compile(r"^((?:[^\s,.]+ ){4,}[^\s,.]+), (?:and|with|while|which|as|possibly|likely)\b.*")
_WRITTEN_HEADING = re.compile(
    r"(?:,?(?<! is)(?<! are) moving)?"
    rf" (?:{'|'.join(HEADINGS.values())}|from (?:left to right|right to left))(?=\W*$)"
    r"|, moving (?:in place|slightly)\b.*"
)


def caption(
    hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window], around: Sequence[Window] = ()
) -> str:
    """`around` holds `windows` and their neighbours, which show how the activity ends."""
    lively = lively_windows(windows) or windows
    shown = with_fewer_keyframes(spread(lively, MAX_WINDOWS))
    opening = _gesture(hybrid, features, shown)
    *doubted, last = _sights(hybrid, features, shown, bool(opening))
    drafts = (_write(hybrid, features, shown, sight, opening) for sight in doubted)
    sound = (draft for draft in drafts if not _names_what_is_absent(hybrid, features, shown, draft))
    text = next(sound, None) or _write(hybrid, features, shown, last, opening)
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


def _sights(hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window], gesture: bool) -> list[Sight]:
    """Return the ways to show these windows, in the order in which to try them."""
    if not hybrid.config.defers:
        return [Sight.MOTION, Sight.MOVEMENT]
    if gesture or any(_passes_by(window.movement) for window in windows):
        return [Sight.MOTION, Sight.MOVEMENT, Sight.STILLS]
    chances = [reading.actions.numpy() for reading in hybrid.readings(features, windows) if reading]
    learned = chances and np.mean(chances, axis=0).argmax() < len(hybrid.config.actions)
    return [Sight.MOTION, Sight.STILLS] if learned else [Sight.STILLS]


def _passes_by(movement: Movement) -> bool:
    """Tell a subject that crosses a steady picture from a close-up or a moving camera."""
    return movement.crosses and not movement.camera_direction and movement.changed < CLOSE_UP


def _write(
    hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window], sight: Sight, opening: str
) -> str:
    language, prefix = hybrid.language, hybrid.prefix(features, windows, MAX_KEYFRAMES, sight)
    request = language.prompts.question(CAPTION_REQUEST) + language.prompts.text(opening and f" {opening}")
    (rest,) = language.generate([prefix], request, MAX_TOKENS, adapted=sight != Sight.STILLS)
    if sight == Sight.STILLS:
        rest = _AFTERTHOUGHT.sub(r"\1.", rest)
    return " ".join(re.split(r"(?<=[.!?])\s", f"{opening} {rest}")[0].split()) or UNNAMED


def _names_what_is_absent(
    hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window], text: str
) -> bool:
    """A learned action brings its words along, so a car that moves like a runner is "a person", or "runs"."""
    said, things = text.lower(), set()
    for action in hybrid.config.actions:
        things |= set(_THING.findall(action)).intersection(_THING.findall(said))
        if (doer := _THING.match(action)) and (deed := action[doer.end() :]) and deed in said:
            things.add(doer[0])
    pictures = features.keyframes(keyframe_times(windows, MAX_KEYFRAMES))
    return any(max(clues.appearance(hybrid, pictures, thing)) < 0 for thing in sorted(things))


def _with_heading(text: str, windows: Sequence[Window]) -> str:
    """End with the direction that the track measured, in place of any that the model wrote."""
    movements = [window.movement for window in windows]
    directions = {movement.direction for movement in movements if movement.crosses}
    muddled = any(movement.two_way or movement.camera_direction for movement in movements)
    stem = _WRITTEN_HEADING.sub("", text).rstrip(".!?")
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
