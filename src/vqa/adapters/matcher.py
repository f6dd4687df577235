"""The matcher: which kinds of motion a query asks for."""

import torch
from torch import nn

# What the track can check. A query may also name a learned action or one of the encoder's gestures.
MOVEMENTS = ("moving", "resting", "travelling", "fast", "slow", "left", "right", "up", "down")
_HIDDEN = 192


class Matcher(nn.Module):
    """Each word votes, and the strongest vote counts, so a long query is read as well as a short one."""

    def __init__(self, language_width: int, concepts: int) -> None:
        super().__init__()
        self.vote = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(2 * language_width, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, concepts)
        )

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        """Map (..., tokens, 2 * language width) to log odds: (..., movements + actions + gestures)."""
        return self.vote(words).amax(-2)
