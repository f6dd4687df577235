"""Put events into words: positions on the player's clock, and lengths in real time."""

import re
from collections.abc import Sequence

from vqa.export.timeline import span_text
from vqa.results import Answer, Span
from vqa.runtime.clock import format_time
from vqa.tasks import choices as matching
from vqa.tasks.questions import Kind
from vqa.tasks.stretch import CLOCK
from vqa.tasks.wording import say, series, total

Reply = tuple[str, Sequence[Span]]  # The text, and its evidence.


def report(
    kind: Kind, found: Sequence[Span], whole: Span, choices: Sequence[str], slowdown: float
) -> str | None:
    """Answer a question of this kind from spans of the player's clock. None if no choice can say it."""
    real = [Span(span.start / slowdown, span.end / slowdown) for span in found]
    if choices:
        if kind in (Kind.WHEN, Kind.HOW_LONG) and not found:
            return matching.denial(choices)
        return matching.pick(kind, real if kind == Kind.HOW_LONG else found, whole, choices)
    return say(kind, found, listed, total(real, decimals=2))


def listed(found: Sequence[Span]) -> str:
    return series(
        [f"from {span_text(s).replace(' - ', ' to ')}" if s.duration else f"at {span_text(s)}" for s in found]
    )


def as_played(answer: Answer, slowdown: float) -> Answer:
    """Move an answer from real time to the player's clock. A time that is not its evidence's stays."""
    played = [Span(span.start * slowdown, span.end * slowdown) for span in answer.evidence]
    edges = [time for span in answer.evidence for time in (span.start, span.end)]
    clock = {format_time(time): format_time(time * slowdown) for time in edges}
    return Answer(
        answer.question, re.sub(CLOCK, lambda time: clock.get(time[0], time[0]), answer.text), played
    )
