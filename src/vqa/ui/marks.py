"""The events that a visitor marks in one video, and their verdicts on those that were spotted."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vqa.errors import InputError
from vqa.export.targets import safe_stem
from vqa.labels import LabelledVideo, label_timeline, read_labels, write_labels
from vqa.media import Footage
from vqa.results import Event, Span, Timeline
from vqa.ui.sheet import checked_text

NEAR = 0.15  # Seconds within which two events of one name are the same.


class Marks:
    """They are kept as a labels file, and every change is saved before it shows.

    `results` holds all that was last spotted. A row with a score is a result that awaits its verdict.
    """

    def __init__(self, path: Path, footage: Footage, name: str) -> None:
        self._path, self._footage, self._name = path, footage, name
        self._lock = threading.Lock()
        [stored] = read_labels(path) if path.exists() else [LabelledVideo(path)]
        self.events = [Event(event.start, event.end, event.label) for event in stored.events]
        self.reviewed = stored.reviewed
        self.results: list[Event] | None = None
        self._waiting: list[Event] = []

    @property
    def empty(self) -> bool:
        return not self.events and not self.reviewed

    @property
    def rows(self) -> dict[str, Event]:
        in_order = sorted([*self.events, *self._waiting], key=lambda event: event.start)
        return {f"{event.start!r} {event.end!r} {event.text}": event for event in in_order}

    def labels(self, video: Path) -> LabelledVideo:
        return _labels(video, self.events, self.reviewed)

    def add(self, name: str, one: float, other: float) -> None:
        """Mark from the frame at one time to that at the other, which may be the same."""
        start, end = sorted(map(self._frame_time, (one, other)))
        with self._lock:
            self._put(Event(start, end, _named(name)))

    def keep(self, row: str, name: str | None = None) -> None:
        with self._lock:
            old = self._row(row)
            self._put(Event(old.start, old.end, old.text if name is None else _named(name)), old)

    def move(self, row: str, time: float) -> None:
        """Move a point, or the nearer edge of a span, to the frame at `time`."""
        with self._lock:
            old, time = self._row(row), self._frame_time(time)
            start = time if time <= old.middle or not old.duration else old.start
            end = time if time > old.middle or not old.duration else old.end
            self._put(Event(start, end, old.text), old)

    def drop(self, row: str) -> None:
        """A dropped result becomes an example of what the event is not."""
        with self._lock:
            old = self._row(row)
            wrong = [] if old.score is None else [old.at_least(2 * NEAR, self._whole)]
            self._save([event for event in self.events if event != old], [*self.reviewed, *wrong])
            self._waiting = [event for event in self._waiting if event != old]

    def confirm(self, time: float) -> None:
        """Keep every result up to `time`, and note that nothing else happens until then."""
        checked = Span(0, min(max(time, 0), self._whole.end))
        with self._lock:
            kept = [Event(e.start, e.end, e.text) for e in self._waiting if e.middle <= checked.end]
            later = [span for span in self.reviewed if span.end > checked.end]
            self._save([*self.events, *kept], [checked, *later] if checked.duration else later)
            self._waiting = [event for event in self._waiting if event.middle > checked.end]

    def clear(self) -> None:
        with self._lock:
            self._path.unlink(missing_ok=True)
            self.events, self.reviewed, self.results, self._waiting = [], [], None, []

    def offer(self, results: list[Event]) -> None:
        with self._lock:
            self.results, known = results, LabelledVideo(self._path, reviewed=self.reviewed)
            self._waiting = [
                result
                for result in results
                if not any(_same(result, event) for event in self.events) and not known.is_reviewed(result)
            ]

    @property
    def _whole(self) -> Span:
        return Span(0, self._footage.info.duration)

    def _row(self, row: str) -> Event:
        if (event := self.rows.get(row)) is None:
            raise InputError("that row has changed meanwhile")
        return event

    def _put(self, event: Event, old: Event | None = None) -> None:
        self._save([*(each for each in self.events if each not in (old, event)), event], self.reviewed)
        self._waiting = [each for each in self._waiting if each != old and not _same(each, event)]

    def _save(self, events: list[Event], reviewed: list[Span]) -> None:
        write_labels([_labels(self._path.with_name(safe_stem(self._name)), events, reviewed)], self._path)
        self.events, self.reviewed = events, reviewed

    def _frame_time(self, time: float) -> float:
        return float(
            self._footage.times[self._footage.slots_during(min(time, self._footage.times[-1]), None)[0]]
        )


def _labels(video: Path, events: Sequence[Event], reviewed: list[Span]) -> LabelledVideo:
    in_order = sorted(events, key=lambda event: event.start)
    return replace(label_timeline(video, Timeline("", in_order)), reviewed=reviewed)


def _same(one: Event, other: Event) -> bool:
    reach = max(NEAR, one.duration / 2, other.duration / 2)
    return one.text == other.text and abs(one.middle - other.middle) <= reach


def _named(name: str) -> str:
    if not (text := " ".join(checked_text(name).split())):
        raise InputError("type the event's name first")
    return text
