"""Pairs: two edits of the same footage, asked one question, with opposite answers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random

from vqa.errors import LabelsError
from vqa.eval.suites import wording
from vqa.eval.suites.directions import OPPOSITE, heading_in
from vqa.eval.suites.sources import LONGEST, SHORTEST, actions, shuffled
from vqa.labels import LabelledVideo, Question, write_labels
from vqa.results import Span
from vqa.runtime.progress import tracked
from vqa.synth.recut import FPS, Piece, piece_of, recut, size_for

MOST_PAIRS = 20  # Of each kind.
FAST = 2.0
REPEATS = 4  # The fast copy loops to last as long as the slow one, which so runs at FAST / REPEATS.
RETIMED_SECONDS = 4.0  # Of the source, at most.


@dataclass(frozen=True)
class _Pair:
    kind: str
    question: str
    edits: dict[str, list[Piece]]  # Each answer, and the video of which it is true.


def write_pairs(videos: Sequence[LabelledVideo], path: Path, seed: int = 0, most: int = MOST_PAIRS) -> None:
    """Write up to `most` pairs each of direction, order and speed. Labels and edits alone give the truth."""
    makers = {"direction": _direction_pairs, "order": _order_pairs, "speed": _speed_pairs}
    pairs = [
        pair for kind, make in makers.items() for pair in islice(make(videos, Random(f"{kind} {seed}")), most)
    ]
    if not pairs:
        raise LabelsError(
            f"the pairs suite needs direction questions or events, of {SHORTEST:g} to {LONGEST:g} s"
        )
    random = Random(f"pairs {seed}")
    asked = []
    groups: dict[Path, str] = {}  # Two questions about one stretch share its videos.
    for number, pair in enumerate(tracked(pairs, "Editing pairs"), start=1):
        # Both get the same choices in the same order, so whatever ignores motion gets exactly half.
        choices = shuffled(list(pair.edits), random)
        size = size_for(pair.edits[choices[0]][0].video)
        for answer in shuffled(choices, random):
            video = recut(pair.edits[answer], size, path.with_suffix(""))
            question = Question(pair.question, answer, choices, pair.kind)
            group = groups.setdefault(video, f"pair-{number}")
            asked.append(LabelledVideo(video, group=group, questions=[question]))
    write_labels(asked, path)


def _direction_pairs(videos: Sequence[LabelledVideo], random: Random) -> Iterator[_Pair]:
    headings = [
        (labels.video, heading)
        for labels in videos
        for question in labels.questions
        if (heading := heading_in(question))
    ]
    for video, heading in shuffled(headings, random):
        asked, way = heading.question, heading.way
        piece = piece_of(video, Span(asked.start or 0, math.inf if asked.end is None else asked.end))
        if not SHORTEST <= piece.span.duration <= LONGEST:
            continue
        # A mirror leaves up and down as they are.
        mirrored = way in ("left", "right") and random.random() < 0.5
        turned = replace(piece, mirrored=mirrored, backwards=not mirrored)
        names = random.choice(wording.DIRECTION_ANSWERS)
        reworded = random.choice(wording.DIRECTION_QUESTIONS).format(subject=heading.subject)
        question = reworded if heading.subject else asked.question
        kind = "direction/mirrored" if mirrored else "direction/reversed"
        yield _Pair(kind, question, {names[way]: [piece], names[OPPOSITE[way]]: [turned]})


def _order_pairs(videos: Sequence[LabelledVideo], random: Random) -> Iterator[_Pair]:
    unused = shuffled(actions(videos), random)
    while unused:
        one = unused.pop()
        rivals = [other for other in unused if other.label != one.label]
        if not rivals:
            return
        # In one scene, appearance helps least.
        other = next((rival for rival in rivals if rival.labels.scene == one.labels.scene), rivals[0])
        unused.remove(other)
        question, answer = random.choice(wording.ORDER)
        edits = {
            answer.format(one=first.label, other=second.label): [first.piece(), second.piece()]
            for first, second in ((one, other), (other, one))
        }
        yield _Pair("order", question, edits)


def _speed_pairs(videos: Sequence[LabelledVideo], random: Random) -> Iterator[_Pair]:
    for action in shuffled(actions(videos), random):
        whole = action.piece()
        # A whole number of fast frames, so that the two copies' durations are equal and tell nothing.
        frames = max(1, int(min(whole.span.duration, RETIMED_SECONDS) / FAST * FPS))
        reach = frames * FAST / FPS / 2
        fast = replace(whole, span=Span(whole.span.middle - reach, whole.span.middle + reach), speed=FAST)
        question, slowly, quickly = random.choice(wording.SPEED)
        yield _Pair(
            "speed", question, {slowly: [replace(fast, speed=FAST / REPEATS)], quickly: [fast] * REPEATS}
        )
