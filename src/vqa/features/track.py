"""The track: how much of the picture changes between close frames, and which way it moves."""

import math
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

import cv2
import numpy as np

from vqa.encoders.protocol import Floats
from vqa.media import Frame


class Column(IntEnum):
    """One row a step. Speeds are in picture widths or heights a second."""

    CHANGED = 0  # share of the picture
    CUT = 1  # 1 where the shot changes
    LEFT = 2  # mean speed of the changed part, net of the camera's
    RIGHT = 3
    UP = 4
    DOWN = 5
    CAMERA_X = 6  # positive as the camera turns right
    CAMERA_Y = 7  # positive as the camera tilts down


NOISE_LEVELS = 9  # Grey levels: above the codec and sensor noise left after a 5 px blur.
EXPOSURE = 1.33  # A camera's own exposure changes by less in a step; a light switch by more.
SLOWEST_FRAME = 1.01  # Seconds: a frame that stays longer is a pause, not a low frame rate.
CAMERA_SPREAD = 0.55  # Share of an 8 x 8 grid that must change before the camera is blamed.
CUT_MISMATCH = 0.35  # Share of the picture that flow cannot explain in a cut.


def measure_track(frames: Sequence[Frame], step_seconds: float) -> Floats:
    """Return (frames - 1, columns) for evenly sampled frames of one size."""
    flow_finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    track = np.zeros((len(frames) - 1, len(Column)), np.float32)
    unmeasured = 0
    for step, (before, after) in enumerate(pairwise(frames)):
        # A slow file shows one frame at several sample times: those steps share the next real change.
        if after.time > before.time:
            row = _measure_step(before, after, flow_finder)
            gap = after.time - before.time
            shared = math.ceil(gap / step_seconds) if gap <= SLOWEST_FRAME and not row[Column.CUT] else 1
            track[max(unmeasured, step + 1 - shared) : step + 1] = row
            unmeasured = step + 1
    return track


def changed_pixels(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Mark where two RGB pictures differ by more than noise and a change of exposure."""
    first, second = (cv2.GaussianBlur(picture.astype(np.float32), (5, 5), 0) for picture in (before, after))
    gain = np.median((second[::4, ::4] + 4) / (first[::4, ::4] + 4))
    difference = np.abs(second + 4 - np.clip(gain, 1 / EXPOSURE, EXPOSURE) * (first + 4))
    return cv2.cvtColor(difference, cv2.COLOR_RGB2GRAY) > NOISE_LEVELS


def _measure_step(before: Frame, after: Frame, flow_finder: cv2.DISOpticalFlow) -> Floats:
    first, second = before.pixels, after.pixels
    changed = changed_pixels(first, second)
    row = np.zeros(len(Column), np.float32)
    row[Column.CHANGED] = changed.mean()
    if not changed.any():
        return row
    grey = [cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (first, second)]
    flow = flow_finder.calc(grey[0], grey[1], None)
    grid = np.indices(changed.shape, dtype=np.float32)[::-1].transpose(1, 2, 0)
    followed = cv2.remap(second, grid + flow, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    unexplained = changed_pixels(first, followed)
    if unexplained.mean() > CUT_MISMATCH:
        row[Column.CUT] = 1
        return row

    speed = flow / len(first) / (after.time - before.time)
    if (
        cv2.resize(changed.astype(np.float32), (8, 8), interpolation=cv2.INTER_AREA) > 0.02
    ).mean() > CAMERA_SPREAD:
        background = np.median(speed[::4, ::4], axis=(0, 1))
        row[[Column.CAMERA_X, Column.CAMERA_Y]] = -background
        speed -= background
    # Uncovered background changes too but has no flow, so each pixel counts by its own speed.
    x, y = speed[changed].T
    weights = np.hypot(x, y) + 1e-6
    row[Column.LEFT : Column.DOWN + 1] = np.average(np.maximum([-x, x, -y, y], 0), axis=1, weights=weights)
    return row
