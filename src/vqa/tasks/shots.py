"""Cut a stretch into its shots, and a shot into its bursts of movement, exact to the frame."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vqa.features.flow import CHANGE, CUT, STILL_CHANGE, Flow
from vqa.results import Span
from vqa.runtime.progress import tracked

QUIET = 0.15  # Share of a shot's usual peak of change below which a step is at rest.
SHORTEST_SHOT = 0.5  # Seconds: cuts that come faster are a whip of the camera, or a flash.


@dataclass(frozen=True)
class Shot:
    span: Span
    moving: np.ndarray  # for each of its equal steps

    def movements(self, rest: float) -> list[Span]:
        """Return the stretches of movement that at least `rest` seconds of stillness part."""
        step = self.span.duration / len(self.moving)
        found: list[Span] = []
        for first, stop in runs(self.moving):
            start, end = self.span.start + first * step, min(self.span.start + stop * step, self.span.end)
            found.append(Span(found.pop().start if found and start - found[-1].end < rest else start, end))
        return found


def shots(flow: Flow, span: Span) -> list[Shot]:
    steps = flow.steps(span)
    parts = tracked(flow.pieces(steps), "Reading the video")
    change, cut = np.concatenate([flow.grids(part)[..., [CHANGE, CUT]].max(axis=(1, 2)) for part in parts]).T
    shortest, edges = SHORTEST_SHOT / flow.seconds, [0]
    for step in (np.flatnonzero(cut) + 1).tolist():
        if step - edges[-1] >= shortest and len(steps) - step >= shortest:
            edges.append(step)
    times = [span.start, *(flow.time_of(steps.start + edge) for edge in edges[1:]), span.end]
    return [
        Shot(Span(start, end), part > max(STILL_CHANGE, QUIET * np.quantile(part, 0.9)))
        for (start, end), part in zip(pairwise(times), np.split(change, edges[1:]), strict=True)
    ]


def moving_share(flow: Flow, span: Span) -> float:
    return float(np.concatenate([shot.moving for shot in shots(flow, span)]).mean())


def runs(marked: np.ndarray) -> list[tuple[int, int]]:
    """Return the first index of each run of True, and the one after its last."""
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
