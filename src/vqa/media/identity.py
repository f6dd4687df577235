"""Know a file by its content, and notice when it changes."""

import hashlib
import os
import stat
import threading
from pathlib import Path

from vqa.errors import VideoError
from vqa.runtime.progress import tracked

_BLOCK_BYTES = 4 << 20
# Smaller files are hashed too soon for progress to be worth showing.
_TRACKED_BLOCKS = 128


class FileIdentity:
    """The file that was at `path` when this was made."""

    def __init__(self, path: Path) -> None:
        try:
            self._status = path.stat()
        except (FileNotFoundError, NotADirectoryError, ValueError) as error:
            raise VideoError(f"{path} does not exist") from error
        except OSError as error:
            raise VideoError(f"cannot read {path}: {error.strerror}") from error
        if not stat.S_ISREG(self._status.st_mode):
            kind = "a folder" if path.is_dir() else "a pipe or device"
            raise VideoError(f"{path} is {kind}, not a video file")
        if not self._status.st_size:
            raise VideoError(f"{path} is empty")
        self._path = path.absolute()
        self._digest: str | None = None
        self._lock = threading.RLock()

    def digest(self) -> str:
        """Return the SHA-256 of the whole file."""
        with self._lock:
            self.check()
            if self._digest is None:
                digest = self._hash()
                self.check()
                self._digest = digest
            return self._digest

    def check(self) -> None:
        """Raise `VideoError` if the file is no longer the same."""
        try:
            status = self._path.stat()
        except OSError as error:
            raise VideoError(f"{self._path.name} was moved or deleted after it was opened") from error
        same = _marks(status) == _marks(self._status)
        # A copy can keep the size and date. That moves the change time, but so does a new tag or owner.
        if same and status.st_ctime_ns != self._status.st_ctime_ns:
            same = self._digest is None or self._hash() == self._digest
        if not same:
            raise VideoError(f"{self._path.name} changed on disk after it was opened: open it again")
        self._status = status

    def _hash(self) -> str:
        digest = hashlib.sha256()
        blocks = range(0, self._status.st_size, _BLOCK_BYTES)
        try:
            with self._path.open("rb") as file:
                for _ in tracked(blocks, "Reading the file") if len(blocks) > _TRACKED_BLOCKS else blocks:
                    digest.update(file.read(_BLOCK_BYTES))
        except OSError as error:
            raise VideoError(f"cannot read {self._path.name}: {error.strerror}") from error
        return digest.hexdigest()


def _marks(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns
