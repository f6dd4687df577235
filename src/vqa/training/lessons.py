"""Lessons for the LoRA: a video prefix, and a few questions with their replies.

Keyframes, motion tokens and movement are often drawn from different clips. The right reply then
depends on one of them alone, which teaches the model what to trust for what.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch

from vqa.features.movement import DIRECTIONS, HEADINGS, STILL, Movement
from vqa.language.prompts import CAPTION_REQUEST
from vqa.training.phrases import LEXICON, is_everyday
from vqa.training.samples import Sample, View

_PERSON = re.compile(r"\b(person|man|woman|boy|girl|child|people|someone)\b")


@dataclass(frozen=True)
class Turn:
    question: str
    reply: str
    choices: Sequence[str] = ()


@dataclass(frozen=True)
class Lesson:
    windows: list[tuple[torch.Tensor | None, View]]  # each one's keyframe, if it is shown
    turns: list[Turn]


class LessonWriter:
    def __init__(self, samples: Sequence[Sample], sees_motion: bool, rng: random.Random) -> None:
        self._samples = samples
        self._sees_motion = sees_motion
        self._rng = rng
        self._labels = sorted({sample.label for sample in samples if sample.label})
        views = [view for sample in samples for view in sample.views if view.encoded]
        self._everyday = [view for view in views if view.label and is_everyday(view.label)]
        self._scene_bound = [view for view in views if view.label and not is_everyday(view.label)]
        self._unfamiliar = [view for view in views if not view.label]

    def write(self) -> Lesson:
        rng = self._rng
        sample = rng.choice(self._samples)
        view, action = self._pair(sample)
        caption = _sentence(action or self._open_caption(sample))
        turns = [Turn(CAPTION_REQUEST, self._with_heading(caption, view.movement))] if caption else []
        extras = [
            Turn(question, reply)
            for question, reply in sample.stock_replies.items()
            if question != CAPTION_REQUEST
        ]
        extras += self._action_turns(action or sample.label, caption)
        if sample.source.questions and not sample.label:
            asked = rng.choice(sample.source.questions)
            extras.append(Turn(asked.question, asked.answer, asked.choices or ()))
        turns += rng.sample(extras, min(2, len(extras)))
        if self._sees_motion:
            turns.append(self._movement_turn(view.movement))
        return Lesson(self._windows(sample, view), turns)

    def _open_caption(self, sample: Sample) -> str:
        """Return a caption from outside the closed list of labels, if there is one."""
        # What the stock model adds after a comma is mostly invented.
        stock = sample.stock_replies.get(CAPTION_REQUEST, "").partition(",")[0]
        if sample.descriptions and (not stock or (not sample.label and self._rng.random() < 0.6)):
            return self._rng.choice(sample.descriptions)
        return stock

    def _pair(self, sample: Sample) -> tuple[View, str | None]:
        """Return the motion to show with this sample's picture, and the action that a caption should name."""
        rng = self._rng
        shows_person = _PERSON.search(sample.stock_replies.get(CAPTION_REQUEST, ""))
        draw = rng.random()
        if draw < 0.15 and self._everyday:
            view = rng.choice(self._everyday)
            return view, view.label if shows_person else None
        if draw < 0.6:
            donors = self._scene_bound if draw < 0.3 else self._unfamiliar
            donor = rng.choice(donors or sample.views)
            movement = self._drawn_movement()
            view = View(movement, None if movement.still else donor.encoded, None)
            return view, sample.label if donor.label == sample.label and view.encoded else None
        view = rng.choice(sample.views)
        return view, view.label

    def _drawn_movement(self) -> Movement:
        rng = self._rng
        if rng.random() < 0.12:
            return STILL
        way = rng.choice(DIRECTIONS)
        reach, pan = rng.choice([0.15, 0.6, 0.6]), rng.choice([0, 0, 0, 0, 0.1])
        turn = rng.choice([(-pan, 0.0), (pan, 0.0), (0.0, -pan), (0.0, pan)])
        return Movement(
            0.05, rng.choice([0.05, 0.25, 0.7]), tuple(reach * (name == way) for name in DIRECTIONS), turn
        )

    def _windows(self, sample: Sample, view: View) -> list[tuple[torch.Tensor | None, View]]:
        rng = self._rng
        views = [view] * rng.choice([1, 1, 2, 3])
        if rng.random() < 0.25 and not view.movement.still:
            aside = rng.choice(
                [View(STILL, None, None), replace(view, movement=replace(STILL, changed=0.01, speed=0.2))]
            )
            views.insert(rng.randint(0, len(views)), aside)
        keyframes = sample.keyframes[: len(views)]
        return list(zip([*keyframes, *[None] * (len(views) - len(keyframes))], views, strict=True))

    def _with_heading(self, caption: str, movement: Movement) -> str:
        direction = movement.direction
        if not (self._sees_motion and direction and movement.crosses) or caption.endswith(f" {direction}."):
            return caption
        return f"{caption[:-1]}, moving {HEADINGS[direction]}."

    def _action_turns(self, label: str | None, caption: str) -> list[Turn]:
        rng = self._rng
        turns = [Turn(rng.choice(LEXICON["questions"]["action"]), caption)] if caption else []
        if label and len(self._labels) > 1:
            alike = [
                other for other in self._labels if is_everyday(other) == is_everyday(label) and other != label
            ]
            choices = [label, *rng.sample(alike, min(len(alike), rng.randint(1, 2)))]
            turns.append(Turn(rng.choice(LEXICON["questions"]["action"]), label, choices))
        return turns

    def _movement_turn(self, movement: Movement) -> Turn:
        rng = self._rng
        topic = "camera" if rng.random() < (0.5 if movement.camera_direction else 0.05) else "direction"
        if movement.pace and not movement.still and rng.random() < 0.3:
            topic = "pace"
        subject = rng.choice(LEXICON["people"] + LEXICON["things"])
        question = rng.choice(LEXICON["questions"][topic]).replace("_", subject)
        if topic == "pace":
            words = {pace: rng.choice(ways) for pace, ways in LEXICON["paces"].items()}
            reply = words["fast" if movement.pace == "fast" else "slow"]
            return (
                Turn(question, reply, list(words.values()))
                if rng.random() < 0.7
                else Turn(question, _sentence(reply))
            )
        direction = movement.camera_direction if topic == "camera" else movement.direction
        if direction is None:
            return Turn(
                question,
                "It stays still." if topic == "camera" or movement.still else "It stays in one place.",
            )
        if rng.random() < 0.35:
            return Turn(question, _sentence(HEADINGS[direction]))
        style = rng.randrange(len(LEXICON["directions"][direction]))
        opposite = DIRECTIONS[DIRECTIONS.index(direction) ^ 1]
        offered = DIRECTIONS if rng.random() < 0.3 else (direction, opposite)
        return Turn(
            question,
            LEXICON["directions"][direction][style],
            [LEXICON["directions"][way][style] for way in offered],
        )


def _sentence(text: str) -> str:
    return text and text[0].upper() + text[1:].rstrip(".") + "."
