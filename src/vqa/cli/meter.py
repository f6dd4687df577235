"""Show progress on standard error: one redrawn line in a terminal, an occasional line in a log."""

import shutil
import sys
import time

from vqa.runtime.clock import format_time
from vqa.runtime.progress import Progress

QUIET_SECONDS = 1.0  # Shorter work shows nothing.
LOG_SECONDS = 10.0
_BAR = 20


class Meter:
    """Shows the outermost stage that is running, since its time left covers those inside it."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._outer: str | None = None
        self._next_show = 0.0
        self._drawn = 0

    def __call__(self, progress: Progress) -> None:
        now = time.monotonic()
        if self._outer is None and progress.total > 1:
            self._outer, self._next_show = progress.stage, now + QUIET_SECONDS
        if progress.stage != self._outer:
            return
        if progress.done >= progress.total:
            self._outer = None
            self.erase()
        elif now >= self._next_show and progress.seconds_left is not None:
            self._next_show = now + (0.1 if self._live else LOG_SECONDS)
            self._show(progress, format_time(progress.seconds_left, 0))

    def erase(self) -> None:
        if self._drawn:
            print("\r" + " " * self._drawn + "\r", end="", file=sys.stderr, flush=True)
            self._drawn = 0

    def _show(self, progress: Progress, left: str) -> None:
        counts = f"{progress.done}/{progress.total}, {left} left"
        if not self._live:
            print(f"{progress.stage}: {counts}", file=sys.stderr, flush=True)
            return
        bar = ("#" * (_BAR * progress.done // progress.total)).ljust(_BAR, "-")
        line = f"{progress.stage} [{bar}] {counts}"[: shutil.get_terminal_size().columns - 1]
        print("\r" + line.ljust(self._drawn), end="", file=sys.stderr, flush=True)
        self._drawn = max(self._drawn, len(line))
