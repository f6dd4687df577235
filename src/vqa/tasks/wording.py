"""Put found spans into words. No time here comes from the language model."""

import re
from collections.abc import Sequence

from vqa.results import Event, Span
from vqa.runtime.clock import format_time
from vqa.tasks.questions import Kind
from vqa.tasks.stretch import CLOCK

NOT_FOUND = "That was not found in the video."

_PREPOSITION = r"(?:at|from|to|until|between|and|after|around)"
_WRITTEN_TIME = re.compile(
    rf"\s*\b(?:(?:{_PREPOSITION} )?{CLOCK}(?! ?[ap]\.?m\b)|{_PREPOSITION} \d+(?:\.\d+)?(?: s| ?seconds?)\b)",
    re.IGNORECASE,
)


def say(kind: Kind, found: Sequence[Span]) -> str:
    """Return the answer to a question of this kind, given all that was found."""
    if not found:
        return "No." if kind == Kind.WHETHER else NOT_FOUND
    seconds = sum(span.duration for span in found)
    spans = [f"from {format_time(span.start)} to {format_time(span.end)}" for span in found]
    listed = spans[0] if len(spans) == 1 else f"{', '.join(spans[:-1])} and {spans[-1]}"
    if kind == Kind.HOW_OFTEN:
        return f"{len(found)} {'time' if len(found) == 1 else 'times'}: {listed}."
    if kind == Kind.HOW_LONG:
        return f"{seconds:.1f} seconds{' in all' if len(found) > 1 else ''}: {listed}."
    return f"Yes, {listed}." if kind == Kind.WHETHER else f"{listed.capitalize()}."


def in_order(events: Sequence[Event]) -> str:
    return " ".join(f"{format_time(event.start)}: {event.text}" for event in events) or "Little moves."


def joined(spans: Sequence[Span]) -> list[Span]:
    """Return plain spans in time order, with those that touch made one."""
    result: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if result and span.start <= result[-1].end:
            result[-1] = Span(result[-1].start, max(result[-1].end, span.end))
        else:
            result.append(Span(span.start, span.end))
    return result


def without_times(text: str) -> str:
    """Drop any position in the video that the language model wrote: it has no clock to read."""
    return _WRITTEN_TIME.sub("", text).lstrip(" ,.-")
