"""Footage from a video file."""

import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import av

from vqa.errors import VideoError
from vqa.media.container import check_size, open_video
from vqa.media.cursor import Cursor
from vqa.media.damage import DamageLog
from vqa.media.decoding import Decoded
from vqa.media.footage import Footage, Frame, Size, measure
from vqa.media.identity import FileIdentity
from vqa.media.index import build_index
from vqa.media.picture import Converter, Orientation
from vqa.results import Span

# A file with no more pixels than this is decoded whole on opening, in about a tenth of a second.
_CHECKED_PIXELS = 50_000_000
# A decoder that has run this many frames past a keyframe is kept for the next call.
# Otherwise a recording with few keyframes would be decoded from its start for every stretch.
_WORTH_KEEPING = 600
# One for a dense pass, and one for the keyframes that are fetched behind it.
_KEPT_CURSORS = 2


class FileFootage(Footage):
    """Opening reads the file's packets once. Pictures are decoded when they are asked for."""

    path: Path

    def __init__(self, path: Path) -> None:
        self._identity = FileIdentity(path)
        self.name, self.path = path.name, path.absolute()
        with open_video(self.path) as (container, stream):
            pixel_shape = float(stream.sample_aspect_ratio or 1)
            self.index = build_index(container, stream, self.name)
        self._damage = DamageLog(self.name, self.index)
        self._kept: list[Cursor] = []
        self._lock = threading.Lock()

        cursor = Cursor(self.path, self.index, self._damage.slots)
        try:
            first = self._advance(cursor, 0).picture
            last_slot = self._last_playable_slot(cursor, first.width * first.height)
        finally:
            cursor.release_file()
        self.orientation = Orientation.of(first)
        size = self.orientation.turn_size((max(round(first.width * pixel_shape), 1), first.height))
        check_size(self.name, *size)
        self.times = self.index.times[: last_slot + 1]
        self.info = measure(self.times, self.index.span_of(last_slot).end, size)
        self._damage.report(self.index.missing)

    def fingerprint(self) -> str:
        return self._identity.digest()

    @property
    def damaged(self) -> bool:
        """Whether any damage has been met so far."""
        return bool(self.index.missing or self._damage.slots)

    @property
    def damage(self) -> list[Span]:
        return self._damage.told

    def check_unchanged(self) -> None:
        """Raise `VideoError` if the file is no longer the one that was opened."""
        self._identity.check()

    def _read(self, slots: list[int], size: Size) -> Generator[Frame]:
        if not slots:
            return
        converter = Converter(size, self.orientation)
        with self._cursor(slots[0]) as cursor:
            for count, slot in enumerate(slots, start=1):
                shown = self._advance(cursor, slot)
                try:
                    frame = Frame(float(self.index.times[shown.slot]), converter.pixels(shown.picture))
                except av.FFmpegError as error:
                    raise VideoError(f"{self.name} has a colour format that cannot be converted") from error
                if count < len(slots):
                    yield frame
        # Callers often stop at the last frame, so by then the file is closed and the damage told.
        yield frame

    def _last_playable_slot(self, cursor: Cursor, pixels: int) -> int:
        """Decode a short file whole, so that its damage is known from the start."""
        slots = len(self.index.times)
        if slots * pixels > _CHECKED_PIXELS:
            return slots - 1
        last = max(self._advance(cursor, slot).slot for slot in range(slots))
        return last if slots - 1 in self._damage.slots else slots - 1

    def _advance(self, cursor: Cursor, slot: int) -> Decoded:
        try:
            shown = cursor.advance(slot)
        except av.FFmpegError as error:
            raise VideoError(f"cannot read {self.name}: {error.strerror}") from error
        finally:
            self.check_unchanged()
        if shown is None:
            raise VideoError(f"{self.name} has no frame that can be decoded: it is damaged or beyond 8K")
        return shown

    @contextmanager
    def _cursor(self, slot: int) -> Iterator[Cursor]:
        """Lend the kept cursor that is closest before `slot`, or a new one."""
        with self._lock:
            behind = [cursor for cursor in self._kept if cursor.slot <= slot]
            if behind:
                cursor = max(behind, key=lambda cursor: cursor.slot)
                self._kept.remove(cursor)
            else:
                cursor = Cursor(self.path, self.index, self._damage.slots)
        try:
            yield cursor
        finally:
            cursor.release_file()
            self._damage.report()
        if cursor.frames_since_keyframe > _WORTH_KEEPING:
            with self._lock:
                self._kept = [*self._kept, cursor][-_KEPT_CURSORS:]
