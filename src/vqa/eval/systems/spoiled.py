"""Features whose motion is wrong on purpose. Windows, stillness and keyframes stay as they are."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from vqa.encoders.protocol import Encoded, MotionEncoder, Pixels
from vqa.encoders.sampling import Sampling
from vqa.errors import InputError, VideoError
from vqa.features.movement import STILL, Movement
from vqa.features.plan import Window, chunks_of
from vqa.features.store import FeatureStore
from vqa.features.video import Encoders, VideoFeatures
from vqa.labels.locate import VIDEO_SUFFIXES
from vqa.media import Footage, open_footage
from vqa.results import Span


class _Spoiled(VideoFeatures):
    def windows(self, span: Span) -> list[Window]:
        # How much of the picture changes is kept, since it decides what is still.
        return [
            window
            if window.movement.still
            else replace(window, movement=replace(self._movement(window), changed=window.movement.changed))
            for window in super().windows(span)
        ]

    def gathered(self, name: str, windows: Sequence[Window], gather: Callable[[], np.ndarray]) -> np.ndarray:
        """Keep nothing: the cache would not tell it from what the true motion gives."""
        return gather()

    def _movement(self, window: Window) -> Movement:
        raise NotImplementedError


class Zeroed(_Spoiled):
    """No direction, speed or camera movement, and zeros from the encoder."""

    def _movement(self, window: Window) -> Movement:
        return replace(window.movement, speed=STILL.speed, sweep=STILL.sweep, camera=STILL.camera)

    def motion(self, windows: Sequence[Window]) -> list[Encoded | None]:
        zeros = None
        # One window is encoded, only to learn the shapes.
        for encoded in filter(None, super().motion([w for w in windows if not w.movement.still][:1])):
            zeros = Encoded(**{name: np.zeros_like(array) for name, array in asdict(encoded).items()})
        return [None if window.movement.still else zeros for window in windows]


class Reversed(_Spoiled):
    """Each window as if its frames ran backwards. The windows keep their order."""

    def __init__(self, footage: Footage, encoders: Encoders, sampling: Sampling, store: FeatureStore) -> None:
        super().__init__(footage, cast(Encoders, _BackwardEncoders(encoders)), sampling, store)

    def _movement(self, window: Window) -> Movement:
        left, right, up, down = window.movement.sweep
        pan, tilt = window.movement.camera
        return replace(window.movement, sweep=(right, left, down, up), camera=(-pan, -tilt))


class _BackwardEncoders:
    def __init__(self, encoders: Encoders) -> None:
        self._encoders = encoders

    def __getattr__(self, name: str) -> Any:
        return getattr(self._encoders, name)

    @property
    def motion_name(self) -> str:
        """Another name, so that the cache never hands these out as the true ones."""
        return f"{self._encoders.motion_name} backwards"

    @property
    def motion(self) -> MotionEncoder:
        return self

    def encode(self, windows: list[Pixels]) -> list[Encoded]:
        return self._encoders.motion.encode([frames[::-1].copy() for frames in windows])


class Borrowed(_Spoiled):
    """The motion of another video in the same folder, stretched over this one."""

    def _movement(self, window: Window) -> Movement:
        return self._stand_in(window).movement

    def motion(self, windows: Sequence[Window]) -> list[Encoded | None]:
        return [
            None if window.movement.still else self._lender[0].motion([self._stand_in(window)])[0]
            for window in windows
        ]

    def _stand_in(self, window: Window) -> Window:
        _, moving = self._lender
        return moving[min(int(window.middle / self.footage.info.duration * len(moving)), len(moving) - 1)]

    @cached_property
    def _lender(self) -> tuple[VideoFeatures, list[Window]]:
        """Return the first neighbour that is not a copy and in which something moves, and where it does."""
        for path in _neighbours(self.footage.path):
            with suppress(VideoError):
                footage = open_footage(path)
                features = VideoFeatures(footage, self._encoders, self._sampling, self._store)
                opening = features.windows(chunks_of(footage.info.duration)[0])
                moving = [window for window in opening if not window.movement.still]
                if moving and footage.fingerprint() != self.footage.fingerprint():
                    return features, moving
        raise InputError(f"{self.footage.name}: motion=other needs another video with movement in its folder")


def _neighbours(video: Path | None) -> Iterator[Path]:
    """Yield the videos beside this one, in an order that depends on the names alone."""
    if video is not None:
        others = [p for p in video.parent.iterdir() if p.suffix.lower() in VIDEO_SUFFIXES and p != video]
        yield from sorted(others, key=lambda p: hashlib.sha256(ascii((video.name, p.name)).encode()).digest())


CONTROLS: dict[str, type[VideoFeatures]] = {"zeroed": Zeroed, "other": Borrowed, "reversed": Reversed}
