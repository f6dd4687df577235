"""Answer "how many push-ups?": `find` says where they are done, and the flow's rhythm how often."""

import re
from collections.abc import Callable, Sequence

from vqa.curve import Curve
from vqa.events import wording
from vqa.events.senses import Senses
from vqa.results import Answer, Moment, Span, joined
from vqa.tasks.count import CLEAR, repetitions
from vqa.tasks.questions import Kind, read_question
from vqa.tasks.shots import shots

REACH = 4.0  # Seconds beyond a found moment to which its repetitions are followed.
CONCEIVABLE = 0.02  # The least score of a topic that `find` may merely have missed.

# English words for a movement that is counted by the cycle. They tell "how many jumps" from "how many dogs".
_CYCLE = re.compile(
    r"\b(?:rep|repetition|cycle|revolution|rotation|turn|spin|twist|circle|swing|stroke|stride|step|pedal|crawl|row"
    r"|jump|hop|skip|bounce|dribble|juggle|flip|kick|punch|jab|clap|wave|nod|shake|flap|tap|beat|chop|hammer|stir"
    r"|lift|raise|curl|press|pull|push|pump|squat|lunge|crunch|dip|bend|burpee"
    r"|(?:sit|chin|push|pull|press)[- ]?up)"
    r"(?:e?s|e?d|ing|[bgmpt](?:ed|ing))?\b|\b(?:bounc|wav|rais|shak|dribbl|juggl|lung)ing\b|\brepeat\w*"
)
_UNNAMED = re.compile(
    r"(?:\b(?:reps?|repetitions?|cycles?|repeat\w*|movement|motion|action|exercise|of|the|an?|it|this|that"
    r"|person|s?he|they|i|do|does|is|are|done)\b ?)*"
)
_THINGS_COUNTED = re.compile(
    r"(?:.*\b)?(?:how many|count(?: the)?(?: number of)?|number of) (?!times\b)(?P<things>[\w' -]+?)"
    r"(?: (?:do|does|did|is|are|was|were|has|have|can|in|by|happen|occur)\b.*)?"
)
_BEINGS = re.compile(r"\b(?:people|persons|men|women|children|kids|players|\w+s \w+ing)\b")
_PASSES = re.compile(
    r"\b(?:past|pass\w*|by$|across|cross\w*|enter\w*|leaves?|through|into|over|off|out of)\b"
)


def count_reply(
    question: str,
    choices: Sequence[str],
    history: Sequence[Answer],
    senses: Senses,
    span: Span,
    score: Callable[[str], Curve],
) -> wording.Reply | None:
    """Return None for a question that is not about repetitions. `span` and `score` keep real time."""
    topic = _topic(question, history)
    if topic is None or _PASSES.search(topic):
        return None
    moments, doubted = [span], False
    presumed = bool(_UNNAMED.fullmatch(topic) or _CYCLE.search(topic))
    if not _UNNAMED.fullmatch(topic):
        curve = score(topic)
        doubted = presumed and not curve.moments()
        moments = joined(curve.moments(CONCEIVABLE if doubted else None))
    found = _repetitions_in(moments, senses, span, presumed)
    singles = [moment for moment in moments if not any(map(moment.overlap, found))]
    if not presumed and (singles or len(found) < 3 or any(map(senses.travels, joined(found)))):
        return None
    faint = any(repetition.score < CLEAR for repetition in found)
    counted = [*found] if doubted or _UNNAMED.fullmatch(topic) else [*found, *singles]
    view = senses.view
    played = [view.played(each) for each in sorted(counted, key=lambda each: each.start)]
    text = wording.report(Kind.HOW_OFTEN, played, view.played(span), choices, view.slowdown)
    if text and doubted and found and not choices:
        text = f'A movement repeats {text} It was not recognised as "{topic}".'
    if text and faint and not choices:
        text += " The rhythm is faint, so the count is rough."
    return None if text is None else (text, played)


def _repetitions_in(moments: Sequence[Span], senses: Senses, span: Span, presumed: bool) -> list[Moment]:
    """Return the repetitions of each set that the moments touch: `find` often gives only part of one."""
    flow = senses.flow()
    reaches = joined([Span(max(m.start - REACH, span.start), min(m.end + REACH, span.end)) for m in moments])
    found = [
        repetition
        for reach in reaches
        for shot in shots(flow, reach)
        if any(shot.span.overlap(m) > min(shot.span.duration, m.duration) / 3 for m in moments)
        for repetition in repetitions(flow, shot.span, presumed)
    ]
    sets = [run for run in joined(found) if any(map(run.overlap, moments))]
    return [repetition for repetition in found if any(map(repetition.overlap, sets))]


def _topic(question: str, history: Sequence[Answer]) -> str | None:
    things = _THINGS_COUNTED.fullmatch(" ".join(question.casefold().partition("?")[0].split()).rstrip(".!"))
    if things and _CYCLE.search(things["things"]) and not _BEINGS.search(things["things"]):
        return things["things"]
    request = read_question(question, history)
    return request.topic if request.kind == Kind.HOW_OFTEN else None
