"""Long work reports its steps here, and whoever started it listens."""

import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """How far one stage of the work has come. Stages may nest."""

    stage: str
    done: int
    total: int
    seconds_left: float | None


_listener: ContextVar[Callable[[Progress], None] | None] = ContextVar("listener", default=None)


@contextmanager
def on_progress(listener: Callable[[Progress], None]) -> Iterator[None]:
    """Call `listener` as this thread's work advances. It may raise `Cancelled` to stop the work."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tracked[Item](items: Iterable[Item], stage: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, reporting each as one step of `stage`. An iterator needs its `total`."""
    listener = _listener.get()
    if total is None:
        total = len(items) if isinstance(items, Sized) else 0
    if listener is None or total == 0:
        yield from items
        return
    began = time.monotonic()
    listener(Progress(stage, 0, total, None))
    for done, item in enumerate(items, start=1):
        yield item
        listener(Progress(stage, done, total, (time.monotonic() - began) / done * (total - done)))
