"""Make each video once."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av
import numpy as np

from benchmarks.catalogue import CLIPS, Clip
from benchmarks.scenes import busy_frames, still_frames
from benchmarks.settings import Settings
from vqa.runtime.files import replacing


def make_videos(settings: Settings) -> None:
    for listed in CLIPS:
        clip = listed.scaled(settings)
        if not (path := clip.path(settings)).exists():
            print(f"Making {path}", file=sys.stderr)
            _write(path, clip, busy_frames(clip, settings.footage) if clip.busy else still_frames(clip))


def _write(path: Path, clip: Clip, frames: Iterator[np.ndarray]) -> None:
    """The product's own writer aims at quality, and takes several times as long."""
    options = {"preset": "ultrafast", "crf": "26", "g": str(2 * clip.fps)}
    with replacing(path) as scratch, av.open(str(scratch), "w") as container:
        stream = container.add_stream("libx264", rate=clip.fps, options=options)
        stream.width, stream.height = clip.size
        for pixels in islice(frames, round(clip.seconds * clip.fps)):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")))
        container.mux(stream.encode(None))
