"""Spot events that last: the motion encoder names each stretch of movement, and the flow gives its edges."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from vqa.events.looks import Looks, class_scores
from vqa.events.pace import pace
from vqa.events.senses import Senses
from vqa.events.taught import FOUND, Activity, Taught
from vqa.features.flow import Flow
from vqa.results import Event, Span
from vqa.tasks.count import repetitions
from vqa.tasks.shots import Shot, runs, shots

FAMILIAR = 0.4  # The least likeness to an activity's examples.
ONE_WINDOW = 1.5  # Windows: a stretch up to this long is judged whole.
WORTH_A_LOOK = 0.15  # A score that earns the windows in between their encoding.
REST = 0.6  # Seconds of stillness that end a stretch of movement.
BREAK = 0.2  # Seconds of stillness that part two events, where one would be too long.
SHORTEST = 0.3  # Seconds.
TOO_LONG = 1.3  # Times the longest example.


def tiles(span: Span, window: float) -> list[Span]:
    count = 1 if span.duration <= ONE_WINDOW * window else math.ceil(span.duration / window - 0.25)
    return [Span(*pair) for pair in pairwise(np.linspace(span.start, span.end, count + 1).tolist())]


def spot_activities(taught: Taught, senses: Senses, span: Span) -> list[Event]:
    """Return every candidate in `span`."""
    settings, flow = taught.settings, senses.flow(taught.settings.rate)
    looks = Looks(settings.encoder)
    examples = [taught.arrays[f"activity {number}"] for number in range(len(settings.activities))]

    def judge(windows: list[Span]) -> dict[Span, np.ndarray]:
        if not windows:
            return {}
        seen = looks.distinct(senses.closeups.vectors(windows))
        paces = np.stack([pace(flow, window) for window in windows])
        scores = class_scores(seen, paces, taught.arrays["activity weights"], examples, FAMILIAR)
        return dict(zip(windows, scores, strict=True))

    everywhere = any(activity.still for activity in settings.activities)
    bursts = [
        (shot, burst, tiles(burst.at_least(0.75 * settings.window, shot.span), settings.window))
        for shot in shots(flow, span)
        for burst in _bursts(shot, settings.window, everywhere)
    ]
    scores = judge([window for _, _, coarse in bursts for window in coarse])
    between = [
        [
            Span(one.middle, other.middle)
            for one, other in pairwise(coarse)
            if max(scores[one].max(), scores[other].max()) >= WORTH_A_LOOK
        ]
        for _, _, coarse in bursts
    ]
    scores |= judge([window for fine in between for window in fine])
    return [
        Event(part.start, part.end, settings.activities[number].label, score)
        for (shot, burst, coarse), fine in zip(bursts, between, strict=True)
        for number, run, score in _runs(burst, {window: scores[window] for window in coarse + fine}, flow)
        for part in _occurrences(settings.activities[number], run, shot, flow)
    ]


def _bursts(shot: Shot, window: float, everywhere: bool) -> list[Span]:
    # In poor light only a few steps of an action stand out from the noise.
    if everywhere or (shot.moving.any() and shot.span.duration <= ONE_WINDOW * window):
        return [shot.span]
    return [burst for burst in shot.movements(REST) if burst.duration >= SHORTEST]


def _runs(burst: Span, scores: dict[Span, np.ndarray], flow: Flow) -> Iterator[tuple[int, Span, float]]:
    """Yield the label's number, the span and the score of each run in which one label leads."""
    edges = np.linspace(burst.start, burst.end, max(round(burst.duration / flow.seconds), 1) + 1)
    times = (edges[1:] + edges[:-1]) / 2
    sums, weights = np.zeros((len(times), len(next(iter(scores.values()))))), np.full(len(times), 1e-9)
    for window, score in scores.items():
        inside = slice(*np.searchsorted(times, [window.start, window.end]))
        weight = 0.55 - np.abs(times[inside] - window.middle) / window.duration
        sums[inside] += weight[:, None] * score
        weights[inside] += weight
    curves = sums / weights[:, None]
    states = 2 * curves.argmax(axis=1) + (curves.max(axis=1) >= FOUND)
    for state in np.unique(states).tolist():
        for first, stop in runs(states == state):
            run = Span(float(edges[first]), float(edges[stop]))
            if run.duration >= min(2 * SHORTEST, 0.99 * burst.duration):
                yield state // 2, run, float(curves[first:stop, state // 2].max())


def _occurrences(activity: Activity, run: Span, shot: Shot, flow: Flow) -> list[Span]:
    if activity.repeats:
        return [*repetitions(flow, run, presumed=True)] or [run]
    if activity.still or run.duration <= TOO_LONG * activity.longest:
        return [run]
    parts = [part for part in shot.movements(BREAK) if part.overlap(run) >= SHORTEST]
    return [Span(max(part.start, run.start), min(part.end, run.end)) for part in parts] or [run]
