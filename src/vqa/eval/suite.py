"""Synthetic benchmarks, drawn on the spot from a seed."""

from pathlib import Path
from random import Random

from vqa.errors import InputError
from vqa.labels import LabelledEvent, LabelledVideo, Question, write_labels
from vqa.media.write import write_video
from vqa.runtime.progress import tracked
from vqa.synth.suite import FPS, PAIR_MAKERS, draw_take

SUITES = ("motion",)
_PAIRS_PER_KIND = 4


def draw_suite(name: str, folder: Path, seed: int = 0) -> Path:
    """Draw a suite's videos under `folder`, and return its labels file."""
    if name not in SUITES:
        raise InputError(f"unknown suite {name!r}; choose from {', '.join(SUITES)}")
    # The names say "synthetic" wherever they are reported, and one seed never overwrites another.
    title = f"synthetic-{name}-{seed}"
    random = Random(title)
    videos = []
    kinds = [(kind, variant) for kind in PAIR_MAKERS for variant in range(_PAIRS_PER_KIND)]
    for kind, variant in tracked(kinds, "Drawing the synthetic suite"):
        pair = PAIR_MAKERS[kind](random, variant)
        group = f"{kind}-{variant + 1}"
        # Both takes get the same choices in the same order, so whatever ignores motion gets exactly half.
        choices = [take.answer for take in pair.takes][:: 1 if variant < _PAIRS_PER_KIND / 2 else -1]
        labels = {event.text for take in pair.takes for event in take.events}
        for letter, take in zip("ab", random.sample(pair.takes, 2), strict=True):
            path = Path(folder) / title / f"{group}{letter}.mp4"
            write_video(path, draw_take(take), FPS)
            videos.append(
                LabelledVideo(
                    path,
                    group=group,
                    complete=True,
                    events=[LabelledEvent(event.start, event.end, event.text) for event in take.events],
                    absent=sorted(labels - {event.text for event in take.events}),
                    questions=[Question(pair.question, take.answer, choices, type=kind)],
                )
            )
    labels_file = Path(folder) / f"{title}.jsonl"
    write_labels(videos, labels_file)
    return labels_file
