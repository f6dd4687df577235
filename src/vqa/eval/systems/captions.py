"""Text only: a caption for each keyframe, then a language model that reasons over those lines."""

from typing import TYPE_CHECKING, Any, ClassVar

from vqa.eval.systems import prompts
from vqa.eval.systems.prompted import Witness
from vqa.eval.systems.vlm import Vlm
from vqa.media import Footage
from vqa.runtime.hub import locate, revision_of

if TYPE_CHECKING:
    from vqa.eval.systems.stock import StockVlm


class Captions(Vlm):
    """`model` writes the captions. `reader` reasons over them, and is by default `model` with no picture."""

    wording: ClassVar[prompts.Wording] = prompts.FOR_CAPTIONS

    reader: str | None = None

    def describe(self) -> dict[str, Any]:
        return {**super().describe(), "reader_revision": self.reader and revision_of(locate(self.reader))}

    def _show(self, stock: StockVlm, footage: Footage, times: list[float]) -> Witness:
        from vqa.eval.systems.stock import load_reader, tell

        reader = load_reader(locate(self.reader), self._compute()) if self.reader else stock.decoder
        return tell(
            reader, prompts.captioned_frames(times, stock.caption_each(footage, times), footage.info.duration)
        )
