"""Keep a visitor's corrected timelines. They cannot be made again, so they stay out of the cache."""

import os
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import BaseModel, ValidationError

from vqa.errors import LabelsError
from vqa.results import Event, Timeline
from vqa.runtime.files import write_atomically


def corrections_dir() -> Path:
    chosen = os.environ.get("VQA_DATA_DIR")
    data = Path(chosen).expanduser() if chosen else platformdirs.user_data_path("motion-vqa", appauthor=False)
    return data / "corrections"


class _Stored(BaseModel):
    version: Literal[1]
    video: str  # Only so that a person can tell the files apart.
    summary: str
    events: list[Event]


def load_corrections(path: Path) -> Timeline | None:
    try:
        stored = _Stored.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise LabelsError(f"cannot read the corrections in {path}: {error.strerror}") from error
    except ValidationError as error:
        raise LabelsError(
            f"the corrections in {path} are damaged, or need a newer motion-vqa: move that file to start anew"
        ) from error
    return Timeline(stored.summary, stored.events)


def save_corrections(path: Path, video: str, timeline: Timeline) -> None:
    stored = _Stored(version=1, video=video, summary=timeline.summary, events=timeline.events)
    write_atomically(path, stored.model_dump_json(indent=1, exclude_defaults=True))
