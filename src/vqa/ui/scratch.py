"""A private folder for one run's uploads."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from vqa.errors import OutputError
from vqa.runtime.folders import cache_dir

_LOCK = "in-use.lock"


class Scratch:
    """It lies in the cache, since the system's temporary folder is often held in memory."""

    def __init__(self) -> None:
        parent = cache_dir() / "page"
        try:
            parent.mkdir(parents=True, exist_ok=True)
            with FileLock(parent / _LOCK):
                _delete_abandoned(parent)
                self.path = Path(tempfile.mkdtemp(prefix="run-", dir=parent)).resolve()
                self._lock = FileLock(self.path / _LOCK, thread_local=False)
                self._lock.acquire()
        except OSError as error:
            raise OutputError(
                f"cannot keep uploads in {parent}: {error.strerror}; set VQA_CACHE_DIR"
            ) from error

    def delete(self) -> None:
        self._lock.release()
        shutil.rmtree(self.path, ignore_errors=True)


def _delete_abandoned(parent: Path) -> None:
    """A run that was killed leaves its folder behind, but not its lock."""
    for folder in parent.glob("run-*"):
        with suppress(OSError):  # A held lock raises TimeoutError.
            with FileLock(folder / _LOCK, timeout=0):
                pass
            shutil.rmtree(folder)
