"""The plain, frozen data that all rooms share. Times are seconds from the start of playback."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True)
class Span:
    """A stretch of a video."""

    start: float
    end: float

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def at_least(self, seconds: float, limits: Span) -> Span:
        """Return this span, made so long if it is shorter, as far as `limits` allow."""
        length = min(max(self.duration, seconds), limits.duration)
        start = min(max(self.middle - length / 2, limits.start), limits.end - length)
        return Span(start, start + length)

    def overlap(self, other: Span) -> float:
        """Return the seconds that both spans cover."""
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))


def joined(spans: Iterable[Span], gap: float = 0.0) -> list[Span]:
    """Return plain spans in time order, with those that are at most `gap` apart made one."""
    result: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if result and span.start <= result[-1].end + gap:
            result[-1] = Span(result[-1].start, max(result[-1].end, span.end))
        else:
            result.append(Span(span.start, span.end))
    return result


def lanes(spans: Sequence[Span]) -> list[int]:
    """Return a lane for each span, such that overlapping spans do not hide each other."""
    ends: list[float] = []
    chosen = [0] * len(spans)
    for index, span in sorted(enumerate(spans), key=lambda pair: pair[1].start):
        lane = next((lane for lane, end in enumerate(ends) if end <= span.start), len(ends))
        ends[lane : lane + 1] = [span.end]
        chosen[index] = lane
    return chosen


@dataclass(frozen=True)
class Box:
    """A part of the picture as displayed, in pixels from its top left corner."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Place:
    """Where something moves."""

    box: Box
    area: str  # the same in words: "top left", "centre", "whole picture"
    direction: str | None  # "left", "right", "up" or "down"; None if it gets nowhere


@dataclass(frozen=True)
class Moment(Span):
    """A span with a score from 0 to 1, and its place unless nothing moves."""

    score: float
    place: Place | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Event(Span):
    """A span with text, and its place unless nothing moves. A taught event has a score."""

    text: str
    score: float | None = None
    place: Place | None = field(default=None, compare=False)


class Detail(StrEnum):
    """What a timeline lists as its events."""

    EVENTS = "events"
    MAIN = "main"
    CHAPTERS = "chapters"


@dataclass(frozen=True)
class Timeline:
    """A summary, and the events in time order. A long video also has chapters, each over some events."""

    summary: str
    events: list[Event]
    chapters: list[Event] = field(default_factory=list)


@dataclass(frozen=True)
class Answer:
    """An answer, and the spans that it was drawn from."""

    question: str
    text: str
    evidence: list[Span]


@dataclass(frozen=True)
class VideoInfo:
    """What was measured from a video's frames. The size is as displayed."""

    duration: float
    width: int
    height: int
    fps: float
