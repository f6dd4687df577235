"""Turn labelled videos into samples: a keyframe, and the motion of real and altered copies."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
import torch

from vqa.encoders.protocol import Encoded, Pixels
from vqa.features.movement import Movement
from vqa.features.store import FeatureStore
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid
from vqa.labels import LabelledVideo
from vqa.media import Footage, open_footage
from vqa.results import Span
from vqa.runtime.progress import tracked

LONGEST_COPY = 4.0  # Seconds of an event that an altered copy shows.
BRIEF = 3.0  # Seconds: an event this short is one action whatever the scene, so it gets more copies.
COPY_RATE = 16
REVERSALS = {"sits down": "stands up", "stands up": "sits down"}


@dataclass(frozen=True)
class View:
    """One window of a sample, and what it shows if that is known."""

    movement: Movement
    encoded: Encoded | None
    label: str | None


@dataclass
class Sample:
    source: LabelledVideo
    label: str | None  # None for a whole video that has captions or questions
    keyframes: list[torch.Tensor]
    views: list[View]  # the first is unaltered
    stock_replies: dict[str, str] = field(default_factory=dict)

    @property
    def descriptions(self) -> list[str]:
        return [self.label] if self.label else self.source.captions


def collect_samples(videos: Sequence[LabelledVideo], hybrid: Hybrid, seed: int) -> list[Sample]:
    store = FeatureStore()
    samples = []
    for video in tracked(videos, "Encoding the training videos"):
        footage = open_footage(video.video)
        features = hybrid.features(footage, store)
        whole = Span(0.0, footage.info.duration)
        rng = random.Random(f"{seed} {footage.fingerprint()}")
        for event in video.events:
            span = Span(event.start, min(event.end, whole.end))
            if span.duration > 0:
                views = [_liveliest(features, span, event.label, hybrid)]
                for copy, label in _copies(footage, span, event.label, rng) if hybrid.config.encoder else ():
                    views.append(
                        _liveliest(hybrid.features(copy, store), Span(0, copy.info.duration), label, hybrid)
                    )
                samples.append(Sample(video, event.label, features.keyframes([span.middle]), views))
        if video.captions or video.questions:
            halves = [Span(0.0, whole.middle), Span(whole.middle, whole.end)]
            keyframes = features.keyframes([half.middle for half in halves])
            samples.append(
                Sample(video, None, keyframes, [_liveliest(features, half, None, hybrid) for half in halves])
            )
    return samples


def _liveliest(features: VideoFeatures, span: Span, label: str | None, hybrid: Hybrid) -> View:
    window = max(features.windows(span), key=lambda window: window.movement.changed * window.duration)
    return View(window.movement, features.motion([window])[0] if hybrid.config.encoder else None, label)


def _copies(footage: Footage, span: Span, label: str, rng: random.Random) -> Iterator[tuple[Footage, str]]:
    """Yield altered copies of an event, each with the label that is true of it."""
    length = min(span.duration, LONGEST_COPY)
    start = rng.uniform(span.start, span.end - length)
    times = np.arange(max(2, int(length * COPY_RATE))) / COPY_RATE
    frames = [
        frame.pixels
        for frame in footage.frames_at(np.minimum(start + times, span.end - 1e-6).tolist(), (128, 128))
    ]
    may_mirror = not re.search(r"\b(left|right|\w*clockwise)", label)
    for number in range(3 if span.duration < BRIEF else 1):
        yield open_footage(_restaged(frames, may_mirror and number % 2 == 0, rng), times), label
    for forwards, backwards in REVERSALS.items():
        if forwards in label:
            yield open_footage(_restaged(frames[::-1], False, rng), times), label.replace(forwards, backwards)


def _restaged(frames: list[Pixels], mirror: bool, rng: random.Random) -> Pixels:
    """Show the same action from farther off and in other light, so that neither gives it away."""
    size = len(frames[0])
    width, height = int(size * rng.uniform(0.5, 1)), int(size * rng.uniform(0.6, 1))
    left, top = rng.randint(0, size - width), rng.randint(0, size - height)
    border = top, size - height - top, left, size - width - left
    shrunk = (cv2.resize(frame, (width, height), interpolation=cv2.INTER_AREA) for frame in frames)
    clip = np.stack([cv2.copyMakeBorder(frame, *border, cv2.BORDER_REPLICATE) for frame in shrunk]).astype(
        np.float32
    )
    if rng.random() < 0.3:
        clip[:] = clip.mean(axis=-1, keepdims=True)
    clip = (clip - clip.mean()) * min(3.0, rng.uniform(35, 65) / (clip.std() + 1)) + rng.uniform(90, 150)
    return np.ascontiguousarray(clip.clip(0, 255).astype(np.uint8)[:, :, :: -1 if mirror else 1])
