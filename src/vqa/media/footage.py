"""What every source of frames offers."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vqa.errors import InputError
from vqa.results import Span, VideoInfo

Size = tuple[int, int]  # width, height

# Times are printed to the millisecond, and a printed time must lead back to its frame.
TIME_SLACK = 0.00051
# How long a frame lasts when nothing says.
DEFAULT_STEP = 1 / 25


@dataclass(frozen=True, eq=False)
class Frame:
    """An upright picture, uint8 sRGB `(height, width, 3)`, and the time at which it comes on screen."""

    time: float
    pixels: np.ndarray


class Footage(ABC):
    """A video's frames. It holds no file open between calls, and threads may share it.

    A frame's *slot* is its place in the order of display: `times[slot]` is when it comes on screen.
    """

    name: str
    path: Path | None
    info: VideoInfo
    times: np.ndarray

    @property
    def damaged(self) -> bool:
        """Whether any damage has been met so far."""
        return False

    @property
    def damage(self) -> list[Span]:
        """The stretches found lost or broken so far."""
        return []

    @abstractmethod
    def fingerprint(self) -> str:
        """Return a digest of the whole content."""

    @abstractmethod
    def _read(self, slots: list[int], size: Size) -> Generator[Frame]:
        """Yield a frame for each ascending slot: its own, or else the one that stays on screen."""

    def frames_at(self, times: Iterable[float], size: Size | None = None) -> Generator[Frame]:
        """Yield the frame on screen at each ascending time, with the whole picture squeezed to `size`.

        A time before the first frame gives the first, and one after the last gives the last.
        """
        wanted = np.fromiter(times, float)
        if not np.isfinite(wanted).all() or (np.diff(wanted) < 0).any():
            raise InputError(f"{self.name}: the times of the wanted frames must be finite and ascending")
        return self._read(self._slots_at(wanted).tolist(), self._checked(size))

    def frame_at(self, time: float, size: Size | None = None) -> Frame:
        """Return the frame on screen at a time, which must lie in the video."""
        if not 0 <= time <= self.info.duration + TIME_SLACK:
            raise InputError(f"{time:g} s is outside {self.name}, which lasts {self.info.duration:g} s")
        [frame] = self.frames_at([time], size)
        return frame

    def frames(
        self, start: float = 0, end: float | None = None, size: Size | None = None
    ) -> Generator[Frame]:
        """Yield every frame that is on screen at some time from `start` until `end`."""
        latest = -np.inf
        with closing(self._read(list(self.slots_during(start, end)), self._checked(size))) as frames:
            for frame in frames:
                if frame.time > latest:
                    latest = frame.time
                    yield frame

    def slots_during(self, start: float, end: float | None) -> range:
        """Return the slots that are on screen at some time from `start` until `end`."""
        if start >= self.info.duration or (end is not None and end <= start):
            return range(0)
        first = int(self._slots_at(np.array(start)))
        stop = len(self.times) if end is None else int(np.searchsorted(self.times, end - TIME_SLACK))
        return range(first, max(stop, first + 1))

    def _slots_at(self, times: np.ndarray) -> np.ndarray:
        return np.maximum(np.searchsorted(self.times, times + TIME_SLACK, side="right") - 1, 0)

    def _checked(self, size: Size | None) -> Size:
        width, height = size or (self.info.width, self.info.height)
        if min(width, height) < 1:
            raise InputError(f"a frame cannot be {width}x{height} pixels")
        return width, height


def shrunk(info: VideoInfo, longest: int, multiple: int = 1) -> Size:
    """Return the size of the same shape with no side over `longest`, each rounded to a `multiple`."""
    scale = min(1, longest / max(info.width, info.height))
    width, height = (max(2, multiple * round(side * scale / multiple)) for side in (info.width, info.height))
    return width, height


def usual_step(times: np.ndarray) -> float:
    """Return the median time from one frame to the next."""
    steps = np.sort(np.diff(times))
    steps = steps[steps > 0]
    return float(steps[len(steps) // 2]) if len(steps) else DEFAULT_STEP


def measure(times: np.ndarray, end: float, size: Size) -> VideoInfo:
    """Describe frames that come on screen at `times`, the last staying until `end`."""
    return VideoInfo(round(end, 6), *size, fps=round(len(times) / (end - float(times[0])), 3))
