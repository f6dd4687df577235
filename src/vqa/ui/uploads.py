"""A file that a visitor sent, or that stands in for one."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from vqa.errors import InputError, VqaError
from vqa.export.targets import safe_stem

UPLOAD_LIMIT = 8 * 10**9  # Bytes: over an hour of a phone's 1080p.


@dataclass(frozen=True)
class Upload:
    """`name` is what the visitor calls it. `folder` is ours to fill and delete; `path` may lie elsewhere."""

    name: str
    path: Path
    folder: Path

    @classmethod
    def reserve(cls, parent: Path, name: str, in_place: Path | None = None) -> Upload:
        parent.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=parent))
        suffix = re.search(r"\.[A-Za-z0-9]{1,8}\Z|\Z", name)
        # The prefix keeps clear of our own files there, and of Windows' device names.
        stored = f"sent-{safe_stem(Path(name).stem)}{suffix[0] if suffix else ''}"
        return cls(name, in_place or folder / stored, folder)

    @contextmanager
    def by_name(self) -> Iterator[None]:
        """Let a refusal speak of the visitor's file, and not of our copy."""
        try:
            yield
        except VqaError as error:
            message = str(error).replace(str(self.path), self.path.name)
            raise InputError(message.replace(self.path.name, self.name)) from error

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
