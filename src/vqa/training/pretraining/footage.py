"""Unlabelled videos, cut into stretches and decoded one memory-full at a time."""

import math
import random
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch

from vqa.errors import InputError, VideoError, VqaWarning
from vqa.labels import read_labels
from vqa.labels.locate import VIDEO_SUFFIXES
from vqa.media import Footage, open_footage
from vqa.results import Span
from vqa.runtime.progress import tracked

LONGEST = 4.0  # Seconds in a stretch: a little more than the longest window that an encoder is given.
FRAMES = 64


@dataclass(frozen=True)
class Stretches:
    frames: torch.Tensor  # (stretches, FRAMES, size, size, 3) bytes
    seconds: torch.Tensor  # (stretches,)


def list_videos(sources: Sequence[Path]) -> list[Path]:
    """Return the videos that files, folders and labels files name. The labels themselves are not used."""
    videos = []
    for source in sources:
        if source.is_dir():
            inside = (path for path in source.rglob("*") if path.suffix.lower() in VIDEO_SUFFIXES)
            videos += sorted(path for path in inside if path.is_file() and not path.name.startswith("."))
        elif not source.exists():
            raise InputError(f"there is no file or folder {source}")
        elif source.suffix.lower() in (".jsonl", ".json", ".csv"):
            videos += [labelled.video for labelled in read_labels(source)]
        else:
            videos.append(source)
    if not videos:
        raise InputError(f"there are no videos in {', '.join(map(str, sources))}")
    return list(dict.fromkeys(video.resolve() for video in videos))


class Corpus:
    """Deals the stretches into as few rounds as fit in `memory` bytes each."""

    def __init__(self, videos: Sequence[Path], size: int, memory: float, seed: int) -> None:
        opened, refusals = [], []
        for video in tracked(videos, "Opening the videos"):
            try:
                opened.append(open_footage(video))
            except VideoError as error:
                refusals.append(error)
        if not opened:
            raise refusals[0]
        for refusal in refusals:
            warnings.warn(f"skipped: {refusal}", VqaWarning, 2)
        self.videos, self.seconds = len(opened), sum(footage.info.duration for footage in opened)
        self._size = size
        self._stretches = [(footage, span) for footage in opened for span in _cut(footage.info.duration)]
        random.Random(seed).shuffle(self._stretches)
        self.rounds = math.ceil(len(self._stretches) / max(1, memory // (FRAMES * size * size * 3)))

    def decode(self, number: int, device: torch.device) -> Stretches:
        chosen = self._stretches[number :: self.rounds]
        frames = torch.empty(len(chosen), FRAMES, self._size, self._size, 3, dtype=torch.uint8, device=device)
        seconds: list[float] = []
        pool = ThreadPoolExecutor(torch.get_num_threads())
        try:
            decoded = zip(chosen, pool.map(self._read, chosen), strict=True)
            for (_, span), pixels in tracked(decoded, "Decoding", len(chosen)):
                if pixels is not None:
                    frames[len(seconds)] = torch.from_numpy(pixels)
                    seconds.append(span.duration)
        finally:
            pool.shutdown(cancel_futures=True)
        if not seconds:
            raise VideoError(f"no frames could be decoded from {chosen[0][0].name}")
        return Stretches(frames[: len(seconds)], torch.tensor(seconds, device=device))

    def _read(self, stretch: tuple[Footage, Span]) -> np.ndarray | None:
        footage, span = stretch
        times = span.start + (np.arange(FRAMES) + 0.5) / FRAMES * span.duration
        try:
            return np.stack([frame.pixels for frame in footage.frames_at(times, (self._size, self._size))])
        except VideoError as error:
            warnings.warn(f"skipped: {error}", VqaWarning, 2)
            return None


def _cut(duration: float) -> list[Span]:
    edges = np.linspace(0, duration, math.ceil(duration / LONGEST) + 1)
    return [Span(*pair) for pair in pairwise(edges.tolist())]
