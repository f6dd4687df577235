"""The plain, frozen data that all rooms share. Times are seconds from the start of playback."""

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

    def overlap(self, other: "Span") -> float:
        """Return the seconds that both spans cover."""
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))


@dataclass(frozen=True)
class Moment(Span):
    """A span with a score from 0 to 1."""

    score: float


@dataclass(frozen=True)
class Event(Span):
    """A span with text."""

    text: str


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
