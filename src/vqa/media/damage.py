"""Tell the user which stretches of a file are damaged, each only once."""

import threading
import warnings
from collections.abc import Iterable

from vqa.errors import DamagedVideoWarning
from vqa.media.index import Index
from vqa.results import Span, joined
from vqa.runtime.clock import format_time

# Damage closer together than this many seconds is one stretch.
_JOIN = 0.5
_MOST_LISTED = 5


class DamageLog:
    """Decoders add to `slots`, and `report` warns of what is new."""

    def __init__(self, name: str, index: Index) -> None:
        self._name, self._index = name, index
        self.told: list[Span] = []
        self._seen: set[int] = set()
        self._lock = threading.Lock()
        self.slots: set[int] = set()

    def report(self, missing: Iterable[Span] = ()) -> None:
        with self._lock:
            fresh = self.slots.copy() - self._seen
            self._seen |= fresh
            spans = joined([*missing, *map(self._index.span_of, fresh)], _JOIN)
            spans = [span for span in spans if not any(_covers(told, span) for told in self.told)]
            self.told = joined(self.told + spans, _JOIN)
        if spans:
            listed = ", ".join(map(_described, spans[:_MOST_LISTED]))
            if len(spans) > _MOST_LISTED:
                listed += (
                    f" and {len(spans) - _MOST_LISTED} more stretches up to {format_time(spans[-1].end)}"
                )
            message = f"{self._name} is damaged: the picture is lost or broken from {listed}; using the rest"
            warnings.warn(message, DamagedVideoWarning, stacklevel=2)


def _described(span: Span) -> str:
    """Times are written in tenths of a second, and a single frame must not read as no time at all."""
    return f"{format_time(span.start)} to {format_time(max(span.end, span.start + 0.11))}"


def _covers(told: Span, span: Span) -> bool:
    return told.start - _JOIN <= span.start and span.end <= told.end + _JOIN
