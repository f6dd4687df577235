"""The projector: from a motion encoder's vector to tokens that the language model can read."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from vqa.adapters.config import AdapterConfig

MOTION_TOKENS = 6  # Holds the verb phrase of most labels.
PACES = ("slow", "normal", "fast")  # Against the speed at which such things usually happen.
MEASURES = 11  # Numbers from the track that join the encoder's vector.
_MEASURE_SCALE = 4.0  # So that a penalty on weights does not drown a few numbers among a thousand.


@dataclass(frozen=True)
class Reading:
    """What the projector makes of one window."""

    actions: torch.Tensor  # (actions + 1,) chances; the last is "none of these"
    paces: torch.Tensor  # (paces,) chances
    vector: torch.Tensor | None = None  # (encoder width,)


class Projector(nn.Module):
    """A mix of word-like tokens, one set per learned action, and a low-rank path for what they miss.

    The last set stands for "none of these", which keeps unfamiliar footage from being forced
    into a training class.
    """

    memory: torch.Tensor  # (remembered, encoder width + measures)

    def __init__(self, config: AdapterConfig, encoder_width: int) -> None:
        super().__init__()
        self._config = config
        inputs, width = encoder_width + MEASURES, config.base_model.width
        self.recognize = nn.Linear(inputs, len(config.actions) + 1).requires_grad_(False)
        self.words = nn.Parameter(torch.zeros(len(config.actions) + 1, MOTION_TOKENS, width))
        self.register_buffer("memory", torch.zeros(config.remembered, inputs))
        if config.reads_pace:
            self.time = nn.Linear(inputs, len(PACES)).requires_grad_(False)
            self.pace_words = nn.Parameter(torch.zeros(len(PACES), 1, width))
        if config.detail_rank:
            self.squeeze = nn.Linear(encoder_width, config.detail_rank)
            self.expand = nn.Linear(config.detail_rank, MOTION_TOKENS * width, bias=False)
            nn.init.zeros_(self.expand.weight)

    @property
    def unfamiliar(self) -> Reading:
        return Reading(torch.eye(len(self.words))[-1], torch.eye(len(PACES))[PACES.index("normal")])

    def read(self, summary: torch.Tensor) -> Reading:
        """Read (encoder width + measures,)."""
        paces = self.time(summary).softmax(-1) if self._config.reads_pace else self.unfamiliar.paces
        return Reading(self.recognize(summary).softmax(-1), paces, summary[:-MEASURES])

    def forward(self, reading: Reading) -> torch.Tensor:
        """Return (tokens, language width)."""
        tokens = torch.tensordot(reading.actions, self.words, 1)
        if self._config.detail_rank and reading.vector is not None:
            detail = self.expand(torch.tanh(self.squeeze(reading.vector))) / self._config.detail_rank
            tokens = tokens + detail.view(MOTION_TOKENS, -1)
        if self._config.reads_pace:
            tokens = torch.cat([tokens, torch.tensordot(reading.paces, self.pace_words, 1)])
        return tokens


def summarize_window(vector: np.ndarray, measures: np.ndarray) -> torch.Tensor:
    """Join an encoder's (width,) and the track's (measures,), on the scale that the projector reads."""
    standard = nn.functional.layer_norm(torch.from_numpy(vector), vector.shape)
    return torch.cat([standard, _MEASURE_SCALE * torch.from_numpy(measures)])
