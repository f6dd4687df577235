"""Splice the hour and the folder from a reel of short pieces, and ten events that each occur once."""

import random
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path

import av
import numpy as np

from vqa.labels import LabelledVideo, read_labels
from vqa.media import open_footage
from vqa.media.write import write_video

FPS, SIZE = 8, (320, 240)
PIECE, EVENT = 2.5, 3.0  # Seconds.
EVENTS = 10


def cut_pieces(data: Path, work: Path, distinct: int) -> tuple[list[Path], dict[str, Path], Path]:
    """Return the reel, each event's clip by its label, and a filler that makes an event two pieces long.

    Seven events are actions that the adapter never saw. No piece of the reel has an event's label.
    """
    chance = random.Random(0)
    unseen, seen = (_one_of_each(data / name / "test.jsonl") for name in ("new-actions", "actions"))
    events = unseen | {label: seen[label] for label in chance.sample(sorted(seen), EVENTS - len(unseen))}
    others = [
        video
        for name in ("actions", "msvd", "msrvtt")
        for video in read_labels(data / name / "train.jsonl")
        if not any(event.label in events for event in video.events)
    ]
    chance.shuffle(others)
    reel = [_cut(video, work / f"piece-{n}.mp4", PIECE) for n, video in enumerate(others[:distinct])]
    clips = {label: _cut(events[label], work / f"event-{n}.mp4", EVENT) for n, label in enumerate(events)}
    return reel, clips, _cut(others[0], work / "filler.mp4", 2 * PIECE - EVENT)


def splice_hour(
    path: Path, seconds: float, reel: list[Path], events: dict[str, Path], filler: Path
) -> dict[str, float]:
    """Return when each event starts."""
    pieces = list(islice(cycle(reel), round(seconds / PIECE)))
    starts = {}
    for number, (label, clip) in enumerate(events.items()):
        place = int((number + 0.4) * len(pieces) / len(events))
        pieces[place : place + 2] = clip, filler
        starts[label] = place * PIECE
    _join(path, pieces)
    return starts


def fill_folder(folder: Path, count: int, reel: list[Path], events: dict[str, Path]) -> dict[str, str]:
    """Return the name of each event's file. No two files have the same bytes."""
    folder.mkdir(exist_ok=True)
    for number, piece in enumerate([*events.values(), *islice(cycle(reel), count - len(events))]):
        _join(folder / f"{number:04}.mp4", [piece])
    return {label: f"{number:04}.mp4" for number, label in enumerate(events)}


def _one_of_each(labels: Path) -> dict[str, LabelledVideo]:
    return {video.events[0].label: video for video in reversed(read_labels(labels))}


def _cut(video: LabelledVideo, path: Path, seconds: float) -> Path:
    footage = open_footage(video.video)
    times = max(0, footage.info.duration - seconds) / 2 + np.arange(seconds * FPS) / FPS
    write_video(path, (frame.pixels for frame in footage.frames_at(times, SIZE)), FPS)
    return path


def _join(path: Path, pieces: list[Path]) -> None:
    """Copy the packets, so that a repeated piece decodes to the very same pixels."""
    with av.open(str(path), "w") as joined, av.open(str(pieces[0])) as first:
        joined.metadata["title"] = path.name
        stream, frames = joined.add_stream_from_template(first.streams.video[0]), 0
        for piece in pieces:
            with av.open(str(piece)) as source:
                for packet in (packet for packet in source.demux() if packet.size):
                    packet.time_base, packet.stream = Fraction(1, FPS), stream
                    packet.pts, packet.dts, packet.duration = frames, frames, 1
                    joined.mux(packet)
                    frames += 1
