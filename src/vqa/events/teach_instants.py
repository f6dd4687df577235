"""Learn brief events, and cross-validate them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from vqa.encoders.protocol import Floats
from vqa.events.examples import Example, clipped
from vqa.events.instants import events_of, look_around, occurrences, shares, without_rivals
from vqa.events.looks import Looks
from vqa.events.patterns import SPACING, Match
from vqa.events.taught import Learned, Pattern
from vqa.events.timing import REACH, Timing, describe, held, rows, sideways
from vqa.features.flow import Flow
from vqa.hybrid import spread
from vqa.labels import LabelledEvent
from vqa.results import Event, Span
from vqa.runtime.progress import tracked

SHARPNESS = 1.2  # Steps: the spread of the peak that is fitted at an event.
IMPLIED = 0.3  # Seconds around a labelled event in which it is known not to happen again.
SURROUNDINGS = 2.0  # Seconds around the known stretches in which a held-out event is looked for.
MOST_ROWS = 4000  # Steps that are fitted; those near events come first.
DECOYS = 0.25  # Share of the steps near events that are also shown sideways, and held, as negatives.
MOST_LOOKS = 16  # For each pattern.
TOLERANCE = 2.5  # Steps: a held-out point is right within two frames.
NEARBY = 0.3  # Seconds: further from any true event, a find is false and not just late.
BAR_SHARE = 0.5  # Of a held-out occurrence's usual strength.
BARS = (0.16, 0.25)  # Limits on that: examples from one scene are more alike than new footage will be.
LENIENCE = 0.03  # Of F1, that a more general reading may cost.
# Events in a pattern from which its mirror image is more likely a left-hander than another act.
SURE_SHAPE = 3


@dataclass(frozen=True, eq=False)
class _Stretch:
    """Consecutive steps around some labels."""

    example: Example
    flow: Flow
    steps: range
    events: list[LabelledEvent]
    known: list[Span]
    described: list[np.ndarray]  # by part, in half precision

    def parts(self) -> list[range]:
        return self.flow.pieces(self.steps)

    def is_known(self, times: np.ndarray) -> np.ndarray:
        return (
            np.searchsorted([edge for span in self.known for edge in (span.start, span.end)], times, "right")
            % 2
            == 1
        )


@dataclass(frozen=True)
class Instants:
    patterns: list[Pattern]
    exclusive: bool
    arrays: dict[str, np.ndarray]
    report: list[Learned]


def teach_instants(
    videos: Sequence[Example], folded: Sequence[Example], patterns: list[Pattern], rate: float, looks: Looks
) -> Instants:
    labels = [label for pattern in patterns for label in pattern.labels]
    exclusive = not any(
        other.middle - one.middle <= SPACING and one.label != other.label
        for video in videos
        for one, other in pairwise(video.named(labels))
    )
    stretches = [s for example in folded for s in _stretches(example, patterns, labels, rate)]
    mean, examples, targets, folds = _training_rows(stretches, labels)

    held_out: dict[_Stretch, np.ndarray] = {}
    for fold in tracked(sorted({stretch.example.fold for stretch in stretches}), "Cross-validating"):
        if targets[folds != fold].any():
            timing = Timing.fit(mean, examples[folds != fold], targets[folds != fold])
            held_out |= {s: _responses(timing, s, patterns) for s in stretches if s.example.fold == fold}
    tuned = [
        _tuned(pattern, {s: shares(patterns, responses)[number] for s, responses in held_out.items()}, videos)
        for number, pattern in enumerate(patterns)
    ]
    timing = Timing.fit(mean, examples, targets)
    arrays: dict[str, np.ndarray] = {
        "timing mean": timing.mean,
        "timing weights": timing.weights.astype(np.float16),
    }
    for number, pattern in enumerate(patterns):
        shown = spread([(video, extent) for video in videos for extent in video.rounds(pattern)], MOST_LOOKS)
        vectors = [
            video.senses.closeups.vectors([look_around(extent, video.senses)])[0]
            for video, extent in tracked(shown, "Encoding examples")
        ]
        arrays[f"pattern {number}"] = looks.distinct(vectors).astype(np.float16)
    return Instants(tuned, exclusive, arrays, _report(tuned, exclusive, stretches, held_out))


def _stretches(
    example: Example, patterns: Sequence[Pattern], labels: list[str], rate: float
) -> list[_Stretch]:
    events, flow = example.named(labels), example.senses.flow(rate)
    labelled = [*events, *(extent for pattern in patterns for extent in example.rounds(pattern))]
    known = clipped([*example.known(labels), *_widened(labelled, IMPLIED)], example.span)
    stretches = []
    for span in clipped(_widened(known, SURROUNDINGS), example.span):
        steps = flow.steps(span)
        parts = tracked(flow.pieces(steps), f"Reading {flow.footage.name}")
        described = [describe(flow, part).astype(np.float16) for part in parts]
        inside = [event for event in events if span.start <= event.middle <= span.end]
        stretches.append(_Stretch(example, flow, steps, inside, known, described))
    return stretches


def _widened(spans: Sequence[Span], seconds: float) -> list[Span]:
    return [Span(span.start - seconds, span.end + seconds) for span in spans]


def _training_rows(
    stretches: Sequence[_Stretch], labels: list[str]
) -> tuple[Floats, Floats, Floats, np.ndarray]:
    """Return the mean description, then rows with their targets and folds."""
    rng = np.random.default_rng(0)
    parts = []
    for stretch in stretches:
        for steps, described in zip(map(np.array, stretch.parts()), stretch.described, strict=True):
            targets, distances = _targets(stretch, steps, labels)
            known = stretch.is_known(stretch.flow.time_of(0.25) + steps * stretch.flow.seconds)
            # Chance thins out the far steps, so that all of a long stretch has some say.
            rank = np.where(known, distances.clip(1, 100) * rng.random(len(steps)), np.inf)
            parts.append((stretch.example.fold, described, targets, distances, rank))
    ranks = np.concatenate([rank for *_, rank in parts])
    last_rank = np.sort(ranks[np.isfinite(ranks)])[:MOST_ROWS][-1]
    chosen = [np.flatnonzero(rank <= last_rank) for *_, rank in parts]
    mean = np.concatenate([part[1][REACH + steps] for part, steps in zip(parts, chosen, strict=True)]).mean(
        axis=0, dtype=np.float32
    )
    stillness = rows(np.zeros((2 * REACH + 1, *mean.shape), np.float32), mean)
    blocks = [(stillness, np.zeros((1, len(labels)), np.float32), np.array([-1]))]
    for (fold, described, targets, distances, _), steps in zip(parts, chosen, strict=True):
        decoys = steps[(distances[steps] < REACH) & (rng.random(len(steps)) < DECOYS)]
        blocks.append((rows(described, mean, steps), targets[steps], np.full(len(steps), fold)))
        for unlike in (rows(sideways(described), mean, decoys), held(described, mean, decoys)):
            blocks.append((unlike, 0 * targets[decoys], np.full(len(decoys), fold)))
    examples, targets, folds = (np.concatenate(column) for column in zip(*blocks, strict=True))
    return mean, examples, targets, folds


def _targets(stretch: _Stretch, steps: np.ndarray, labels: list[str]) -> tuple[Floats, np.ndarray]:
    """Return (steps, labels) with a peak at each event, and the steps from each to the nearest event."""
    targets, distances = np.zeros((len(steps), len(labels)), np.float32), np.full(len(steps), np.inf)
    for event in stretch.events:
        away = np.abs(steps - stretch.flow.step_of(event.middle))
        width = max(SHARPNESS, event.duration / 8 / stretch.flow.seconds)
        column = targets[:, labels.index(event.label)]
        np.maximum(column, np.exp(-0.5 * (away / width) ** 2), out=column, casting="same_kind")
        np.minimum(distances, away, out=distances)
    return targets, distances


def _responses(timing: Timing, stretch: _Stretch, patterns: Sequence[Pattern]) -> np.ndarray:
    sides = [stretch.described]
    if any(len(pattern.labels) >= SURE_SHAPE for pattern in patterns):
        sides.append([describe(stretch.flow, part, mirrored=True) for part in stretch.parts()])
    return np.stack([np.concatenate([timing.respond(part) for part in side]) for side in sides])


def _tuned(pattern: Pattern, held_out: dict[_Stretch, np.ndarray], videos: Sequence[Example]) -> Pattern:
    """Choose the bar, and the most general reading that the held-out examples bear out."""
    best, least = _with_bar(pattern, held_out)
    sided = (
        len(pattern.labels) < SURE_SHAPE
        or np.mean(
            [
                video.senses.travels(extent)
                for video in videos
                for extent in video.rounds(pattern)[:MOST_LOOKS]
            ]
        )
        >= 0.5
    )
    for freedom in ("anywhere",) if sided else ("anywhere", "mirrored"):
        freer, quality = _with_bar(best.model_copy(update={freedom: True}), held_out)
        if quality >= least - LENIENCE:
            best = freer
    return best


def _with_bar(pattern: Pattern, held_out: dict[_Stretch, np.ndarray]) -> tuple[Pattern, float]:
    """Return the pattern with the lowest sensible bar that gives the best F1, and that F1."""
    true, false, rounds = [], [], 0
    for stretch, responses in held_out.items():
        free = [event for event in stretch.events if event.label in pattern.labels]
        rounds += len(free)
        for match in occurrences(pattern, responses, stretch.flow.seconds):
            right, wrong = _judged(_events(pattern, [match], stretch), free, stretch, NEARBY)
            true += [match.strength] * len(right)
            false += [match.strength] * len(wrong)
    if not true:
        return pattern, 0.0
    lowest = float(np.clip(BAR_SHARE * median(true), *BARS))
    levels = np.unique([*true, *false])
    bars = np.array([lowest, *(bar for bar in (levels[1:] + levels[:-1]) / 2 if bar > lowest)])
    hits, alarms = (len(each) - np.searchsorted(np.sort(each), bars) for each in (true, false))
    quality = 2 * hits / (hits + alarms + rounds)
    return pattern.model_copy(update={"bar": float(bars[quality.argmax()])}), float(quality.max())


def _events(pattern: Pattern, found: Sequence[Match], stretch: _Stretch) -> list[Event]:
    return [
        event for match in found for event in events_of(pattern, match, stretch.flow, stretch.steps.start)
    ]


def _judged(
    found: Sequence[Event], free: list[LabelledEvent], stretch: _Stretch, seconds: float
) -> tuple[list[str], list[str]]:
    """Return the labels of the finds that are right, and of the false ones. Each claims one of `free`."""
    right, false = [], []
    for event in found:
        misses = {true: abs(true.middle - event.middle) for true in free if true.label == event.text}
        nearest = min(misses, key=misses.__getitem__, default=None)
        if nearest and misses[nearest] <= max(NEARBY, seconds, nearest.duration / 2):
            free.remove(nearest)
            right += [event.text] * (misses[nearest] <= max(seconds, nearest.duration / 3))
        elif stretch.is_known(np.array(event.middle)):
            false.append(event.text)
    return right, false


def _report(
    patterns: Sequence[Pattern],
    exclusive: bool,
    stretches: Sequence[_Stretch],
    held_out: dict[_Stretch, np.ndarray],
) -> list[Learned]:
    right, false = [], []
    for stretch, responses in held_out.items():
        seconds = stretch.flow.seconds
        found = [
            occurrences(p, own, seconds) for p, own in zip(patterns, shares(patterns, responses), strict=True)
        ]
        if exclusive:
            found = without_rivals(patterns, found, seconds, len(stretch.steps))
        for pattern, own in zip(patterns, found, strict=True):
            events = _events(pattern, [match for match in own if match.strength >= pattern.bar], stretch)
            hits, alarms = _judged(events, list(stretch.events), stretch, TOLERANCE * seconds)
            right += hits
            false += alarms
    tested = {event.label for stretch in held_out for event in stretch.events}
    return [
        Learned(
            label=label,
            kind="span" if length else "point",
            examples=sum(event.label == label for stretch in stretches for event in stretch.events),
            right=right.count(label) if label in tested else None,
            false=false.count(label) if label in tested else None,
        )
        for pattern in patterns
        for label, length in zip(pattern.labels, pattern.lengths, strict=True)
    ]
