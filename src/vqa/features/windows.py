"""Cut a track into windows that leave no gap and that end where the movement changes."""

import math
from itertools import groupby, pairwise

import numpy as np
from scipy.ndimage import grey_closing, uniform_filter1d

from vqa.encoders.protocol import Floats
from vqa.features.movement import STILL_SHARE
from vqa.features.track import Column

SHORTEST = 0.75  # Seconds: six track frames, the least in which the encoder sees an action.
LONGEST = 2.75  # So that a steady stretch is split into windows of about 2 s.
GESTURE = 3.5  # A movement this short between two rests stays whole: a reach and its return.
LONGEST_STILL = 10.0  # A slow drift still gets a new keyframe this often.
CUT_COST = 0.3  # Squared change x seconds that a boundary must explain: 0.6 s of a tenfold rise.
BLIP = 0.015  # Share of the picture: enough in one step to lift a shortest window out of stillness.
PAUSE = 0.4  # Seconds: a shorter stop belongs to the movement around it.


def window_edges(track: Floats, step_seconds: float) -> list[int]:
    """Return ascending step numbers, from 0 to the number of steps, that bound the windows."""
    shots = np.unique([0, *(np.flatnonzero(track[:, Column.CUT]) + 1), len(track)])
    changes = _change_points(_profile(track, step_seconds), set(shots.tolist()), step_seconds)
    edges = [0]
    for still, group in groupby(pairwise(changes), key=lambda piece: _is_still(track[slice(*piece)])):
        pieces = list(group)
        first, last = pieces[0][0], pieces[-1][1]
        between_rests = (
            not still and first > 0 and last < len(track) and not track[first:last, Column.CUT].any()
        )
        if between_rests and (last - first) * step_seconds <= GESTURE:
            edges.append(last)
            continue
        for first, last in _around_blips(track, pieces, step_seconds) if still else pieces:
            count = math.ceil((last - first) * step_seconds / (LONGEST_STILL if still else LONGEST))
            edges += np.linspace(first, last, min(count, last - first) + 1)[1:].round().astype(int).tolist()
    return edges


def _around_blips(track: Floats, pieces: list[tuple[int, int]], step_seconds: float) -> list[tuple[int, int]]:
    """Give a sudden change in a still stretch a window of its own, so that it is not averaged away."""
    shortest = max(1, round(SHORTEST / step_seconds))
    cuts = [pieces[0][0]]
    for first, last in pieces:
        for step in range(first, last):
            if step >= cuts[-1] and track[step, Column.CHANGED] > BLIP and not track[step, Column.CUT]:
                cuts += [step if step - cuts[-1] >= shortest else cuts[-1], min(step + shortest, last)]
        cuts.append(last)
    return list(pairwise(dict.fromkeys(cuts)))


def _is_still(steps: Floats) -> bool:
    return bool(np.median(steps[:, Column.CHANGED]) < 2 * STILL_SHARE)


def _profile(track: Floats, step_seconds: float) -> np.ndarray:
    """Return (steps, 4): whether, how much and which way the picture moves, on one scale."""
    changed = np.where(track[:, Column.CUT] > 0, 0, track[:, Column.CHANGED])
    changed = grey_closing(changed, size=round(PAUSE / step_seconds) | 1, mode="nearest")
    moving = np.minimum(changed / (2 * STILL_SHARE), 1)
    velocity = track[:, [Column.RIGHT, Column.DOWN]] - track[:, [Column.LEFT, Column.UP]]
    velocity = uniform_filter1d(velocity * moving[:, None], round(0.6 / step_seconds) | 1, axis=0)
    return np.column_stack([moving, np.log10(changed + 2 * STILL_SHARE), np.tanh(velocity / 0.2)])


def _change_points(profile: np.ndarray, shots: set[int], step_seconds: float) -> list[int]:
    """Return the split into steady pieces with the least squared error, by dynamic programming."""
    shortest = max(1, round(SHORTEST / step_seconds))
    sums = np.vstack([np.zeros(profile.shape[1]), profile.cumsum(axis=0, dtype=np.float64)])
    best = np.zeros(len(sums))
    previous = np.zeros(len(sums), int)
    for last in range(1, len(sums)):
        firsts = np.arange(max(1, last - shortest + 1))
        explained = ((sums[last] - sums[firsts]) ** 2).sum(axis=1) / (last - firsts) * step_seconds
        gains = best[firsts] + explained
        previous[last] = gains.argmax()
        # A change of shot is a boundary wherever the shortest window allows one.
        best[last] = gains.max() + (10.0 if last in shots else -CUT_COST)
        if last < shortest:
            best[last] = -np.inf
    points = [len(profile)]
    while points[-1]:
        points.append(int(previous[points[-1]]))
    return points[::-1]
