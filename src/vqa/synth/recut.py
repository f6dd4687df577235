"""Make a new video from stretches of real ones: mirrored, reversed, retimed and joined."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from pathlib import Path

import numpy as np

from vqa.errors import InputError
from vqa.media import open_footage
from vqa.media.footage import Size, shrunk
from vqa.media.write import write_video
from vqa.results import Span

VERSION = 1  # Raise it with any change to the pictures, so that a video of the same name is the same.
FPS = 25
LONGEST_SIDE = 640
_BLOCK = 128  # Frames held at once, to play them backwards.


@dataclass(frozen=True)
class Piece:
    video: Path
    span: Span
    speed: float = 1.0
    mirrored: bool = False
    backwards: bool = False

    @property
    def frames(self) -> int:
        return max(1, round(self.span.duration / self.speed * FPS))


def piece_of(video: Path, span: Span | None = None) -> Piece:
    """Return the whole video, or as much of `span` as it holds."""
    duration = open_footage(video).info.duration
    span = span or Span(0, duration)
    if span.start >= duration:
        raise InputError(f"{video} lasts {duration:g} s, but one of its labels starts at {span.start:g}")
    return Piece(video, Span(span.start, min(span.end, duration)))


def places(pieces: Sequence[Piece]) -> list[Span]:
    """Return where each piece lies once they are joined."""
    edges = accumulate((piece.frames for piece in pieces), initial=0)
    return [Span(first / FPS, last / FPS) for first, last in pairwise(edges)]


def size_for(video: Path) -> Size:
    return shrunk(open_footage(video).info, LONGEST_SIDE, multiple=2)


def recut(pieces: Sequence[Piece], size: Size, folder: Path) -> Path:
    """Write the pieces as one video in `folder`, unless it is there, and return it.

    Its name is a digest of the sources and the edit: the same on every machine, and no clue to an answer.
    """
    sources = {video: open_footage(video).fingerprint() for video in {piece.video for piece in pieces}}
    edit = [(sources[piece.video], *_settings(piece)) for piece in pieces]
    path = folder / f"{hashlib.sha256(repr((VERSION, size, edit)).encode()).hexdigest()[:16]}.mp4"
    if not path.exists():
        write_video(path, chain.from_iterable(_pictures(piece, size) for piece in pieces), FPS)
    return path


def _settings(piece: Piece) -> tuple[float, ...]:
    return float(piece.span.start), float(piece.span.end), piece.frames, piece.mirrored, piece.backwards


def _pictures(piece: Piece, size: Size) -> Iterator[np.ndarray]:
    footage = open_footage(piece.video)
    times = piece.span.start + (np.arange(piece.frames) + 0.5) / piece.frames * piece.span.duration
    blocks = np.split(times, range(_BLOCK, len(times), _BLOCK))
    step = -1 if piece.backwards else 1
    for block in blocks[::step]:
        for frame in list(footage.frames_at(block, size))[::step]:
            yield frame.pixels[:, ::-1] if piece.mirrored else frame.pixels
