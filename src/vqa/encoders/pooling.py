"""Pool a grid of features to one vector. A mean alone forgets which way things went, and how fast."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import adaptive_avg_pool1d

from vqa.encoders.protocol import Encoded, MotionEncoder, Pixels
from vqa.runtime.hub import read_json

_GROUPS = 16  # Of channels: each measure is kept once per group.
TRACE_WIDTH = 10 * _GROUPS
_GAIN = 8.0  # Brings the measures, which are correlations of about 0.1, to the size of the mean's entries.


def pooled(grid: torch.Tensor, mean: torch.Tensor | None = None) -> list[Encoded]:
    """Map (windows, times, rows, columns, width) to vectors: the mean, then measures of motion."""
    grid = grid.float()
    mean = grid.mean((1, 2, 3)) if mean is None else mean.float()
    vectors = torch.cat([mean, _GAIN * magnitude(mean) * _trace(grid)], dim=-1)
    return [Encoded(vector, np.zeros(0, np.float32)) for vector in vectors.cpu().numpy()]


def magnitude(vectors: torch.Tensor) -> torch.Tensor:
    return vectors.square().mean(-1, keepdim=True).sqrt().clamp_min(1e-6)


def _trace(grid: torch.Tensor) -> torch.Tensor:
    """Return how much the features change, how steadily, and which way the change travels."""
    everywhere = (1, 2, 3)
    local = grid - grid.mean((2, 3), keepdim=True)
    change = local - local.mean(1, keepdim=True)  # What stays in place, such as the background, is gone.
    energy = change.square()
    contrast = _grouped(local.square().sum(everywhere)) + 1e-6
    total = _grouped(energy.sum(everywhere)) + 1e-4 * contrast
    before, after = change[:, :-1], change[:, 1:]

    time, down, right = (
        torch.linspace(-1, 1, grid.shape[axis], device=grid.device).view(-1, *[1] * (4 - axis))
        for axis in everywhere
    )
    shares = energy / (energy.sum((2, 3), keepdim=True) + 1e-6) * energy.sum(everywhere, keepdim=True)
    drifts = [shares * time * place / grid.shape[1] for place in (right, down, right**2 + down**2)]
    slides = [_slide(before, after, axis, step) for axis in (3, 2) for step in (1, 2)]
    measures = [_grouped(part.sum(everywhere)) / total for part in (before * after, *drifts, *slides)]
    uneven = _grouped(energy.mean(1).std((1, 2), correction=0)) * energy[0, ..., 0].numel() / total
    return torch.cat([(total / contrast - 0.5) / 2, (uneven - 1) / 8, *measures], dim=-1)


def _slide(before: torch.Tensor, after: torch.Tensor, axis: int, step: int) -> torch.Tensor:
    """A Reichardt detector: positive where a feature turns up `step` places further along, a moment later."""
    length = max(0, before.shape[axis] - step)
    ahead = before.shape[axis] - length
    forwards = before.narrow(axis, 0, length) * after.narrow(axis, ahead, length)
    return forwards - before.narrow(axis, ahead, length) * after.narrow(axis, 0, length)


def _grouped(channels: torch.Tensor) -> torch.Tensor:
    return adaptive_avg_pool1d(channels.cpu(), _GROUPS).to(channels.device)  # MPS pools only even groups.


def pooled_width(folder: Path) -> int:
    """Return the length of the vectors that `pooled` makes of a transformer's tokens."""
    return read_json(folder, "config.json")["hidden_size"] + TRACE_WIDTH


class MeanOnly:
    """An encoder without its measures of motion, for an adapter that was trained before there were any."""

    def __init__(self, encoder: MotionEncoder) -> None:
        self._encoder = encoder

    def encode(self, windows: list[Pixels]) -> list[Encoded]:
        return [replace(one, vector=one.vector[:-TRACE_WIDTH]) for one in self._encoder.encode(windows)]
