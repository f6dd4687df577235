"""VideoMAE, read as the mean of its tokens."""

from pathlib import Path

import numpy as np
import torch
from transformers import VideoMAEModel

from vqa.encoders.pixels import Normalizer
from vqa.encoders.protocol import Encoded, Pixels
from vqa.runtime.devices import Compute
from vqa.runtime.hub import load_weights

CLASSIFIES = False


class Encoder:
    def __init__(self, folder: Path, compute: Compute, frames: int, size: int) -> None:
        # Its positions are a fixed table, built from these two settings.
        self._model = load_weights(VideoMAEModel, folder, compute, num_frames=frames, image_size=size)
        self._normalize = Normalizer(folder, "preprocessor_config.json", compute)

    @torch.no_grad()
    def encode(self, windows: list[Pixels]) -> list[Encoded]:
        tokens = self._model(self._normalize(windows)).last_hidden_state
        return [Encoded(vector, np.zeros(0, np.float32)) for vector in tokens.float().mean(1).cpu().numpy()]
