"""The VLM's own vision tower, which turns a keyframe into tokens for its language model."""

from pathlib import Path
from typing import Any

import torch

from vqa.encoders.pixels import Normalizer
from vqa.encoders.protocol import Pixels
from vqa.runtime.devices import Compute


class VisionTower:
    def __init__(self, vlm: Any, folder: Path, compute: Compute) -> None:
        self._tower = vlm.model.vision_model
        self._connector = vlm.model.connector
        self._normalize = Normalizer(folder, "preprocessor_config.json", compute)

    @torch.no_grad()
    def encode(self, keyframe: Pixels) -> torch.Tensor:
        """Map (size, size, 3) RGB to (tokens, width) in bf16, as the cache keeps it."""
        patches = self._tower(self._normalize(keyframe)).last_hidden_state
        return self._connector(patches)[0].to("cpu", torch.bfloat16)
