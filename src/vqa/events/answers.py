"""Answer the questions that name taught events."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import mean

from vqa.events import wording
from vqa.events.names import label_named
from vqa.events.wording import Reply
from vqa.export.timeline import span_text
from vqa.features.movement import HEADINGS
from vqa.results import Answer, Event, Span
from vqa.tasks.questions import Kind, Request, read_question
from vqa.tasks.wording import NOT_FOUND, series

_ASKS_LENGTH = re.compile(r"\b(?:how (?:long|much time|many (?:milli)?seconds)|time|duration|interval|gap)\b")
_INTERVALS = [
    r"\bfrom (?P<one>.+?) (?:to|until|till) (?P<other>.+)",
    r"\bbetween (?P<one>.+?) and (?P<other>.+)",
    r"\bafter (?P<one>.+?) (?:is|was|does|did|comes|until|before) (?P<other>.+)",
    r"\bbefore (?P<other>.+?) (?:is|was|does|did|comes) (?P<one>.+)",
    r"\b(?:does|did|is|was) (?:it )?(?P<one>.+?) (?:to|until) (?P<other>.+)",
]
_TRAILING = re.compile(
    r"(?:,? (?:takes?|lasts?|in seconds|on average|in (?:the|this) (?:video|clip)))*[?.! ]*$"
)
_WHERE = re.compile(
    r"(?:where|(?:in )?(?:which|what) (?:way|direction)) (?:is|was|does|did) (.+?)(?: go| move)?"
)
_AT_EVENT = re.compile(r" (?:at|during|when|as) ((?:(?! at ).)+?)(?=[?.! ]*$)", re.IGNORECASE)
_COUNTED = re.compile(r"(?:how many|count|(?:what is the )?number of) (.+)")


@dataclass(frozen=True)
class TaughtInquiry:
    """One question. `spotted` gives the events on the player's clock, and is called only if need be."""

    labels: Sequence[str]
    spotted: Callable[[], list[Event]]
    whole: Span
    slowdown: float
    question: str
    choices: Sequence[str]
    history: Sequence[Answer]

    def reply(self) -> Reply | None:
        """Return None for a question that the taught events cannot settle."""
        text = _TRAILING.sub("", " ".join(self.question.casefold().split()))
        request = read_question(self.question, self.history)
        if _ASKS_LENGTH.search(text) and (ends := self._interval(text)):
            return self._between(*ends)
        if (where := _WHERE.fullmatch(text)) and not self.choices and (label := self._label(where[1])):
            return self._where(self._of(label))
        if (counted := _COUNTED.fullmatch(text)) and (label := self._label(counted[1])):
            return self._report(Kind.HOW_OFTEN, self._of(label))
        if request.kind in (Kind.FIRST, Kind.LAST, Kind.WHETHER_IN_ORDER):
            return self._compare(request)
        if request.kind == Kind.ORDER and not self.choices and (events := self.spotted()):
            return "; ".join(f"{span_text(event)} {event.text}" for event in events) + ".", events
        return self._about_one(request)

    def narrowed(self) -> tuple[str, Span] | None:
        """Turn "What does she wear at impact?" into the bare question, and the event that it is about."""
        named = _AT_EVENT.search(self.question)
        if named and (label := self._label(named[1])) and (events := self._of(label)):
            return self.question[: named.start()] + "?", max(events, key=lambda event: event.score or 0)
        return None

    def _about_one(self, request: Request) -> Reply | None:
        ordinal = re.fullmatch(r"(?:the )?(first|second|third|last) (.+)", request.topic)
        if (label := self._label(request.topic)) is not None:
            events = self._of(label)
        elif ordinal and (label := self._label(ordinal[2])):
            events = self._of(label)[{"first": 0, "second": 1, "third": 2, "last": -1}[ordinal[1]] :][:1]
        else:
            return None
        if request.kind in (Kind.WHEN, Kind.HOW_OFTEN, Kind.HOW_LONG, Kind.WHETHER):
            return self._report(request.kind, events)
        if request.kind not in (Kind.BEFORE, Kind.AFTER):
            return None
        if not events:
            return None if self.choices else (NOT_FOUND, [])
        every = self.spotted()
        place = every.index(events[0]) + (1 if request.kind == Kind.AFTER else -1)
        if not 0 <= place < len(every):
            return None
        neighbour = every[place]
        if not self.choices:
            return f"{neighbour.text.capitalize()}, {wording.listed([neighbour])}.", [neighbour]
        chosen = [choice for choice in self.choices if self._label(choice) == neighbour.text]
        return (chosen[0], [neighbour]) if chosen else None

    def _interval(self, text: str) -> tuple[str, str] | None:
        for pattern in _INTERVALS:
            ends = re.search(pattern, text)
            if ends and (one := self._label(ends["one"])) and (other := self._label(ends["other"])):
                return one, other
        return None

    def _between(self, one: str, other: str) -> Reply | None:
        """Measure to each `other` from the last `one` before it. Either may be named first."""
        forward, backward = self._gaps(one, other), self._gaps(other, one)
        spans = backward if len(backward) > len(forward) else forward
        if self.choices or not spans:
            usual = [Span(0, mean(span.duration for span in spans))] if spans else []
            text = wording.report(Kind.HOW_LONG, usual, self.whole, self.choices, self.slowdown)
            return None if text is None else (text, spans)
        seconds = [span.duration / self.slowdown for span in spans]
        each = series([f"{length:.2f}" for length in seconds])
        if len(spans) > 1:
            return f"{mean(seconds):.2f} seconds on average: {each}.", spans
        start, end = (span_text(Span(time, time)) for time in (spans[0].start, spans[0].end))
        return f"{each} seconds: from {start} to {end}.", spans

    def _gaps(self, one: str, other: str) -> list[Span]:
        starts, ends = ([event.start for event in self._of(label)] for label in (one, other))
        first_after: dict[int, float] = {}
        for end in ends:
            first_after.setdefault(bisect_left(starts, end) - 1, end)
        return [Span(starts[place], end) for place, end in first_after.items() if place >= 0]

    def _compare(self, request: Request) -> Reply | None:
        in_order = request.kind == Kind.WHETHER_IN_ORDER
        options = request.alternatives if in_order else self.choices or request.alternatives
        labels = [label for option in options if (label := self._label(option))]
        if not labels or len(labels) < len(options):
            return None
        end = -1 if request.kind == Kind.LAST else 0
        found = {
            option: events[end]
            for option, label in zip(options, labels, strict=True)
            if (events := self._of(label))
        }
        ranked = sorted(found, key=lambda option: found[option].middle)
        if in_order:
            return self._report(Kind.WHETHER, list(found.values()) if ranked == list(options) else [])
        return (ranked[end], list(found.values())) if found else None if self.choices else (NOT_FOUND, [])

    def _where(self, events: list[Event]) -> Reply:
        places = [
            ", ".join(filter(None, [place.area, place.direction and f"moving {HEADINGS[place.direction]}"]))
            + f" ({span_text(event)})"
            for event in events
            if (place := event.place)
        ]
        return ("; ".join(places).capitalize() + "." if places else NOT_FOUND), events

    def _report(self, kind: Kind, found: Sequence[Span]) -> Reply | None:
        text = wording.report(kind, found, self.whole, self.choices, self.slowdown)
        return None if text is None else (text, found)

    def _of(self, label: str) -> list[Event]:
        return [event for event in self.spotted() if event.text == label]

    def _label(self, phrase: str) -> str | None:
        return label_named(phrase, self.labels)
