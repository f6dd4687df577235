"""The JSON shape of each result. Times are rounded to the millisecond."""

import json
from collections.abc import Iterable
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
    return {"query": query, "moments": [span_json(m) | {"score": round(float(m.score), 4)} for m in moments]}


def timeline_json(timeline: Timeline) -> dict[str, Any]:
    shape = {"summary": timeline.summary, "events": list(map(_event_json, timeline.events))}
    return shape | ({"chapters": list(map(_event_json, timeline.chapters))} if timeline.chapters else {})


def _event_json(event: Event) -> dict[str, Any]:
    return span_json(event) | {"text": event.text}


def caption_json(caption: str) -> dict[str, Any]:
    return {"caption": caption}


def info_json(info: VideoInfo) -> dict[str, Any]:
    duration, fps = round(info.duration, 3), round(info.fps, 3)
    return {"duration": duration, "width": info.width, "height": info.height, "fps": fps}
