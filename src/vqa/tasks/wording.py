"""Put found spans into words, or match them to a choice. No time here comes from the language model."""

import re
from collections.abc import Sequence

from vqa.results import Span
from vqa.runtime.clock import format_time
from vqa.tasks.questions import Kind

_NUMBERS = {
    **{
        word: number
        for number, word in enumerate(("zero", "one", "two", "three", "four", "five", "six", "seven"))
    },
    **{"eight": 8, "nine": 9, "ten": 10, "never": 0, "none": 0, "once": 1, "twice": 2, "thrice": 3},
}
_PLACES = {"begin|start|early|first": 0.15, "middle|halfway": 0.5, "end|late|last|second half": 0.85}
_CLOCK = r"\d+:\d\d(?::\d\d)?(?:\.\d+)?"
_WRITTEN_TIME = re.compile(
    rf"\s*\b(?:at|from|to|until|between|and|after|around) (?:{_CLOCK}|\d+(?:\.\d+)? ?(?:s|seconds?)\b)",
    re.IGNORECASE,
)


def say(kind: Kind, found: Sequence[Span]) -> str:
    """Return the answer to a question of this kind, given all that was found."""
    if not found:
        return "No." if kind == Kind.WHETHER else "That was not found in the video."
    seconds = sum(span.duration for span in found)
    spans = [f"from {format_time(span.start)} to {format_time(span.end)}" for span in found]
    listed = spans[0] if len(spans) == 1 else f"{', '.join(spans[:-1])} and {spans[-1]}"
    if kind == Kind.HOW_OFTEN:
        return f"{len(found)} {'time' if len(found) == 1 else 'times'}: {listed}."
    if kind == Kind.HOW_LONG:
        return f"{seconds:.1f} seconds{' in all' if len(found) > 1 else ''}: {listed}."
    return f"Yes, {listed}." if kind == Kind.WHETHER else f"{listed.capitalize()}."


def pick(kind: Kind, found: Sequence[Span], whole: Span, choices: Sequence[str]) -> str | None:
    """Return the choice nearest to what was found, or None if the choices are of another sort."""
    values = {choice: _value(kind, choice.lower(), whole) for choice in sorted(choices)}
    known = {choice: value for choice, value in values.items() if value is not None}
    if len(known) < 2:
        return None
    measured = {
        Kind.WHETHER: bool(found),
        Kind.HOW_OFTEN: len(found),
        Kind.HOW_LONG: sum(span.duration for span in found),
        Kind.WHEN: found[0].middle if found else 0,
    }[kind]
    return min(known, key=lambda choice: abs(known[choice] - measured))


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
    return _WRITTEN_TIME.sub("", text).strip(" ,")


def _value(kind: Kind, choice: str, whole: Span) -> float | None:
    if kind == Kind.WHETHER:
        return {"yes": 1, "true": 1, "no": 0, "false": 0}.get(re.split(r"\W", choice)[0])
    if kind == Kind.WHEN:
        for words, place in reversed(_PLACES.items()):
            if re.search(rf"\b(?:{words})", choice):
                return whole.start + place * whole.duration
    numbers = [
        sum(float(part) * 60**power for power, part in enumerate(reversed(digits.split(":"))))
        for digits in re.findall(rf"{_CLOCK}|\d+(?:\.\d+)?", choice)
    ] or [_NUMBERS[word] for word in re.findall(r"\w+", choice) if word in _NUMBERS]
    return sum(numbers) / len(numbers) * (60 if "minute" in choice else 1) if numbers else None
