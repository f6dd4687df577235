"""Figures that can be recomputed with each video counted any number of times, and their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

import numpy as np

RESAMPLES = 1000


@dataclass(frozen=True)
class Metric:
    """`ranks` marks the few whose value on one video says how badly that video went."""

    name: str
    better: Literal["higher", "lower", "neither"] = "higher"
    scale: float = 100
    ranks: bool = False


class Statistic(Protocol):
    counts: np.ndarray  # (videos,): how many queries, events or questions each video gives.

    def at(self, weights: np.ndarray) -> np.ndarray:
        """Map (resamples, videos) to (resamples,), with NaN where nothing was drawn."""
        ...


def divide(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=bottom > 0)


class Ratio:
    """A sum over videos, divided by another."""

    def __init__(self, videos: int) -> None:
        self.totals, self.sizes, self.counts = np.zeros((3, videos))

    def at(self, weights: np.ndarray) -> np.ndarray:
        return divide(weights @ self.totals, weights @ self.sizes)


class Tally:
    """Collects a task's statistics, one observation at a time."""

    def __init__(self, videos: int) -> None:
        self._videos = videos
        self.ratios: dict[Metric, Ratio] = {}

    def add(
        self, video: int, metric: Metric, total: float, size: float = 1, count: int | None = None
    ) -> None:
        """Count `total` out of `size`. Give `count` if `size` is not a number of samples."""
        if metric not in self.ratios:
            self.ratios[metric] = Ratio(self._videos)
        ratio = self.ratios[metric]
        ratio.totals[video] += total
        ratio.sizes[video] += size
        ratio.counts[video] += size if count is None else count

    def statistics(self) -> dict[Metric, Statistic]:
        return dict(self.ratios)


def resample(videos: Sequence[Path], seed: int) -> np.ndarray:
    """Return (1 + RESAMPLES, videos) counts: first each video once, then draws with replacement.

    A video that is listed twice, as in pooled sets, is drawn as one.
    """
    units = {video: unit for unit, video in enumerate(dict.fromkeys(videos))}
    draws = np.random.default_rng(seed).multinomial(len(units), [1 / len(units)] * len(units), RESAMPLES)
    return np.vstack([np.ones(len(units)), draws])[:, [units[video] for video in videos]]


def interval(values: np.ndarray, videos: int) -> tuple[float, float] | None:
    """Return the middle 95% of resampled values. One video cannot show how much a figure varies."""
    values = values[np.isfinite(values)]
    if videos < 2 or not values.size:
        return None
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
