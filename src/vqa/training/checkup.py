"""Score an adapter on held-out videos, through the same calls that a user makes."""

from collections.abc import Iterator, Sequence
from random import Random

from vqa.api import Model, Video
from vqa.eval.words import mentions
from vqa.hybrid import Hybrid
from vqa.labels import LabelledVideo
from vqa.runtime.progress import tracked
from vqa.training.phrases import split_label

MOST_VIDEOS = 24
MOST_EACH = 3  # Events, absent queries or questions of one video.
MOST_CHOICES = 8
AROUND = 10.0  # Seconds searched on each side of an event, so that a long video is not encoded whole.

Tally = dict[str, list[bool]]  # For each measure, whether each trial came out right.


def check(hybrid: Hybrid, videos: Sequence[LabelledVideo], labels: Sequence[str], seed: int) -> Tally:
    rng, model = Random(seed), Model(hybrid)
    tally: Tally = {}
    for labelled in tracked(rng.sample(videos, min(len(videos), MOST_VIDEOS)), "Checking on held-out videos"):
        for measure, right in _trials(model.open(labelled.video), labelled, labels, rng):
            tally.setdefault(measure, []).append(right)
    return tally


def _trials(
    video: Video, labelled: LabelledVideo, labels: Sequence[str], rng: Random
) -> Iterator[tuple[str, bool]]:
    events = [event for event in labelled.events if event.start < min(event.end, video.info.duration)]
    for event in rng.sample(events, min(len(events), MOST_EACH)):
        beside = {other.label for other in events if other.overlap(event) > 0}
        others = [label for label in labels if label not in beside]
        others = rng.sample(others, min(len(others), MOST_CHOICES - 1))
        start, end = event.start, event.end
        if others:
            chosen = video.ask("What happens?", [event.label, *others], start=start, end=end)
            yield "action picked from choices", chosen.text == event.label
        yield "action named in the caption", mentions(video.caption(start, end), split_label(event.label)[1])
        moments = video.find(event.label, start=max(0, start - AROUND), end=end + AROUND)
        yield "event found", any(moment.overlap(event) > 0 for moment in moments)
        for query in [*labelled.absent, *others][:MOST_EACH]:
            yield "absent query refused", not video.find(query, start=start, end=end)
    for asked in labelled.questions[:MOST_EACH]:
        if (asked.start or 0) < video.info.duration:
            reply = video.ask(asked.question, asked.choices, start=asked.start, end=asked.end).text
            yield (
                "question answered",
                reply == asked.answer if asked.choices else mentions(reply, asked.answer),
            )
