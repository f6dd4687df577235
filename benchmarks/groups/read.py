"""Open a file and read the same frames at the same size, with the product and with decord."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from timeit import repeat

import numpy as np

from benchmarks.bench import Bench
from benchmarks.catalogue import LONG, MAIN, SHORT_4K, Clip
from vqa.media import open_footage
from vqa.media.footage import Size

RUNS = 2
# The video, frames a second, and size: as the product tracks motion, takes keyframes, and skims.
PATTERNS = {
    "8 a second at 128 px": (MAIN, 8, (128, 128)),
    "1 a second at 512 px": (SHORT_4K, 1, (512, 512)),
    "1 in 10 s at full size": (LONG, 0.1, None),
}


def run(bench: Bench) -> None:
    def keep(name: str, clip: Clip, job: Callable[[], object]) -> None:
        timing = bench.timing(name, clip)
        timing.seconds = min(repeat(job, number=1, repeat=RUNS))
        bench.keep(timing)

    keep("info", SHORT_4K, lambda: open_footage(bench.path(SHORT_4K)).info)
    keep("frame", SHORT_4K, lambda: open_footage(bench.path(SHORT_4K)).frame_at(1.5))
    for name, (clip, rate, size) in PATTERNS.items():
        made = clip.scaled(bench.settings)
        numbers = np.arange(0, made.seconds * made.fps, made.fps / rate).astype(int)
        keep(name, clip, partial(_ours, bench.path(clip), numbers / made.fps, size))
        keep(f"{name}, decord", clip, partial(_decord, bench.path(clip), numbers, size))


def _ours(path: Path, times: np.ndarray, size: Size | None) -> np.ndarray:
    return np.stack([frame.pixels for frame in open_footage(path).frames_at(times, size)])


def _decord(path: Path, numbers: np.ndarray, size: Size | None) -> np.ndarray:
    import decord  # An extra, with no wheel for some machines.

    width, height = size or (-1, -1)
    return decord.VideoReader(str(path), width=width, height=height).get_batch(numbers).asnumpy()
