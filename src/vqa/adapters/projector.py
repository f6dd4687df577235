"""The projector: from a motion encoder's vector to tokens that the language model can read."""

import torch
from torch import nn

MOTION_TOKENS = 6  # Holds the verb phrase of most labels.
_RANK = 32


class Projector(nn.Module):
    """A mix of word-like tokens, one set per learned action, and a low-rank path for what they miss.

    The last set stands for "none of these", which keeps unfamiliar footage from being forced
    into a training class.
    """

    def __init__(self, encoder_width: int, actions: int, language_width: int) -> None:
        super().__init__()
        self.recognize = nn.Linear(encoder_width, actions + 1)
        self.words = nn.Parameter(torch.zeros(actions + 1, MOTION_TOKENS, language_width))
        self.squeeze = nn.Linear(encoder_width, _RANK)
        self.expand = nn.Linear(_RANK, MOTION_TOKENS * language_width, bias=False)
        nn.init.zeros_(self.expand.weight)

    def chances(self, vectors: torch.Tensor) -> torch.Tensor:
        """Map (..., encoder width) to (..., actions + 1)."""
        return self.recognize(standardize(vectors)).softmax(-1)

    @property
    def unfamiliar(self) -> torch.Tensor:
        """The tokens for "none of these": (tokens, language width)."""
        return self.words[-1]

    def forward(self, vector: torch.Tensor) -> torch.Tensor:
        """Map (encoder width,) to (tokens, language width)."""
        detail = self.expand(torch.tanh(self.squeeze(standardize(vector)))) / _RANK
        return torch.tensordot(self.chances(vector), self.words, 1) + detail.view(MOTION_TOKENS, -1)


def standardize(vectors: torch.Tensor) -> torch.Tensor:
    return nn.functional.layer_norm(vectors, vectors.shape[-1:])
