"""Hold some videos out of training."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from vqa.labels import LabelledVideo
from vqa.training.start import LEAST_EXAMPLES


def split_by_group(
    videos: Sequence[LabelledVideo], share: float, rng: Random
) -> tuple[list[LabelledVideo], list[LabelledVideo]]:
    """Return the videos to fit on, and those held out. No group is on both sides.

    A group stays in if a label could not be learned without it.
    """
    groups: dict[str, Counter[str]] = {}
    for video in videos:
        groups.setdefault(video.scene, Counter()).update(event.label for event in video.events)
    left = Counter(event.label for video in videos for event in video.events)
    learnable = {label for label, count in left.items() if count >= LEAST_EXAMPLES}
    wanted = min(max(round(share * len(groups)), share > 0), len(groups) - 1)
    held: set[str] = set()
    for group in rng.sample(list(groups), len(groups)):
        labels = groups[group]
        if len(held) < wanted and all(
            left[one] - labels[one] >= LEAST_EXAMPLES for one in learnable & set(labels)
        ):
            held.add(group)
            left.subtract(labels)
    return [v for v in videos if v.scene not in held], [v for v in videos if v.scene in held]
