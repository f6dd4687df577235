"""The plan of one chunk of video: its track, its windows, and the keyframe that stands for each."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vqa.features.movement import STILL_SHARE, Movement
from vqa.features.track import Column, changed_pixels, measure_track
from vqa.features.windows import window_edges
from vqa.media import Footage
from vqa.results import Span

CHUNK_SECONDS = 30.0  # The unit of memory, and of resuming.
TRACK_SIZE = (128, 128)
SLIVER = 0.3  # Seconds: a shorter piece at the edge of a requested span joins its neighbour.


@dataclass(frozen=True)
class Window(Span):
    movement: Movement
    keyframe: float  # the time of a frame that shows this picture; windows that look alike share one
    new_shot: bool


@dataclass(frozen=True)
class Plan:
    times: np.ndarray  # (steps + 1,)
    track: np.ndarray  # (steps, columns)
    edges: np.ndarray  # (windows + 1,) step numbers
    keyframes: np.ndarray  # (windows,) times

    def windows(self, span: Span) -> list[Window]:
        """Return windows that tile the part of `span` in this chunk."""
        bounds = self.times[self.edges]
        start, end = max(span.start, float(bounds[0])), min(span.end, float(bounds[-1]))
        inner = [edge for edge in bounds.tolist() if start + SLIVER < edge < end - SLIVER]
        return [self._window(Span(*pair), bounds) for pair in pairwise([start, *inner, end])]

    def _window(self, span: Span, bounds: np.ndarray) -> Window:
        first, last = (int(np.abs(self.times - time).argmin()) for time in (span.start, span.end))
        first = min(first, len(self.track) - 1)
        movement = Movement.of(self.track[first : max(last, first + 1)], span.duration)
        whole = min(int(np.searchsorted(bounds, span.middle, side="right")), len(self.keyframes)) - 1
        shows_it = span.start <= bounds[whole : whole + 2].mean() <= span.end
        keyframe = float(self.keyframes[whole]) if shows_it else span.middle
        new_shot = first > 0 and bool(self.track[first - 1, Column.CUT])
        return Window(span.start, span.end, movement, keyframe, new_shot)


def chunks_of(duration: float) -> list[Span]:
    count = max(1, round(duration / CHUNK_SECONDS))
    return [Span(*pair) for pair in pairwise(np.linspace(0, duration, count + 1).tolist())]


def make_plan(footage: Footage, chunk: Span, track_rate: float) -> Plan:
    steps = max(1, round(chunk.duration * track_rate))
    times = np.linspace(chunk.start, chunk.end, steps + 1)
    frames = list(footage.frames_at(times, TRACK_SIZE))
    track = measure_track(frames, chunk.duration / steps)
    edges = window_edges(track, chunk.duration / steps)
    chosen: list[int] = []
    for first, last in pairwise(edges):
        middle = (first + last) // 2
        alike = (
            step
            for step in dict.fromkeys(chosen)
            if changed_pixels(frames[step].pixels, frames[middle].pixels).mean() < STILL_SHARE
        )
        chosen.append(next(alike, middle))
    return Plan(times, track, np.array(edges), times[chosen])
