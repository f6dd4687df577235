"""Who is looking at what. A visitor is a browser, known by a secret cookie; it may have several tabs."""

import hashlib
import shutil
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from vqa.errors import InputError
from vqa.ui.clip import Clip
from vqa.ui.lesson import Lesson
from vqa.ui.sheet import Sheets
from vqa.ui.uploads import Upload
from vqa.ui.worker import Job, Worker

KEPT_SECONDS = 3600  # After a visitor's last tab closes.
MOST_EXAMPLES = 30  # Marked videos that are kept to teach from.
USUAL_SENSITIVITY = 50.0


@dataclass(eq=False)
class Tab:
    """`shown` holds each panel as it was last sent. `refusals` are by the panel that shows them."""

    visitor: Visitor
    clip: Clip | None
    sensitivity: float = USUAL_SENSITIVITY
    opener: Worker = field(default_factory=Worker)
    opening: Job | None = None
    refusals: dict[str, str] = field(default_factory=dict)
    shown: dict[str, str] = field(default_factory=dict)
    followed: bool = False

    @property
    def job(self) -> Job | None:
        """The work that this tab is waiting for."""
        return self.opener.current or (self.clip.worker.current if self.clip else None)


class Visitor:
    """Holds the clips that a tab shows, the latest one, which a reload comes back to, and marked ones."""

    def __init__(self, folder: Path, corrections: Path) -> None:
        self.folder, self.sheets, self.lesson = folder, Sheets(corrections), Lesson(corrections)
        self.uploads: dict[str, Upload] = {}
        self.clips: dict[str, Clip] = {}
        self.last_seen = time.monotonic()
        self._tabs: dict[str, Tab] = {}
        self._latest: Clip | None = None
        self._lock = threading.RLock()

    @property
    def gone(self) -> bool:
        return not self._tabs and time.monotonic() - self.last_seen >= KEPT_SECONDS

    def tab(self, session: str) -> Tab:
        with self._lock:
            return self._tabs.setdefault(session, Tab(self, self._latest))

    def leave(self, session: str) -> None:
        with self._lock:
            if tab := self._tabs.pop(session, None):
                tab.opener.cancel()
            self._close_unseen()

    def take(self, token: str) -> Upload:
        if (upload := self.uploads.pop(token, None)) is None:
            raise InputError("that upload is no longer here: send the file again")
        return upload

    def show(self, tab: Tab, clip: Clip) -> None:
        with self._lock:
            self.clips[clip.id] = self._latest = tab.clip = clip
            self._close_unseen()

    def marked(self) -> list[Clip]:
        """Return the clips to teach from. A video that was opened twice counts once."""
        with self._lock:
            by_marks = {
                clip.marks: clip for clip in self.clips.values() if clip.marks and not clip.marks.empty
            }
        return list(by_marks.values())[-MOST_EXAMPLES:]

    def event_names(self) -> list[str]:
        marked = [event.text for clip in self.marked() if clip.marks for event in clip.marks.events]
        return list(dict.fromkeys([*(self.lesson.taught.labels if self.lesson.taught else []), *marked]))

    def close(self, patience: float) -> None:
        """Stop all work, wait `patience` seconds for each clip's, and delete every file."""
        with self._lock:
            workers = [tab.opener for tab in self._tabs.values()] + [c.worker for c in self.clips.values()]
        for worker in workers:
            worker.cancel()
        for worker in workers:
            worker.wait(patience)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _close_unseen(self) -> None:
        marked = self.marked()
        for clip in set(self.clips.values()) - {self._latest, *(tab.clip for tab in self._tabs.values())}:
            if clip in marked:
                clip.worker.cancel()
            else:
                self.clips.pop(clip.id).close()


class Visitors:
    def __init__(self, scratch: Path, corrections: Path) -> None:
        self._scratch, self._corrections = scratch, corrections
        self._known: dict[str, Visitor] = {}
        self._lock = threading.Lock()

    def of(self, cookie: str | None) -> Visitor:
        if not cookie:
            raise InputError("this page needs its cookie: allow cookies, then reload")
        # A digest, so that a folder's name does not give the cookie away.
        name = hashlib.sha256(cookie.encode()).hexdigest()[:32]
        with self._lock:
            visitor = self._known.setdefault(name, Visitor(self._scratch / name, self._corrections / name))
            visitor.last_seen = time.monotonic()
        return visitor

    def sweep(self) -> None:
        """Forget those who have left."""
        with self._lock:
            for name in [name for name, visitor in self._known.items() if visitor.gone]:
                self._known.pop(name).close(patience=0)

    def close(self) -> None:
        with self._lock:
            while self._known:
                self._known.popitem()[1].close(patience=5)
