"""Endless pictures for the videos, which the writer scales to size."""

import random
import sys
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.catalogue import Clip
from vqa.media import open_footage
from vqa.synth.draw import draw_ball, draw_car, street

WIDTH, HEIGHT = 426, 240
SHOT = 5  # Seconds: the longest that a busy video goes without a cut.
PASS_START, PASS_SECONDS = (
    0.3,
    3,
)  # The share of a minute before a car crosses the still street, and how long.
GRAIN = 2  # Levels of sensor noise, so that no two frames in a row are the same.
SUFFIXES = {".avi", ".mkv", ".mov", ".mp4", ".webm"}


def busy_frames(clip: Clip, footage: Path | None) -> Iterator[np.ndarray]:
    """Every minute shows the same action, so that ten are ten times the work of one.

    Each is mirrored or cropped differently, so that no cache recognises it.
    """
    for minute in count():
        frames = _drawn(clip.fps) if footage is None else _spliced(footage, clip.fps)
        for pixels in islice(frames, 60 * clip.fps):
            top, left = (side * (minute // 2) // 50 for side in pixels.shape[:2])
            yield pixels[top:, left:][:, :: -1 if minute % 2 else 1]


def still_frames(clip: Clip) -> Iterator[np.ndarray]:
    background = street(WIDTH, HEIGHT)
    grains = np.random.default_rng(0).integers(-GRAIN, GRAIN + 1, (7, HEIGHT, WIDTH, 1), np.int16)
    empty = [_grainy(background.pixels(), grain) for grain in grains]
    for number in count():
        progress = (number / clip.fps % 60 - PASS_START * min(60, clip.seconds)) / PASS_SECONDS
        if 0 <= progress <= 1:
            canvas = background.copy()
            draw_car(canvas, (1.4 * progress - 0.2) * WIDTH, 0.92 * HEIGHT, 0.4 * WIDTH, (214, 28, 34))
            yield _grainy(canvas.pixels(), grains[number % len(grains)])
        else:
            yield empty[number % len(empty)]


def _grainy(pixels: np.ndarray, grain: np.ndarray) -> np.ndarray:
    return (pixels + grain).clip(0, 255).astype(np.uint8)


def _drawn(fps: int) -> Iterator[np.ndarray]:
    background, chance = street(WIDTH, HEIGHT), random.Random(0)
    for shot in count():
        colour = chance.randrange(256), chance.randrange(256), chance.randrange(256)
        facing, pan = (-1) ** shot, chance.uniform(-0.5, 0.5)
        for progress in np.linspace(0, 1, SHOT * fps).tolist():
            canvas, across = background.copy(), 0.5 + facing * (progress - 0.5)
            draw_car(canvas, across * WIDTH, 0.92 * HEIGHT, 0.4 * WIDTH, colour, facing)
            draw_ball(canvas, (1 - across) * WIDTH, (0.8 - 0.6 * abs(np.sin(9 * progress))) * HEIGHT, 24)
            yield np.roll(canvas.pixels(), round((shot / 3 + pan * progress) * WIDTH), axis=1)


def _spliced(folder: Path, fps: int) -> Iterator[np.ndarray]:
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
    if not paths:
        sys.exit(f"{folder} holds no video")
    random.Random(0).shuffle(paths)
    for path in cycle(paths):
        footage = open_footage(path)
        times = np.arange(0, min(SHOT, footage.info.duration), 1 / fps)
        for frame in footage.frames_at(times, (WIDTH, HEIGHT)):
            yield frame.pixels
