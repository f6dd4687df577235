"""Lessons for the LoRA: a video prefix, and a few questions with their replies.

Keyframes, motion tokens and movement are often drawn from different clips. The right reply then
depends on one of them alone, which teaches the model what to trust for what.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import torch

from vqa.adapters.config import AdapterConfig
from vqa.features.movement import DIRECTIONS, STILL, Movement, heading_clause
from vqa.language.prompts import CAPTION_REQUEST
from vqa.tasks.posture import PERSON
from vqa.training import turns as writing
from vqa.training.copies import Truth
from vqa.training.phrases import is_everyday
from vqa.training.samples import Sample, View
from vqa.training.turns import Turn

RECOGNISED = 0.3  # The chance that the motion tokens must give an action, for a caption to name it.
_RESTING = View(STILL, None, Truth(None))

Shown = tuple[torch.Tensor | None, View]  # A window's keyframe, if it is shown, and its motion.


@dataclass(frozen=True)
class Lesson:
    windows: list[Shown]
    turns: list[Turn]


class LessonWriter:
    """`remembered` holds windows of actions that were learned before, and have no clips here."""

    def __init__(self, samples: Sequence[Sample], config: AdapterConfig, remembered: Sequence[View]) -> None:
        self._samples = samples
        self._config = config
        self._labelled = [sample for sample in samples if sample.label]
        self._described = [sample for sample in samples if not sample.label]
        self._labels = sorted({sample.label for sample in samples if sample.label})
        views = [view for sample in samples for view in sample.views if view.reading]
        views = [view for view in (*views, *remembered) if view.truth.pace == "normal"]
        named = [(view, view.truth.label) for view in views if view.truth.label]
        self._everyday = [view for view, label in named if is_everyday(label) and self._names(view)]
        self._scene_bound = [view for view, label in named if not is_everyday(label)]
        self._unfamiliar = [view for view in views if not view.truth.label]

    def write(self, rng: Random) -> Lesson:
        if self._labelled and rng.random() < 0.15 and (lesson := self._spliced(rng)):
            return lesson
        # Captioned clips are few, and all that is said outside the closed list of labels.
        sample = rng.choice(self._described if self._described and rng.random() < 0.1 else self._samples)
        view, action = self._pair(sample, rng)
        caption = writing.sentence(action or _open_caption(sample, rng))
        turns = [Turn(CAPTION_REQUEST, self._with_heading(caption, view.movement))] if caption else []
        extras = [Turn(*pair) for pair in sample.stock_replies.items() if pair[0] != CAPTION_REQUEST]
        extras += [writing.about_action(caption, rng)] if caption else []
        turns += rng.sample(extras, min(2, len(extras)))
        own = any(view is other for other in sample.views)
        if label := action or (view.truth.label if own else None):
            turns += writing.about_label(label, self._labels, rng)
        elif own and sample.descriptions:
            absent = [*sample.source.absent, *rng.choice(self._samples).descriptions]
            turns += writing.about_presence(sample.descriptions, absent, rng)
        if not sample.label:
            asked = rng.sample(sample.source.questions, min(2, len(sample.source.questions)))
            turns += [Turn(one.question, one.answer, one.choices or ()) for one in asked]
        if self._config.encoder:
            turns.append(writing.about_movement(view.movement, view.truth, rng))
        return Lesson(_windows(sample, view, rng), turns)

    def _spliced(self, rng: Random) -> Lesson | None:
        """Two stretches end to end, in either order. The prompt never marks a cut, so none is a clue."""
        one = rng.choice(self._labelled)
        # One scene on both sides, played backwards or at another speed, leaves only motion to go by.
        other = one if rng.random() < 0.5 and len(one.views) > 1 else rng.choice(self._labelled)
        pairs = [
            (first, second)
            for first in one.views
            for second in other.views
            if writing.can_be_ordered(first.truth, second.truth)
        ]
        if not pairs:
            return None
        views = rng.choice(pairs)
        windows: list[Shown] = [(one.keyframes[0], views[0]), (other.keyframes[0], views[1])]
        rng.shuffle(windows)
        return Lesson(windows, writing.about_order(windows[0][1].truth, windows[1][1].truth, rng))

    def _pair(self, sample: Sample, rng: Random) -> tuple[View, str | None]:
        """Return the motion to show with this sample's picture, and the action that a caption should name."""
        draw = (
            rng.random() if len(sample.keyframes[0]) else 1.0
        )  # With no picture, the motion must be its own.
        if draw < 0.15 and self._everyday:
            view = rng.choice(self._everyday)
            shows_person = PERSON.search(sample.stock_replies.get(CAPTION_REQUEST, ""))
            return view, view.truth.label if shows_person else None
        if draw < 0.4 and self._config.encoder:
            donor = rng.choice((self._scene_bound if draw < 0.25 else self._unfamiliar) or sample.views[:1])
            view = replace(donor, movement=_drawn_movement(rng), truth=Truth(None))
            fits = donor.truth.label == sample.label and not view.movement.still
            return view, sample.label if fits else None
        view = rng.choice(sample.views)
        return view, view.truth.label if self._names(view) else None

    def _names(self, view: View) -> bool:
        """Tell whether the motion tokens support the view's label. Without them, the picture must."""
        actions, label = self._config.actions, view.truth.label
        if label not in actions:
            return True
        return view.reading is not None and bool(view.reading.actions[actions.index(label)] > RECOGNISED)

    def _with_heading(self, caption: str, movement: Movement) -> str:
        direction = movement.direction
        if not (self._config.encoder and direction and movement.crosses) or caption.endswith(
            f" {direction}."
        ):
            return caption
        return caption[:-1] + heading_clause(direction)


def _open_caption(sample: Sample, rng: Random) -> str:
    """Return a caption from outside the closed list of labels, if there is one."""
    # What the stock model adds after a comma is mostly invented.
    stock = sample.stock_replies.get(CAPTION_REQUEST, "").partition(",")[0]
    if sample.descriptions and (not stock or (not sample.label and rng.random() < 0.5)):
        return rng.choice(sample.descriptions)
    return stock


def _drawn_movement(rng: Random) -> Movement:
    if rng.random() < 0.15:
        return STILL
    way = rng.choice(DIRECTIONS)
    reach, pan = rng.choice([0.15, 0.6, 0.6]), rng.choice([0, 0, 0, 0, 0.1])
    turn = rng.choice([(-pan, 0.0), (pan, 0.0), (0.0, -pan), (0.0, pan)])
    sweep = tuple(reach * (name == way) for name in DIRECTIONS)
    return Movement(0.05, rng.choice([0.05, 0.25, 0.7]), sweep, turn)


def _windows(sample: Sample, view: View, rng: Random) -> list[Shown]:
    views = [view] * rng.choice([1, 1, 2, 3, 4])
    if rng.random() < 0.25 and not view.movement.still:
        stirring = replace(view, movement=replace(STILL, changed=0.01, speed=0.2))
        views.insert(rng.randint(0, len(views)), rng.choice([_RESTING, stirring]))
    keyframes = sample.keyframes[: len(views)]
    return list(zip([*keyframes, *[None] * (len(views) - len(keyframes))], views, strict=True))
