"""A linear response to the flow around each frame, which peaks where a brief event happens."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from sklearn.linear_model import Ridge

from vqa.encoders.protocol import Floats
from vqa.events.layout import CELLS, OFFSETS, WIDTH
from vqa.features.flow import CHANGE, GRID, Flow, own_motion

PENALTY = 0.3
FOCUS_STEPS = 20  # The moving part of the picture is followed this smoothly.
FOCUS_SPREADS = 4.4  # Its side, in standard deviations of the motion.
CHANGE_LEVELS = 20  # Grey levels that weigh as much as a pixel of flow.

REACH = 16  # Steps on each side that a row depends on.
MARGIN = 3 * FOCUS_STEPS + REACH


def describe(flow: Flow, steps: range, mirrored: bool = False) -> Floats:
    """Return (steps + 2 REACH, 2, WIDTH): the motion in the whole picture, and in its moving part."""
    read = range(max(steps.start - MARGIN, 0), min(steps.stop + MARGIN, flow.count))
    grids = flow.grids(read)
    motion, change = own_motion(grids[..., :CHANGE]), grids[..., CHANGE : CHANGE + 1] / CHANGE_LEVELS
    if mirrored:
        motion, change = motion[:, :, ::-1] * np.array([-1, 1], np.float32), change[:, :, ::-1]
    channels = np.concatenate([motion.clip(0), (-motion).clip(0), change], axis=-1)
    heat = np.sqrt(np.linalg.norm(motion, axis=-1) * change[..., 0])
    heat = gaussian_filter1d(heat, FOCUS_STEPS, axis=0, truncate=3) ** 2 + 1e-9
    whole = _cells(np.full(1, GRID / 2), np.full(1, GRID))
    views = [
        (across[:, None] @ (down @ channels.reshape(len(grids), GRID, -1)).reshape(-1, CELLS, GRID, 5))
        for down, across in [(whole, whole), (_focus(heat.sum(axis=2)), _focus(heat.sum(axis=1)))]
    ]
    wanted = np.arange(steps.start - REACH, steps.stop + REACH).clip(0, flow.count - 1) - read.start
    return np.sqrt(np.stack(views, axis=1).reshape(len(grids), 2, WIDTH))[wanted]


def sideways(described: Floats) -> Floats:
    """Swap across for down: the same amount of motion, in a shape that is not the event's."""
    cells = described.reshape(-1, 2, CELLS, CELLS, 5)
    return cells.swapaxes(2, 3)[..., [1, 0, 3, 2, 4]].reshape(described.shape)


def rows(described: Floats, mean: Floats, chosen: np.ndarray | slice = slice(None)) -> Floats:
    """Return (chosen steps, 2, offsets x WIDTH), each of length 1."""
    centred = described - mean
    places = np.arange(REACH, len(described) - REACH)[chosen]
    parts = [
        (gaussian_filter1d(centred, abs(offset) / 3, axis=0, truncate=3) if abs(offset) > 3 else centred)[
            places + offset
        ]
        for offset in OFFSETS
    ]
    return _unit(np.concatenate(parts, axis=-1))


def held(described: Floats, mean: Floats, chosen: np.ndarray) -> Floats:
    """Return the rows that the chosen steps would have if their motion went on unchanged: no event."""
    return _unit(np.tile(described[REACH + chosen] - mean, len(OFFSETS)))


@dataclass(frozen=True)
class Timing:
    mean: Floats  # (2, WIDTH)
    weights: Floats  # (2, offsets x WIDTH, labels)

    @classmethod
    def fit(cls, mean: Floats, examples: Floats, targets: Floats) -> Timing:
        ridge = Ridge(PENALTY, fit_intercept=False, solver="cholesky")
        fitted = [ridge.fit(examples[:, view], targets).coef_ for view in (0, 1)]
        return cls(mean, np.stack([np.atleast_2d(weights).T for weights in fitted]).astype(np.float32))

    def respond(self, described: Floats) -> Floats:
        """Return (steps, 2, labels)."""
        return (rows(described, self.mean).swapaxes(0, 1) @ self.weights).swapaxes(0, 1)


def _unit(stacked: Floats) -> Floats:
    return stacked / (np.linalg.norm(stacked, axis=-1, keepdims=True) + 1e-6)


def _focus(profile: Floats) -> Floats:
    shares, places = profile / profile.sum(axis=1, keepdims=True), np.arange(GRID) + 0.5
    centre = shares @ places
    spread = np.sqrt((shares @ places**2 - centre**2).clip(0))
    return _cells(centre, np.maximum(FOCUS_SPREADS * spread, GRID / 4))


def _cells(centre: np.ndarray, side: np.ndarray) -> Floats:
    """Return (steps, CELLS, GRID): weights that resample one axis of the grid around a centre."""
    middles = centre[:, None] + side[:, None] * ((np.arange(CELLS) + 0.5) / CELLS - 0.5)
    blur = 0.6 * side[:, None, None] / CELLS
    bell = np.exp(-0.5 * ((middles[..., None] - np.arange(GRID) - 0.5) / blur) ** 2)
    return (bell / (blur * np.sqrt(2 * np.pi))).astype(np.float32)
