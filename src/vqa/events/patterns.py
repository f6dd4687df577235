"""Learn which brief events keep an order, and find each occurrence of such a pattern in their responses."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np
from scipy.signal import find_peaks

from vqa.events.taught import LONGEST_GAP, Pattern
from vqa.labels import LabelledEvent

ALWAYS = 0.75  # Share of two events' examples in which one must come straight after the other.
LOOSEST = 0.7  # Spread of a gap's logarithm beyond which one event says little about when the next comes.
LEAST_SPREAD = 0.15  # A few examples always understate it.
GAP_WEIGHT = 0.03  # Response that a gap's log likelihood is worth; chosen on golf swings.
SPACING = 0.2  # Seconds, so that events 0.3 s apart stay separate.
WEAKEST = 0.04  # A lower response is not even a candidate.
DIP = 0.4  # Share of its height that a response must fall between two occurrences.


@dataclass(frozen=True)
class Match:
    """One occurrence of a pattern. An event that falls outside the footage has no entry."""

    steps: dict[int, float]  # by the event's place in the pattern
    responses: dict[int, float]
    strength: float

    @property
    def first(self) -> float:
        return min(self.steps.values())

    @property
    def last(self) -> float:
        return max(self.steps.values())


def learn_patterns(videos: Sequence[Sequence[LabelledEvent]], step_seconds: float) -> list[Pattern]:
    """Return patterns that hold each label once, given each video's brief events in time order."""
    lengths, gaps = defaultdict(list), defaultdict(list)
    for events in videos:
        for event in events:
            lengths[event.label].append(event.duration)
        for earlier, later in pairwise(events):
            gaps[earlier.label, later.label].append(max(later.middle - earlier.middle, step_seconds))
    counts = Counter({label: len(seen) for label, seen in lengths.items()})
    links = [
        (one, other)
        for (one, other), seen in gaps.items()
        if len(seen) >= max(2, ALWAYS * counts[one], ALWAYS * counts[other])
        and median(seen) <= LONGEST_GAP
        and np.std(np.log(seen)) <= LOOSEST
    ]
    # The surest links come first, so a round that starts over is opened where its examples end.
    chains = [[label] for label in lengths]
    for one, other in sorted(links, key=lambda link: (-len(gaps[link]), median(gaps[link]))):
        head = next(chain for chain in chains if one in chain)
        tail = next(chain for chain in chains if other in chain)
        if head is not tail:
            chains.remove(tail)
            head += tail
    return [
        Pattern(
            labels=tuple(chain),
            lengths=tuple(median(lengths[label]) for label in chain),
            gaps=tuple(median(gaps[link]) for link in pairwise(chain)),
            spreads=tuple(_spread(gaps[link], step_seconds) for link in pairwise(chain)),
            spacing=min([SPACING, *(0.6 * gap for gap in gaps.get((chain[-1], chain[0]), []))]),
        )
        for chain in chains
    ]


def matches(pattern: Pattern, readings: Sequence[np.ndarray], step_seconds: float) -> list[Match]:
    """Return occurrences that do not overlap, strongest first, from readings of (steps, its labels)."""
    found = [match for reading in readings for match in _candidates(pattern, reading, step_seconds)]
    # Rounds of a pattern may touch.
    return apart(found, 0 if pattern.gaps else pattern.spacing / step_seconds, len(readings[0]))


def apart(found: Sequence[Match], steps: float, count: int) -> list[Match]:
    """Drop each match that comes within so many steps of a stronger one."""
    taken, kept = np.zeros(count + 1, bool), []
    for match in sorted(found, key=lambda match: -match.strength):
        first, last = round(match.first), round(match.last)
        if not taken[max(first - int(steps), 0) : last + int(steps) + 1].any():
            taken[first : last + 1] = True
            kept.append(match)
    return kept


def peaks(response: np.ndarray) -> list[int]:
    places, shapes = find_peaks(np.pad(response, 1), height=WEAKEST, prominence=0)
    return (places[shapes["prominences"] >= DIP * shapes["peak_heights"]] - 1).tolist()


def summit(response: np.ndarray, step: int) -> float:
    """Return where between the steps a peak lies, which matters where frames are closer than steps."""
    if not 0 < step < len(response) - 1:
        return step
    before, here, after = response[step - 1 : step + 2].tolist()
    bend = before - 2 * here + after
    return step + (min(max((before - after) / (2 * bend), -0.49), 0.49) if bend < 0 else 0)


def _candidates(pattern: Pattern, reading: np.ndarray, step_seconds: float) -> list[Match]:
    count, size = reading.shape
    if not pattern.gaps:
        paths = np.array(peaks(reading[:, 0]), int)[:, None]
        totals = reading[paths[:, 0], 0]
    else:
        paths, totals = _best_paths(pattern, reading, step_seconds)
    found = []
    for path, total in zip(paths.tolist(), totals.tolist(), strict=True):
        inside = {place: step for place, step in enumerate(path) if 0 <= step < count}
        if inside and total > WEAKEST * size:
            steps = {place: summit(reading[:, place], step) for place, step in inside.items()}
            responses = {place: float(reading[step, place]) for place, step in inside.items()}
            found.append(Match(steps, responses, total / max(len(inside), 0.75 * size)))
    return found


def _best_paths(pattern: Pattern, reading: np.ndarray, step_seconds: float) -> tuple[np.ndarray, np.ndarray]:
    """Return (paths, labels) steps and each path's total, by dynamic programming."""
    # The padding lets a pattern begin before the footage does, or end after it.
    pad = math.ceil(sum(pattern.gaps) / step_seconds)
    padded = np.pad(reading, ((pad, pad), (0, 0)), constant_values=-WEAKEST)
    best, choices = padded[:, 0], []
    for place, (gap, spread) in enumerate(zip(pattern.gaps, pattern.spreads, strict=True), start=1):
        usual = gap / step_seconds
        reached, choice = np.full(len(best), -np.inf), np.zeros(len(best), int)
        for steps in range(1, min(math.ceil(usual * min(math.exp(5 * spread), 6)) + 1, len(best))):
            offer = best[:-steps] - GAP_WEIGHT / 2 * (math.log(steps / usual) / spread) ** 2
            choice[steps:][offer > reached[steps:]] = steps
            np.maximum(reached[steps:], offer, out=reached[steps:])
        best = reached + padded[:, place]
        choices.append(choice)
    path = [find_peaks(np.append(best, -np.inf))[0]]
    for choice in reversed(choices):
        path.append(path[-1] - choice[path[-1]])
    return np.stack(path[::-1], axis=1) - pad, best[path[0]]


def _spread(gaps: Sequence[float], step_seconds: float) -> float:
    return math.hypot(np.std(np.log(gaps)), LEAST_SPREAD, step_seconds / 2 / median(gaps))
