"""Labelled videos as teaching needs them: on the view's clock, and dealt into folds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from vqa.errors import LabelsError
from vqa.events.senses import Senses
from vqa.events.taught import Pattern
from vqa.labels import LabelledEvent, LabelledVideo
from vqa.results import Span, joined

FOLDS = 5
BRIEF = 1.0  # Seconds: a span this short is timed like a point, by its middle.
TOUCHING = 0.1  # Seconds.


@dataclass(frozen=True, eq=False)
class Example:
    """A labelled video, or one part of a long one."""

    senses: Senses
    span: Span
    events: list[LabelledEvent]  # in time order
    reviewed: list[Span]
    absent: frozenset[str]
    group: str
    fold: int = 0

    def known(self, labels: Sequence[str]) -> list[Span]:
        """Return the stretches in which an unlabelled moment shows none of these."""
        return [self.span] if self.absent.issuperset(labels) else clipped(self.reviewed, self.span)

    def named(self, labels: Sequence[str]) -> list[LabelledEvent]:
        return [event for event in self.events if event.label in labels]

    def rounds(self, pattern: Pattern) -> list[Span]:
        """Return the extent of each labelled occurrence of a pattern."""
        rounds: list[Span] = []
        reached = len(pattern.labels)
        for event in self.named(pattern.labels):
            goes_on = pattern.labels.index(event.label) > reached
            rounds.append(Span(rounds.pop().start if goes_on else event.middle, event.middle))
            reached = pattern.labels.index(event.label)
        return rounds


def example_of(labelled: LabelledVideo, senses: Senses) -> Example:
    view = senses.view
    whole = Span(0, view.info.duration)
    events = []
    for event in labelled.events:
        real = view.real(event)
        if real.start > whole.end:
            length = view.source.info.duration
            raise LabelsError(f"{view.name} lasts {length:g} s, but {event.label!r} is at {event.start:g} s")
        events.append(LabelledEvent(real.start, min(real.end, whole.end), event.label))
    reviewed = [whole] if labelled.complete else [view.real(span) for span in labelled.reviewed]
    in_order = sorted(dict.fromkeys(events), key=lambda event: event.middle)
    group = labelled.scene
    return Example(senses, whole, in_order, reviewed, frozenset(labelled.absent), group)


def clipped(spans: Sequence[Span], whole: Span) -> list[Span]:
    inside = (span for span in joined(spans) if span.overlap(whole) > 0)
    return [Span(max(span.start, whole.start), min(span.end, whole.end)) for span in inside]


def brief_labels(examples: Sequence[Example]) -> list[str]:
    """Return the labels of points, and of short spans that have a before and an after."""
    seen = defaultdict(list)
    for example in examples:
        for label in dict.fromkeys(event.label for event in example.events):
            events = example.named([label])
            ends = [example.span.start, *(event.end for event in events)]
            starts = [*(event.start for event in events), example.span.end]
            for event, before, after in zip(events, ends[:-1], starts[1:], strict=True):
                hemmed_in = event.start - before < TOUCHING and after - event.end < TOUCHING
                seen[label].append(event.is_point or (event.duration <= BRIEF and not hemmed_in))
    return [label for label, brief in seen.items() if median(brief) >= 0.5]


def in_folds(examples: Sequence[Example], patterns: Sequence[Pattern]) -> list[Example]:
    """Keep each group in one fold. Where that leaves most events nothing to learn from, part the videos."""
    for parts in (examples, [replace(e, group=str(number)) for number, e in enumerate(examples)]):
        groups = defaultdict(set)
        for part in parts:
            for event in part.events:
                groups[event.label].add(part.group)
        if median(map(len, groups.values())) >= 2:
            return _dealt(parts)
    cut = [part for example in examples for part in _parts(example, patterns)]
    return _dealt([replace(part, group=f"{number:06}") for number, part in enumerate(cut)])


def _dealt(examples: Sequence[Example]) -> list[Example]:
    labels: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        labels[example.group] |= {event.label for event in example.events}
    in_turn = sorted(labels, key=lambda group: sorted(labels[group]))
    folds = {group: number % FOLDS for number, group in enumerate(in_turn)}
    return [replace(example, fold=folds[example.group]) for example in examples]


def _parts(example: Example, patterns: Sequence[Pattern]) -> list[Example]:
    """Cut a video between its events, but never within a round of a pattern."""
    rounds = [extent for pattern in patterns for extent in example.rounds(pattern)]
    pauses = [Span(one.end, other.start) for one, other in pairwise(example.events)]
    middles = {pause.middle for pause in pauses if pause.duration >= 0}
    cuts = sorted(cut for cut in middles if not any(each.start <= cut <= each.end for each in rounds))
    return [
        replace(example, span=Span(start, end), events=[e for e in example.events if start <= e.middle < end])
        for start, end in pairwise([example.span.start, *cuts, example.span.end + 1e-9])
    ]
