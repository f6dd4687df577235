"""Read a labelled direction question, so that it can be asked of an edited copy."""

import re
from dataclasses import dataclass

from vqa.eval.words import tokens
from vqa.labels import Question

OPPOSITE = {"left": "right", "right": "left", "up": "down", "down": "up"}

_WAY = re.compile(rf"\b({'|'.join(OPPOSITE)})(?:wards?)?\b", re.IGNORECASE)
_ASKS_WAY = re.compile(r"\b(which way|what way|direction)\b", re.IGNORECASE)
_SUBJECT = re.compile(
    r"\b(?:does|did) (the .+?) (?:move|go|travel|head|drive|walk|run|fly|roll|ride|swim)"
    r"(?: across the \w+)?\?$",
    re.IGNORECASE,
)
# "The man on the left" is someone else in a mirror, and "first" is "last" when played backwards.
_SPOILED_BY_EDITS = frozenset(
    {*OPPOSITE, "first", "second", "last", "next", "before", "after", "then", "start", "end", "finally"}
    | {"from", "face", "facing", "look", "looking", "point", "pointing", "turn", "turning"}
)


@dataclass(frozen=True)
class Heading:
    """`subject` is what moves, if the question names it plainly."""

    question: Question
    way: str
    subject: str | None


def heading_in(question: Question) -> Heading | None:
    """Return None unless the answer is one way across the picture, which an edit is sure to turn round."""
    ways = {way.lower() for way in _WAY.findall(question.answer)}
    about_direction = question.type == "direction" or _ASKS_WAY.search(question.question)
    spoiled = _SPOILED_BY_EDITS.intersection(tokens(question.question)) or "from" in tokens(question.answer)
    if len(ways) != 1 or spoiled or not about_direction:
        return None
    subject = _SUBJECT.search(question.question)
    return Heading(question, ways.pop(), subject[1] if subject else None)
