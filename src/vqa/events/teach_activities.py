"""Learn events that last, and cross-validate them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean, median

import numpy as np

from vqa.encoders.protocol import Floats
from vqa.events.activities import FAMILIAR, tiles
from vqa.events.examples import TOUCHING, Example, clipped
from vqa.events.looks import Looks, class_scores, fit_classes
from vqa.events.pace import pace
from vqa.events.taught import FOUND, Activity, Learned
from vqa.hybrid import spread
from vqa.results import Span, joined
from vqa.runtime.progress import tracked
from vqa.tasks.shots import moving_share

WINDOWS = (1.5, 3.0)  # Seconds: shorter is slower than the video plays, and longer blurs an action.
MOST_WINDOWS = 40  # For each label, and for the stretches without any.
EACH_EVENT = 3  # Windows.
STILL = 0.2  # Share of its steps with movement, below which an event is a state.


@dataclass(frozen=True)
class _Sample:
    example: Example
    window: Span
    label: int  # One past the last label for "none of them".
    run: Span  # The labelled stretch that the window is from.


@dataclass(frozen=True)
class Activities:
    activities: list[Activity]
    window: float
    arrays: dict[str, np.ndarray]
    report: list[Learned]


def teach_activities(examples: Sequence[Example], labels: list[str], rate: float, looks: Looks) -> Activities:
    lengths = [run.duration for label in labels for example in examples for run in _runs(example, label)]
    window = float(np.clip(median(lengths), *WINDOWS))
    samples = [
        sample
        for number, label in enumerate(labels)
        for sample in spread(
            [s for e in examples for s in _positives(e, label, number, window)], MOST_WINDOWS
        )
    ]
    samples += _negatives(examples, labels, window, rate)
    seen = looks.distinct(
        [s.example.senses.closeups.vectors([s.window])[0] for s in tracked(samples, "Encoding examples")]
    )
    paces = np.stack([pace(sample.example.senses.flow(rate), sample.window) for sample in samples])
    classes = np.array([sample.label for sample in samples])
    folds = np.array([sample.example.fold for sample in samples])
    held_out = np.full((len(samples), len(labels)), np.nan)
    for fold in np.unique(folds):
        shown, held = folds != fold, folds == fold
        if (classes[shown] < len(labels)).any():
            weights, own = _fit(seen[shown], paces[shown], classes[shown], len(labels))
            held_out[held] = class_scores(seen[held], paces[held], weights, own, FAMILIAR)
    weights, own = _fit(seen, paces, classes, len(labels))
    arrays = {f"activity {number}": vectors.astype(np.float16) for number, vectors in enumerate(own)}
    activities = [_activity(examples, label, rate) for label in labels]
    return Activities(
        activities, window, {"activity weights": weights, **arrays}, _report(labels, samples, held_out)
    )


def _fit(seen: Floats, paces: Floats, classes: np.ndarray, count: int) -> tuple[Floats, list[Floats]]:
    weights = fit_classes(seen, paces, np.eye(count + 1)[classes])
    return weights, [seen[classes == number] for number in range(count)]


def _runs(example: Example, label: str) -> list[Span]:
    """Return the stretches of one label, in which repetitions are not told apart."""
    widened = joined([Span(event.start, event.end + TOUCHING) for event in example.named([label])])
    return [Span(run.start, run.end - TOUCHING) for run in widened]


def _positives(example: Example, label: str, number: int, window: float) -> list[_Sample]:
    samples, whole = [], Span(0, example.senses.view.info.duration)
    for run in _runs(example, label):
        windows = spread(tiles(run.at_least(0.75 * window, whole), window), EACH_EVENT)
        if len(windows) == 1:
            # In a long video the windows will not fall neatly on the event.
            shifted = (Span(windows[0].start + by, windows[0].end + by) for by in (-window / 4, window / 4))
            windows += [span for span in shifted if span.start >= 0 and span.end <= whole.end]
        samples += [_Sample(example, span, number, run) for span in windows]
    return samples


def _negatives(examples: Sequence[Example], labels: list[str], window: float, rate: float) -> list[_Sample]:
    """Return windows that are known to show none of the events, most of them with movement."""
    samples = []
    for example in examples:
        busy = joined(example.named(labels))
        free = map(
            Span,
            [0, *(span.end for span in busy)],
            [*(span.start for span in busy), example.span.end],
            strict=True,
        )
        samples += [
            _Sample(example, span, len(labels), span)
            for gap in free
            for known in clipped(example.known(labels), gap)
            if known.duration >= window / 2
            for span in tiles(known, window)
        ]
    moving: list[_Sample] = []
    still: list[_Sample] = []
    for sample in tracked(spread(samples, 5 * MOST_WINDOWS), "Reading the stretches without events"):
        (moving if moving_share(sample.example.senses.flow(rate), sample.window) >= STILL else still).append(
            sample
        )
    return spread(moving, MOST_WINDOWS) + spread(still, EACH_EVENT)


def _activity(examples: Sequence[Example], label: str, rate: float) -> Activity:
    events = [(example, event) for example in examples for event in example.named([label])]
    touching = sum(
        one.senses is other.senses and later.start - earlier.end < TOUCHING
        for (one, earlier), (other, later) in pairwise(events)
    )
    glimpses = [(example, tiles(event, WINDOWS[1])[0]) for example, event in spread(events, 10)]
    return Activity(
        label=label,
        longest=max(event.duration for _, event in events),
        repeats=touching >= 0.4 * len(events),
        still=mean(moving_share(example.senses.flow(rate), span) for example, span in glimpses) < STILL,
    )


def _report(labels: list[str], samples: Sequence[_Sample], held_out: np.ndarray) -> list[Learned]:
    """Judge each labelled stretch by the mean of its windows."""
    members: dict[tuple[Example, Span, int], list[int]] = {}
    for index, sample in enumerate(samples):
        members.setdefault((sample.example, sample.run, sample.label), []).append(index)
    truth = np.array([label for *_, label in members])
    scores = np.stack([held_out[indices].mean(axis=0) for indices in members.values()])
    report = []
    for number, label in enumerate(labels):
        own, found = truth == number, scores[:, number] >= FOUND
        tested = own.sum() > 1 and np.isfinite(scores[own]).any()
        right, false = (int((found & side).sum()) if tested else None for side in (own, ~own))
        report.append(Learned(label=label, kind="span", examples=int(own.sum()), right=right, false=false))
    return report
