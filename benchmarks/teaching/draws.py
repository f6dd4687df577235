"""Draw the few clips to teach from, and those to judge on."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from vqa.labels import LabelledVideo, read_labels

FEW = 5

Clips = list[LabelledVideo]


@dataclass(frozen=True)
class Sets:
    data: Path
    split: str
    draw_count: int
    each: int | None  # The most clips of one kind to judge on.

    def train(self, name: str) -> Clips:
        return read_labels(self.data / name / "train.jsonl")

    def judged(self, name: str) -> Clips:
        clips = read_labels(self.data / name / f"{self.split}.jsonl")
        return [clip for kind in _kinds(clips) for clip in kind[: self.each]]

    def draws(self, name: str) -> Iterator[tuple[Clips, Clips]]:
        """Yield disjoint sets of a few training clips of each kind, each with the clips to judge it on."""
        for draw in range(self.draw_count):
            shown = [clip for kind in _kinds(self.train(name)) for clip in kind[FEW * draw :][:FEW]]
            yield shown, [clip for clip in self.judged(name) if clip not in shown]


def _kinds(clips: Clips) -> list[Clips]:
    """Group the clips by their first label, in a seeded order."""
    kinds = defaultdict(list)
    for clip in random.Random(0).sample(clips, len(clips)):
        kinds[clip.events[0].label].append(clip)
    return list(kinds.values())
