"""Encode one video for a library: the same function here and on a cluster's workers."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from vqa.api import Model
from vqa.errors import DamagedVideoWarning, VideoError
from vqa.export.escaping import one_line
from vqa.features.store import FeatureStore
from vqa.library.catalog import Marks, Record
from vqa.library.recording import from_metadata
from vqa.media.file import FileFootage
from vqa.tasks import sketch


@dataclass(frozen=True)
class Encoding:
    """`entries` are the features, by video and key, of one that was made on another machine."""

    record: Record
    sketch: bytes
    entries: dict[tuple[str, str], bytes] = field(default_factory=dict)


def encode_video(model: Model, path: Path, store: FeatureStore) -> Encoding:
    """Compute every feature that `store` lacks."""
    hybrid = model.hybrid
    try:
        marks = Marks.of(path)
    except OSError as error:
        raise VideoError(f"cannot read {path.name}: {error.strerror}") from error
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DamagedVideoWarning)  # The record says where.
        footage = FileFootage(path)
        whole = sketch.encode(hybrid, hybrid.features(footage, store), f"Encoding {one_line(path.name)}")
    record = Record(
        marks,
        fingerprint=footage.fingerprint(),
        model=sketch.model_name(hybrid),
        duration=footage.info.duration,
        recorded=from_metadata(path),
        damage=tuple(footage.damage),
    )
    return Encoding(record, whole.to_bytes())


@dataclass
class RemoteEncoder:
    """Sends the features back, so that a cluster needs no shared cache."""

    load: Callable[[], Model]

    @cached_property
    def _model(self) -> Model:
        return self.load()

    def __call__(self, path: Path) -> Encoding:
        store = _Copying()
        encoding = encode_video(self._model, path, store)
        return Encoding(encoding.record, encoding.sketch, store.entries)


class _Copying(FeatureStore):
    """The worker's own cache, from which a retry resumes, with a copy of all that passes."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: dict[tuple[str, str], bytes] = {}

    def read(self, video: str, key: str) -> bytes | None:
        if content := self.entries.get((video, key)) or super().read(video, key):
            self.entries[video, key] = content
        return content

    def write(self, video: str, key: str, content: bytes) -> None:
        super().write(video, key, content)
        self.entries[video, key] = content
