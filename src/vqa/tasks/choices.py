"""Match what `find` found to choices that give a count, a time, a length, or yes and no."""

import re
from collections.abc import Sequence

from vqa.results import Span
from vqa.tasks.questions import Kind
from vqa.tasks.stretch import CLOCK, seconds_in

THROUGHOUT = 0.8  # Share of the video.

_COUNTS = (
    "zero|never|none", "one|once", "two|twice", "three|thrice", "four", "five", "six", "seven", "eight",
    "nine", "ten", "eleven", "twelve",
)  # fmt: skip
_PLACES = {"second half|end|late|last": 0.85, "middle|halfway": 0.5, "beginning|start|early|first": 0.15}
_NEVER = re.compile(r"\b(?:never|not|none|no)\b", re.IGNORECASE)
_ALWAYS = re.compile(r"\b(?:throughout|entire|whole|all the time)\b", re.IGNORECASE)


def denial(choices: Sequence[str]) -> str | None:
    """Return the choice that says that it does not happen, if there is one."""
    return next(filter(_NEVER.search, sorted(choices)), None)


def pick(kind: Kind, found: Sequence[Span], whole: Span, choices: Sequence[str]) -> str | None:
    """Return the choice that fits best, or None if the choices are of another sort."""
    seconds = sum(span.duration for span in found)
    if kind == Kind.WHETHER:
        by_word = {re.split(r"\W", choice.strip().lower())[0]: choice for choice in sorted(choices)}
        yes, no = by_word.get("yes") or by_word.get("true"), by_word.get("no") or by_word.get("false")
        return (yes if found else no) if yes and no else None
    if not found and denial(choices):
        return denial(choices)
    always = next(filter(_ALWAYS.search, sorted(choices)), None)
    if always and seconds > THROUGHOUT * whole.duration:
        return always
    measured = len(found) if kind == Kind.HOW_OFTEN else seconds if kind == Kind.HOW_LONG else found[0].middle
    misses = {}
    for choice in sorted(set(choices) - {always, denial(choices)}):
        meant = _range(kind, choice.lower(), whole)
        if meant is None:
            return None
        misses[choice] = max(meant[0] - measured, measured - meant[1], 0)
    return min(misses, key=misses.__getitem__, default=None)


def _range(kind: Kind, choice: str, whole: Span) -> tuple[float, float] | None:
    if kind == Kind.WHEN:
        for words, place in _PLACES.items():
            if re.search(rf"\b(?:{words})\b", choice):
                return (whole.start + place * whole.duration,) * 2
    else:
        for number, words in enumerate(_COUNTS):
            choice = re.sub(rf"\b(?:{words})\b", str(number), choice)
    amounts = re.findall(rf"{CLOCK}|\d+(?:\.\d+)?(?: ?min\w*(?: \d+)?)?", choice)
    if not amounts:
        return None
    low, high = seconds_in(amounts[0]), seconds_in(amounts[-1])
    if re.search(r"\b(?:more than|over|after)\b", choice):
        return low + 1e-6, float("inf")
    if re.search(r"\b(?:less than|fewer than|under|before)\b", choice):
        return 0, high - 1e-6
    return low, float("inf") if re.search(r"\b(?:or more|at least)\b", choice) else high
