"""Read what an English question asks for, and about what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from vqa.results import Answer


class Kind(Enum):
    WHEN = auto()
    HOW_OFTEN = auto()
    HOW_LONG = auto()
    WHETHER = auto()
    FIRST = auto()
    LAST = auto()
    BEFORE = auto()
    AFTER = auto()
    OPEN = auto()


@dataclass(frozen=True)
class Request:
    kind: Kind
    topic: str  # what to search the video for; empty if the question is about all of it
    alternatives: tuple[str, ...] = ()  # for "which comes first, this or that?"


_AUXILIARY = r"(?:do|does|did|is|are|was|were|has|have|had|can|could|will)"
_POLITE = re.compile(r"^(?:(?:and|so|ok|okay|please|(?:can|could) you|tell me|show me|do you know)\b[, ]*)+")
_SCOPE = re.compile(
    r"\s*\b(?:(?:in|during|of|throughout) (?:the|this) (?:video|clip|footage)|at (?:any|some) point|ever)\b"
)
_PATTERNS = [
    (Kind.HOW_OFTEN, r"(?:how many times|how often|(?:count )?the number of times)\b(.*)"),
    (
        Kind.HOW_LONG,
        r"(?:for )?(?:how long(?! (?:is|are) (?:the|his|her|its|their) \w+$)"
        r"|how many (?:seconds|minutes))\b(.*)",
    ),
    (
        Kind.WHEN,
        r"(?:when\b(?![^,]*, (?:wh|how))"
        r"|(?:at |during |in )?(?:what|which) (?:time(?! of)|point|moment|second|part of the video)\w*)(.*)",
    ),
    (Kind.AFTER, r"what\b.*?\bafter\b(.*)"),
    (Kind.AFTER, r"after (.*), what\b.*"),
    (Kind.AFTER, r"what\b.*\b(?:next|then)()"),
    (Kind.BEFORE, r"what\b.*?\bbefore\b(.*)"),
    (Kind.BEFORE, r"before (.*), what\b.*"),
    (
        Kind.FIRST,
        r"(?:wh(?:at|ich|o)\b.*\b(?:first|earlier|earliest|at the (?:start|beginning)))(?:[,:?](.*))?",
    ),
    (Kind.LAST, r"(?:wh(?:at|ich|o)\b.*\b(?:last|later|latest|at the end))(?:[,:?](.*))?"),
    (Kind.WHETHER, rf"(?!.* or ){_AUXILIARY} (?:there |you see )?(.*)"),
    (Kind.OPEN, rf"(?:what|which|where|why|how|who)\b(?: \w+){{0,3}}? {_AUXILIARY} (.*)"),
    (Kind.OPEN, r"(?:what|which|where|why|how many|how|who)\b(.*)"),
]
_NAMES_NOTHING = re.compile(
    r"(?:\b(?:an?|the|its?|that|this|they|s?he|them|there|here|you|see|in|on|of|do|does|doing|done|happen\w*"
    r"|occurs?|go|going|takes?|place|last|video|clip|scene|shown|about|camera)\b\W*)*"
)


def read_question(question: str, history: Sequence[Answer] = ()) -> Request:
    text = _SCOPE.sub("", _POLITE.sub("", " ".join(question.lower().split()))).rstrip("?!. ")
    kind, rest = next(
        ((kind, match[1] or "") for kind, pattern in _PATTERNS if (match := re.fullmatch(pattern, text))),
        (Kind.OPEN, ""),
    )
    topic = re.sub(rf"^{_AUXILIARY} ", "", rest.strip())
    if kind in (Kind.FIRST, Kind.LAST):
        parts = tuple(re.split(r",? or |, ", topic))
        return Request(kind, "", parts if len(parts) > 1 else ())
    if _NAMES_NOTHING.fullmatch(topic):
        # "When does it happen?" is about whatever was asked last.
        if (
            history
            and (not topic or re.search(r"\b(it|that|this|they|he|she)\b", topic))
            and (rest or kind != Kind.OPEN)
        ):
            earlier = history[-1]
            return Request(kind, read_question(earlier.question, history[:-1]).topic or earlier.text)
        if kind == Kind.OPEN:
            topic = ""
    return Request(kind, topic)
