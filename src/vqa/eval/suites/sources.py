"""The stretches of labelled videos whose meaning the labels make certain."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from vqa.labels import LabelledEvent, LabelledVideo
from vqa.synth.recut import Piece, piece_of

SHORTEST, LONGEST = 0.5, 60.0  # Seconds, of a stretch that is cut out.


@dataclass(frozen=True)
class Action:
    """An event during which nothing else is labelled."""

    labels: LabelledVideo
    event: LabelledEvent

    @property
    def label(self) -> str:
        return self.event.label

    def piece(self) -> Piece:
        return piece_of(self.labels.video, self.event)


def actions(videos: Sequence[LabelledVideo]) -> list[Action]:
    return [
        Action(labels, event)
        for labels in videos
        for event in labels.events
        if SHORTEST <= event.duration <= LONGEST
        and not any(event.overlap(other) for other in labels.events if other.label != event.label)
    ]


def single_action(videos: Sequence[LabelledVideo]) -> list[LabelledVideo]:
    """Return the videos whose events all have one label."""
    return [labels for labels in videos if len({event.label for event in labels.events}) == 1]


def shuffled[Item](items: Sequence[Item], random: Random) -> list[Item]:
    return random.sample(items, len(items))
