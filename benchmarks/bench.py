"""What a group measures with."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.catalogue import Clip
from benchmarks.memory import PeakMemory
from benchmarks.records import Record, Timing, read_record
from benchmarks.settings import Settings


@dataclass(frozen=True)
class Bench:
    settings: Settings
    record: Record
    folder: Path  # Deleted afterwards.

    def path(self, clip: Clip) -> Path:
        return clip.path(self.settings)

    def earlier(self, group: str) -> Record:
        record = read_record(self.settings.results, group)
        if record is None or not record.timings:
            sys.exit(f"{self.record.group} needs the results of {group}")
        return record

    def keep(self, timing: Timing) -> None:
        self.record.timings.append(timing)
        self.record.save(self.settings.results)
        print(f"  {timing.seconds:7.2f} s  {timing.name}  {timing.video}", file=sys.stderr)

    def timing(self, name: str, clip: Clip | None = None, cache: str = "") -> Timing:
        if clip is None:
            return Timing(name=name, cache=cache)
        return Timing(name=name, video=clip.name, cache=cache, plays=clip.scaled(self.settings).seconds)

    @contextmanager
    def timed(self, name: str, clip: Clip | None = None, cache: str = "") -> Iterator[Timing]:
        timing = self.timing(name, clip, cache)
        start = time.perf_counter()
        yield timing
        timing.seconds = time.perf_counter() - start
        self.keep(timing)

    def python(self, timing: Timing, *arguments: object, runs: int = 1) -> Timing:
        """Time a new Python process several times, and return the median run."""
        done = [time_process(timing, sys.executable, *arguments) for _ in range(runs)]
        done.sort(key=lambda one: one.seconds)
        return done[runs // 2]


def time_process(timing: Timing, *arguments: object) -> Timing:
    """Run a command, and return `timing` with its time, peak memory and output."""
    command = [str(argument) for argument in arguments]
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
    ) as process:
        peak = PeakMemory(process.pid)
        output, errors = process.communicate()
    seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"{timing.name} failed: {errors}")
    return timing.model_copy(update={"seconds": seconds, "peak": peak.bytes, "text": output.strip()})
