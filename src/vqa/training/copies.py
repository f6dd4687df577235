"""Altered copies of a stretch of real footage, each with what is exactly true of it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np

from vqa.features.movement import DIRECTIONS, FAST, SLOW
from vqa.media import Footage, open_footage
from vqa.results import Span
from vqa.synth import restage
from vqa.training.phrases import implied_by, opposite

RATE = 16  # Frames a second in a copy.
LONGEST = 8.0  # Seconds of an event that its copies are cut from.
WHOLE = 3.0  # Seconds: a copy shows most of an event this short, or it could miss the action.
SMOOTH = 10  # Frames a second: slower footage cannot be retimed.

KINDS = (*["restaged"] * 3, *["reversed"] * 2, "filmed", "transplanted", "slow", "fast", "cut-out")
_STEPS = dict(zip(DIRECTIONS, [(-1, 0), (1, 0), (0, -1), (0, 1)], strict=True))


@dataclass(frozen=True)
class Truth:
    """What is known of one window."""

    label: str | None  # None for no labelled action
    pace: str = "normal"
    direction: str | None = None  # where it is exact
    camera: str | None = None


Plan = tuple[Truth, Callable[[], Footage]]


class Copier:
    """Decodes nothing until a copy's pixels are asked for. `backdrop` gives a frame of another video."""

    def __init__(
        self, footage: Footage, span: Span, label: str | None, size: int, backdrop: Callable[[], np.ndarray]
    ) -> None:
        self._footage, self._label, self._size, self._backdrop = footage, label, size, backdrop
        self._implied = implied_by(label) if label else []
        half = min(span.duration, LONGEST) / 2
        self._span = Span(span.middle - half, span.middle + half)

    def plans(self, seed: str, count: int) -> dict[str, Plan]:
        """Name `count` copies, and half as many again in which someone who travels crosses the picture.

        Filmed walkers are mostly followed by the camera, so crossing would else mean "a cut-out".
        """
        crossings = count // 2 if "travelling" in self._implied else 0
        return {str(number): self.plan(seed, number) for number in range(count)} | {
            f"crossing {number}": self._crossing(Random(f"{seed} crossing {number}"))
            for number in range(crossings)
        }

    def plan(self, seed: str, number: int) -> Plan:
        """Return what is true of a copy, and a function that draws it. Kinds come in shuffled rounds."""
        rng = Random(f"{seed} {number}")
        kind = Random(seed).sample(KINDS, len(KINDS))[number % len(KINDS)]
        way, label = rng.choice(DIRECTIONS), self._label
        backwards = opposite(label) if label else None
        if (kind == "reversed" and not backwards) or (kind in ("slow", "fast") and not self._smooth):
            kind = "restaged"
        if kind == "filmed" and rng.random() < 0.3:
            kind = "zoomed"
        truth = {
            "reversed": Truth(backwards),
            "filmed": Truth(label, camera=way),
            "slow": Truth(label, pace="slow"),
            "fast": Truth(label, pace="fast"),
            "cut-out": Truth(None, direction=way),
        }.get(kind, Truth(label))
        return truth, lambda: self._draw(kind, _STEPS[way], rng)

    def _crossing(self, rng: Random) -> Plan:
        way = rng.choice(DIRECTIONS[:2])
        return Truth(self._label, direction=way), lambda: self._draw("crossing", _STEPS[way], rng)

    def _draw(self, kind: str, step: tuple[int, int], rng: Random) -> Footage:
        speed = rng.uniform(*{"slow": (0.33, 0.55), "fast": (1.8, 3.0)}.get(kind, (0.85, 1.18)))
        clip = self._excerpt(speed, rng)
        # Mirrored first, so that a move that is added keeps its direction.
        if rng.random() < 0.5 and not re.search(r"\b(left|right|\w*clockwise)", self._label or ""):
            clip = np.ascontiguousarray(clip[:, :, ::-1])
        if kind == "cut-out":
            reach = rng.uniform(0.4, 1.0)
            clip = restage.sliding_cut_out(
                clip[0], self._backdrop(), (reach * step[0], reach * step[1]), len(clip), rng
            )
        elif kind == "crossing":
            pace = rng.uniform(FAST, 2 * FAST) if "fast" in self._implied else rng.uniform(SLOW, FAST)
            clip = restage.crossing(clip, step[0] * min(pace * len(clip) / RATE, 1.4), rng)
        elif kind == "filmed":
            reach = rng.uniform(0.15, 0.25)
            clip = restage.panned(clip, (reach * step[0], reach * step[1]))
        elif kind == "zoomed":
            clip = restage.zoomed(clip, *rng.sample([1.0, 1.3], 2))
        elif kind not in ("slow", "fast") or rng.random() < 0.5:
            clip = restage.farther_off(clip[:: -1 if kind == "reversed" else 1], rng)
        if kind == "transplanted":
            clip = restage.transplanted(clip, self._backdrop(), rng)
        if rng.random() < 0.75:
            clip = restage.relit(clip, rng)
        return open_footage(clip, np.arange(len(clip)) / RATE)

    def _excerpt(self, speed: float, rng: Random) -> np.ndarray:
        duration = self._span.duration
        wanted = duration * rng.uniform(0.7, 1) if duration < WHOLE else speed * rng.uniform(1.0, 2.75)
        length = min(wanted, duration, speed * WHOLE)
        times = (
            rng.uniform(0, duration - length) + np.arange(max(2, int(length / speed * RATE))) * speed / RATE
        )
        return self._frames[np.minimum((times * 2 * RATE).astype(int), len(self._frames) - 1)]

    @property
    def _smooth(self) -> bool:
        return self._footage.info.fps >= SMOOTH

    @cached_property
    def _frames(self) -> np.ndarray:
        times = self._span.start + np.arange(max(1, int(self._span.duration * 2 * RATE))) / (2 * RATE)
        return np.stack([frame.pixels for frame in self._footage.frames_at(times, (self._size,) * 2)])
