"""What was measured: one file per group."""

from pathlib import Path

from pydantic import BaseModel

from vqa.runtime.files import write_atomically


class Timing(BaseModel):
    name: str
    video: str = ""
    cache: str = ""  # The feature cache at the start: cold, partial or warm.
    seconds: float = 0.0
    plays: float | None = None  # The video's duration.
    peak: int | None = None  # Bytes, where the work had a process to itself.
    question: str | None = None
    text: str | None = None
    facts: dict[str, float] = {}


class Record(BaseModel):
    group: str
    started: str
    seconds: float = 0.0
    peak: int = 0
    finished: bool = False
    timings: list[Timing] = []

    def save(self, folder: Path) -> None:
        write_atomically(_path(folder, self.group), self.model_dump_json(indent=1))

    def timing(self, name: str, video: str | None = None) -> Timing | None:
        return next((one for one in self.timings if one.name == name and video in (None, one.video)), None)


def read_record(folder: Path, group: str) -> Record | None:
    path = _path(folder, group)
    return Record.model_validate_json(path.read_bytes()) if path.exists() else None


def _path(folder: Path, group: str) -> Path:
    return folder / "groups" / f"{group}.json"
