"""Teach events from labelled videos."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from vqa.errors import LabelsError
from vqa.events.examples import Example, brief_labels, example_of, in_folds
from vqa.events.looks import Looks
from vqa.events.patterns import learn_patterns
from vqa.events.senses import Senses, encoder_name
from vqa.events.taught import Settings, Taught
from vqa.events.teach_activities import WINDOWS, teach_activities
from vqa.events.teach_instants import teach_instants
from vqa.export.targets import check_not_source
from vqa.hybrid import Hybrid
from vqa.labels import LabelledVideo, read_labels
from vqa.media import open_footage
from vqa.media.view import Region, View
from vqa.runtime.files import check_writable
from vqa.runtime.progress import tracked

MOST_LABELS = 100


Labels = str | Path | Sequence[LabelledVideo]


def teach_events(
    hybrid: Hybrid,
    labels: Labels,
    output: str | Path | None,
    folder: str | Path | None,
    region: Region | None,
    capture_fps: float | None,
) -> Taught:
    """Whatever can be refused is refused before the work."""
    encoder = encoder_name(hybrid)
    file = Path(labels) if isinstance(labels, str | Path) else None
    listed = read_labels(labels, folder) if isinstance(labels, str | Path) else list(labels)
    if output is not None:
        for labelled in listed:
            check_not_source(Path(output), labelled.video)
        check_not_source(Path(output), file, "labels file")
        check_writable(Path(output))
    useful = [each for each in listed if each.events or each.complete or each.reviewed or each.absent]
    videos = [
        example_of(each, Senses(hybrid, View(open_footage(each.video), region, capture_fps)))
        for each in tracked(useful, "Opening the videos")
    ]
    taught = _learn(videos, encoder, str(file or "the list of labels"))
    if output is not None:
        taught.save(output)
    return taught


def _learn(videos: Sequence[Example], encoder: str, source: str) -> Taught:
    labels = list(dict.fromkeys(event.label for video in videos for event in video.events))
    if not 0 < len(labels) <= MOST_LABELS:
        raise LabelsError(f"{source} names {len(labels)} events; teaching takes from 1 to {MOST_LABELS}")
    brief = brief_labels(videos)
    lasting = [label for label in labels if label not in brief]
    rate = median(1 / video.senses.flow().seconds for video in videos)
    patterns = learn_patterns([video.named(brief) for video in videos], 1 / rate)
    folded, looks = in_folds(videos, patterns), Looks(encoder)
    instants = teach_instants(videos, folded, patterns, rate, looks) if brief else None
    activities = teach_activities(folded, lasting, rate, looks) if lasting else None
    parts = [part for part in (instants, activities) if part]
    settings = Settings(
        encoder=encoder,
        rate=rate,
        patterns=tuple(instants.patterns) if instants else (),
        exclusive=bool(instants and instants.exclusive),
        activities=tuple(activities.activities) if activities else (),
        window=activities.window if activities else WINDOWS[0],
        report=tuple(learned for part in parts for learned in part.report),
    )
    return Taught(settings, {name: array for part in parts for name, array in part.arrays.items()})
