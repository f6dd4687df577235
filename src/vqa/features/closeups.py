"""The motion encoder's view of a span, cut to the part of the picture that moves."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from vqa.encoders.protocol import Floats, Pixels
from vqa.encoders.sampling import Sampling
from vqa.features.kept import kept
from vqa.features.place import extent
from vqa.features.store import FeatureStore
from vqa.features.video import Encoders
from vqa.media import Footage
from vqa.results import Span
from vqa.runtime.devices import device_memory
from vqa.runtime.progress import tracked

VERSION = 1  # Raise it with any change to what is computed here.
ZOOM = 2.3  # At most: closer than this, a head or a hand loses the body that explains it.
MARGIN = 1.3
MOST_GAIN = 4.0  # Of contrast: beyond it a dark picture shows only noise.


class CloseUps:
    def __init__(self, footage: Footage, encoders: Encoders, sampling: Sampling, store: FeatureStore) -> None:
        self._footage = footage
        self._encoders = encoders
        self._sampling = sampling
        self._store = store

    def vectors(self, spans: Sequence[Span]) -> list[Floats]:
        """Return (width,) for each span."""
        shape = f"{self._sampling.motion_frames} {self._sampling.motion_size}"
        kind = f"close-up {VERSION} {self._encoders.motion_name} {shape}"
        return [
            kept(
                self._store,
                self._footage,
                f"{kind} {span.start:.3f} {span.end:.3f}",
                partial(self._encode, span),
            )
            for span in tracked(spans, "Encoding motion")
        ]

    def _encode(self, span: Span) -> Floats:
        count, size = self._sampling.motion_frames, self._sampling.motion_size
        times = span.start + (np.arange(count) + 0.5) / count * span.duration
        side = round(2.5 * size)
        frames = np.stack([frame.pixels for frame in self._footage.frames_at(times, (side, side))])
        left, right, top, bottom = (round(edge * side) for edge in _moving_part(frames))
        window = np.stack([_resized(frame[top:bottom, left:right], size) for frame in frames])
        darkest, brightest = np.percentile(window, [0.5, 99.5])
        levelled = (window - darkest) * min(255 / (brightest - darkest + 1), MOST_GAIN)
        with device_memory():
            return self._encoders.motion.encode([levelled.clip(0, 255).astype(np.uint8)])[0].vector


def _moving_part(frames: Pixels) -> list[float]:
    """Return its left, right, top and bottom, as shares of the picture's sides."""
    grey = np.stack([cv2.GaussianBlur(_resized(frame, 64).mean(-1), (3, 3), 0) for frame in frames])
    change = np.abs(np.diff(grey - grey.mean(axis=(1, 2), keepdims=True), axis=0)).max(axis=0)
    heat = np.maximum(change - max(2 * np.median(change), 0.2 * change.max()), 0) + 1e-6
    edges = []
    for low, high in np.reshape(extent(heat, 0.02), (2, 2)).tolist():
        length = min(max((high - low) * MARGIN, 1 / ZOOM), 1)
        start = min(max((low + high - length) / 2, 0), 1 - length)
        edges += [start, start + length]
    return edges


def _resized(picture: Pixels, size: int) -> Pixels:
    return cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA)
