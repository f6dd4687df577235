"""Tell the windows in which something happens from the idle ones."""

from collections.abc import Sequence

import numpy as np

from vqa.features.movement import Movement
from vqa.features.plan import Window

LIVELY = 0.05  # Share of the picture that changes when one person moves in a room.
FAINT = 0.25  # Of the lively level: below it are shadows, flicker and fidgeting.


def lively_level(movements: Sequence[Movement]) -> float:
    """Return what counts as full movement here: less where all that moves is small or far away."""
    moving = [movement.changed for movement in movements if not movement.still]
    return min(LIVELY, float(np.quantile(moving, 0.9))) if moving else LIVELY


def lively_windows(windows: Sequence[Window]) -> list[Window]:
    """Something small still counts if it crosses the picture."""
    least = FAINT * lively_level([window.movement for window in windows])
    return [
        window
        for window in windows
        if not window.movement.still and (window.movement.changed >= least or window.movement.crosses)
    ]
