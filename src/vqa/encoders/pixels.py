"""Normalise pixels the way a checkpoint was trained."""

from pathlib import Path

import numpy as np
import torch

from vqa.encoders.protocol import Pixels
from vqa.runtime.devices import Compute
from vqa.runtime.hub import read_json


class Normalizer:
    """Takes only the mean and spread from a checkpoint's processor, whose centre crop hides the corners."""

    def __init__(self, folder: Path, settings_file: str, compute: Compute) -> None:
        settings = read_json(folder, settings_file)
        self._mean = torch.tensor(settings["image_mean"], device=compute.device)
        self._spread = torch.tensor(settings["image_std"], device=compute.device)
        self._compute = compute

    def __call__(self, batch: list[Pixels]) -> torch.Tensor:
        """Map arrays of (..., height, width, 3) bytes to (batch, ..., 3, height, width)."""
        scaled = torch.from_numpy(np.stack(batch)).to(self._compute.device) / 255
        return ((scaled - self._mean) / self._spread).movedim(-1, -3).to(self._compute.dtype)
