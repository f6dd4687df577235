"""What the training loop needs of a way to learn without labels."""

from abc import ABC, abstractmethod
from typing import Any

import torch
from torch import nn

from vqa.training.pretraining.views import Dice, Windows


class Objective(nn.Module, ABC):
    """A network on its device, and the loss that trains it."""

    network: nn.Module
    frames: int
    size: int
    config: dict[str, Any]  # The saved folder's config.json.
    scaling: dict[str, Any]  # Its preprocessor_config.json.
    rate: float  # The peak learning rate.

    @abstractmethod
    def forward(self, windows: Windows, dice: Dice) -> torch.Tensor:
        """Return the loss."""

    def pace(self, name: str) -> float:
        """Return the share of the learning rate that a parameter gets."""
        return 1.0
