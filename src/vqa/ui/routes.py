"""Files in and out. Each address is looked up among the asking visitor's own clips."""

import secrets
import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Cookie, Depends, HTTPException, Request
from fastapi.responses import FileResponse, Response
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from vqa.errors import InputError, OutputError
from vqa.export import FORMATS, SUFFIXES, save_timeline
from vqa.export.clips import save_clips
from vqa.export.escaping import one_line
from vqa.export.stills import jpeg
from vqa.export.targets import safe_stem
from vqa.labels import label_timeline, render_labels
from vqa.results import Span, Timeline
from vqa.runtime.files import write_atomically
from vqa.ui.clip import Clip
from vqa.ui.guard import COOKIE
from vqa.ui.uploads import Upload
from vqa.ui.visitors import Visitor, Visitors

_THUMBNAIL_HEIGHT = 144
_PRIVATE = {"Cache-Control": "private, no-store"}


def _visitor(request: Request, cookie: Annotated[str | None, Cookie(alias=COOKIE)] = None) -> Visitor:
    visitors: Visitors = request.app.state.visitors
    return visitors.of(cookie)


def _own_clip(clip_id: str, visitor: Annotated[Visitor, Depends(_visitor)]) -> Clip:
    if (clip := visitor.clips.get(clip_id)) is None:
        raise HTTPException(404)
    return clip


Asker = Annotated[Visitor, Depends(_visitor)]
OwnClip = Annotated[Clip, Depends(_own_clip)]
router = APIRouter(prefix="/files")


@router.put("")
async def receive(request: Request, name: str, visitor: Asker) -> str:
    """Store the body, whose length the guard has checked, and return a token for it."""
    upload = Upload.reserve(visitor.folder, one_line(name))
    try:
        with upload.path.open("wb") as file:
            async for chunk in request.stream():
                await run_in_threadpool(file.write, chunk)
    except (OSError, ClientDisconnect) as error:
        upload.discard()
        cause = error.strerror if isinstance(error, OSError) else "the upload was stopped"
        raise OutputError(f"cannot store {upload.name}: {cause}") from error
    token = secrets.token_urlsafe(12)
    visitor.uploads[token] = upload
    return token


@router.get("/marks")
def marks(visitor: Asker) -> Response:
    labels = [clip.marks.labels(Path(clip.upload.name)) for clip in visitor.marked() if clip.marks]
    return _attachment(render_labels(labels).encode(), "marks.jsonl")


@router.get("/events")
def events(visitor: Asker) -> Response:
    if visitor.lesson.taught is None:
        raise HTTPException(404)
    return _attachment(visitor.lesson.taught.to_bytes(), "taught.events")


@router.get("/{clip_id}/times")
def frame_times(clip: OwnClip) -> list[float]:
    return clip.footage.times.round(5).tolist()


@router.get("/{clip_id}/video")
def video(clip: OwnClip) -> FileResponse:
    if clip.playable is None or not clip.playable.is_file():
        raise HTTPException(404)
    kind = "webm" if clip.playable.suffix.lower() == ".webm" else "mp4"
    return FileResponse(clip.playable, media_type=f"video/{kind}", headers=_PRIVATE)


@router.get("/{clip_id}/frame")
def thumbnail(clip: OwnClip, time: float) -> Response:
    info = clip.footage.info
    size = max(round(_THUMBNAIL_HEIGHT * info.width / info.height), 1), _THUMBNAIL_HEIGHT
    picture = jpeg(clip.footage.frame_at(time, size), quality=85)
    return Response(picture, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


@router.get("/{clip_id}/clip")
def moment(clip: OwnClip, start: float, end: float) -> FileResponse:
    folder = tempfile.TemporaryDirectory(dir=clip.upload.folder, ignore_cleanup_errors=True)
    [path] = save_clips(clip.footage, [Span(start, end)], folder.name)
    times = path.name.removeprefix(safe_stem(clip.upload.path.stem))
    return _download(clip, path, times, folder)


@router.get("/{clip_id}/timeline/{format}")
def timeline(clip: OwnClip, format: str) -> FileResponse:
    if format not in (*FORMATS, "labels"):
        raise HTTPException(404)
    if clip.sheet is None:
        raise InputError(f"{clip.upload.name} has no timeline yet")
    folder = tempfile.TemporaryDirectory(dir=clip.upload.folder, ignore_cleanup_errors=True)
    path, events = Path(folder.name, "timeline"), clip.sheet.timeline()
    if format == "labels":
        write_atomically(path, render_labels([label_timeline(clip.upload.name, events)]))
    else:
        save_timeline(events, path, format)
    return _download(clip, path, SUFFIXES.get(format, ".labels.jsonl"), folder)


@router.get("/{clip_id}/spotted")
def spotted(clip: OwnClip) -> FileResponse:
    if clip.marks is None or clip.marks.results is None:
        raise HTTPException(404)
    folder = tempfile.TemporaryDirectory(dir=clip.upload.folder, ignore_cleanup_errors=True)
    path = Path(folder.name, "spotted.csv")
    save_timeline(Timeline("", clip.marks.results), path)
    return _download(clip, path, ".spotted.csv", folder)


def _attachment(content: bytes, name: str) -> Response:
    headers = _PRIVATE | {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type="application/octet-stream", headers=headers)


def _download(clip: Clip, path: Path, ending: str, folder: tempfile.TemporaryDirectory[str]) -> FileResponse:
    name = safe_stem(Path(clip.upload.name).stem) + ending
    return FileResponse(path, filename=name, headers=_PRIVATE, background=BackgroundTask(folder.cleanup))
