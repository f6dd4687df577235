"""Benchmarks made on the spot from a seed: drawn, or cut from real labelled clips."""

import re
from collections.abc import Mapping
from pathlib import Path
from random import Random

from vqa.errors import InputError, LabelsError
from vqa.eval.suites import write_naming, write_pairs, write_spliced
from vqa.labels import LabelledEvent, LabelledVideo, Question, read_labels, write_labels
from vqa.media.write import write_video
from vqa.runtime.progress import tracked
from vqa.synth.suite import FPS, PAIR_MAKERS, draw_take

_DRAWN = ("motion",)
_FROM_LABELS = {"pairs": write_pairs, "naming": write_naming, "spliced": write_spliced}
SUITES = (*_DRAWN, *_FROM_LABELS)
_PAIRS_PER_KIND = 4


def with_suite(
    suite: str, listed: Mapping[str, list[LabelledVideo]], folder: Path, seed: int = 0
) -> dict[str, list[LabelledVideo]]:
    """Return the sets to score, by name. A drawn suite joins those listed; any other replaces each."""
    if suite not in SUITES:
        raise InputError(f"unknown suite {suite!r}; choose from {', '.join(SUITES)}")
    if suite in _DRAWN:
        return {**listed, f"{suite} (synthetic)": read_labels(draw_suite(suite, folder, seed))}
    if not listed:
        raise InputError(f"the {suite} suite is made from labelled clips; name a labels file")
    made = {}
    for number, (name, videos) in enumerate(listed.items(), start=1):
        title = re.sub(r"\W+", "-", Path(name).with_suffix("").as_posix())[-60:].strip("-")
        path = folder / f"{suite}-{seed}" / f"{number}-{title}.jsonl"
        try:
            _FROM_LABELS[suite](videos, path, seed)
        except LabelsError as error:
            raise LabelsError(f"{name}: {error}") from error
        made[f"{name} ({suite})"] = read_labels(path)
    return made


def pooled_name(suite: str | None) -> str:
    """Name the table of all sets together, so that it too says what its videos are."""
    if suite is None:
        return "pooled"
    return "pooled (partly synthetic)" if suite in _DRAWN else f"pooled ({suite})"


def draw_suite(name: str, folder: Path, seed: int = 0) -> Path:
    """Draw a suite's videos under `folder`, and return its labels file."""
    if name not in _DRAWN:
        raise InputError(f"cannot draw a suite {name!r}; choose from {', '.join(_DRAWN)}")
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
