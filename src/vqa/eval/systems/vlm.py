"""The thing to beat: the base VLM, given timed frames the way its makers intend, writing times as text."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from vqa.eval.systems import prompts
from vqa.eval.systems.prompted import PromptedViewer, Witness
from vqa.eval.systems.sampling import Sampled
from vqa.media import Footage, open_footage
from vqa.runtime.hub import BASE_MODEL, locate, revision_of

if TYPE_CHECKING:
    from vqa.eval.systems.stock import StockVlm
    from vqa.runtime.devices import Compute


class Vlm(Sampled):
    """`tokens` is the longest timeline that the model may write."""

    wording: ClassVar[prompts.Wording] = prompts.FOR_FRAMES

    model: str = BASE_MODEL
    device: str | None = None
    tokens: int = Field(default=128, ge=1, le=2048)

    def describe(self) -> dict[str, Any]:
        revision = revision_of(locate(self.model))
        return {
            **super().describe(),
            "revision": revision,
            "device": str(self._compute()),
            "prompts": prompts.DIGEST,
        }

    def open(self, video: Path) -> PromptedViewer:
        from vqa.eval.systems.stock import load_vlm

        footage = open_footage(video)
        stock = load_vlm(locate(self.model), self._compute())
        wording = replace(self.wording, timeline=replace(self.wording.timeline, max_tokens=self.tokens))
        return PromptedViewer(footage.info, self, wording, partial(self._show, stock, footage))

    def _show(self, stock: StockVlm, footage: Footage, times: list[float]) -> Witness:
        return stock.watch(footage, times)

    def _compute(self) -> Compute:
        from vqa.runtime.devices import pick

        return pick(self.device).in_floats()
