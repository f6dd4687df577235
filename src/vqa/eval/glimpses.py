"""What scoring and the report need of each video, kept so that re-scoring decodes nothing."""

import base64
import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from vqa.errors import VideoError
from vqa.export.stills import jpeg
from vqa.media import open_footage
from vqa.media.footage import shrunk
from vqa.results import VideoInfo
from vqa.runtime.files import write_atomically

THUMBNAILS = 8
THUMBNAIL_SIDE = 160
_SAMPLE_BYTES = 1 << 16


def quick_digest(video: Path) -> str:
    """Notice a replaced video from its size and three samples, without reading all of it."""
    try:
        size = video.stat().st_size
        digest = hashlib.sha256(str(size).encode())
        with video.open("rb") as file:
            for offset in (0, size // 2, max(0, size - _SAMPLE_BYTES)):
                file.seek(offset)
                digest.update(file.read(_SAMPLE_BYTES))
    except OSError as error:
        raise VideoError(f"cannot read {video}: {error.strerror}") from error
    return digest.hexdigest()[:16]


class Glimpses:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def info(self, video: Path) -> VideoInfo:
        return VideoInfo(**self._remembered(video, "info", lambda: asdict(open_footage(video).info)))

    def thumbnails(self, video: Path, duration: float) -> list[str]:
        """Return Base64 JPEGs from the middles of equal parts of `duration`, or none without the video."""
        try:
            return self._remembered(video, f"film-{duration:.3f}", lambda: _thumbnails(video, duration))
        except VideoError:
            return []

    def _remembered(self, video: Path, kind: str, compute: Callable[[], Any]) -> Any:
        path = self._folder / f"{quick_digest(video)}-{kind}.v1.json"
        with suppress(OSError, ValueError):
            return json.loads(path.read_bytes())
        value = compute()
        write_atomically(path, json.dumps(value))
        return value


def _thumbnails(video: Path, duration: float) -> list[str]:
    footage = open_footage(video)
    info = footage.info
    times = [min((index + 0.5) * duration / THUMBNAILS, info.duration) for index in range(THUMBNAILS)]
    frames = footage.frames_at(times, shrunk(info, THUMBNAIL_SIDE))
    return [base64.b64encode(jpeg(frame, quality=70)).decode() for frame in frames]
