"""Alter real footage in ways whose effect on its labels is known. A clip is (frames, size, size, 3) RGB."""

from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

Vector = tuple[float, float]  # Rightwards and downwards, in picture widths.


def farther_off(clip: np.ndarray, rng: Random) -> np.ndarray:
    """Show the same scene smaller, narrower and off centre."""
    height = rng.uniform(0.55, 1.15)
    width = height * rng.uniform(0.65, 1.1)
    left, top = rng.random() * (1 - width), rng.random() * (1 - height)
    return _warped(clip, [(width, height, left, top)] * len(clip))


def relit(clip: np.ndarray, rng: Random) -> np.ndarray:
    """Change colour, brightness, contrast and sharpness, so that none of them gives the action away."""
    if rng.random() < 0.3:
        clip = np.stack([cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in clip])[..., None].repeat(3, -1)
    if rng.random() < 0.2:
        clip = np.stack([cv2.GaussianBlur(frame, (3, 3), 0) for frame in clip])
    sample = clip[::8, ::4, ::4]
    gain = min(3.0, rng.uniform(25, 65) / (sample.std() + 1)) * rng.choice([1, 1, 1, 1, -1])
    levels = (np.arange(256) - sample.mean()) * gain + rng.uniform(70, 170)
    return np.asarray(levels.clip(0, 255).astype(np.uint8)[clip])


def panned(clip: np.ndarray, turn: Vector) -> np.ndarray:
    """Crop the clip so that the camera seems to turn by so much, at most a quarter of the picture."""
    zoom = 1.05 + max(map(abs, turn))
    shares = np.linspace(-0.5, 0.5, len(clip))
    return _warped(clip, [(zoom, zoom, *((1 - zoom) / 2 - share * way for way in turn)) for share in shares])


def zoomed(clip: np.ndarray, first: float, last: float) -> np.ndarray:
    zooms = np.linspace(first, last, len(clip))
    return _warped(clip, [(zoom, zoom, (1 - zoom) / 2, (1 - zoom) / 2) for zoom in zooms])


def transplanted(clip: np.ndarray, backdrop: np.ndarray, rng: Random) -> np.ndarray:
    """Fade what stays still in the clip into another picture, and keep what moves."""
    scene = np.median(clip[:: max(1, len(clip) // 7)], axis=0).astype(np.float32)
    # A backdrop of stronger contrast would hide the action.
    faint = (backdrop - backdrop.mean()) * 0.6 * scene.std() / (backdrop.std() + 1) + scene.mean()
    return np.asarray((clip + rng.uniform(0.3, 0.6) * (faint - scene)).clip(0, 255).astype(np.uint8))


def sliding_cut_out(
    picture: np.ndarray, backdrop: np.ndarray, travel: Vector, frames: int, rng: Random
) -> np.ndarray:
    """Slide a rigid piece of one picture over another."""
    size = len(picture)
    mask = np.zeros((size, size), np.uint8)
    axes = [int(size * rng.uniform(0.08, 0.25)) for _ in range(2)]
    cv2.ellipse(mask, (size // 2, size // 2), axes, 0, 0, 360, 1, -1)
    aside = [rng.uniform(-0.2, 0.2) for _ in travel]
    clip = []
    for share in np.linspace(-0.5, 0.5, frames):
        x, y = (size * (share * way + offset) for way, offset in zip(travel, aside, strict=True))
        moved = cv2.warpAffine(np.dstack([picture, mask]), np.array([[1, 0, x], [0, 1, y]]), (size, size))
        clip.append(np.where(moved[..., 3:] > 0, moved[..., :3], backdrop))
    return np.stack(clip)


def crossing(clip: np.ndarray, travel: float, rng: Random) -> np.ndarray:
    """Slide the liveliest upright strip of the clip, as it plays, across a smear of its own scene."""
    size = clip.shape[1]
    stirring = np.abs(np.diff(clip[::2].astype(np.float32), axis=0)).sum(axis=(0, 1, 3))
    middle = np.convolve(stirring, np.hanning(size // 2), "same").argmax() / size
    inside = (2.5 - 10 * np.abs(np.linspace(0, 1, size) - middle)).clip(0, 1)
    inside[[0, -1]] = 0  # The edge is repeated outwards.
    opacity = np.broadcast_to((255 * inside).astype(np.uint8)[:, None], (*clip.shape[:3], 1))
    height = rng.uniform(0.65, 1)
    width, top = height * rng.uniform(0.7, 1), rng.random() * (1 - height)
    lefts = 0.5 - width * middle + travel * np.linspace(-0.5, 0.5, len(clip))
    boxes = [(width, height, left, top) for left in lefts]
    moved = _warped(np.concatenate([clip, opacity], axis=-1), boxes)
    scene = _warped(cv2.blur(clip[0], (size, 1))[None], [(1, height, 0, top)]).astype(np.float32)
    return np.asarray((scene + moved[..., 3:] / 255 * (moved[..., :3] - scene)).astype(np.uint8))


def _warped(clip: np.ndarray, boxes: Sequence[tuple[float, ...]]) -> np.ndarray:
    """Put each frame in its box: width, height, left and top, as shares of the picture."""
    size = clip.shape[1]
    return np.stack(
        [
            cv2.warpAffine(
                frame,
                np.array([[width, 0, left * size], [0, height, top * size]]),
                (size, size),
                borderMode=cv2.BORDER_REPLICATE,
            )
            for frame, (width, height, left, top) in zip(clip, boxes, strict=True)
        ]
    )
