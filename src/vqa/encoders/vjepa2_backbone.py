"""V-JEPA 2 as pretrained, with no pooler or classifier."""

from pathlib import Path

import torch
from transformers import VJEPA2Model

from vqa.encoders.pixels import Normalizer
from vqa.encoders.pooling import pooled, pooled_width
from vqa.encoders.protocol import Encoded, Pixels
from vqa.runtime.attention import encoder_attention
from vqa.runtime.devices import Compute
from vqa.runtime.hub import read_json
from vqa.runtime.weights import load_weights

width = pooled_width


def reads(folder: Path) -> bool:
    return folder.is_dir() and read_json(folder, "config.json").get("architectures") == ["VJEPA2Model"]


class Encoder:
    def __init__(self, folder: Path, compute: Compute, frames: int, size: int) -> None:
        grid = {"crop_size": size, "frames_per_clip": frames}  # Its rotary positions come from these.
        attention = encoder_attention(compute)
        self._model = load_weights(VJEPA2Model, folder, compute, attn_implementation=attention, **grid)
        self._normalize = Normalizer(folder, "video_preprocessor_config.json", compute)
        self._side = size // self._model.config.patch_size

    @torch.no_grad()
    def encode(self, windows: list[Pixels]) -> list[Encoded]:
        tokens = self._model(self._normalize(windows), skip_predictor=True).last_hidden_state
        return pooled(tokens.unflatten(1, (-1, self._side, self._side)))
