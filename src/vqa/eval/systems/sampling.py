"""Which frames a baseline is shown."""

import numpy as np
from pydantic import Field

from vqa.eval.systems.configured import Configured
from vqa.results import Span, VideoInfo


def stretch(duration: float, start: float | None, end: float | None) -> Span:
    """Return the part of a video that a question is about. Labels that run past the end are clipped."""
    return Span(min(start or 0.0, duration), duration if end is None else min(end, duration))


def fit_within(width: int, height: int, longest: int) -> tuple[int, int]:
    """Return the even (width, height) of the same shape whose longer side is `longest`."""
    shorter = int(longest / (width / height) if width >= height else longest * (width / height))
    shorter = max(1, shorter + shorter % 2)
    return (longest, shorter) if width >= height else (shorter, longest)


class Sampled(Configured):
    """A system that sees `fps` frames a second, and at most `frames`. The defaults are SmolVLM2's own."""

    fps: float = Field(default=1.0, gt=0)
    frames: int = Field(default=64, ge=1)

    def times(self, info: VideoInfo, span: Span) -> list[float]:
        """Return the times to show of `span`, reusing those of the whole video where they are as dense."""
        own = self._spread(info, span)
        inside = [
            time for time in self._spread(info, Span(0.0, info.duration)) if span.start <= time <= span.end
        ]
        return inside if len(inside) >= len(own) else own

    def _spread(self, info: VideoInfo, span: Span) -> list[float]:
        # One frame could show no change at all, so even the shortest stretch gets two.
        count = min(max(2, round(self.fps * span.duration)), self.frames)
        last = max(0.0, min(span.end, info.duration - 0.5 / info.fps))
        first = min(span.start, last)
        if count == 1:
            return [(first + last) / 2]
        return np.unique(np.linspace(first, last, count)).tolist()
