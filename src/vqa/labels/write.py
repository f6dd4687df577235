"""Write labels as JSON Lines."""

import json
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from pydantic import TypeAdapter

from vqa.labels.rows import blaming
from vqa.labels.schema import LabelledEvent, LabelledVideo
from vqa.results import Timeline
from vqa.runtime.files import write_atomically

VERSION = 1


def label_timeline(video: str | PathLike[str], timeline: Timeline, complete: bool = False) -> LabelledVideo:
    """Turn a corrected timeline into labels. `complete` says that it leaves no event out."""
    events = []
    for number, event in enumerate(timeline.events, start=1):
        with blaming(Path(video), f"event {number}"):
            events.append(LabelledEvent(event.start, event.end, event.text))
    return LabelledVideo(Path(video), complete=complete, events=events)


def render_labels(videos: Iterable[LabelledVideo], folder: Path | None = None) -> str:
    """Return JSON Lines. Videos inside `folder` are named relative to it, and others as they stand."""
    adapter = TypeAdapter(LabelledVideo)
    lines = []
    for labelled in videos:
        record = adapter.dump_python(labelled, mode="json", exclude_defaults=True, exclude={"name"})
        video = labelled.video
        if folder is not None:
            video, inside = video.resolve(), folder.resolve()
            video = video.relative_to(inside) if video.is_relative_to(inside) else video
        record.update(video=video.as_posix(), version=VERSION)
        if labelled.reviewed:
            record["reviewed"] = [[span.start, span.end] for span in labelled.reviewed]
        lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    return "".join(lines)


def write_labels(videos: Iterable[LabelledVideo], path: str | PathLike[str]) -> None:
    """Write a file that `read_labels` reads back the same."""
    write_atomically(Path(path), render_labels(videos, Path(path).parent))
