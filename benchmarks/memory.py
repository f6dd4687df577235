"""Watch a process's resident memory from outside."""

import threading
import time
from contextlib import suppress

import psutil

INTERVAL = 0.02  # Seconds.


class PeakMemory:
    """Sampled, because the kernel's own figure starts from the parent's and Windows has no `wait4`."""

    def __init__(self, pid: int) -> None:
        self.bytes = 0
        threading.Thread(target=self._watch, args=[pid], daemon=True).start()

    def _watch(self, pid: int) -> None:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            while True:
                self.bytes = max(self.bytes, process.memory_info().rss)
                time.sleep(INTERVAL)
