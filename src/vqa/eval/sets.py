"""A labels file made ready to score: sampled, measured, and with its gaps counted."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from vqa.errors import LabelsError, VideoError
from vqa.eval.glimpses import Glimpses
from vqa.eval.prediction import Request
from vqa.eval.tasks import Task
from vqa.labels import LabelledVideo
from vqa.runtime.progress import tracked

# An event that covers this much of its video says nothing about when it happens.
CLIP_FILLING = 0.9
# Below this many videos, a bootstrap understates how much a figure varies.
FEW_VIDEOS = 10


@dataclass(frozen=True)
class LabelSet:
    """`requests` holds, for each task that the labels allow, what to ask about each video."""

    name: str
    videos: list[LabelledVideo]
    requests: dict[str, list[list[Request]]]
    missing: list[str]
    notes: list[str]


def prepare(
    name: str,
    listed: list[LabelledVideo],
    tasks: Mapping[str, Task],
    glimpses: Glimpses,
    *,
    needs_videos: bool,
    limit: int | None,
    seed: int,
) -> LabelSet:
    """Sample `limit` of the videos that can be scored. A larger limit keeps a smaller one's videos."""
    wanted = _requests(listed, tasks)
    if not wanted:
        raise LabelsError(f"{name} has no labels for {', '.join(tasks)}")
    order = [index for index in range(len(listed)) if any(asked[index] for asked in wanted.values())]
    random.Random(seed).shuffle(order)
    found = {index for index in order if listed[index].video.is_file()}
    missing = [f"{listed[i].name}: not found" for i in sorted(order) if needs_videos and i not in found]
    candidates = [index for index in order if index in found or not needs_videos]
    measured: dict[int, LabelledVideo] = {}
    for index in tracked(candidates, f"Measuring {name}", min(limit or len(candidates), len(candidates))):
        try:
            measured[index] = _measured(listed[index], glimpses) if index in found else listed[index]
        except VideoError as error:
            if needs_videos:
                missing.append(str(error))
            else:
                measured[index] = listed[index]
        if len(measured) == limit:
            break
    if not measured:
        hint = "" if found else "; name their folder with --videos"
        raise LabelsError(f"{name}: none of its {len(order)} videos can be read ({missing[0]}){hint}")
    videos = [_clipped(measured[index]) for index in sorted(measured)]
    notes = _notes(videos, missing)
    if len(videos) == limit and limit < len(candidates):
        notes.append(f"A sample of {limit} of {len(candidates)} videos, with seed {seed}.")
    return LabelSet(name, videos, _requests(videos, tasks), missing, notes)


def pool(name: str, sets: Sequence[LabelSet], tasks: Mapping[str, Task]) -> LabelSet:
    requests = {
        task: [asked for one in sets for asked in one.requests.get(task, [[]] * len(one.videos))]
        for task in tasks
        if any(task in one.requests for one in sets)
    }
    videos = [labels for one in sets for labels in one.videos]
    missing = [video for one in sets for video in one.missing]
    return LabelSet(name, videos, requests, missing, _notes(videos, missing))


def requests_by_video(sets: Sequence[LabelSet]) -> dict[Path, list[Request]]:
    """Gather every request about each video, so that it is opened once."""
    wanted: dict[Path, dict[Request, None]] = {}
    for one in sets:
        for asked in one.requests.values():
            for labels, requests in zip(one.videos, asked, strict=True):
                wanted.setdefault(labels.video, {}).update(dict.fromkeys(requests))
    return {video: list(requests) for video, requests in wanted.items()}


def _requests(videos: list[LabelledVideo], tasks: Mapping[str, Task]) -> dict[str, list[list[Request]]]:
    return {name: asked for name, task in tasks.items() if any(asked := task.requests(videos))}


def _measured(labels: LabelledVideo, glimpses: Glimpses) -> LabelledVideo:
    """A benchmark's own duration and rate win, so that figures compare with published ones."""
    info = glimpses.info(labels.video)
    return replace(labels, duration=labels.duration or info.duration, fps=labels.fps or info.fps)


def _clipped(labels: LabelledVideo) -> LabelledVideo:
    end = labels.duration or float("inf")
    events = [replace(event, end=end) if event.start < end < event.end else event for event in labels.events]
    return replace(labels, events=events)


def _notes(videos: list[LabelledVideo], missing: list[str]) -> list[str]:
    notes = []
    if missing:
        notes.append(f"Videos missing or unreadable, and not scored: {len(missing)} (first: {missing[0]}).")
    timed = [(event, labels.duration) for labels in videos if labels.duration for event in labels.events]
    filling = sum(event.duration >= CLIP_FILLING * duration for event, duration in timed)
    if filling > len(timed) / 2:
        notes.append(
            f"{filling} of {len(timed)} events fill their clip: these labels say nothing about when."
        )
    if late := sum(event.start > duration for event, duration in timed):
        notes.append(f"Events that start after their video ends: {late}. Are the times in seconds?")
    unrated = [labels for labels in videos if not labels.fps and any(e.is_point for e in labels.events)]
    if unrated:
        notes.append(f"Videos whose point events are not scored, for want of a frame rate: {len(unrated)}.")
    if len(videos) < FEW_VIDEOS:
        notes.append(f"With fewer than {FEW_VIDEOS} videos the intervals are too narrow to trust.")
    return notes
