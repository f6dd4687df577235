"""Cut a video into events where its activity changes, caption each, and sum them up."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from vqa.encoders.protocol import Encoded
from vqa.features.plan import Window
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid
from vqa.results import Event, Timeline
from vqa.runtime.progress import tracked
from vqa.tasks import posture
from vqa.tasks.activity import lively_windows
from vqa.tasks.caption import caption

SAME_ACTIVITY = 0.5  # Cosine between neighbouring windows' motion vectors.
LONGEST = 12.0  # Seconds: a longer stretch is captioned in parts, which merge if they agree.
SUMMARY_EVENTS = 6


def summarize(
    hybrid: Hybrid,
    features: VideoFeatures,
    windows: Sequence[Window],
    on_event: Callable[[Event], None] | None = None,
) -> Timeline:
    events = []
    for event in find_events(hybrid, features, windows):
        events.append(event)
        if on_event:
            on_event(event)
    if not events:
        return Timeline(f"{caption(hybrid, features, windows)} Little moves.", [])
    return Timeline(summary_of(events), events)


def find_events(hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window]) -> Iterator[Event]:
    """Yield each event in time order, as soon as its end is known."""
    current: Event | None = None
    for event in _captioned(hybrid, features, windows):
        if current and current.end == event.start and _say_the_same(current.text, event.text):
            event = Event(current.start, event.end, max(current, event, key=lambda part: part.duration).text)
        elif current:
            yield current
        current = event
    if current:
        yield current


def _captioned(hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window]) -> Iterator[Event]:
    active = set(eventful(windows))
    runs = [list(run) for _, run in groupby(windows, key=active.__contains__)]
    busy = [(run, later) for run, later in pairwise([*runs, []]) if run[0] in active]
    for run, later in tracked(busy, "Captioning events"):
        rest = posture.rest_after(later, active)
        change = posture.last_change(hybrid, features, run, rest) if rest else None
        before = run[: -len(change.windows)] if change else run
        for stretch in tracked(stretches(hybrid, features, before), "Captioning"):
            yield Event(stretch[0].start, stretch[-1].end, caption(hybrid, features, stretch))
        if change:
            yield Event(change.windows[0].start, run[-1].end, change.text)
            # The one idle stretch that a reader of camera footage needs to hear about.
            if change.posture == posture.LYING:
                yield Event(rest[0].start, rest[-1].end, "A person lies still.")


def stretches(hybrid: Hybrid, features: VideoFeatures, lively: Sequence[Window]) -> list[list[Window]]:
    """Return the runs of touching windows that show one activity."""
    motion = features.motion(lively) if hybrid.config.encoder else [None] * len(lively)
    runs: list[list[Window]] = []
    for index, window in enumerate(lively):
        before = lively[index - 1]
        if (
            runs
            and before.end == window.start
            and window.end - runs[-1][0].start <= LONGEST
            and not window.new_shot
            and _alike(motion[index - 1], motion[index])
        ):
            runs[-1].append(window)
        else:
            runs.append([window])
    return runs


def eventful(windows: Sequence[Window]) -> list[Window]:
    """Leave out the idle windows. In edited footage a shot is an event even if nothing in it moves."""
    lively = set(lively_windows(windows))
    starts = [index for index, window in enumerate(windows) if index == 0 or window.new_shot]
    shots = [windows[first:last] for first, last in pairwise([*starts, len(windows)])]
    edited = len(shots) > 2  # One cut alone may be a light switched on.
    return [
        window
        for shot in shots
        for window in shot
        if window in lively or (edited and lively.isdisjoint(shot))
    ]


def _alike(first: Encoded | None, second: Encoded | None) -> bool:
    if first is None or second is None:
        return True
    return bool(np.corrcoef(first.vector, second.vector)[0, 1] > SAME_ACTIVITY)


def _say_the_same(first: str, second: str) -> bool:
    """One may add detail to the other, but a single word of disagreement keeps them apart."""
    one, other = (set(re.findall(r"\w+", text.lower())) - {"a", "an", "the"} for text in (first, second))
    return one <= other or other <= one


def summary_of(events: Sequence[Event]) -> str:
    seconds: dict[str, float] = {}
    for event in events:
        seconds[event.text] = seconds.get(event.text, 0) + event.duration
    main = sorted(seconds, key=lambda text: -seconds[text])[:SUMMARY_EVENTS]
    counts = Counter(event.text for event in events)
    sentences = [
        text.rstrip(".") + (f" ({counts[text]} times)." if counts[text] > 1 else ".")
        for text in seconds
        if text in main
    ]
    if rest := sum(count for text, count in counts.items() if text not in main):
        sentences.append(f"The timeline has {rest} more.")
    return " ".join(sentences)
