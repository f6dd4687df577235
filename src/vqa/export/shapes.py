"""The JSON shape of each result. Times are rounded to the millisecond."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from vqa.results import Answer, Event, Moment, Span, Timeline, VideoInfo


def json_text(shape: dict[str, Any]) -> str:
    """Return one line of ASCII, which reads the same through any console or pipe."""
    return json.dumps(shape, allow_nan=False)


def span_json(span: Span) -> dict[str, Any]:
    return {"start": round(float(span.start), 3), "end": round(float(span.end), 3)}


def answer_json(answer: Answer) -> dict[str, Any]:
    evidence = [span_json(span) for span in answer.evidence]
    return {"question": answer.question, "answer": answer.text, "evidence": evidence}


def moments_json(query: str, moments: Iterable[Moment]) -> dict[str, Any]:
    return {"query": query, "moments": [span_json(moment) | _findings(moment) for moment in moments]}


def timeline_json(timeline: Timeline) -> dict[str, Any]:
    shape = {"summary": timeline.summary, "events": list(map(_event_json, timeline.events))}
    return shape | ({"chapters": list(map(_event_json, timeline.chapters))} if timeline.chapters else {})


def spotted_json(events: Sequence[Event], labels: Iterable[str]) -> dict[str, Any]:
    return {"events": [_event_json(event) for event in events], "counts": label_counts(events, labels)}


def label_counts(events: Iterable[Event], labels: Iterable[str]) -> dict[str, int]:
    counts = Counter(event.text for event in events)
    return {label: counts[label] for label in labels}


def _event_json(event: Event) -> dict[str, Any]:
    return span_json(event) | {"text": event.text} | _findings(event)


def _findings(found: Event | Moment) -> dict[str, Any]:
    shape: dict[str, Any] = {} if found.score is None else {"score": round(float(found.score), 4)}
    return shape | ({"place": asdict(found.place)} if found.place else {})


def caption_json(caption: str) -> dict[str, Any]:
    return {"caption": caption}


def info_json(info: VideoInfo) -> dict[str, Any]:
    duration, fps = round(info.duration, 3), round(info.fps, 3)
    return {"duration": duration, "width": info.width, "height": info.height, "fps": fps}
