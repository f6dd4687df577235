"""A sketch: what is known of a video's windows before any query, small enough to keep for a folder."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import safetensors.numpy

from vqa.features.plan import Window, chunks_of
from vqa.features.store import VERSION as FEATURES_VERSION
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid
from vqa.results import Span
from vqa.runtime.progress import tracked
from vqa.tasks import clues
from vqa.tasks.activity import lively_level
from vqa.tasks.gist import gists
from vqa.tasks.shortlist import is_long

# Raise it with any change to a gist or to the clues' evidence, so that folders are indexed again.
VERSION = 1


@dataclass(frozen=True)
class Sketch:
    """A part that was not asked for is None."""

    spans: np.ndarray  # (windows, 2)
    shown: np.ndarray  # (windows,): the place of each window's keyframe in `times`
    times: np.ndarray  # (keyframes,)
    moves: np.ndarray  # (windows, movements)
    acts: np.ndarray | None = None  # (windows, 2, actions + gestures)
    gists: np.ndarray | None = None  # (keyframes, width + 1)

    @classmethod
    def of(
        cls,
        hybrid: Hybrid,
        features: VideoFeatures,
        windows: Sequence[Window],
        with_acts: bool = True,
        with_gists: bool = True,
    ) -> Sketch:
        times, shown = np.unique([window.keyframe for window in windows], return_inverse=True)
        lively = lively_level([window.movement for window in windows])
        duration = features.footage.info.duration
        whole = Span(windows[0].start, windows[-1].end) == Span(0.0, duration)

        def part(name: str, gather: Callable[[], np.ndarray]) -> np.ndarray:
            if whole and is_long(duration):
                return features.gathered(f"{name} {model_name(hybrid)}", windows, gather)
            return gather()

        with_acts = with_acts and bool(hybrid.config.encoder)
        return cls(
            spans=np.array([(window.start, window.end) for window in windows]),
            shown=shown,
            times=times,
            moves=np.array([clues.movement_evidence(window.movement, lively) for window in windows]),
            acts=part("acts", lambda: _acts(hybrid, features, windows)) if with_acts else None,
            gists=part("gists", lambda: gists(hybrid, features, times.tolist())) if with_gists else None,
        )

    def during(self, span: Span) -> Sketch:
        """Keep the windows that overlap `span`, cut at its edges."""
        kept = (self.spans[:, 1] > span.start) & (self.spans[:, 0] < span.end)
        keyframes, shown = np.unique(self.shown[kept], return_inverse=True)
        return replace(
            self,
            spans=self.spans[kept].clip(span.start, span.end),
            shown=shown,
            times=self.times[keyframes],
            moves=self.moves[kept],
            acts=None if self.acts is None else self.acts[kept],
            gists=None if self.gists is None else self.gists[keyframes],
        )

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save({name: part for name, part in vars(self).items() if part is not None})

    @classmethod
    def from_bytes(cls, content: bytes) -> Sketch:
        return cls(**safetensors.numpy.load(content))


def model_name(hybrid: Hybrid) -> str:
    """Return a name that changes whenever a sketch or the features behind it would."""
    config = hybrid.config
    motion = hybrid.motion_name if config.encoder else None
    parts = FEATURES_VERSION, VERSION, hybrid.tower_name, motion, config.weights, config.sampling
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def encode(hybrid: Hybrid, features: VideoFeatures, stage: str) -> Sketch:
    """Compute every feature, a chunk at a time. Sketching a long video also speeds its searches."""
    duration = features.footage.info.duration
    for chunk in tracked(chunks_of(duration), stage):
        windows = features.windows(chunk)
        encode_windows(hybrid, features, windows)
        gists(hybrid, features, [window.keyframe for window in windows])
    return Sketch.of(hybrid, features, features.windows(Span(0.0, duration)))


def encode_windows(hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window]) -> None:
    """Compute all but the gists, which only a shortlist needs."""
    features.keyframes([window.keyframe for window in windows])
    if hybrid.config.encoder:
        features.motion(windows)


def _acts(hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window]) -> np.ndarray:
    motion = zip(features.motion(windows), hybrid.readings(features, windows), strict=True)
    return np.array([clues.action_evidence(hybrid, *seen) for seen in motion])
