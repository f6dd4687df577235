"""Taught events: `find` knows their names, and the timeline holds nothing else."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vqa.eval.system import Found
from vqa.eval.systems.hybrid import Hybrid
from vqa.events.names import label_named
from vqa.events.taught import FOUND, Taught, load_events
from vqa.results import Moment, Timeline

if TYPE_CHECKING:
    from vqa.api import Video


@dataclass
class SpotViewer:
    video: Video
    labels: list[str]
    min_score: float

    def find(self, query: str) -> Found:
        if label_named(query, self.labels) is None:
            return Found([Moment(0.0, self.video.info.duration, 0.0)], [])
        curve = self.video.score(query)
        return Found(ranked=curve.moments(0), accepted=curve.moments(self.min_score))

    def summarize(self) -> Timeline:
        return Timeline("", self.video.spot(min_score=self.min_score))


class Spot(Hybrid):
    events: str

    @cached_property
    def _taught(self) -> Taught:
        return load_events(self.events)

    @property
    def _min_score(self) -> float:
        return FOUND if self.min_score is None else self.min_score

    def describe(self) -> dict[str, Any]:
        settings = self._taught.settings
        digest = hashlib.sha256(Path(self.events).read_bytes()).hexdigest()
        return {"events": digest, "encoder": settings.encoder, "min_score": self._min_score}

    def open(self, video: Path) -> SpotViewer:  # type: ignore[override]
        return SpotViewer(self._model.open(video, events=self._taught), self._taught.labels, self._min_score)
