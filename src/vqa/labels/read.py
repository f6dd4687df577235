"""Read any supported labels file."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from vqa.errors import LabelsError
from vqa.labels.benchmarks import charades_rows, translated
from vqa.labels.locate import VideoFinder
from vqa.labels.rows import Row, blaming, json_rows, read_text
from vqa.labels.schema import LabelledVideo
from vqa.labels.spreadsheet import table_rows
from vqa.labels.write import VERSION

_VIDEO = TypeAdapter(LabelledVideo)


def read_labels(path: str | PathLike[str], videos: str | PathLike[str] | None = None) -> list[LabelledVideo]:
    """Return one entry per video, in the file's order, whether or not the video exists.

    Videos are looked for beside the file, or anywhere under the folder `videos`.
    """
    path = Path(path)
    records = list(_records(path))
    names = [str(record.get("video")).strip() for _, record in records if isinstance(record, dict)]
    finder = VideoFinder(path, None if videos is None else Path(videos), names)
    parts: dict[Path, list[tuple[str, LabelledVideo]]] = defaultdict(list)
    for place, record in records:
        with blaming(path, place):
            part = _validated(record, finder)
        parts[part.video].append((place, part))
    if not parts:
        raise LabelsError(f"{path} lists no videos")
    labelled = []
    for pieces in parts.values():
        with blaming(path, pieces[-1][0]):
            labelled.append(_merged([part for _, part in pieces]))
    return labelled


def _records(path: Path) -> Iterable[Row]:
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods", ".numbers"):
        raise LabelsError(f"{path} is a workbook; save the sheet as CSV UTF-8")
    if suffix == ".txt" and "##" in read_text(path):
        return charades_rows(path)
    if suffix in (".csv", ".tsv", ".txt"):
        return table_rows(path)
    return translated(path, json_rows(path))


def _validated(record: Any, finder: VideoFinder) -> LabelledVideo:
    if not isinstance(record, dict):
        raise ValueError('expected an object such as {"video": "a.mp4", "events": [...]}')
    if record.get("version", VERSION) != VERSION:
        raise ValueError(f"labels of version {record['version']!r} need a newer motion-vqa")
    name = record["video"]
    if not isinstance(name, str) or not (name := name.strip()):
        raise ValueError("video must name a file")
    return _VIDEO.validate_python({**record, "name": name, "video": finder.find(name)})


def _merged(parts: list[LabelledVideo]) -> LabelledVideo:
    """Join the rows of one video."""
    if len(parts) == 1:
        return parts[0]
    groups = sorted({part.group for part in parts if part.group})
    if len(groups) > 1:
        raise ValueError(f"{parts[0].name} is in two groups, {groups[0]!r} and {groups[1]!r}")
    return replace(
        parts[0],
        group=groups[0] if groups else None,
        complete=any(part.complete for part in parts),
        reviewed=[span for part in parts for span in part.reviewed],
        events=list(dict.fromkeys(event for part in parts for event in part.events)),
        absent=list(dict.fromkeys(query for part in parts for query in part.absent)),
        questions=[question for part in parts for question in part.questions],
        captions=[caption for part in parts for caption in part.captions],
    )
