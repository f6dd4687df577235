"""What a system must offer to be scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from vqa.errors import VqaError
from vqa.results import Answer, Moment, Timeline


class Unparsed(VqaError):
    """A model replied, but not in a form that can be scored. It scores 0 and is counted."""

    def __init__(self, raw_text: str) -> None:
        super().__init__(f"cannot parse the reply {raw_text[:80]!r}")
        self.raw_text = raw_text


@dataclass(frozen=True)
class Found:
    """Every candidate for a query, best first, and those above the system's own threshold."""

    ranked: list[Moment]
    accepted: list[Moment]

    @property
    def present(self) -> bool:
        return bool(self.accepted)


class Viewer(Protocol):
    """One system's view of one video. A method may be left out, and its task is then skipped."""

    def find(self, query: str) -> Found: ...

    def summarize(self) -> Timeline: ...

    def ask(
        self, question: str, choices: Sequence[str] | None, start: float | None, end: float | None
    ) -> Answer: ...

    def caption(self) -> str: ...


class System(Protocol):
    """Cheap to make: weights load when the first video is opened."""

    name: str

    def describe(self) -> dict[str, Any]:
        """Return JSON-ready settings and model revisions. A run resumes only while these stay the same."""
        ...

    def open(self, video: Path) -> Viewer: ...
