"""TimeSformer, read through its class token."""

from pathlib import Path

import torch
from transformers import TimesformerModel

from vqa.encoders.pixels import PROCESSOR_FILE, Normalizer
from vqa.encoders.pooling import pooled, pooled_width
from vqa.encoders.protocol import Encoded, Pixels
from vqa.runtime.devices import Compute
from vqa.runtime.weights import load_weights

PUBLISHED = "facebook/timesformer-base-finetuned-ssv2"
width = pooled_width


class Encoder:
    def __init__(self, folder: Path, compute: Compute, frames: int, size: int) -> None:
        self._model = load_weights(TimesformerModel, folder, compute)
        # It stretches its learned positions to fit the input, but its layers read the grid from here.
        self._model.config.update({"num_frames": frames, "image_size": size})
        self._normalize = Normalizer(folder, PROCESSOR_FILE, compute)
        self._side = size // self._model.embeddings.patch_embeddings.patch_size[0]

    @torch.no_grad()
    def encode(self, windows: list[Pixels]) -> list[Encoded]:
        tokens = self._model(self._normalize(windows)).last_hidden_state
        if self._model.config.attention_type == "space_only":  # Each frame is a sequence of its own.
            tokens = tokens.unflatten(0, (len(windows), -1))
            return pooled(tokens[:, :, 1:].unflatten(2, (self._side, self._side)), tokens[:, :, 0].mean(1))
        return pooled(tokens[:, 1:].unflatten(1, (self._side, self._side, -1)).movedim(3, 1), tokens[:, 0])
