"""The base model's own vision tower, which turns a keyframe into tokens for its language model."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import torch
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from vqa.encoders.pixels import PROCESSOR_FILE, Normalizer
from vqa.encoders.protocol import Pixels
from vqa.errors import ModelError, first_line
from vqa.runtime.attention import encoder_attention
from vqa.runtime.devices import Compute

SMOL_KINDS = ("smolvlm", "idefics3")

Reader = Callable[[list[Pixels]], list[torch.Tensor]]


def has_tower(config: Any) -> bool:
    return getattr(config, "vision_config", None) is not None


class VisionTower:
    """A text-only model has none, and gets no tokens for a keyframe."""

    def __init__(self, vlm: Any, folder: Path, compute: Compute) -> None:
        if not has_tower(vlm.config):
            self._read: Reader = lambda keyframes: [torch.zeros(0, vlm.config.hidden_size) for _ in keyframes]
        elif vlm.config.model_type in SMOL_KINDS:
            self._read = _smol_reader(vlm, folder, compute)
        else:
            self._read = _any_reader(vlm, folder, compute)

    @torch.no_grad()
    def encode(self, keyframes: list[Pixels]) -> list[torch.Tensor]:
        """Map each (size, size, 3) RGB to (tokens, width) in bf16, as the cache keeps it.

        Qwen3-VL also feeds later layers. Their inputs follow the first layer's, as further columns.
        """
        return [tokens.to("cpu", torch.bfloat16) for tokens in self._read(keyframes)]


def _smol_reader(vlm: Any, folder: Path, compute: Compute) -> Reader:
    """Shows the picture once, where SmolVLM's processor would add sixteen enlarged tiles."""
    tower, size = vlm.model.vision_model, vlm.config.vision_config.image_size
    tower.config._attn_implementation = encoder_attention(compute)
    for layer in tower.encoder.layers:
        # Exact GELU is within 0.0005 of the tanh form that the tower names, and 8 times faster on a CPU.
        layer.mlp.activation_fn = torch.nn.GELU()
    normalize = Normalizer(folder, PROCESSOR_FILE, compute)

    def read(keyframes: list[Pixels]) -> list[torch.Tensor]:
        fitted: list[Any] = [cv2.resize(one, (size, size), interpolation=cv2.INTER_AREA) for one in keyframes]
        return list(vlm.model.connector(tower(normalize(fitted)).last_hidden_state))

    return read


def _any_reader(vlm: Any, folder: Path, compute: Compute) -> Reader:
    try:
        processor = AutoImageProcessor.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError, ImportError) as error:
        raise ModelError(f"cannot load the image processor in {folder}: {first_line(error)}") from error
    wanted = inspect.signature(vlm.model.get_image_features).parameters

    def read_one(keyframe: Pixels) -> torch.Tensor:
        inputs = processor(images=[keyframe], return_tensors="pt").to(compute.device, compute.dtype)
        seen = vlm.model.get_image_features(**{name: inputs[name] for name in inputs if name in wanted})
        layers = [seen.pooler_output, *(getattr(seen, "deepstack_features", None) or ())]
        return torch.cat([torch.cat(list(tiles)) for tiles in layers], dim=-1)

    return lambda keyframes: list(map(read_one, keyframes))
