"""Run long work off the server's threads, one job at a time, with progress and a way to stop."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from vqa.errors import Cancelled, VqaError
from vqa.runtime.progress import Progress, on_progress

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    """One piece of work. `error` says why it did not finish."""

    label: str
    work: Callable[[Job], object]
    progress: Progress | None = None
    cancelled: bool = False
    done: bool = False
    error: str = ""

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled("Stopped.")

    def report(self, progress: Progress) -> None:
        self.check()
        self.progress = progress if progress.done < progress.total else None

    def run(self) -> None:
        try:
            self.check()
            with on_progress(self.report):
                self.work(self)
        except VqaError as error:
            self.error = str(error)
        except Exception:
            _log.exception("%s failed", self.label)
            self.error = "Something went wrong. The terminal that runs the page has the details."
        finally:
            self.done = True


class Worker:
    """Jobs run in order, so that no two compute the same features."""

    def __init__(self) -> None:
        self._jobs: deque[Job] = deque()
        self._changed = threading.Condition()

    @property
    def current(self) -> Job | None:
        with self._changed:
            return self._jobs[0] if self._jobs else None

    def submit(self, label: str, work: Callable[[Job], object]) -> Job:
        job = Job(label, work)
        with self._changed:
            self._jobs.append(job)
            if len(self._jobs) == 1:
                threading.Thread(target=self._drain, daemon=True).start()
        return job

    def cancel(self) -> None:
        """Stop the running job at its next step, and all that wait."""
        with self._changed:
            for job in self._jobs:
                job.cancelled = True

    def wait(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._jobs, seconds)

    def _drain(self) -> None:
        while True:
            self._jobs[0].run()
            with self._changed:
                self._jobs.popleft()
                if not self._jobs:
                    self._changed.notify_all()
                    return


def running(job: Job | None) -> bool:
    return job is not None and not job.done
