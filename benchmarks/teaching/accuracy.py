"""Score taught events and counts against the labels, each beside a guess that sees no pixels."""

from collections import Counter

import numpy as np

import vqa
from benchmarks.teaching.draws import Clips, Sets
from vqa.eval.statistics import interval, resample
from vqa.labels import LabelledVideo
from vqa.media import open_footage

ADDRESS, IMPACT = 0, 5


def golf(sets: Sets) -> None:
    """An event is right if its best find is within GolfDB's tolerance. One that is not found is wrong."""
    whole = [(sets.train("golf"), sets.judged("golf"))] if sets.split == "test" else []
    for shown, judged in [*sets.draws("golf"), *whole]:
        taught = vqa.teach(shown)
        found = [vqa.open(clip.video).spot(taught) for clip in judged]
        right = np.array(
            [_right(clip, _best(clip, events)) for clip, events in zip(judged, found, strict=True)]
        )
        extra = sum(len(events) - len({event.text for event in events}) for events in found)
        print(
            f"golf from {len(shown)} clips, on {len(judged)}: {right.mean():.1%}"
            f" {_interval(judged, right.mean(axis=1))}, blind {_blind(shown, judged):.1%},"
            f" swings missed {found.count([])}, extra events {extra}"
        )
        names = [event.label for event in judged[0].events]
        print(
            "  " + ", ".join(f"{n} {share:.0%}" for n, share in zip(names, right.mean(axis=0), strict=True))
        )


def dark(sets: Sets) -> None:
    """A clip is named by its best candidate, and found if that also reaches the default score."""
    for shown, judged in sets.draws("dark"):
        taught = vqa.teach(shown)
        named, found = [], []
        for clip in judged:
            video = vqa.open(clip.video, events=taught)
            best = max(video.spot(min_score=0), key=lambda event: event.score, default=None)
            named.append(best is not None and best.text == clip.events[0].label)
            found.append(named[-1] and best in video.spot())
        blind = max(Counter(clip.events[0].label for clip in judged).values()) / len(judged)
        print(
            f"dark from {len(shown)} clips, on {len(judged)}: named {np.mean(named):.1%}"
            f" {_interval(judged, named)}, found {np.mean(found):.1%}, commonest class {blind:.1%}"
        )


def repetitions(sets: Sets) -> None:
    clips = sets.judged("repetitions")
    true = np.array([len(clip.events) for clip in clips])
    misses = np.abs([len(vqa.open(clip.video).count()) for clip in clips] - true)
    constant = max(range(true.max() + 1), key=lambda guess: np.mean(np.abs(true - guess) <= 1))
    print(
        f"repetitions on {len(clips)}: within one {np.mean(misses <= 1):.1%}"
        f" {_interval(clips, misses <= 1)}, exact {np.mean(misses == 0):.1%},"
        f" always {constant}: {np.mean(np.abs(true - constant) <= 1):.1%}"
    )


def asked(sets: Sets) -> None:
    """Count through `ask`, which must first find the action by its name."""
    clips = sets.judged("repetitions")
    answers = [vqa.open(clip.video).ask(f"How many times does {clip.events[0].label}?") for clip in clips]
    near = [abs(len(a.evidence) - len(clip.events)) <= 1 for a, clip in zip(answers, clips, strict=True)]
    print(f"asked by name, on {len(clips)}: within one {np.mean(near):.1%} {_interval(clips, near)}")


def strangers(sets: Sets, name: str) -> None:
    """Count the clips of other actions in which something is wrongly spotted."""
    clips, taught = sets.judged("new-actions"), vqa.teach(next(sets.draws(name))[0])
    fooled = Counter(clip.events[0].label for clip in clips if vqa.open(clip.video).spot(taught))
    print(f"{name} events in {len(clips)} clips of other actions: {fooled.total()} {dict(fooled)}")


def _best(clip: LabelledVideo, found: list[vqa.Event]) -> np.ndarray:
    times = {event.text: event.start for event in sorted(found, key=lambda event: event.score)}
    return np.array([times.get(event.label, np.nan) for event in clip.events])


def _right(clip: LabelledVideo, times: np.ndarray) -> np.ndarray:
    fps = open_footage(clip.video).info.fps
    true = np.round(_times(clip) * fps)
    return np.abs(np.round(times * fps) - true) <= max(round((true[IMPACT] - true[ADDRESS]) / 30), 1)


def _blind(shown: Clips, judged: Clips) -> float:
    """Return the better of two guesses: the usual share of the clip, and the usual time before its end."""
    share = np.median([_times(clip) / _length(clip) for clip in shown], axis=0)
    before = np.median([_length(clip) - _times(clip) for clip in shown], axis=0)
    guesses = [[_right(c, share * _length(c)), _right(c, _length(c) - before)] for c in judged]
    return float(np.mean(guesses, axis=(0, 2)).max())


def _times(clip: LabelledVideo) -> np.ndarray:
    return np.array([event.start for event in clip.events])


def _length(clip: LabelledVideo) -> float:
    return open_footage(clip.video).info.duration


def _interval(clips: Clips, scores: np.ndarray | list[bool]) -> str:
    weights = resample([clip.video for clip in clips], seed=0)[1:]
    bounds = interval(weights @ scores / weights.sum(axis=1), len(clips))
    return "({:.0%} to {:.0%})".format(*bounds) if bounds else ""
