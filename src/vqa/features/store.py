"""The feature cache on disk: small checked entries, the least recently used dropped first."""

import hashlib
import math
import os
import warnings
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vqa.errors import InputError, OutputError, VqaWarning
from vqa.runtime.files import write_atomically
from vqa.runtime.folders import cache_dir

VERSION = 1  # Raise it with any change to what `VideoFeatures` computes, so that old entries are not used.

DEFAULT_LIMIT_GB = 5.0  # About 20 hours of busy video.
_SUFFIX = ".vqa-features"
_PIN = ".vqa-pin"
_PACKED = b"vqa2"  # Leads an entry of the second format. The first had no mark, and was not packed.


def video_key(fingerprint: str) -> str:
    """Return the name under which the cache knows a video."""
    return f"{VERSION} {fingerprint}"


@dataclass(frozen=True)
class Usage:
    """`videos` and `bytes` count what the cap applies to. Indexed folders come on top."""

    folder: Path
    videos: int
    bytes: int
    limit_bytes: int
    indexed_bytes: int


class FeatureStore:
    """An entry is whole and right, or counts as absent: so processes need no lock between them.

    A store with an `owner` pins each video that it touches, which puts it beyond the cap and `clear`.
    """

    def __init__(self, owner: str | None = None) -> None:
        self._folder = cache_dir() / "features"
        self._limit = _limit_bytes()
        self._owner = owner
        self._pinned: set[str] = set()
        self._written_since_trim = math.inf
        self._warned = False

    def read(self, video: str, key: str) -> bytes | None:
        self.pin(video)
        path = self._path(video, key)
        try:
            entry = path.read_bytes()
        except OSError:
            return None
        packed, entry = entry.startswith(_PACKED), entry.removeprefix(_PACKED)
        if entry[:32] != _seal(video, key, entry[32:]):
            return None
        with suppress(OSError):
            os.utime(path)
        return _unpack(entry[32:]) if packed else entry[32:]

    def write(self, video: str, key: str, content: bytes) -> None:
        self.pin(video)
        packed = _pack(content)
        try:
            write_atomically(self._path(video, key), _PACKED + _seal(video, key, packed) + packed)
        except OutputError:
            if self._owner:
                raise
            if not self._warned:
                message = f"cannot write to {self._folder}, so features are not kept; VQA_CACHE_DIR moves it"
                warnings.warn(message, VqaWarning, stacklevel=2)
            self._warned = True
            return
        # Trimming lists every entry, so it leaves some room and waits until that is used.
        room = self._limit // 20
        self._written_since_trim += len(packed)
        if self._written_since_trim > room and not self._owner:
            self._written_since_trim = 0
            self._trim(self._limit - room)

    def pin(self, video: str) -> None:
        if self._owner and video not in self._pinned:
            write_atomically(self._folder / _short(video) / (self._owner + _PIN), b"")
            self._pinned.add(video)

    def unpin(self, keep: Iterable[str] = ()) -> list[Path]:
        """Leave the owner's other videos to the cap again, and return their folders."""
        kept = set(map(_short, keep))
        pins = [pin for pin in self._folder.glob(f"*/{self._owner}{_PIN}") if pin.parent.name not in kept]
        for pin in pins:
            pin.unlink(missing_ok=True)
        self._pinned.clear()
        return [pin.parent for pin in pins]

    def drop(self) -> None:
        """Delete the features of the owner's videos, but for those that another owner has pinned."""
        for _, _, path in _entries(set(self.unpin()) - self._pinned_folders()):
            _delete(path)

    def usage(self) -> Usage:
        entries = self._loose_entries()
        videos = len({path.parent for _, _, path in entries})
        loose, pinned = (
            sum(size for _, size, _ in some) for some in (entries, _entries(self._pinned_folders()))
        )
        return Usage(self._folder, videos, loose, self._limit, pinned)

    def clear(self) -> None:
        self._trim(-1)

    def _path(self, video: str, key: str) -> Path:
        return self._folder / _short(video) / (_short(key) + _SUFFIX)

    def _pinned_folders(self) -> set[Path]:
        return {pin.parent for pin in self._folder.glob(f"*/*{_PIN}")}

    def _loose_entries(self) -> list[tuple[int, int, Path]]:
        return _entries(set(self._folder.glob("*")) - self._pinned_folders())

    def _trim(self, keep_bytes: int) -> None:
        kept = 0
        for _, size, path in sorted(self._loose_entries(), reverse=True):
            kept += size
            if kept > keep_bytes:
                _delete(path)


def _entries(folders: Iterable[Path]) -> list[tuple[int, int, Path]]:
    """Return the time of last use, size and path of our own files, and no others."""
    entries = []
    for folder in folders:
        for path in folder.glob(f"*{_SUFFIX}"):
            with suppress(OSError):
                status = path.stat()
                entries.append((status.st_mtime_ns, status.st_size, path))
    return entries


def _delete(entry: Path) -> None:
    with suppress(OSError):
        entry.unlink()
        entry.parent.rmdir()


def _limit_bytes() -> int:
    typed = os.environ.get("VQA_CACHE_GB") or DEFAULT_LIMIT_GB
    with suppress(ValueError, OverflowError):
        if float(typed) >= 0:
            return int(float(typed) * 1e9)
    raise InputError(f"VQA_CACHE_GB is {typed!r}; give a number of gigabytes, such as 5")


def _pack(content: bytes) -> bytes:
    """Every other byte of a keyframe is an exponent. Put together, those shrink it by a third."""
    packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    return packer.compress(content[::2] + content[1::2]) + packer.flush()


def _unpack(packed: bytes) -> bytes:
    planes = zlib.decompress(packed)
    content, evens = bytearray(len(planes)), (len(planes) + 1) // 2
    content[::2], content[1::2] = planes[:evens], planes[evens:]
    return bytes(content)


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _seal(video: str, key: str, content: bytes) -> bytes:
    return hashlib.sha256(f"{video}\0{key}\0".encode() + content).digest()
