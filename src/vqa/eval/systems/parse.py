"""Read times, events and choices out of a model's free text, as generously as can be defended."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from string import ascii_uppercase

from vqa.eval.system import Unparsed
from vqa.results import Event, Span

_NUMBER = r"\d{1,6}(?:\.\d+)?"
_SECONDS = r"[ -]?(?:seconds?|secs?|s)\b"
_MINUTES = r" ?(?:minutes?|mins?|m)(?![a-z])"
_CLOCK = rf"\d{{1,4}}(?::\d\d?){{1,2}}(?:\.\d+)?(?:{_SECONDS})?"
_MARKED = rf"(?:{_CLOCK}|{_NUMBER}{_MINUTES}(?: ?{_NUMBER}{_SECONDS})?|{_NUMBER}{_SECONDS})"
_TIME = rf"(?:{_MARKED}|{_NUMBER})"
_UNTIL = r"[-\u2013\u2014~\u2192]+>?|to|until|till|through|[,;]? ?(?:and )?end(?:s|ing| time)?(?: at|:)?"
_WHEN = re.compile(
    r"(?:\b(?:frames? )?(?:from|at|around|start(?:s|ing| time)?(?: at|:)?) )?(?<![\w.])(?:"
    rf"between ({_TIME}) and ({_TIME})"
    rf"|[\[(]({_TIME}), ?({_TIME})[\])]"
    rf"|({_TIME})[\])]?\s{{0,3}}(?:{_UNTIL})\s{{0,3}}[\[(]?({_TIME})(?![\d:]\d)"
    rf"|({_MARKED}))",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"^\s*(?:\d+[.)]|[-\u2022])\s+")
_EDGES = " \t-\u2013\u2014:;,.|()[]\"'"
_NOTHING = re.compile(r"\W*(none|nothing|no events?|there (are|is) no)\b|\s*\[\s*\]\s*$", re.IGNORECASE)


def parse_spans(reply: str, duration: float, step: float) -> list[Span]:
    """Return the spans named, in the order given. A lone time lasts `step`, the gap between frames."""
    spans = [
        Span(start, min(duration, start + step if end is None else end))
        for start, end, _ in _mentions(reply, duration)
        if start < duration
    ]
    if not spans:
        raise Unparsed(reply)
    return list(dict.fromkeys(spans))


def parse_events(reply: str, duration: float) -> list[Event]:
    """Return events in time order. A lone time lasts until the next, and touching repeats merge."""
    mentions = sorted(
        (each for each in _mentions(reply, duration) if each[0] < duration), key=lambda each: each[0]
    )
    events: list[Event] = []
    for start, end, text in mentions:
        if end is None:
            end = next((later for later, _, _ in mentions if later > start), duration)
        end = min(end, duration)
        # Whole-second lists leave a second between one line's end and the next one's start.
        if events and events[-1].text.casefold() == text.casefold() and start <= events[-1].end + 1:
            events[-1] = replace(events[-1], end=max(end, events[-1].end))
        elif text:
            events.append(Event(start, end, text))
    if not events and not _NOTHING.match(reply):
        raise Unparsed(reply)
    return events


def runs_past(reply: str, duration: float) -> bool:
    """Say whether a timeline has gone on to times that the video does not have."""
    return any(start >= duration for start, _, _ in _mentions(reply.partition("\n")[2], duration))


def parse_choice(reply: str, choices: Sequence[str]) -> int:
    """Return the index of the choice that a reply gives, by its letter or by its words."""
    plain = reply.replace("*", "").strip()
    folded = [choice.casefold().strip(_EDGES) for choice in choices]
    letter = f"([{ascii_uppercase[: len(choices)]}])"
    if (whole := plain.casefold().strip(_EDGES)) in folded and not re.fullmatch(letter, plain):
        return folded.index(whole)
    # A bare capital counts only with a mark or a cue, because "A" also begins sentences.
    for pattern in (
        rf"(?i)^\W*{letter}\W*$",
        rf"(?i:answer|option|choice)(?: is)?\W+{letter}\b(?!(?<=A) [a-z])",
        rf"^\W*{letter}[.):\n]",
        rf"\({letter}\)",
    ):
        if match := re.search(pattern, plain):
            return ascii_uppercase.index(match[1].upper())
    named = [
        (match.start(), -len(choice), index)
        for index, choice in enumerate(folded)
        if (match := re.search(rf"(?<!\w){re.escape(choice)}(?!\w)", plain.casefold()))
    ]
    if not named:
        raise Unparsed(reply)
    return min(named)[2]


def _mentions(reply: str, duration: float) -> Iterator[tuple[float, float | None, str]]:
    """Yield each start, its end if it has one, and the words that go with it."""
    lines = [_LIST_MARK.sub("", line) for line in re.sub(r"[*`#]", "", _json_as_lines(reply)).splitlines()]
    lines = [line for line in lines if line.strip()]
    for line, following in pairwise([*lines, ""]):
        for part in re.split(r"(?<=[a-z)][.;]) ", line):
            matches = list(_WHEN.finditer(part))
            # "for 3 seconds" or "2-3 people" in a line's words is no time, if the line has a clearer one.
            matches = [match for match in matches if re.search(_CLOCK, match[0])] or matches
            for match, words in zip(matches, _words_around(part, matches), strict=True):
                if not words and not _WHEN.search(following):
                    words = following.strip(_EDGES)
                start, *rest = sorted(_seconds(time, duration) for time in match.groups() if time)
                yield start, rest[0] if rest and rest[0] > start else None, words


def _words_around(part: str, matches: list[re.Match[str]]) -> list[str]:
    if not matches:
        return []
    cuts = [0, *(edge for match in matches for edge in match.span()), len(part)]
    gaps = [part[start:end].strip(_EDGES) for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    if len(matches) == 1:
        return [" ".join(gaps).strip()]
    return gaps[1:] if gaps[-1] else gaps[:-1]


def _seconds(time: str, duration: float) -> float:
    parts = [float(number) for number in re.findall(_NUMBER, time)]
    if len(parts) == 1 and re.search(_MINUTES, time, re.IGNORECASE):
        parts.append(0.0)
    elif len(parts) == 3 and parts[2] == 0 and 60 * (60 * parts[0] + parts[1]) > 1.5 * duration:
        parts.pop()  # In a short video, 00:05:00 can only mean five seconds.
    return sum(part * 60**place for place, part in enumerate(reversed(parts)))


def _json_as_lines(reply: str) -> str:
    """Rewrite JSON objects that have a start and an end as lines, even from a list that was cut short."""
    lines = []
    for braces in re.findall(r"\{[^{}]*\}", reply):
        with suppress(ValueError):
            fields = {
                key.lower().removesuffix("time").strip("_ "): v for key, v in json.loads(braces).items()
            }
            if {"start", "end"} <= fields.keys():
                when = f"{fields.pop('start')} - {fields.pop('end')}"
                words = max(
                    (value for value in fields.values() if isinstance(value, str)), key=len, default=""
                )
                lines.append(f"{when}: {words}")
    return "\n".join(lines) or reply
