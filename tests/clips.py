"""Clips in which a textured square moves at known times."""

import numpy as np

FPS = 16
WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def passes(duration, moves, size=(96, 128), side=24):
    """Return frames and times. Each move is (start, end, way); between moves the picture is empty."""
    height, width = size
    rng = np.random.default_rng(0)
    texture = rng.integers(150, 255, (side // 4, side // 4, 3)).repeat(4, 0).repeat(4, 1)
    background = np.linspace(40, 90, width)[None, :, None].repeat(height, 0).repeat(3, 2).astype(np.uint8)
    times = np.arange(round(duration * FPS)) / FPS
    frames = np.repeat(background[None], len(times), 0)
    for frame, time in zip(frames, times, strict=True):
        for start, end, way in moves:
            if start <= time < end:
                along = (time - start) / (end - start) - 0.5
                x = int((0.5 + WAYS[way][0] * along) * (width - side))
                y = int((0.5 + WAYS[way][1] * along) * (height - side))
                frame[y : y + side, x : x + side] = texture
    return frames, times
