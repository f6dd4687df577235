"""Spliced: clips that say nothing about when, joined so that they do."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random

from vqa.errors import LabelsError
from vqa.eval.suites.sources import Action, actions, shuffled, single_action
from vqa.labels import LabelledEvent, LabelledVideo, write_labels
from vqa.runtime.progress import tracked
from vqa.synth.recut import places, recut, size_for

MOST_VIDEOS = 30
CLIPS_PER_VIDEO = 3
ABSENT_PER_VIDEO = 2


def write_spliced(
    videos: Sequence[LabelledVideo], path: Path, seed: int = 0, most: int = MOST_VIDEOS
) -> None:
    """Join single-action clips of different labels. The file's other labels give the absent queries."""
    random = Random(f"spliced {seed}")
    clips = shuffled(actions(single_action(videos)), random)
    known = sorted({clip.label for clip in clips})
    if len(known) < 2:
        raise LabelsError("the spliced suite needs clips with one label each, and two labels or more in all")
    spliced = []
    for hand in tracked(_deal(clips, most, random), "Splicing clips"):
        pieces = [clip.piece() for clip in hand]
        shown = [clip.label for clip in hand]
        events = [
            LabelledEvent(span.start, span.end, label)
            for span, label in zip(places(pieces), shown, strict=True)
        ]
        absent = shuffled([label for label in known if label not in shown], random)[:ABSENT_PER_VIDEO]
        video = recut(pieces, size_for(pieces[0].video), path.with_suffix(""))
        spliced.append(LabelledVideo(video, complete=True, events=events, absent=absent))
    write_labels(spliced, path)


def _deal(clips: list[Action], most: int, random: Random) -> list[list[Action]]:
    """Return hands of clips with different labels. No clip is used twice, so the videos are independent."""
    piles: dict[str, list[Action]] = defaultdict(list)
    for clip in clips:
        piles[clip.label].append(clip)
    count = max(2, min(CLIPS_PER_VIDEO, len(piles) - 1))  # Leave a label to be absent, if there is one.
    hands: list[list[Action]] = []
    while len(hands) < most:
        tallest = sorted(shuffled(list(piles.values()), random), key=len)[-count:]
        if not all(tallest):
            break
        hands.append(shuffled([pile.pop() for pile in tallest], random))
    return hands
