"""Time `vqa teach` and `vqa spot` as a user runs them: in a new process, with an empty cache."""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import vqa
from benchmarks.teaching.draws import Sets
from vqa.labels import LabelledEvent, LabelledVideo, read_labels, write_labels
from vqa.media import open_footage
from vqa.media.write import write_video

FPS, SIZE, SECONDS = 30, (640, 360), 60
PIECE = 6.0  # Seconds, at most, of each clip between two events.
NEAR = 0.1  # Seconds within which a point is found.


def teaching(sets: Sets, name: str, scratch: Path) -> None:
    shown, _ = next(sets.draws(name))
    labels, events = scratch / f"{name}.jsonl", scratch / f"{name}.events"
    write_labels(shown, labels)
    took, _ = _timed("teach", labels, "-o", events)
    print(f"{name}: taught from {len(shown)} clips in {took}, {events.stat().st_size / 1e3:.0f} kB")


def spotting(sets: Sets, name: str, scratch: Path) -> None:
    shown, judged = next(sets.draws(name))
    events, video = scratch / f"{name}.events", scratch / f"{name}-{sets.split}.mp4"
    if not events.exists():
        vqa.teach(shown, events)
    if not video.with_suffix(".jsonl").exists():
        splice(judged, sets.judged("new-actions"), video)
    took, printed = _timed("spot", video, "--events", events, "--json")
    [truth], found = read_labels(video.with_suffix(".jsonl")), json.loads(printed)["events"]
    hits = np.array([[_hit(true, event) for event in found] for true in truth.events], bool)
    print(
        f"{name}: spotted {open_footage(video).info.duration:.0f} s in {took};"
        f" {hits.any(axis=1).sum()} of {len(truth.events)} events found,"
        f" {(~hits.any(axis=0)).sum()} other finds"
    )


def splice(clips: list[LabelledVideo], others: list[LabelledVideo], path: Path) -> None:
    """Write footage that never rests, in which labelled clips alternate with others, and its labels."""
    chance, events = random.Random(0), []

    def frames() -> Iterator[np.ndarray]:
        count = 0
        for clip, other in zip(
            chance.sample(clips, len(clips)), chance.choices(others, k=len(clips)), strict=True
        ):
            at = count / FPS
            events.extend(LabelledEvent(at + e.start, at + e.end, e.label) for e in clip.events)
            for footage, most in [(open_footage(clip.video), np.inf), (open_footage(other.video), PIECE)]:
                times = np.arange(0.5 / FPS, min(footage.info.duration, most), 1 / FPS)
                count += len(times)
                yield from (frame.pixels for frame in footage.frames_at(times, SIZE))
            if count >= SECONDS * FPS:
                return

    write_video(path, frames(), FPS)
    write_labels([LabelledVideo(path, complete=True, events=events)], path.with_suffix(".jsonl"))


def _hit(true: LabelledEvent, found: dict) -> bool:
    middle = (found["start"] + found["end"]) / 2
    return found["text"] == true.label and true.start - NEAR <= middle <= true.end + NEAR


def _timed(*arguments: object) -> tuple[str, str]:
    """Return how long the command took, and what it printed."""
    with tempfile.TemporaryDirectory() as cache:
        began = os.times()
        command = [sys.executable, "-m", "vqa", *map(str, arguments)]
        printed = subprocess.check_output(command, env=os.environ | {"VQA_CACHE_DIR": cache}, text=True)
        ended = os.times()
    cpu = ended.children_user + ended.children_system - began.children_user - began.children_system
    return f"{ended.elapsed - began.elapsed:.1f} s ({cpu:.1f} CPU s)", printed
