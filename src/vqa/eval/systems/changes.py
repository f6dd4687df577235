"""Report wherever the pixels change, whatever was asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from pydantic import Field
from scipy import ndimage

from vqa.eval.system import Found
from vqa.eval.systems.blind import COUNTING, STOCK_SENTENCE, guess
from vqa.eval.systems.configured import Configured
from vqa.eval.systems.sampling import stretch
from vqa.media import Footage, open_footage
from vqa.results import Answer, Event, Moment, Span, Timeline
from vqa.runtime.progress import tracked

# Set by reasoning, and not fitted to any labels.
_SIZE = (96, 96)  # Small enough to average sensor noise away.
_NOISE = 10  # Grey levels by which compression alone can move a pixel.
_LEAST_AREA = 0.001  # Share of the picture that must change: about nine pixels.
_PAUSE = 0.4  # Seconds of stillness that do not end a movement, as at the top of a jump.
_SHORTEST = 0.25  # Seconds. Anything briefer is a cut or a glitch.


@dataclass
class ChangesViewer:
    duration: float
    moments: list[Moment]  # In time order.

    def find(self, query: str) -> Found:
        best_first = sorted(self.moments, key=lambda moment: moment.score, reverse=True)
        return Found(best_first or [Moment(0.0, self.duration, 0.0)], best_first)

    def summarize(self) -> Timeline:
        return Timeline(
            self.caption(), [Event(each.start, each.end, STOCK_SENTENCE) for each in self.moments]
        )

    def ask(
        self, question: str, choices: Sequence[str] | None, start: float | None, end: float | None
    ) -> Answer:
        asked = stretch(self.duration, start, end)
        spans = [Span(moment.start, moment.end) for moment in self.moments if moment.overlap(asked)]
        count = str(len(spans))
        counted = COUNTING.search(question) and (not choices or count in choices)
        return Answer(question, count if counted else guess(question, choices), spans)

    def caption(self) -> str:
        return STOCK_SENTENCE if self.moments else "nothing moves"


class Changes(Configured):
    """`level` is how far from the video's quiet level to its busy one the change must rise."""

    fps: float = Field(default=10.0, gt=0, le=240)
    level: float = Field(default=0.25, ge=0, le=1)

    def open(self, video: Path) -> ChangesViewer:
        footage = open_footage(video)
        info = footage.info
        steps = max(1, int(info.duration * min(self.fps, info.fps)))
        times = np.linspace(0, info.duration, steps + 1)
        return ChangesViewer(info.duration, self._moments(times, _changed_area(footage, times)))

    def _moments(self, times: np.ndarray, area: np.ndarray) -> list[Moment]:
        # The root makes change grow with an object's width, so a near one does not drown a far one.
        change = np.sqrt(ndimage.median_filter(area, size=3, mode="mirror"))
        quiet, busy = np.percentile(change, [5, 95])
        if quiet > busy / 2:  # The picture never rests, so all of it counts.
            quiet = 0.0
        moving = change > max(quiet + self.level * (busy - quiet), _LEAST_AREA**0.5)
        runs: list[slice] = []
        for (run,) in ndimage.find_objects(ndimage.label(moving)[0]):
            joins = runs and times[run.start] - times[runs[-1].stop] < _PAUSE
            runs.append(slice(runs.pop().start, run.stop) if joins else run)
        return [
            Moment(float(times[run.start]), float(times[run.stop]), float(change[run].sum() / change.sum()))
            for run in runs
            if times[run.stop] - times[run.start] >= _SHORTEST
        ]


def _changed_area(footage: Footage, times: np.ndarray) -> np.ndarray:
    """Return the share of pixels that change between each time and the next."""
    frames = tracked(footage.frames_at(times.tolist(), size=_SIZE), "Comparing frames", len(times))
    shares = []
    for before, after in pairwise(frame.pixels.astype(np.int16) for frame in frames):
        difference = after - before
        # A shift that the whole picture shares is the camera's exposure.
        own = difference - np.median(difference, axis=(0, 1))
        shares.append((np.abs(own).max(axis=2) > _NOISE).mean())
    return np.array(shares)
