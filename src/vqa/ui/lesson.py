"""What one visitor has marked in their videos, and the events that were taught from it."""

from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from vqa.media import Footage
from vqa.ui.marks import Marks

if TYPE_CHECKING:
    from vqa import Taught


class Lesson:
    """Two tabs that show one video share its marks, so neither saves over the other."""

    def __init__(self, folder: Path) -> None:
        self.taught: Taught | None = None
        self._folder = folder
        self._open: WeakValueDictionary[Path, Marks] = WeakValueDictionary()

    def marks(self, footage: Footage, name: str) -> Marks:
        path = self._folder / f"{footage.fingerprint()}.marks.jsonl"
        return self._open.get(path) or self._open.setdefault(path, Marks(path, footage, name))
