"""Put found spans into words. No time here comes from the language model."""

import re
from collections.abc import Callable, Sequence

from vqa.results import Event, Span
from vqa.runtime.clock import format_time
from vqa.tasks.questions import Kind
from vqa.tasks.stretch import CLOCK

NOT_FOUND = "That was not found in the video."
MOST_LISTED = 12  # In the text; the evidence has them all.

_PREPOSITION = r"(?:at|from|to|until|between|and|after|around)"
# A time that stands by itself, as in "The score is 3:10", was read from the picture, and stays.
_WRITTEN_TIME = re.compile(
    rf"(?:^|\s+){_PREPOSITION} (?:{CLOCK}(?! ?[ap]\.?m\b)|\d+(?:\.\d+)?(?: s| ?seconds?)\b)"
    rf"|^{CLOCK}(?: ?- ?{CLOCK})?[ :-]+(?![ap]\.?m\b)(?=[a-z])",
    re.IGNORECASE | re.MULTILINE,
)


def listed(found: Sequence[Span]) -> str:
    return series([f"from {format_time(span.start)} to {format_time(span.end)}" for span in found])


def total(found: Sequence[Span], decimals: int = 1) -> str:
    seconds = sum(span.duration for span in found)
    return f"{seconds:.{decimals}f} seconds{' in all' if len(found) > 1 else ''}" if seconds else "An instant"


def say(
    kind: Kind,
    found: Sequence[Span],
    listing: Callable[[Sequence[Span]], str] = listed,
    length: str | None = None,
) -> str:
    """Return the answer to a question of this kind, given all that was found.

    What was timed to the frame brings a finer `listing` and `length`.
    """
    if not found:
        return "No." if kind == Kind.WHETHER else NOT_FOUND
    spans = listing(found)
    if kind == Kind.HOW_OFTEN:
        return f"{len(found)} {'time' if len(found) == 1 else 'times'}: {spans}."
    if kind == Kind.HOW_LONG:
        return f"{length or total(found)}: {spans}."
    return f"Yes, {spans}." if kind == Kind.WHETHER else f"{spans.capitalize()}."


def series(items: Sequence[str]) -> str:
    shown = [*items[:MOST_LISTED], *[f"{len(items) - MOST_LISTED} more"] * (len(items) > MOST_LISTED)]
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def in_order(events: Sequence[Event]) -> str:
    return " ".join(f"{format_time(event.start)}: {event.text}" for event in events) or "Little moves."


def without_times(text: str) -> str:
    """Drop any position in the video that the language model wrote: it has no clock to read."""
    return _WRITTEN_TIME.sub("", text).lstrip(" ,.")
