"""Say how much time and disk some files will take, from their headers alone."""

import shutil
from contextlib import suppress
from pathlib import Path

import av

from vqa.errors import VideoError
from vqa.library.results import Estimate
from vqa.media.container import open_video
from vqa.media.identity import FileIdentity
from vqa.runtime.folders import cache_dir
from vqa.runtime.progress import tracked

# For a second of still footage and of busy footage; docs/library.md has the measurements.
CORE_SECONDS = (0.27, 4.5)
GPU_SECONDS = (0.03, 0.1)  # A guess, not measured: one worker, which waits for its decoder.
BYTES = (4_500, 64_000)
USEFUL_CORES = 8  # One keyframe at a time keeps no more busy.
# Headers lie, so a length counts only if the file's size makes it possible.
_LEAST_BYTES_A_SECOND = 200
_USUAL_BYTES_A_SECOND = 250_000


def estimate(files: list[Path], done: int, workers: int, cores: int | None) -> Estimate:
    """`cores` is each worker's share of a CPU, or None on a GPU."""
    lengths = [_length(file) for file in tracked(files, "Measuring the videos")]
    footage = sum(lengths)
    busiest_worker = max([footage / workers, *lengths])
    still, busy = (rate / min(cores, USEFUL_CORES) for rate in CORE_SECONDS) if cores else GPU_SECONDS
    return Estimate(
        videos=len(files),
        done=done,
        footage_seconds=footage,
        seconds=(busiest_worker * still, busiest_worker * busy),
        bytes=(footage * BYTES[0], footage * BYTES[1]),
        free_bytes=shutil.disk_usage(cache_dir()).free,
    )


def _length(file: Path) -> float:
    with suppress(VideoError):
        FileIdentity(file)  # Opening a pipe would never return.
        with open_video(file) as (container, _):
            stated = (container.duration or 0) / av.time_base
            size = container.size or 0
            possible = 0 < stated < size / _LEAST_BYTES_A_SECOND
            return stated if possible else size / _USUAL_BYTES_A_SECOND
    return 0.0
