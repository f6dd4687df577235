"""Optical flow on a coarse grid, for every frame: what times an event exactly, and counts repetitions."""

import math
from functools import partial
from itertools import pairwise

import cv2
import numpy as np

from vqa.encoders.protocol import Floats
from vqa.features.kept import kept
from vqa.features.store import FeatureStore
from vqa.features.track import CUT_MISMATCH, changed_pixels
from vqa.media import Footage, Frame
from vqa.media.footage import usual_step
from vqa.results import Span

VERSION = 1  # Raise it with any change to what is computed here.
SIZE = 128
GRID = 16
RATE = 30.0  # Steps a second, where the footage has that many frames.
BLOCK = 128  # Steps in a cache entry.
NEAR_RATE = 1.25  # Within this ratio a video's own frames are better than an exact rate with repeats.
STILL_CHANGE = 2.0  # Grey levels, averaged over a cell, that codec noise stays under.

X, Y, CHANGE, CUT = range(4)


class Flow:
    """Step `n` leads from the frame at `time_of(n)` to that of the next step."""

    def __init__(self, footage: Footage, store: FeatureStore, rate: float | None = None) -> None:
        self.footage = footage
        self._store = store
        self._frame_seconds = _frame_seconds(footage.times)
        wanted = max(1 / RATE, self._frame_seconds) if rate is None else 1 / rate
        own = self._frame_seconds * max(1, round(wanted / self._frame_seconds))
        self.seconds = own if 1 / NEAR_RATE <= own / wanted <= NEAR_RATE else wanted
        self._origin = float(footage.times[0])
        self.count = max(1, round((footage.info.duration - self._origin) / self.seconds))

    def time_of(self, step: float) -> float:
        return self._origin + step * self.seconds

    def step_of(self, time: float) -> float:
        return (time - self._origin) / self.seconds

    def frame_time(self, step: float) -> float:
        """Return when the frame nearest to a step comes on screen."""
        times = self.footage.times
        slot = np.searchsorted(times, self.time_of(step) + self._frame_seconds / 2, side="right") - 1
        return float(times[max(int(slot), 0)])

    def steps(self, span: Span) -> range:
        """Return the steps that start in `span`, or else the one under way."""
        first, stop = (math.ceil(self.step_of(time) - 0.25) for time in (span.start, span.end))
        first = min(max(first, 0), self.count - 1)
        return range(first, min(max(stop, first + 1), self.count))

    def grids(self, steps: range) -> Floats:
        """Return (steps, GRID, GRID, 4): flow in pixels of SIZE, grey levels of change, and 1 at a cut."""
        numbers = range(steps.start // BLOCK, (steps.stop - 1) // BLOCK + 1)
        key = f"flow {VERSION} {self.seconds!r}"
        blocks = [
            kept(self._store, self.footage, f"{key} {number}", partial(self._measure, number))
            for number in numbers
        ]
        return np.concatenate(blocks)[steps.start % BLOCK :][: len(steps)].astype(np.float32)

    @staticmethod
    def pieces(steps: range) -> list[range]:
        """Return `steps` in parts that are small enough to hold."""
        return [steps[at : at + 4 * BLOCK] for at in range(0, len(steps), 4 * BLOCK)]

    def _measure(self, block: int) -> np.ndarray:
        steps = np.arange(block * BLOCK, min((block + 1) * BLOCK, self.count) + 1)
        times = self._origin + steps * self.seconds + self._frame_seconds / 2
        finder = flow_finder()
        frames = self.footage.frames_at(times, (SIZE, SIZE))
        return np.stack([_grid(before, after, finder) for before, after in pairwise(frames)]).astype(
            np.float16
        )


def flow_finder() -> cv2.DISOpticalFlow:
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    finder.setFinestScale(1)
    return finder


def own_motion(flow: Floats) -> Floats:
    """Return flow of (..., rows, columns, 2), net of the camera's."""
    return flow - np.median(flow, axis=(-3, -2), keepdims=True)


def _grid(before: Frame, after: Frame, finder: cv2.DISOpticalFlow) -> Floats:
    first, second = (cv2.cvtColor(frame.pixels, cv2.COLOR_RGB2GRAY) for frame in (before, after))
    grid = np.zeros((GRID, GRID, 4), np.float32)
    change = _coarse(cv2.absdiff(first, second).astype(np.float32))
    if change.max() < STILL_CHANGE / 2:
        grid[..., CHANGE] = change
        return grid
    flow = finder.calc(first, second, None)
    if (change > 4 * STILL_CHANGE).mean() > CUT_MISMATCH:
        origins = np.indices(first.shape, dtype=np.float32)[::-1].transpose(1, 2, 0)
        followed = cv2.remap(after.pixels, origins + flow, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        if changed_pixels(before.pixels, followed).mean() > CUT_MISMATCH:
            grid[..., CUT] = 1
            return grid
    grid[..., :CHANGE], grid[..., CHANGE] = _coarse(flow), change
    return grid


def _coarse(picture: np.ndarray) -> Floats:
    return cv2.resize(picture, (GRID, GRID), interpolation=cv2.INTER_AREA)


def _frame_seconds(times: np.ndarray) -> float:
    """Return a frame's usual length. Timestamps are rounded, so a median alone would drift."""
    usual, steps = usual_step(times), np.diff(times)
    regular = steps[np.abs(steps - usual) < usual / 4]
    return float(regular.mean()) if len(regular) else usual
