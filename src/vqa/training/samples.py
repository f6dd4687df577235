"""Turn labelled videos into samples: keyframes, and the motion of the real footage and of altered copies."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, field
from functools import cache
from itertools import pairwise
from random import Random

import numpy as np
import safetensors.numpy
import torch

from vqa.adapters.projector import Reading
from vqa.encoders.protocol import Encoded
from vqa.features.movement import Movement
from vqa.features.plan import TRACK_SIZE, Window, make_plan
from vqa.features.store import FeatureStore, video_key
from vqa.features.video import VideoFeatures, motion_frames
from vqa.hybrid import Hybrid
from vqa.labels import LabelledVideo
from vqa.media import Footage, open_footage
from vqa.results import Span
from vqa.runtime.batching import encoder_batch, in_batches
from vqa.runtime.progress import tracked
from vqa.training.copies import Copier, Truth
from vqa.training.phrases import is_everyday
from vqa.training.settings import Recipe

VERSION = 1  # Raise it with any change to how copies are drawn, so that old ones are not used.
CAPTIONED_PARTS = 2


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
    keyframe_times: list[float]
    views: list[View]  # the first is unaltered
    keyframes: list[torch.Tensor] = field(default_factory=list)  # empty until `add_keyframes`
    stock_replies: dict[str, str] = field(default_factory=dict)

    @property
    def descriptions(self) -> list[str]:
        return [self.label] if self.label else self.source.captions


def add_keyframes(hybrid: Hybrid, samples: Sequence[Sample]) -> None:
    """Only the samples that are shown need theirs, which cost more than their motion."""
    store = FeatureStore()
    for sample in tracked([one for one in samples if not one.keyframes], "Encoding keyframes"):
        features = hybrid.features(open_footage(sample.source.video), store)
        sample.keyframes = features.keyframes(sample.keyframe_times)


class Sampler:
    """`others` lend their pictures as backdrops to copies. Without any, no copies are made."""

    def __init__(self, hybrid: Hybrid, others: Sequence[LabelledVideo], recipe: Recipe) -> None:
        self._hybrid, self._others, self._recipe = hybrid, others, recipe
        self._store = FeatureStore()
        self._batch = encoder_batch(hybrid.compute.device)

    def samples(self, video: LabelledVideo) -> list[Sample]:
        footage = open_footage(video.video)
        features = self._hybrid.features(footage, self._store)
        whole = Span(0.0, footage.info.duration)
        recipe, samples = self._recipe, []
        for event in video.events:
            span = Span(event.start, min(event.end, whole.end))
            if span.duration > 0:
                # An action that can happen anywhere must be learned apart from its scenes.
                copies = recipe.everyday_copies if is_everyday(event.label) else recipe.copies
                views = [
                    self._unaltered(features, span, event.label),
                    *self._altered(footage, span, event.label, copies),
                ]
                samples.append(Sample(video, event.label, [span.middle], views))
        if video.captions or video.questions:
            edges = np.linspace(0, whole.end, CAPTIONED_PARTS + 1).tolist()
            parts = [Span(*pair) for pair in pairwise(edges)]
            views = [self._unaltered(features, part, None) for part in parts]
            altered = [] if video.events else self._altered(footage, whole, None, recipe.copies)
            samples.append(Sample(video, None, [part.middle for part in parts], [*views, *altered]))
        return samples

    def _unaltered(self, features: VideoFeatures, span: Span, label: str | None) -> View:
        window = _liveliest(features.windows(span))
        encoded = features.motion([window])[0] if self._hybrid.config.encoder else None
        return View(window.movement, encoded, Truth(label))

    def _altered(self, footage: Footage, span: Span, label: str | None, count: int) -> list[View]:
        """A copy's window is cached by how it is made, so that a second run need not draw it."""
        if not (count and self._others and self._hybrid.config.encoder):
            return []
        hybrid, video = self._hybrid, video_key(footage.fingerprint())
        size = max(TRACK_SIZE[0], hybrid.config.sampling.motion_size)
        name = f"altered {VERSION} {self._recipe.seed} {footage.fingerprint()} {span} {label}"
        other = Random(name).choice(self._others).video
        copier = Copier(footage, span, label, size, cache(lambda: _first_frame(open_footage(other), size)))
        # Any backdrop will do, so it is not in the key: adding videos must not redraw every copy.
        encoding = f"{hybrid.motion_name} {hybrid.config.sampling}"
        plans = {f"{name} {which} {encoding}": plan for which, plan in copier.plans(name, count).items()}
        kept = {key: content for key in plans if (content := self._store.read(video, key))}
        missing = [key for key in plans if key not in kept]
        copies = (plans[key][1]() for key in missing)
        for key, content in zip(missing, in_batches(copies, self._encode, self._batch), strict=True):
            self._store.write(video, key, content)
            kept[key] = content
        return [_view(kept[key], truth) for key, (truth, _) in plans.items()]

    def _encode(self, copies: list[Footage]) -> list[bytes]:
        sampling = self._hybrid.config.sampling
        wholes = [(copy, Span(0.0, copy.info.duration)) for copy in copies]
        windows = [_liveliest(make_plan(*whole, sampling.track_rate).windows(whole[1])) for whole in wholes]
        pixels = [next(motion_frames(copy, [w], sampling)) for copy, w in zip(copies, windows, strict=True)]
        return [
            safetensors.numpy.save({"movement": np.hstack(astuple(window.movement)), **asdict(encoded)})
            for window, encoded in zip(windows, self._hybrid.motion.encode(pixels), strict=True)
        ]


def _view(content: bytes, truth: Truth) -> View:
    arrays = safetensors.numpy.load(content)
    changed, speed, *sweep, pan, tilt, seconds = arrays.pop("movement").tolist()
    movement = Movement(changed, speed, tuple(sweep), (pan, tilt), seconds)
    return View(movement, None if movement.still else Encoded(**arrays), truth)


def _liveliest(windows: Sequence[Window]) -> Window:
    return max(windows, key=lambda window: window.movement.changed * window.duration)


def _first_frame(footage: Footage, size: int) -> np.ndarray:
    return next(footage.frames_at([0.0], (size, size))).pixels
