"""Draw the few clips to teach from."""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from vqa.labels import LabelledVideo, read_labels

FEW = 5
DRAWS = 3

Clips = list[LabelledVideo]


def draws(folder: Path, split: str) -> Iterator[tuple[Clips, Clips]]:
    """Yield disjoint sets of a few training clips of each kind, each with the clips to judge it on."""
    train = read_labels(folder / "train.jsonl")
    kinds = defaultdict(list)
    for clip in random.Random(0).sample(train, len(train)):
        kinds[clip.events[0].label].append(clip)
    for draw in range(DRAWS):
        shown = [clip for clips in kinds.values() for clip in clips[FEW * draw :][:FEW]]
        yield shown, [clip for clip in read_labels(folder / f"{split}.jsonl") if clip not in shown]
