"""Compare texts by their words, with no model."""

import re
from collections.abc import Sequence
from functools import lru_cache

import snowballstemmer

_ARTICLES = frozenset({"a", "an", "the"})
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_NUMBERS = {word: str(number) for number, word in enumerate(_COUNTING.split())} | {"once": "1", "twice": "2"}
_CLOCK_TIME = re.compile(r"\d+(:\d\d)+(\.\d+)?")
_LETTER = re.compile(r"\W*(?:(?i:(?:the )?(?:answer|option)(?: is)?)\W*)?([A-Z])(?:[.):].*|\W*)", re.DOTALL)

# Sentence embeddings put each of these next to its opposite.
_OPPOSITES = [
    pair.split("/")
    for pair in (
        "up upward/down downward",
        "left leftward/right rightward",
        "open/close shut",
        "enter arrive/leave exit",
        "push/pull",
        "on/off",
        "sit/stand",
        "walk/run sprint",
        "pick lift raise/put lower drop",
        "forward/backward",
        "toward/away",
        "clockwise/counterclockwise anticlockwise",
        "fast faster quickly/slow slower slowly",
        "start begin/stop",
        "appear/disappear vanish",
        "grow/shrink",
    )
]
_COLOURS = frozenset(
    {"red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white"}
)
_VAGUE = "move movement motion something thing happens does doing there visible around people person"
_NEGATION = re.compile(r"\b(not|never|nobody|nothing|no one)\b|n't\b", re.IGNORECASE)
# The side on which a movement begins, as in "from the left" and "left to right".
_ORIGIN = re.compile(
    r"\bfrom (?:the )?(left|right)\b|\b(left|right)(?=[ -]to[ -](?:the )?(?:left|right)\b)", re.IGNORECASE
)


def tokens(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def plain(text: str) -> list[str]:
    """Return the words without case, punctuation or articles, and with numbers as digits."""
    return [_NUMBERS.get(word, word) for word in tokens(text) if word not in _ARTICLES] or tokens(text)


@lru_cache(maxsize=65536)
def _stems(text: str) -> frozenset[str]:
    return frozenset(snowballstemmer.stemmer("english").stemWords(plain(text)))


def mentions(reply: str, answer: str) -> bool:
    """Say whether a reply holds the answer. Of several numbers, or yes and no, only the first counts."""
    if not _CLOCK_TIME.search(answer):
        reply = _CLOCK_TIME.sub(" ", reply)
    wanted = "".join(plain(answer))
    for is_same_kind in (str.isdigit, {"yes", "no"}.__contains__):
        if len(plain(answer)) == 1 and is_same_kind(wanted):
            return next(filter(is_same_kind, plain(reply)), None) == wanted
    return bool(wanted) and _stems(answer) <= _stems(reply) and not contradicts(reply, answer)


def chosen(reply: str, choices: Sequence[str]) -> str | None:
    """Return the choice that a reply gives by its text or its letter, if it gives just one."""
    if reply in choices:
        return reply
    if same := [choice for choice in choices if plain(choice) == plain(reply)]:
        return same[0]
    if (match := _LETTER.fullmatch(reply)) and (index := ord(match[1]) - ord("A")) < len(choices):
        return choices[index]
    named = {choice for choice in choices if mentions(reply, choice)}
    return named.pop() if len(named) == 1 else None


def is_vague(text: str) -> bool:
    """Say whether a text, such as "something is moving", would fit almost any event."""
    return _stems(text) <= _stems(_VAGUE)


def contradicts(one: str, other: str) -> bool:
    """Say whether two texts name opposite directions or acts, or different colours, or only one denies."""
    if bool(_NEGATION.search(one)) != bool(_NEGATION.search(other)):
        return True
    colours = [_COLOURS.intersection(tokens(text)) for text in (one, other)]
    if all(colours) and colours[0].isdisjoint(colours[1]):
        return True
    return any(first * second < 0 for first, second in zip(_leanings(one), _leanings(other), strict=True))


@lru_cache(maxsize=65536)
def _leanings(text: str) -> tuple[int, ...]:
    """For each pair of opposites, and for the origin: 1 or -1 if the text names just one side, else 0."""
    stems = _stems(_ORIGIN.sub(" ", text))
    origins = {"".join(sides).lower() for sides in _ORIGIN.findall(text)}
    return (
        *(bool(stems & _stems(one)) - bool(stems & _stems(other)) for one, other in _OPPOSITES),
        ("left" in origins) - ("right" in origins),
    )
