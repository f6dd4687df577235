"""Turn labelled videos into samples: keyframes, and the motion of the real footage and of altered copies."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, astuple, dataclass, field
from functools import cache
from random import Random

import numpy as np
import safetensors.numpy
import torch

from vqa.adapters.projector import Reading
from vqa.encoders.protocol import Encoded
from vqa.features.movement import Movement
from vqa.features.store import FeatureStore
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid
from vqa.labels import LabelledVideo
from vqa.media import Footage, open_footage
from vqa.results import Span
from vqa.training.copies import Copier, Truth
from vqa.training.phrases import is_everyday

VERSION = 1  # Raise it with any change to how copies are drawn, so that old ones are not used.
CAPTIONED_PARTS = 3


@dataclass
class View:
    """One window of a sample."""

    movement: Movement
    encoded: Encoded | None
    truth: Truth
    reading: Reading | None = None  # by a projector that was not fitted on it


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

    @property
    def group(self) -> str:
        return group_of(self.source)


def group_of(video: LabelledVideo) -> str:
    return video.group or str(video.video)


class Sampler:
    """`others` lend their pictures as backdrops."""

    def __init__(self, hybrid: Hybrid, others: Sequence[LabelledVideo], copies: int, seed: int) -> None:
        self._hybrid, self._others, self._seed = hybrid, others, seed
        self._copies = copies if hybrid.config.encoder else 0
        self._store = FeatureStore()

    def samples(self, video: LabelledVideo) -> list[Sample]:
        footage = open_footage(video.video)
        features = self._hybrid.features(footage, self._store)
        whole = Span(0.0, footage.info.duration)
        samples = []
        for event in video.events:
            span = Span(event.start, min(event.end, whole.end))
            if span.duration > 0:
                # An action that can happen anywhere must be learned apart from its scenes.
                copies = self._copies * (2 if is_everyday(event.label) else 1)
                views = [
                    View(*self._liveliest(features, span), Truth(event.label)),
                    *self._altered(footage, span, event.label, copies),
                ]
                samples.append(Sample(video, event.label, features.keyframes([span.middle]), views))
        if video.captions or video.questions:
            edges = np.linspace(0, whole.end, CAPTIONED_PARTS + 1).tolist()
            parts = list(map(Span, edges, edges[1:]))
            views = [View(*self._liveliest(features, part), Truth(None)) for part in parts]
            altered = [] if video.events else self._altered(footage, whole, None, self._copies)
            keyframes = features.keyframes([part.middle for part in parts])
            samples.append(Sample(video, None, keyframes, [*views, *altered]))
        return samples

    def _liveliest(self, features: VideoFeatures, span: Span) -> tuple[Movement, Encoded | None]:
        window = max(features.windows(span), key=lambda window: window.movement.changed * window.duration)
        return window.movement, features.motion([window])[0] if self._hybrid.config.encoder else None

    def _altered(self, footage: Footage, span: Span, label: str | None, count: int) -> Iterator[View]:
        size = max(128, self._hybrid.config.sampling.motion_size)
        name = f"copy {VERSION} {self._seed} {footage.fingerprint()} {span} {label}"
        other = Random(name).choice(self._others).video
        copier = Copier(footage, span, label, size, cache(lambda: _first_frame(open_footage(other), size)))
        for number in range(count):
            truth, draw = copier.plan(number, Random(f"{name} {number}"))
            yield View(*self._kept(footage, f"{name} {number} {other.name}", draw), truth)

    def _kept(
        self, source: Footage, name: str, draw: Callable[[], Footage]
    ) -> tuple[Movement, Encoded | None]:
        """Cache a copy's window by its recipe, so that a second run need not draw it."""
        video, key = source.fingerprint(), f"{name} {self._hybrid.motion_name} {self._hybrid.config.sampling}"
        content = self._store.read(video, key)
        if content is None:
            copy = draw()
            movement, encoded = self._liveliest(
                self._hybrid.features(copy, _Unkept()), Span(0.0, copy.info.duration)
            )
            arrays = {"movement": np.hstack(astuple(movement)), **(asdict(encoded) if encoded else {})}
            self._store.write(video, key, content := safetensors.numpy.save(arrays))
        arrays = safetensors.numpy.load(content)
        changed, speed, *sweep, pan, tilt, seconds = arrays.pop("movement").tolist()
        return Movement(changed, speed, tuple(sweep), (pan, tilt), seconds), Encoded(
            **arrays
        ) if arrays else None


class _Unkept(FeatureStore):
    def write(self, video: str, key: str, content: bytes) -> None:
        """Nothing will ask for a copy's features by its pixels again."""


def _first_frame(footage: Footage, size: int) -> np.ndarray:
    return next(footage.frames_at([0.0], (size, size))).pixels
