"""The VLM's own vision tower, which turns a keyframe into tokens for its language model."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForImageTextToText

from vqa.encoders.pixels import Normalizer
from vqa.encoders.protocol import Pixels
from vqa.errors import ModelError
from vqa.runtime.attention import encoder_attention
from vqa.runtime.devices import Compute
from vqa.runtime.hub import load_weights, read_json


def load_vlm(folder: Path, compute: Compute) -> Any:
    kind = read_json(folder, "config.json").get("model_type")
    if kind != "smolvlm":
        raise ModelError(f"{folder} holds a {kind} model; the base model must be a SmolVLM2")
    vlm = load_weights(AutoModelForImageTextToText, folder, compute)
    tower = vlm.model.vision_model
    tower.config._attn_implementation = encoder_attention(compute)
    for layer in tower.encoder.layers:
        # Exact GELU is within 0.0005 of the tanh form that the tower names, and 8 times faster on a CPU.
        layer.mlp.activation_fn = torch.nn.GELU()
    return vlm


class VisionTower:
    def __init__(self, vlm: Any, folder: Path, compute: Compute) -> None:
        self._tower = vlm.model.vision_model
        self._connector = vlm.model.connector
        self._normalize = Normalizer(folder, "preprocessor_config.json", compute)

    @torch.no_grad()
    def encode(self, keyframes: list[Pixels]) -> list[torch.Tensor]:
        """Map each (size, size, 3) RGB to (tokens, width) in bf16, as the cache keeps it."""
        patches = self._tower(self._normalize(keyframes)).last_hidden_state
        return list(self._connector(patches).to("cpu", torch.bfloat16))
