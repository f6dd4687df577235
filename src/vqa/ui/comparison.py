"""Timelines of one clip side by side: the hybrid's, the plain VLM's and the true one."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from vqa.errors import LabelsError
from vqa.labels import LabelledVideo, read_labels
from vqa.labels.locate import video_id
from vqa.results import Timeline

# Those of `vqa eval` that say something about a single clip.
SCORES = (
    "F1 at IoU 0.5",
    "recall at IoU 0.5",
    "recall at IoU 0.5, times only",
    "SODA recall",
    "onset error (s)",
    "invented events",
)


@dataclass
class Attempt:
    """What one system wrote. `unparsed` is a reply in which no times could be read."""

    timeline: Timeline
    seconds: float
    unparsed: str | None = None
    scores: dict[str, float] = field(default_factory=dict)

    def score(self, truth: LabelledVideo) -> None:
        from vqa.eval import score_timeline  # SciPy would hold up the page's start.

        scores = score_timeline(self.timeline, truth)
        self.scores = {name: scores[name] for name in SCORES if name in scores}


def attempt(summarize: Callable[[], Timeline]) -> Attempt:
    from vqa.eval import Unparsed

    began = time.perf_counter()
    try:
        return Attempt(summarize(), time.perf_counter() - began)
    except Unparsed as reply:
        return Attempt(Timeline("", []), time.perf_counter() - began, reply.raw_text)


def truth_for(video: str, labels: Path) -> LabelledVideo:
    """Return the entry that has the video's file name, or else that name with another suffix."""
    entries = read_labels(labels)
    matches = [entry for entry in entries if entry.video.name == video] or [
        entry for entry in entries if video_id(entry.name) == video_id(video)
    ]
    if not matches:
        raise LabelsError(f"{labels.name} has no labels for {video}; its first video is {entries[0].name}")
    if len(matches) > 1:
        raise LabelsError(f"{video} could be {matches[0].name} or {matches[1].name} in {labels.name}")
    if not matches[0].events and not matches[0].complete:
        raise LabelsError(f"{labels.name} has no events for {video}")
    return matches[0]
