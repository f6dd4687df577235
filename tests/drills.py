"""Drawn footage whose events happen at known frames."""

import numpy as np

from vqa.labels import LabelledEvent

FPS = 30
SIDE = 28
HOP = {"take-off": 0, "peak": 9, "landing": 18}  # Frames from its start.

# Where each move has taken the square, frame by frame.
MOVES = {
    "hop": [(0, -40 * np.sin(np.pi * n / 18)) for n in range(19)],
    "jab": [(x, 0) for x in (0, 7, 14, 21, 14, 7, 0)],
    "circle": [(20 * np.sin(np.pi * n / 15), 20 * np.cos(np.pi * n / 15) - 20) for n in range(61)],
    "slide": [(45 * np.sin(np.pi * n / 60), 0) for n in range(61)],
    "bob": [(0, 15 * np.cos(np.pi * n / 12) - 15) for n in range(25)],
}


def drill(count, moves, size=(120, 160), home=(60, 70), seed=0):
    """Return frames in which a textured square rests at `home`, but for each (first frame, move)."""
    rng = np.random.default_rng(seed)
    texture = rng.integers(120, 255, (SIDE // 4, SIDE // 4, 3)).repeat(4, 0).repeat(4, 1)
    offsets = np.zeros((count, 2))
    for first, move in moves:
        offsets[first : first + len(MOVES[move])] = MOVES[move]
    frames = np.full((count, *size, 3), 50, np.uint8)
    for frame, (x, y) in zip(frames, (offsets + home).round().astype(int), strict=True):
        frame[y : y + SIDE, x : x + SIDE] = texture
    return frames


def times_of(frames, fps=FPS):
    return np.arange(len(frames)) / fps


def events_of(moves):
    """A hop is three points, a jab is one, and any other move is a span."""
    events = []
    for first, move in moves:
        points = {"hop": HOP, "jab": {"jab": 3}}.get(move, {})
        events += [LabelledEvent((first + n) / FPS, (first + n) / FPS, name) for name, n in points.items()]
        if not points:
            events.append(LabelledEvent(first / FPS, (first + len(MOVES[move]) - 1) / FPS, move))
    return events
