"""Write files so that a reader, or a killed run, sees the old content or the new and never a mix."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vqa.errors import OutputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `path` if the block succeeds."""
    target = _prepared(path)
    scratch = target.parent / f".{uuid.uuid4().hex[:12]}.part{path.suffix}"
    try:
        yield scratch
        if os.name == "posix":
            with suppress(OSError):  # a new file, or a disk without permissions
                shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise _refusal(path, error) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write bytes, or text as UTF-8 with its line ends untouched."""
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def check_writable(path: Path) -> None:
    """Refuse a file that could not be written, before the work that would fill it."""
    target = _prepared(path)
    try:
        tempfile.TemporaryFile(dir=target.parent).close()
        with suppress(FileNotFoundError):
            target.open("r+b").close()  # Windows refuses this while Excel has the file open
    except OSError as error:
        raise _refusal(path, error) from error


@contextmanager
def sole_writer(lock_file: Path, busy: str, advice: str = "") -> Iterator[None]:
    """Hold a lock that ends with the process, or refuse at once with the message `busy`."""
    from filelock import FileLock, Timeout  # Too slow an import for `vqa --help`.

    lock = FileLock(lock_file, blocking=False)
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise OutputError(busy) from error
    except OSError as error:
        cause = "; ".join(filter(None, [error.strerror, advice]))
        raise OutputError(f"cannot write to the folder {lock_file.parent}: {cause}") from error
    try:
        yield
    finally:
        lock.release()


def _prepared(path: Path) -> Path:
    """Return the file that `path` leads to through any links, with its folder made."""
    try:
        if path.exists() and not path.is_file():
            raise OutputError(
                f"cannot write {path}: it is {'a folder' if path.is_dir() else 'a pipe or device'}"
            )
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
    except FileExistsError as error:
        raise OutputError(f"cannot write {path}: {error.filename} is not a folder") from error
    except OSError as error:
        raise _refusal(path, error) from error
    return target


def _refusal(path: Path, error: OSError) -> OutputError:
    hint = (
        " (is it read-only, or open in another program?)"
        if isinstance(error, PermissionError) and os.path.lexists(path)
        else ""
    )
    return OutputError(f"cannot write {path}: {error.strerror or error}{hint}")
