"""VideoMAE, pretrained or fine-tuned."""

from pathlib import Path

import torch
from transformers import VideoMAEModel

from vqa.encoders.pixels import PROCESSOR_FILE, Normalizer
from vqa.encoders.pooling import pooled, pooled_width
from vqa.encoders.protocol import Encoded, Pixels
from vqa.runtime.devices import Compute
from vqa.runtime.weights import load_weights

PUBLISHED = "MCG-NJU/videomae-base-finetuned-ssv2"
width = pooled_width


class Encoder:
    def __init__(self, folder: Path, compute: Compute, frames: int, size: int) -> None:
        # Its positions are a fixed table, built from these two settings.
        self._model = load_weights(VideoMAEModel, folder, compute, num_frames=frames, image_size=size)
        self._normalize = Normalizer(folder, PROCESSOR_FILE, compute)
        self._side = size // self._model.embeddings.patch_embeddings.patch_size[0]

    @torch.no_grad()
    def encode(self, windows: list[Pixels]) -> list[Encoded]:
        tokens = self._model(self._normalize(windows)).last_hidden_state
        return pooled(tokens.unflatten(1, (-1, self._side, self._side)))
