"""A search as a report to hand on: one HTML or CSV file, and a folder of clips beside it."""

import base64
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from vqa.errors import InputError, OutputError, VideoError
from vqa.export.clips import save_clip
from vqa.export.escaping import one_line, spreadsheet_text
from vqa.export.stills import jpeg
from vqa.export.targets import safe_stem
from vqa.library.results import Gap, Hit, Search
from vqa.library.survey import REPORT_MARKER
from vqa.media import Footage, open_footage
from vqa.media.footage import shrunk
from vqa.results import Span
from vqa.runtime.clock import format_span, format_time
from vqa.runtime.files import check_writable, write_atomically
from vqa.runtime.progress import tracked

PAD = 1.0  # Seconds around each clip, so that a viewer sees it begin.
THUMBNAIL_SIDE = 320
CLIP_SIDE = 1280
_OURS = re.compile(r"\d{4,}_.*\.(mp4|jpg)")


@dataclass(frozen=True)
class _Row:
    hit: Hit
    picture: bytes = b""
    stem: str = ""  # Of its clip and its thumbnail, relative to the report. Empty if they could not be made.


def check_report(path: Path) -> None:
    """Refuse a report that could not be written, before the search that would fill it."""
    if path.suffix.lower() not in (".html", ".htm", ".csv"):
        raise InputError(f"cannot write a report to {path}: end its name in .html or .csv")
    check_writable(path)
    folder = _files_folder(path)
    if folder.exists() and not (folder / REPORT_MARKER).exists():
        raise OutputError(f"cannot write the clips to {folder}: it is not a report's; choose another name")


def save_report(search: Search, path: str | Path) -> None:
    """List the hits in time order, and all that was not searched. It replaces a report of that name."""
    path = Path(path)
    check_report(path)
    folder, gaps = _files_folder(path), list(search.gaps)
    if search.moments:
        write_atomically(folder / REPORT_MARKER, b"")
    rows = list(tracked(_rows(search, folder, gaps), "Writing the report", len(search.moments)))
    render = _csv if path.suffix.lower() == ".csv" else _html
    write_atomically(path, render(replace(search, gaps=gaps), rows))
    # An earlier report's clips must not be handed on with this one.
    wanted = {Path(row.stem).name for row in rows}
    for file in folder.glob("*"):
        if _OURS.fullmatch(file.name) and file.stem not in wanted:
            file.unlink()


def thumbnail(footage: Footage, time: float) -> bytes:
    return jpeg(footage.frame_at(time, shrunk(footage.info, THUMBNAIL_SIDE)), quality=75)


def save_hit(footage: Footage, hit: Span, path: Path) -> Path:
    return save_clip(footage, Span(hit.start - PAD, hit.end + PAD), path, shrunk(footage.info, CLIP_SIDE))


def _files_folder(path: Path) -> Path:
    return path.with_name(f"{path.stem}_{path.suffix[1:]}_files")


def _by_time(hit: Hit) -> tuple[float, Path, float]:
    """By the clock where it is known, and then by file."""
    return hit.recorded.time.timestamp() if hit.recorded else float("inf"), hit.video, hit.start


def _rows(search: Search, folder: Path, gaps: list[Gap]) -> Iterator[_Row]:
    numbered = enumerate(sorted(search.moments, key=_by_time), start=1)
    for video, hits in groupby(numbered, key=lambda pair: pair[1].video):
        footage = None
        for number, hit in hits:
            stem = f"{number:04}_{safe_stem(video.stem)}"
            try:
                footage = footage or open_footage(video)
                picture = thumbnail(footage, hit.middle)
                save_hit(footage, hit, folder / f"{stem}.mp4")
            except (VideoError, InputError) as error:
                gaps.append(Gap(video, f"no clip could be cut: {error}", Span(hit.start, hit.end)))
                yield _Row(hit)
            else:
                write_atomically(folder / f"{stem}.jpg", picture)
                yield _Row(hit, picture, f"{folder.name}/{stem}")


def _name(search: Search, video: Path) -> str:
    """The reader needs no more of the sender's disk than the folder."""
    return one_line(video.relative_to(search.folder).as_posix())


def _csv(search: Search, rows: list[_Row]) -> bytes:
    sheet = io.StringIO()
    columns = [
        "kind",
        "video",
        "start",
        "end",
        "score",
        "recorded",
        "recorded_from",
        "thumbnail",
        "clip",
        "note",
    ]
    writer = csv.DictWriter(sheet, columns)
    writer.writeheader()

    def write(kind: str, video: Path, span: Span | None, **cells: Any) -> None:
        times = {"start": f"{span.start:.3f}", "end": f"{span.end:.3f}"} if span else {}
        cells = {"kind": kind, "video": _name(search, video), **times, **cells}
        writer.writerow({column: spreadsheet_text(str(cell)) for column, cell in cells.items()})

    for row in rows:
        hit = row.hit
        clock = {"recorded": hit.recorded, "recorded_from": hit.recorded.source} if hit.recorded else {}
        files = {"thumbnail": f"{row.stem}.jpg", "clip": f"{row.stem}.mp4"} if row.stem else {}
        write("hit", hit.video, hit, score=f"{hit.score:.2f}", note=search.query, **clock, **files)
    for gap in search.gaps:
        write("not searched", gap.video, gap.span, note=gap.reason)
    for limit in search.limits():
        write("note", search.folder, None, note=limit)
    return sheet.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark.


def _html(search: Search, rows: list[_Row]) -> bytes:
    templates = Environment(
        loader=PackageLoader("vqa.library", "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    page = templates.get_template("report.html").render(
        search=search,
        rows=rows,
        folder=one_line(search.folder.resolve().name),
        made=f"{datetime.now().astimezone():%Y-%m-%d %H:%M %z}",
        name=lambda video: _name(search, video),
        base64=lambda picture: base64.b64encode(picture).decode(),
        span=lambda span: format_span(span.start, span.end),
        length=format_time(search.seconds, 0),
    )
    return page.encode(errors="replace")
