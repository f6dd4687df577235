"""Spot taught events in one video, and offer them to the other tasks."""

from collections import Counter
from collections.abc import Sequence

from vqa.curve import Curve
from vqa.events.activities import spot_activities
from vqa.events.instants import spot_instants
from vqa.events.senses import Senses
from vqa.events.taught import FOUND, Taught
from vqa.results import Event, Moment, Span


def candidates(taught: Taught, senses: Senses, span: Span) -> list[Event]:
    """Return the events in `span`, however low they score, in time order and on the view's clock."""
    events = spot_instants(taught, senses, span) if taught.settings.patterns else []
    events += spot_activities(taught, senses, span) if taught.settings.activities else []
    inside = (event for event in events if span.start <= event.middle <= span.end)
    return sorted(inside, key=lambda event: (event.start, event.end))


def curve_of(query: str, events: Sequence[Event], span: Span) -> Curve:
    """Return a curve whose moments are just these events: a window that scores 0 lies between any two."""
    windows, reached = [], span.start
    for event in events:
        start = max(event.start, reached)
        end = max(min(event.end, span.end), start)
        windows += [Moment(reached, start, 0.0), Moment(start, end, max(event.score or 0, 1e-6))]
        reached = end
    return Curve(query, [*windows, Moment(reached, span.end, 0.0)], FOUND)


def tally(events: Sequence[Event]) -> str:
    """Write "Spotted: serve (2 times), volley."."""
    counts = Counter(event.text for event in events)
    parts = [label + (f" ({count} times)" if count > 1 else "") for label, count in counts.items()]
    return f"Spotted: {', '.join(parts)}." if parts else "None of the taught events was spotted."
