"""The product itself, through its public interface."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from vqa.eval.system import Found
from vqa.eval.systems.configured import Configured
from vqa.results import Answer, Timeline

if TYPE_CHECKING:
    from vqa.api import Model, Video


@dataclass
class HybridViewer:
    video: Video
    min_score: float

    def find(self, query: str) -> Found:
        curve = self.video.score(query)
        return Found(ranked=curve.moments(0), accepted=curve.moments(self.min_score))

    def summarize(self) -> Timeline:
        return self.video.summarize()

    def ask(
        self, question: str, choices: Sequence[str] | None, start: float | None, end: float | None
    ) -> Answer:
        return self.video.ask(question, choices=choices, start=start, end=end)

    def caption(self) -> str:
        return self.video.caption()


class Hybrid(Configured):
    adapter: str | None = None
    model: str | None = None
    encoder: str | None = None
    device: str | None = None
    min_score: float | None = Field(default=None, ge=0, le=1)
    motion: Literal["zeroed", "other", "reversed"] | None = None

    @cached_property
    def _model(self) -> Model:
        from vqa.api import load
        from vqa.eval.systems.controls import load_control

        if self.motion:
            return load_control(self.motion, self.adapter, self.device, self.model, self.encoder)
        return load(adapter=self.adapter, device=self.device, model=self.model, encoder=self.encoder)

    @property
    def _min_score(self) -> float:
        return self._model.threshold if self.min_score is None else self.min_score

    def describe(self) -> dict[str, Any]:
        control = {"control": self.motion} if self.motion else {}
        return {**self._model.describe(), "min_score": self._min_score, **control}

    def open(self, video: Path) -> HybridViewer:
        return HybridViewer(self._model.open(video), self._min_score)


class NoMotion(Hybrid):
    """The same pipeline on keyframes alone."""

    adapter: str | None = "no-motion"
