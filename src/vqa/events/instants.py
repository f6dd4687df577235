"""Spot brief events: the flow proposes and times them, and the motion encoder checks each proposal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from vqa.events.looks import Looks, familiar
from vqa.events.patterns import SPACING, Match, apart, matches, peaks, summit
from vqa.events.senses import Senses
from vqa.events.taught import FOUND, Pattern, Taught
from vqa.events.timing import Timing, describe
from vqa.features.flow import Flow
from vqa.results import Event, Span
from vqa.runtime.progress import tracked

FAMILIAR = 0.4  # The least likeness to a pattern's examples.
LOOK_SECONDS = 2.0  # The least that the encoder is shown around an event.
ALONE = 0.5  # The response with which an event is believed without the rest of its pattern.
SHORT_PATTERN = 3  # In a longer one, an event's neighbours vouch for it.
STEEPNESS = 3.0  # Log odds from no response to the bar.


def spot_instants(taught: Taught, senses: Senses, span: Span) -> list[Event]:
    """Return every candidate around `span`."""
    settings, flow = taught.settings, senses.flow(taught.settings.rate)
    timing = Timing(taught.arrays["timing mean"], taught.arrays["timing weights"].astype(np.float32))
    reach = 1 + 2 * max(sum(pattern.gaps) for pattern in settings.patterns)
    steps = flow.steps(Span(span.start - reach, span.end + reach))
    sides = (False, True) if any(pattern.mirrored for pattern in settings.patterns) else (False,)
    responses = np.hstack(
        [
            [timing.respond(describe(flow, part, side)) for side in sides]
            for part in tracked(flow.pieces(steps), "Spotting")
        ]
    )
    found = [
        occurrences(pattern, own, flow.seconds)
        for pattern, own in zip(settings.patterns, shares(settings.patterns, responses), strict=True)
    ]
    if settings.exclusive:
        found = without_rivals(settings.patterns, found, flow.seconds, len(steps))
    looks, events = Looks(settings.encoder), []
    for number, pattern in enumerate(settings.patterns):
        shown, trust = Span(-1, -1), 1.0
        for match in sorted(found[number], key=lambda match: match.first):
            extent = Span(flow.time_of(steps.start + match.first), flow.time_of(steps.start + match.last))
            score = float(expit(STEEPNESS * (match.strength / pattern.bar - 1)))
            if score >= FOUND and extent.end >= span.start - 1 and extent.start <= span.end + 1:
                if extent.end > shown.end + LOOK_SECONDS / 4:  # Events in quick succession share a look.
                    shown = look_around(extent, senses)
                    look = looks.distinct(senses.closeups.vectors([shown]))
                    trust = float(familiar(look, taught.arrays[f"pattern {number}"], FAMILIAR)[0])
                score = min(score, trust)
            events += [replace(event, score=score) for event in events_of(pattern, match, flow, steps.start)]
    return events


def shares(patterns: Sequence[Pattern], responses: np.ndarray) -> list[np.ndarray]:
    """Give each pattern its own labels' part of the last axis."""
    return np.split(responses, np.cumsum([len(pattern.labels) for pattern in patterns])[:-1], axis=-1)


def occurrences(pattern: Pattern, responses: np.ndarray, step_seconds: float) -> list[Match]:
    """Return the matches in (plain and mirrored, steps, views, its labels)."""
    both = responses[: 1 + pattern.mirrored].mean(axis=2)
    readings = np.maximum(both, responses[: len(both), :, 1]) if pattern.anywhere else both
    found = matches(pattern, list(readings), step_seconds)
    if not pattern.gaps:
        return found
    sure = [match for match in found if match.strength >= pattern.bar]
    lone = [
        Match({place: summit(response, step)}, {place: float(response[step])}, float(response[step]))
        for place, response in enumerate(readings[0].T)
        for step in peaks(response)
        if response[step] >= max(ALONE, pattern.bar)
    ]
    covered = np.zeros(len(readings[0]) + 1, bool)
    for match in sure:
        covered[
            max(round(match.first - SPACING / step_seconds), 0) : round(match.last + SPACING / step_seconds)
        ] = True
    return found + [match for match in lone if not covered[round(match.first)]]


def without_rivals(
    patterns: Sequence[Pattern], found: list[list[Match]], step_seconds: float, count: int
) -> list[list[Match]]:
    """Where single events of different names coincide, keep the strongest."""
    singles = [
        match for pattern, own in zip(patterns, found, strict=True) if not pattern.gaps for match in own
    ]
    spacing = min(pattern.spacing for pattern in patterns) / step_seconds
    winners = set(map(id, apart(singles, spacing, count)))
    return [
        [match for match in own if pattern.gaps or id(match) in winners]
        for pattern, own in zip(patterns, found, strict=True)
    ]


def events_of(pattern: Pattern, match: Match, flow: Flow, origin: int) -> Iterator[Event]:
    for place, step in match.steps.items():
        if (
            len(pattern.labels) > SHORT_PATTERN
            or match.responses[place] >= min(pattern.bar, match.strength) / 2
        ):
            half = pattern.lengths[place] / 2 / flow.seconds
            start, end = (flow.frame_time(origin + step + side) for side in (-half, half))
            yield Event(start, end, pattern.labels[place])


def look_around(extent: Span, senses: Senses) -> Span:
    return extent.at_least(LOOK_SECONDS, Span(0, senses.view.info.duration))
