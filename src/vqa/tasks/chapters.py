"""Group a long video's events into chapters, and caption only as many as the level of detail needs."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
from scipy.sparse import eye_array
from sklearn.cluster import AgglomerativeClustering

from vqa.features.plan import Window
from vqa.features.video import BLOCK, VideoFeatures
from vqa.hybrid import Hybrid
from vqa.results import Detail, Event, Timeline
from vqa.runtime.batching import in_batches
from vqa.runtime.progress import tracked
from vqa.tasks.caption import caption
from vqa.tasks.shortlist import is_long
from vqa.tasks.summarize import eventful, stretches, summarize, summary_of

MAIN_EVENTS = 3  # A chapter.
PER_ROOT_MINUTE = 1.5  # Chapters: 5 in ten minutes, 12 in an hour, 16 in two.

Stretch = list[Window]


def outline(
    hybrid: Hybrid,
    features: VideoFeatures,
    windows: Sequence[Window],
    detail: str,
    on_event: Callable[[Event], None] | None = None,
) -> Timeline:
    """Return the timeline at a `Detail`. At "chapters", those stand in for the events."""
    seconds = windows[-1].end - windows[0].start
    if detail == Detail.EVENTS and not is_long(seconds):
        return summarize(hybrid, features, windows, on_event)
    runs = stretches(hybrid, features, eventful(windows))
    if not runs:
        return summarize(hybrid, features, windows, on_event)
    traits = _traits(features, runs, seconds)
    parts = _cut(traits, math.ceil(PER_ROOT_MINUTE * math.sqrt(seconds / 60)))
    if detail == Detail.EVENTS:
        timeline = summarize(hybrid, features, windows, on_event)
        starts = [runs[part[0]][0].start for part in parts[1:]]
        groups = groupby(timeline.events, key=lambda event: np.searchsorted(starts, event.start, "right"))
        return Timeline(timeline.summary, timeline.events, [_chapter(list(group)) for _, group in groups])

    chapters, events = [], []
    for part in tracked(parts, "Captioning chapters"):
        chosen = _telling(traits[part], MAIN_EVENTS if detail == Detail.MAIN else 1)
        told = [_captioned(hybrid, features, runs[part[place]]) for place in chosen]
        chapters.append(Event(runs[part[0]][0].start, runs[part[-1]][-1].end, told[0].text))
        main = sorted(told, key=lambda event: event.start)
        for event in main if detail == Detail.MAIN else chapters[-1:]:
            events.append(event)
            if on_event:
                on_event(event)
    return Timeline(summary_of(chapters), events, chapters)


def _captioned(hybrid: Hybrid, features: VideoFeatures, run: Stretch) -> Event:
    return Event(run[0].start, run[-1].end, caption(hybrid, features, run))


def _traits(features: VideoFeatures, runs: list[Stretch], seconds: float) -> np.ndarray:
    """Return (stretches, width + 1): how each looks, and when it is."""
    times = [run[len(run) // 2].keyframe for run in runs]
    keyframes = in_batches(times, features.keyframes, BLOCK)
    looks = np.stack(
        [tokens.float().sum(dim=0).numpy() for tokens in tracked(keyframes, "Comparing scenes", len(times))]
    )
    looks -= looks.mean(axis=0)
    looks /= np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6
    # Where the picture never changes, the pauses decide.
    return np.column_stack([looks, 2 * np.array(times) / seconds])


def _cut(traits: np.ndarray, count: int) -> list[list[int]]:
    """Return at most `count` runs of consecutive stretches, each as alike as can be."""
    places = range(len(traits))
    if len(traits) <= count:
        return [[place] for place in places]
    chain = eye_array(len(traits), k=1)
    labels = AgglomerativeClustering(count, connectivity=chain).fit_predict(traits)
    return [list(run) for _, run in groupby(places, key=labels.__getitem__)]


def _telling(traits: np.ndarray, count: int) -> list[int]:
    """Return the most typical stretch, and then those least like any chosen before."""
    chosen = [int(np.linalg.norm(traits - traits.mean(axis=0), axis=1).argmin())]
    while len(chosen) < min(count, len(traits)):
        distances = np.linalg.norm(traits[:, None] - traits[chosen], axis=2).min(axis=1)
        distances[chosen] = -1
        chosen.append(int(distances.argmax()))
    return chosen


def _chapter(events: list[Event]) -> Event:
    """It is named for what fills most of it."""
    seconds: Counter[str] = Counter()
    for event in events:
        seconds[event.text] += round(1000 * event.duration)
    return Event(events[0].start, max(event.end for event in events), seconds.most_common(1)[0][0])
