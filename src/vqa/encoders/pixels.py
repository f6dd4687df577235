"""Normalise pixels the way a checkpoint was trained."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from vqa.encoders.protocol import Pixels
from vqa.errors import ModelError
from vqa.runtime.devices import Compute
from vqa.runtime.hub import read_json

PROCESSOR_FILE = "preprocessor_config.json"


def read_processor(folder: Path, preferred: str = PROCESSOR_FILE) -> dict[str, Any]:
    """Return a checkpoint's picture settings, from whichever file its release of transformers wrote."""
    for name in (preferred, PROCESSOR_FILE, "video_preprocessor_config.json", "processor_config.json"):
        if (folder / name).exists():
            settings = read_json(folder, name)
            settings = settings.get("image_processor") or settings.get("video_processor") or settings
            if "image_mean" in settings and "image_std" in settings:
                return settings
    raise ModelError(
        f"{folder} does not say how to normalise pixels: add its {preferred}, with image_mean and image_std"
    )


class Normalizer:
    """Takes only the scaling from a checkpoint's processor, whose centre crop hides the corners.

    `settings` are the processor's, or the name of the file in `folder` that holds them.
    """

    def __init__(self, folder: Path, settings: str | dict[str, Any], compute: Compute) -> None:
        if isinstance(settings, str):
            settings = read_processor(folder, settings)
        normalizes = settings.get("do_normalize", True)
        self._levels = 1 / settings.get("rescale_factor", 1 / 255)
        self._mean = torch.tensor(settings["image_mean"] if normalizes else 0.0, device=compute.device)
        self._mean = self._mean + float(settings.get("offset", False))
        self._spread = torch.tensor(settings["image_std"] if normalizes else 1.0, device=compute.device)
        self._compute = compute

    def __call__(self, batch: list[Pixels] | torch.Tensor) -> torch.Tensor:
        """Map (batch, ..., height, width, 3), from 0 to 255, to (batch, ..., 3, height, width)."""
        pixels = batch if isinstance(batch, torch.Tensor) else torch.from_numpy(np.stack(batch))
        scaled = pixels.to(self._compute.device) / self._levels
        # Spread over a whole row, as a CPU is slow to divide three numbers at a time.
        mean, spread = (one.expand(pixels.shape[-2:]).contiguous() for one in (self._mean, self._spread))
        return ((scaled - mean) / spread).movedim(-1, -3).to(self._compute.dtype)
