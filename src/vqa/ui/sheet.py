"""The timeline as a table that the user corrects. Every change is saved before it shows."""

import secrets
import threading
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from weakref import WeakValueDictionary

from vqa.errors import InputError
from vqa.export.escaping import one_line
from vqa.media import Footage
from vqa.results import Event, Timeline
from vqa.runtime.clock import format_time, parse_time
from vqa.ui.corrections import load_corrections, save_corrections

LONGEST_TEXT = 1000
NEW_ROW_SECONDS = 2.0
NEW_ROW_TEXT = "new event"


def cell_time(seconds: float) -> str:
    return format_time(seconds, 2)


class Sheet:
    """Rows keep their place while they are edited, so that none jumps from under the cursor."""

    def __init__(self, path: Path, video: str, duration: float) -> None:
        self._path, self._video, self._duration = path, video, duration
        self._lock = threading.Lock()
        stored = load_corrections(path)
        self.corrected = self.written = stored is not None
        self.summary = stored.summary if stored else ""
        self.rows = _numbered(stored.events if stored else [])

    def timeline(self) -> Timeline:
        return _in_order(self.summary, self.rows)

    def replace(self, timeline: Timeline) -> None:
        """Start again from what the model wrote."""
        with self._lock:
            self._path.unlink(missing_ok=True)
            self.summary, self.rows = timeline.summary, _numbered(timeline.events)
            self.corrected, self.written = False, True

    def edit(self, row: str, start: str, end: str, text: str) -> None:
        with self._lock:
            if (old := self.rows.get(row)) is None:
                raise InputError("that row is no longer in the timeline")
            event = Event(self._time(start, old.start), self._time(end, old.end), checked_text(text))
            if (event.start, event.end) == (old.start, old.end):
                event = replace(event, place=old.place)
            if event.end < event.start:
                raise InputError(f"the end, {cell_time(event.end)}, is before the start")
            if not event.text:
                raise InputError("an event needs some text")
            self._keep(self.summary, self.rows | {row: event})

    def edit_summary(self, text: str) -> None:
        with self._lock:
            self._keep(checked_text(text), self.rows)

    def add(self, time: float) -> None:
        start = round(min(max(0.0, time), self._duration), 2)
        event = Event(min(start, self._duration), min(start + NEW_ROW_SECONDS, self._duration), NEW_ROW_TEXT)
        with self._lock:
            rows = self.rows | _numbered([event])
            self._keep(self.summary, dict(sorted(rows.items(), key=lambda row: row[1].start)))

    def delete(self, row: str) -> None:
        with self._lock:
            self._keep(self.summary, {key: event for key, event in self.rows.items() if key != row})

    def _time(self, typed: str, old: float) -> float:
        if typed == cell_time(old):
            return old  # An untouched cell keeps the digits that it does not show.
        time = parse_time(typed)
        if time > round(self._duration, 1) and time > self._duration:
            raise InputError(f"{typed} is after the video's end, {cell_time(self._duration)}")
        return min(time, self._duration)

    def _keep(self, summary: str, rows: dict[str, Event]) -> None:
        save_corrections(self._path, self._video, _in_order(summary, rows))
        self.summary, self.rows, self.corrected, self.written = summary, rows, True, True


class Sheets:
    """One visitor's. Two tabs that show one video share its sheet, so neither saves over the other."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open: WeakValueDictionary[Path, Sheet] = WeakValueDictionary()

    def open(self, footage: Footage, name: str) -> Sheet:
        path = self._folder / f"{footage.fingerprint()}.json"
        return self._open.get(path) or self._open.setdefault(path, Sheet(path, name, footage.info.duration))


def _numbered(events: Iterable[Event]) -> dict[str, Event]:
    return {secrets.token_hex(6): event for event in events}


def _in_order(summary: str, rows: dict[str, Event]) -> Timeline:
    return Timeline(summary, sorted(rows.values(), key=lambda event: (event.start, event.end)))


def checked_text(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"the text has {len(text)} characters; the limit is {LONGEST_TEXT}")
    return one_line(text)
