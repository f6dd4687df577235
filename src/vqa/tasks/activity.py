"""Tell the windows in which something happens from the idle ones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vqa.features.movement import Movement
from vqa.features.plan import Window

LIVELY = 0.05  # Share of the picture that changes when one person moves in a room.
FAINT = 0.25  # Of the lively level: below it are shadows, flicker and fidgeting.
GLANCE = 6.0  # Seconds: who and what is in one shot rarely changes faster.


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


def with_fewer_keyframes(windows: Sequence[Window]) -> list[Window]:
    """Let a few seconds of unbroken movement share the keyframe of their liveliest window."""
    runs: list[list[Window]] = []
    for window in windows:
        run = runs[-1] if runs else []
        unbroken = run and not (window.movement.still or run[-1].movement.still or window.new_shot)
        if unbroken and window.end - run[0].start <= GLANCE:
            run.append(window)
        else:
            runs.append([window])
    return [
        replace(window, keyframe=max(run, key=lambda other: other.movement.changed * other.duration).keyframe)
        for run in runs
        for window in run
    ]
