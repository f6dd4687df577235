"""Write a timeline in each of the formats that people take it to."""

import csv
import io
from bisect import bisect
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path

from vqa.errors import InputError
from vqa.export.escaping import markdown_text, one_line, spreadsheet_text, subrip_text, webvtt_text
from vqa.export.shapes import json_text, timeline_json
from vqa.results import Event, Moment, Span, Timeline
from vqa.runtime.clock import format_time, split_time
from vqa.runtime.files import write_atomically

# Some events are a single instant, and players skip a cue of no length.
_INSTANT_CUE = 0.5
_BRIEF = 0.25  # Seconds: tenths would say little about a shorter span.
_COLUMNS = ("start", "end", "text", "place", "direction", "x", "y", "width", "height", "score")


def span_text(span: Span) -> str:
    """Write `0:03.0 - 0:04.5`, or an instant finely enough to name its frame: `0:03.033`."""
    return " - ".join(_edges(span)[: 2 if span.duration else 1])


def findings_text(found: Event | Moment) -> str:
    """Write the score and the place, of those that are known."""
    parts = [] if found.score is None else [f"score {found.score:.2f}"]
    if place := found.place:
        parts.append(place.area + (f", moving {place.direction}" if place.direction else ""))
    return "  ".join(parts)


def _edges(span: Span) -> list[str]:
    return [format_time(time, 1 if span.duration >= _BRIEF else 3) for time in (span.start, span.end)]


def _text(timeline: Timeline) -> str:
    def row(event: Event) -> str:
        findings = "" if event.score is None else f"  ({findings_text(event)})"
        return f"{span_text(event)}  {one_line(event.text)}{findings}"

    parts = [
        "\n  ".join(map(row, [chapter, *events])) if chapter else "\n".join(map(row, events))
        for chapter, events in _by_chapter(timeline)
    ]
    return _paragraphs([one_line(timeline.summary), *parts])


def _json(timeline: Timeline) -> str:
    return json_text(timeline_json(timeline)) + "\n"


def _markdown(timeline: Timeline) -> str:
    parts = [markdown_text(timeline.summary)]
    for chapter, events in _by_chapter(timeline):
        if chapter:
            parts.append(f"## {format_time(chapter.start, 0)} {markdown_text(chapter.text)}")
        rows = [f"| {' | '.join(_edges(e))} | {markdown_text(e.text)} |" for e in events]
        parts.append("\n".join(["| Start | End | Event |", "|---|---|---|", *rows]) if rows else "")
    return _paragraphs(parts)


def _by_chapter(timeline: Timeline) -> list[tuple[Event | None, list[Event]]]:
    """Return each chapter with the events that start in it. With one level, all are in one part."""
    if timeline.chapters in ([], timeline.events):
        return [(None, timeline.events)]
    starts = [chapter.start for chapter in timeline.chapters[1:]]
    return [
        (chapter, [event for event in timeline.events if bisect(starts, event.start) == place])
        for place, chapter in enumerate(timeline.chapters)
    ]


def _csv(timeline: Timeline) -> str:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    measured = any(event.place or event.score is not None for event in timeline.events)
    columns = len(_COLUMNS) if measured else 3
    writer.writerows(row[:columns] for row in [_COLUMNS, *map(_row, timeline.events)])
    return sheet.getvalue()


def _row(event: Event) -> tuple[object, ...]:
    place = event.place
    where = (place.area, place.direction, *astuple(place.box)) if place else (None,) * 6
    score = None if event.score is None else f"{event.score:.3f}"
    return f"{event.start:.3f}", f"{event.end:.3f}", spreadsheet_text(event.text), *where, score


def _subrip(timeline: Timeline) -> str:
    cues = enumerate(_cues(timeline, ",", subrip_text), start=1)
    return "".join(f"{number}\n{cue}\n\n" for number, cue in cues)


def _webvtt(timeline: Timeline) -> str:
    return _paragraphs(["WEBVTT", *_cues(timeline, ".", webvtt_text)])


def _chapters(timeline: Timeline) -> str:
    """YouTube wants whole seconds that ascend from 0:00, so events of one second share a line."""
    titles: dict[int, list[str]] = {0: []}
    for event in timeline.chapters or timeline.events:
        if title := subrip_text(event.text):  # a description takes no angle brackets either
            titles.setdefault(int(event.start), []).append(title)
    return "".join(f"{format_time(at, 0)} {' / '.join(titles[at]) or 'Start'}\n" for at in sorted(titles))


def _cues(timeline: Timeline, point: str, escape: Callable[[str], str]) -> list[str]:
    return [f"{_cue_times(e, point)}\n{text}" for e in timeline.events if (text := escape(e.text))]


def _cue_times(event: Event, point: str) -> str:
    end = event.end if event.duration >= 0.001 else event.start + _INSTANT_CUE
    fields = [split_time(time, 3) for time in (event.start, end)]
    return " --> ".join(f"{h:02}:{m:02}:{s:02}{point}{ms:03}" for h, m, s, ms in fields)


def _paragraphs(paragraphs: list[str]) -> str:
    return "\n\n".join(filter(None, paragraphs)) + "\n"


_RENDERERS = {
    "text": _text,
    "json": _json,
    "md": _markdown,
    "csv": _csv,
    "srt": _subrip,
    "vtt": _webvtt,
    "chapters": _chapters,
}
FORMATS = tuple(_RENDERERS)
SUFFIXES = {name: f".{name}" for name in FORMATS} | {"text": ".txt", "chapters": ".chapters.txt"}


def format_for(path: Path | str) -> str:
    """Return the format that a file's extension stands for."""
    name = Path(path).name.lower()
    if name.endswith((".chapters", SUFFIXES["chapters"])):
        return "chapters"
    for format, suffix in SUFFIXES.items():
        if name.endswith(suffix):
            return format
    known = ", ".join(SUFFIXES.values())
    raise InputError(f"cannot tell a format from the name {path}: end it in one of {known}, or name a format")


def render_timeline(timeline: Timeline, format: str = "text") -> str:
    if format not in _RENDERERS:
        raise InputError(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    return _RENDERERS[format](timeline)


def save_timeline(timeline: Timeline, path: Path | str, format: str | None = None) -> None:
    """Write a timeline as UTF-8, in the named format or else the one for the path's extension."""
    format = format or format_for(path)
    # Excel reads a CSV as UTF-8 only if it starts with a byte order mark.
    encoding = "utf-8-sig" if format == "csv" else "utf-8"
    write_atomically(Path(path), render_timeline(timeline, format).encode(encoding))
