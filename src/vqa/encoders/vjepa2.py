"""V-JEPA 2, read through its attentive pooler."""

from pathlib import Path

import torch
from transformers import VJEPA2ForVideoClassification

from vqa.encoders.pixels import Normalizer
from vqa.encoders.protocol import Encoded, Pixels
from vqa.runtime.attention import encoder_attention
from vqa.runtime.devices import Compute
from vqa.runtime.weights import load_weights

CLASSIFIES = True


class Encoder:
    def __init__(self, folder: Path, compute: Compute, frames: int, size: int) -> None:
        # The rotary grid comes from crop_size: with another input size it runs and is silently wrong.
        self._model = load_weights(
            VJEPA2ForVideoClassification,
            folder,
            compute,
            crop_size=size,
            frames_per_clip=frames,
            attn_implementation=encoder_attention(compute),
        )
        self._normalize = Normalizer(folder, "video_preprocessor_config.json", compute)

    @torch.no_grad()
    def encode(self, windows: list[Pixels]) -> list[Encoded]:
        tokens = self._model.vjepa2(self._normalize(windows), skip_predictor=True).last_hidden_state
        pooled = self._model.pooler(tokens)
        classes = self._model.classifier(pooled).float().softmax(-1)
        return list(map(Encoded, pooled.float().cpu().numpy(), classes.cpu().numpy(), strict=True))
