"""The base VLM as published, with no adapter."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, SmolVLMForConditionalGeneration

from vqa.errors import ModelError
from vqa.eval.systems.decoder import Decoder, LocalWitness
from vqa.eval.systems.prompts import FRAME_CAPTION
from vqa.eval.systems.stock_inputs import image_text, square_pixels, video_text
from vqa.media import Footage
from vqa.runtime.attention import encoder_attention
from vqa.runtime.devices import Compute
from vqa.runtime.hub import read_json
from vqa.runtime.progress import tracked
from vqa.runtime.weights import load_weights

_KEPT_FRAMES = 2048  # About 250 MB.
_BATCH = 32  # Captions written together. A step costs about the same for one as for all.


@dataclass(eq=False)
class _SeenFrame:
    tokens: torch.Tensor  # (tokens, width)
    caption: str = ""


class StockVlm:
    def __init__(self, folder: Path, compute: Compute) -> None:
        if read_json(folder, "config.json").get("model_type") != "smolvlm":
            raise ModelError(f"{folder} is not a SmolVLM2 model; serve it, and give its URL as the system")
        settings = read_json(folder, "preprocessor_config.json")
        self._side = settings["max_image_size"]["longest_edge"]
        self._longest = settings["size"]["longest_edge"]
        attention = {"vision_config": encoder_attention(compute), "text_config": "sdpa"}
        self._network = load_weights(
            SmolVLMForConditionalGeneration, folder, compute, attn_implementation=attention
        )
        self._tokens = self._network.model.image_seq_len
        self._encoded: dict[bytes, _SeenFrame] = {}
        self.decoder = Decoder(self._network, AutoTokenizer.from_pretrained(folder))

    def watch(self, footage: Footage, times: list[float]) -> LocalWitness:
        """Show the model timed frames."""
        ids = self.decoder.context(video_text(times, footage.info.duration, self._tokens))
        return LocalWitness(self.decoder, self._fill(ids, self._encode(footage, times)))

    def caption_each(self, footage: Footage, times: list[float]) -> list[str]:
        """Show the model each frame alone."""
        # The chat template puts no space between the role and a picture.
        ids = self.decoder.ids(self.decoder.before.rstrip() + image_text(self._tokens))
        ids += self.decoder.request(FRAME_CAPTION, gap="")
        frames = self._encode(footage, times)
        new = [frame for frame in dict.fromkeys(frames) if not frame.caption]
        for first in tracked(range(0, len(new), _BATCH), "Captioning frames"):
            batch = new[first : first + _BATCH]
            rows = torch.stack([self._fill(ids, [frame]) for frame in batch])
            for frame, text in zip(
                batch, self.decoder.write(rows, DynamicCache(), FRAME_CAPTION), strict=True
            ):
                frame.caption = text
        return [frame.caption for frame in frames]

    @torch.inference_mode()
    def _fill(self, ids: list[int], frames: Sequence[_SeenFrame]) -> torch.Tensor:
        """Embed `ids` as (tokens, width), with `frames` in place of the image tokens."""
        embeddings = self.decoder.embed(ids)
        embeddings[torch.tensor(ids) == self._network.config.image_token_id] = torch.cat(
            [frame.tokens for frame in frames]
        )
        return embeddings

    @torch.inference_mode()
    def _encode(self, footage: Footage, times: list[float]) -> list[_SeenFrame]:
        """Encode each frame once. `vlm` and `captions` see the same ones, so they are kept."""
        if len(self._encoded) > _KEPT_FRAMES:
            self._encoded = {}
        kept, frames = self._encoded, []
        for frame in tracked(footage.frames_at(times), "Encoding frames", len(times)):
            key = hashlib.sha256(repr(frame.pixels.shape).encode() + frame.pixels.tobytes()).digest()
            if key not in kept:
                pixels = torch.from_numpy(square_pixels(frame.pixels, self._side, self._longest))
                output = self._network.get_image_features(
                    pixels[None, None].to(self._network.device), return_dict=True
                )
                kept[key] = _SeenFrame(output.pooler_output[0])
            frames.append(kept[key])
        return frames


def tell(decoder: Decoder, text: str) -> LocalWitness:
    """Give a model `text` in place of a video."""
    return LocalWitness(decoder, decoder.embed(decoder.context(text)))


@lru_cache(maxsize=1)
def load_vlm(folder: Path, compute: Compute) -> StockVlm:
    return StockVlm(folder, compute)


@lru_cache(maxsize=1)
def load_reader(folder: Path, compute: Compute) -> Decoder:
    return Decoder(load_weights(AutoModelForCausalLM, folder, compute), AutoTokenizer.from_pretrained(folder))
