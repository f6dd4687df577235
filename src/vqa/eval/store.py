"""A system's predictions, saved as they come so that a killed run resumes."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from vqa.errors import InputError, OutputError
from vqa.eval.prediction import Prediction, Request
from vqa.labels.rows import blaming, json_rows
from vqa.runtime.files import write_atomically

VERSION = 1


def _file_name(system: str) -> str:
    """Keep a plain name, and make any other one safe and distinct on every file system."""
    slug = re.sub(r"[^a-z0-9]+", "-", system.lower()).strip("-")[:60]
    suffix = "" if slug == system else "-" + hashlib.sha256(system.encode()).hexdigest()[:8]
    return f"{slug}{suffix}.jsonl"


class Store:
    """A header line with the system's settings, then a line per prediction."""

    def __init__(self, folder: Path, system: str, settings: dict[str, Any]) -> None:
        self.path = folder / _file_name(system)
        try:
            self._header = json.dumps({"version": VERSION, "system": system, "settings": settings})
        except TypeError as error:
            raise InputError(f"{system}: describe() must return JSON-ready values: {error}") from error
        self._saved: dict[tuple[str, Request], Prediction] = {}
        self._started = self.path.exists()
        if self._started:
            self._load(system)

    def get(self, video: Path, digest: str, request: Request) -> Prediction | None:
        """Return what was saved, unless the video has changed since."""
        saved = self._saved.get((str(video), request))
        return saved if saved and saved.digest == digest else None

    def add(self, prediction: Prediction) -> None:
        if not self._started:
            write_atomically(self.path, self._header + "\n")
            self._started = True
        line = json.dumps(prediction.model_dump(mode="json", exclude_defaults=True))
        try:
            with self.path.open("ab") as file:
                file.write(line.encode() + b"\n")
        except OSError as error:
            raise OutputError(f"cannot write {self.path}: {error.strerror}") from error
        self._saved[prediction.video, prediction.request] = prediction

    def _load(self, system: str) -> None:
        content = self.path.read_bytes()
        if not content.endswith(b"\n"):  # The run was killed in the middle of a line.
            write_atomically(self.path, content[: content.rfind(b"\n") + 1])
        rows = json_rows(self.path)
        with blaming(self.path, "line 1"):
            self._started = len(rows) > 1
            changes = _changes(rows[0][1], json.loads(self._header)) if self._started else []
        if changes:
            raise InputError(
                f"{self.path} was made with other settings for {system} ({'; '.join(changes[:3])}); "
                "delete that file, or choose another output folder"
            )
        for place, record in rows[1:]:
            with blaming(self.path, place):
                prediction = Prediction.model_validate(record)
            self._saved[prediction.video, prediction.request] = prediction


def _changes(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    changes = []
    for name in sorted(old.keys() | new.keys()):
        before, after = old.get(name), new.get(name)
        if isinstance(before, dict) and isinstance(after, dict):
            changes += _changes(before, after)
        elif before != after:
            changes.append(f"{name} was {before!r:.60}, and is {after!r:.60}")
    return changes
