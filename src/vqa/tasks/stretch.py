"""Read the stretch of video that a question names in its own words: "at 0:06", "in the last 5 seconds"."""

import re

from num2words import num2words

from vqa.results import Span

AROUND = 1.0  # Seconds on each side of a named instant.
EDGE = 0.25  # Share of the video that is its "start" or its "end".

CLOCK = r"\d+:\d\d(?::\d\d)?(?:\.\d+)?"
_NUMBER = r"\d+(?:\.\d+)?"
_SECONDS = rf"{_NUMBER} ?(?:seconds?|secs?|s)\b"
_TIME = rf"(?:{CLOCK}|{_NUMBER} ?(?:minutes?|min)\b(?: {_SECONDS})?|{_SECONDS})"
_WORDS = {num2words(number): number for number in range(1, 91)}
_SPELLED = re.compile(
    r"\b(?P<lead>the first|the last|after|before|at)(?: (?P<count>[a-z-]+))? (?P<unit>second|minute)s?\b",
    re.IGNORECASE,
)
_NAMED = re.compile(
    rf"\s*\b(?:(?:between|from) (?P<start>{_TIME}|{_NUMBER}) (?:and|to) (?P<end>{_TIME}|{_NUMBER}(?=\W*$))"
    rf"|(?:at|around) (?P<instant>{_TIME})(?! ?[ap]\.?m\b)"
    rf"|(?P<side>after|before|(?:in|during) the (?:first|last)) (?P<bound>{_TIME})"
    r"|(?:in|during) the (?P<half>first|second|last) half(?: of (?:the|this) (?:video|clip)|(?! of))"
    r"|(?:at|in|near) the (?P<edge>start|beginning|end)\b(?: of (?:the|this) (?:video|clip)|(?! of)))",
    re.IGNORECASE,
)


def seconds_in(text: str) -> float:
    """Return the seconds in "1:30", "90", "90 s" or "1 minute 30 seconds"."""
    if re.fullmatch(CLOCK, text):
        return sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":"))))
    return sum(
        float(number) * (60 if unit else 1)
        for number, unit in re.findall(rf"({_NUMBER}) ?(min)?", text.lower())
    )


def _in_digits(spelled: re.Match[str]) -> str:
    """Turn "the last minute" and "after five seconds" into what `_NAMED` reads."""
    bare = spelled["count"] is None and spelled["lead"].lower().startswith("the")
    count = 1 if bare else _WORDS.get((spelled["count"] or "").lower())
    return f"{spelled['lead']} {count} {spelled['unit']}" if count else spelled[0]


def named_stretch(question: str, whole: Span) -> tuple[str, Span]:
    """Return the question without the words that name a stretch, and that stretch of `whole`.

    The stretch has no length if it lies outside `whole`.
    """
    question = _SPELLED.sub(_in_digits, question)
    named = _NAMED.search(question)
    if named is None:
        return question, whole
    start, end = whole.start, whole.end
    if named["end"]:
        unit = 60 if re.fullmatch(_NUMBER, named["start"]) and "min" in named["end"].lower() else 1
        start, end = unit * seconds_in(named["start"]), seconds_in(named["end"])
    elif named["instant"]:
        start, end = seconds_in(named["instant"]) - AROUND, seconds_in(named["instant"]) + AROUND
    elif part := named["edge"] or named["half"]:
        length = (EDGE if named["edge"] else 0.5) * whole.duration
        late = part.lower() in ("end", "second", "last")
        start, end = (end - length, end) if late else (start, start + length)
    else:
        bound = seconds_in(named["bound"])
        start, end = {
            "after": (bound, end),
            "before": (start, bound),
            "first": (start, start + bound),
            "last": (end - bound, end),
        }[named["side"].lower().split()[-1]]
    start = max(start, whole.start)
    return question[: named.start()] + question[named.end() :], Span(start, max(start, min(end, whole.end)))
