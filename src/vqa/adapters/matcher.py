"""The matcher: which kinds of motion a query asks for."""

import torch
from torch import nn

from vqa.adapters.config import AdapterConfig

# What the track can check. A query may also name a learned action or one of the encoder's gestures.
MOVEMENTS = ("moving", "resting", "travelling", "fast", "slow", "left", "right", "up", "down")
_HIDDEN = 192


def concepts(config: AdapterConfig) -> list[str]:
    """Return what each of the matcher's outputs stands for."""
    return [*MOVEMENTS, *config.actions, *config.gestures]


class Matcher(nn.Module):
    """Each word votes for and against, and the strongest of each counts, whatever the query's length.

    The vote against lets "the road" take back the direction in "drives down the road".
    """

    def __init__(self, language_width: int, concepts: int) -> None:
        super().__init__()
        self.vote = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(2 * language_width, _HIDDEN),
            nn.GELU(),
            nn.Linear(_HIDDEN, 2 * concepts),
        )

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        """Map (..., tokens, 2 * language width) to log odds: (..., movements + actions + gestures)."""
        support, veto = self.vote(words).amax(-2).chunk(2, dim=-1)
        return support - nn.functional.softplus(veto)
