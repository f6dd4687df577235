"""Where in the picture a span's motion happens, and which way it goes."""

import math

import cv2
import numpy as np

from vqa.features.flow import SIZE, flow_finder, own_motion
from vqa.features.kept import kept
from vqa.features.movement import DIRECTIONS, Movement
from vqa.features.store import FeatureStore
from vqa.features.track import Column, changed_pixels, measure_track
from vqa.media.footage import usual_step
from vqa.media.view import View
from vqa.results import Box, Place, Span

VERSION = 3  # Raise it with any change to what is computed here.
STEP = 1 / 12  # Seconds between the two frames of a look: any longer, and flow loses a sprinter.
MOST_LOOKS = 24  # However long the span is.
LEAST_SECONDS = 0.5  # A short span heads wherever its speed would take it in this time,
INSTANT_SECONDS = 2.0  # and an instant in this: a limb's way counts, though the body stays.
STRAY = 0.02  # Share of the motion that the box may leave out on each side.
PANNING = 0.5  # Pixels in a step: the camera moves, so the background changes too.
WHOLE = 0.75  # Share of the width and the height from which a box is the whole picture.


def place_of(view: View, store: FeatureStore, span: Span) -> Place | None:
    """Return the place, in the whole picture even if the view is a region, or None if nothing moves."""
    key = f"place {VERSION} {span.start!r} {span.end!r}"
    measured = kept(store, view, key, lambda: _measure(view, span)).tolist()
    if not measured:
        return None
    left, right, top, bottom, heading = measured
    region, whole = view.box, view.source.info
    x, y = math.floor(left * region.width), math.floor(top * region.height)
    width, height = math.ceil(right * region.width) - x, math.ceil(bottom * region.height) - y
    box = Box(region.x + x, region.y + y, width, height)
    return Place(box, _area(box, whole.width, whole.height), (*DIRECTIONS, None)[int(heading)])


def extent(heat: np.ndarray, stray: float) -> list[float]:
    """Return the left, right, top and bottom of all but the outskirts of a map, as shares of its sides."""
    edges = []
    for axis in (0, 1):
        sums = heat.sum(axis=axis).cumsum()
        first, last = np.searchsorted(sums / sums[-1], [stray, 1 - stray]).tolist()
        edges += [first / len(sums), (last + 1) / len(sums)]
    return edges


def _measure(view: View, span: Span) -> np.ndarray:
    """Return the extent and the direction's number, or nothing."""
    step = max(STEP, usual_step(view.times))
    count = min(max(int(span.duration / step), 1), MOST_LOOKS)
    middles = span.start + (np.arange(count) + 0.5) * span.duration / count
    # The last frame of a span is before its end: the one at its end may belong to another shot.
    times = np.maximum.accumulate((middles[:, None] + [-step / 2, step / 2]).ravel())
    frames = list(view.frames_at(np.minimum(times, max(span.end - 0.002, times[0] + step)), (SIZE, SIZE)))
    heat, rows, finder = np.zeros((SIZE, SIZE)), [], flow_finder()
    for before, after in zip(frames[::2], frames[1::2], strict=True):
        rows.append(measure_track([before, after], step)[0])
        if rows[-1][Column.CHANGED] and not rows[-1][Column.CUT]:
            first, second = (cv2.cvtColor(frame.pixels, cv2.COLOR_RGB2GRAY) for frame in (before, after))
            flow = finder.calc(first, second, None)
            speed = np.linalg.norm(own_motion(flow), axis=-1)
            camera = float(np.linalg.norm(np.median(flow, axis=(0, 1))))
            if camera > PANNING:
                weight = (speed > max(1.0, camera / 2, float(speed.max()) / 4)).astype(np.float32)
            else:
                weight = 0.005 + speed.clip(0, 1) ** 2  # Leaves and a shaky hand change pixels, but slowly.
            heat += changed_pixels(before.pixels, after.pixels) * weight
    if not heat.any():
        return np.zeros(0)
    movement = Movement.of(
        np.array(rows), max(span.duration, LEAST_SECONDS) if span.duration else INSTANT_SECONDS
    )
    direction = None if movement.two_way else movement.direction
    return np.array([*extent(heat, STRAY), (*DIRECTIONS, None).index(direction)])


def _area(box: Box, width: int, height: int) -> str:
    wide, tall = box.width > WHOLE * width, box.height > WHOLE * height
    if wide and tall:
        return "whole picture"
    row = ("top", "", "bottom")[int(3 * (box.y + box.height / 2) / height)]
    if wide:
        return f"across the {row or 'middle'}"
    column = ("left", "", "right")[int(3 * (box.x + box.width / 2) / width)]
    return f"{row} {column}".strip() or "centre"
