"""ViViT, read through its class token."""

from pathlib import Path

import torch
from transformers import VivitModel

from vqa.encoders.pixels import Normalizer, read_processor
from vqa.encoders.pooling import pooled, pooled_width
from vqa.encoders.protocol import Encoded, Pixels
from vqa.errors import ModelError
from vqa.runtime.devices import Compute
from vqa.runtime.weights import load_weights

PUBLISHED = "google/vivit-b-16x2-kinetics400"
width = pooled_width
_PROCESSOR_DEFAULTS = {"rescale_factor": 1 / 127.5, "offset": True}


class Encoder:
    def __init__(self, folder: Path, compute: Compute, frames: int, size: int) -> None:
        self._model = load_weights(VivitModel, folder, compute, add_pooling_layer=False)
        config = self._model.config
        if (frames, size) != (config.num_frames, config.image_size):
            raise ModelError(
                f"the ViViT in {folder} takes {config.num_frames} frames at {config.image_size} px, "
                f"not {frames} at {size}"
            )
        self._normalize = Normalizer(folder, _PROCESSOR_DEFAULTS | read_processor(folder), compute)
        self._side = size // config.tubelet_size[1]

    @torch.no_grad()
    def encode(self, windows: list[Pixels]) -> list[Encoded]:
        tokens = self._model(self._normalize(windows)).last_hidden_state
        return pooled(tokens[:, 1:].unflatten(1, (-1, self._side, self._side)), tokens[:, 0])
