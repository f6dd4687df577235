"""The public face: `load`, `open`, `teach`, `Model` and `Video`."""

import math
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, overload

from vqa.adapters.config import SHIPPED, find_adapter, read_config
from vqa.curve import Curve, check_score
from vqa.encoders.protocol import Pixels
from vqa.errors import InputError
from vqa.events.taught import Events, Taught
from vqa.events.teach import Labels, teach_events
from vqa.export.clips import save_clips, save_reel
from vqa.hybrid import Hybrid
from vqa.media import open_footage
from vqa.media.view import Region, View
from vqa.results import Answer, Detail, Event, Moment, Span, Timeline, VideoInfo
from vqa.runtime.clock import parse_time
from vqa.runtime.devices import pick
from vqa.tasks.shortlist import Effort
from vqa.viewing import Viewing

LONGEST_TEXT = 1000  # Characters in a question, query or choice.
MOST_CHOICES = 50

_default_lock = threading.Lock()


def load(
    adapter: str | Path | None = None,
    device: str | None = None,
    model: str | Path | None = None,
    encoder: str | Path | None = None,
) -> Model:
    """Return a model whose weights load on first use.

    `adapter` is a folder or a shipped adapter's name. `model` and `encoder` name local copies of
    the pretrained models that the adapter was trained with.
    """
    folder = find_adapter(adapter)
    hybrid = Hybrid(read_config(folder), folder, pick(device), model, encoder)
    # A shipped adapter or a hub's model keeps its name, which means the same on any machine.
    named = [str(Path(name).resolve()) if name and Path(name).exists() else name for name in (model, encoder)]
    return Model(hybrid, folder.name if folder.parent == SHIPPED else folder, *named)


def open(source: Any, times: Sequence[float] | None = None, **options: Any) -> Video:
    """Open a file, a decord reader, or RGB frames with their times: `Model.open` of the default model."""
    return default_model().open(source, times, **options)


def teach(labels: Labels, output: str | Path | None = None, **options: Any) -> Taught:
    """Learn events from labelled videos: `Model.teach` of the default model."""
    return default_model().teach(labels, output, **options)


def default_model() -> Model:
    with _default_lock:
        return _default_model()


@cache
def _default_model() -> Model:
    return load()


class Model:
    """The encoders, the language model and an adapter. Threads may share one."""

    def __init__(self, hybrid: Hybrid, *sources: str | Path | None) -> None:
        self._hybrid = hybrid
        self._sources = dict(zip(("adapter", "model", "encoder"), sources, strict=False))

    @property
    def hybrid(self) -> Hybrid:
        """The parts themselves, for this package's other rooms."""
        return self._hybrid

    def loader(self, device: str) -> Callable[[], Model]:
        """Return a function, fit to be pickled, that loads this model on another machine."""
        return partial(load, device=device, **self._sources)

    @property
    def threshold(self) -> float:
        """The least score that `find` reports by default."""
        return self._hybrid.config.threshold

    def open(
        self,
        source: Any,
        times: Sequence[float] | None = None,
        *,
        events: Events | None = None,
        region: Region | None = None,
        capture_fps: float | None = None,
    ) -> Video:
        """Open a video whose tasks know the taught `events`, and see only `region`: x, y, width, height.

        `capture_fps` is the rate at which slow motion was shot.
        """
        return Video(self._hybrid, View(open_footage(source, times), region, capture_fps), events)

    def teach(
        self,
        labels: Labels,
        output: str | Path | None = None,
        *,
        videos: str | Path | None = None,
        region: Region | None = None,
        capture_fps: float | None = None,
    ) -> Taught:
        """Learn the events in a labels file, whose videos lie beside it or under `videos`, and save them."""
        return teach_events(self._hybrid, labels, output, videos, region, capture_fps)

    def warm_up(self) -> None:
        """Load every weight now, downloading if need be."""
        _ = self._hybrid.language, self._hybrid.tower, self._hybrid.config.encoder and self._hybrid.motion

    def describe(self) -> dict[str, Any]:
        """Return all that decides this model's results, ready for JSON."""
        hybrid = self._hybrid
        return {
            **hybrid.config.model_dump(mode="json", exclude={"actions", "gestures"}),
            "tower": hybrid.tower_name,
            "motion": hybrid.motion_name if hybrid.config.encoder else None,
        }


class Video:
    """One video. `start` and `end` restrict a task to that stretch; times stay on the video's own clock."""

    def __init__(self, hybrid: Hybrid, view: View, events: Events | None = None) -> None:
        self._view, self._footage = view, view.source
        self._viewing = Viewing(hybrid, view, events)

    @property
    def info(self) -> VideoInfo:
        return self._footage.info

    @property
    def path(self) -> Path | None:
        return self._footage.path

    def frame(self, time: float) -> Pixels:
        """Return the picture on screen at `time`: (height, width, 3) RGB."""
        return self._footage.frame_at(time).pixels

    def encode(self) -> None:
        """Compute every feature now. The tasks otherwise compute those they need."""
        self._viewing.encode()

    @overload
    def ask(self, question: str, choices: Sequence[str] | None = None, **options: Any) -> Answer: ...
    @overload
    def ask(
        self, question: list[str], choices: Sequence[str] | None = None, **options: Any
    ) -> list[Answer]: ...
    def ask(  # type: ignore[misc]
        self,
        question: str | list[str],
        choices: Sequence[str] | None = None,
        *,
        history: Sequence[Answer] | None = None,
        start: float | None = None,
        end: float | None = None,
        on_text: Callable[[str], None] | None = None,
        exhaustive: bool = False,
    ) -> Answer | list[Answer]:
        """Answer one question, or each of a list.

        `history` holds the conversation's earlier answers. `on_text` gets the answer so far as it grows.
        """
        several = isinstance(question, list | tuple)
        questions = [checked_text(text, "question") for text in (question if several else [question])]
        options = [] if choices is None else [checked_text(choice, "choice") for choice in choices]
        if choices is not None and (isinstance(choices, str) or not 2 <= len(options) <= MOST_CHOICES):
            raise InputError(f"choices must be a list of 2 to {MOST_CHOICES} answers")
        turns = list(history or ())
        if not all(isinstance(turn, Answer) for turn in turns):
            raise InputError("history must be a list of earlier answers, as `ask` returned them")
        span = self._span(start, end)
        answers = [
            self._viewing.answer(text, span, options, turns, on_text, exhaustive) for text in questions
        ]
        return answers if several else answers[0]

    def find(
        self,
        query: str,
        min_score: float | None = None,
        *,
        start: float | None = None,
        end: float | None = None,
        exhaustive: bool = False,
    ) -> list[Moment]:
        """Return every moment that shows `query`, best first. With `min_score=0` there is always one.

        In more than five minutes only a shortlist is judged, unless `exhaustive`.
        """
        check_score(min_score)
        text = checked_text(query, "query").strip()
        return self._viewing.find(text, self._span(start, end), Effort(exhaustive, min_score))

    def score(
        self, query: str, *, start: float | None = None, end: float | None = None, exhaustive: bool = False
    ) -> Curve:
        """Return the score of `query` over time, from which `find` cuts its moments.

        A window that the shortlist leaves out scores 0.
        """
        text = checked_text(query, "query").strip()
        return self._viewing.score(text, self._span(start, end), Effort(exhaustive))

    def spot(
        self,
        events: Events | None = None,
        min_score: float | None = None,
        *,
        start: float | None = None,
        end: float | None = None,
    ) -> list[Event]:
        """Return every occurrence of the taught events in time order: those given here, or else to `open`."""
        check_score(min_score)
        return self._viewing.spot(self._span(start, end), events, min_score)

    def count(self, start: float | None = None, end: float | None = None) -> list[Moment]:
        """Return each repetition of whatever movement repeats, in time order. No model is loaded."""
        return self._viewing.count(self._span(start, end))

    def summarize(
        self,
        start: float | None = None,
        end: float | None = None,
        on_event: Callable[[Event], None] | None = None,
        *,
        detail: str = "events",
    ) -> Timeline:
        """Return the timeline. `on_event` gets each event as soon as it is captioned.

        More than five minutes also get chapters. `detail` is "events" for every event, "main" for a few
        of each chapter, or "chapters" for those alone.
        """
        if detail not in list(Detail):
            raise InputError(f"unknown detail {detail!r}: choose from {', '.join(Detail)}")
        return self._viewing.timeline(self._span(start, end), detail, on_event)

    def caption(self, start: float | None = None, end: float | None = None) -> str:
        return self._viewing.caption(self._span(start, end))

    def save_clips(self, moments: Sequence[Span], folder: str | Path, pad: float = 0.0) -> list[Path]:
        """Write each moment as an upright H.264 clip with sound, with `pad` seconds around it."""
        return save_clips(self._footage, moments, folder, pad)

    def save_reel(self, moments: Sequence[Span], path: str | Path, pad: float = 0.0) -> Path:
        """Write the moments one after another as one video, with `pad` seconds around each."""
        return save_reel(self._footage, moments, path, pad)

    def _span(self, start: float | None, end: float | None) -> Span:
        name, duration = self._footage.name, self.info.duration
        first, last = _seconds(start, 0.0), _seconds(end, math.inf)
        if not 0 <= first < duration:
            raise InputError(f"{name}: start {first:g} is outside the video, which lasts {duration:g} s")
        if not last > first:
            raise InputError(f"{name}: end {last:g} is not after start {first:g}")
        return self._view.real(Span(first, min(last, duration)))


def _seconds(time: float | str | None, default: float) -> float:
    return default if time is None else parse_time(time) if isinstance(time, str) else float(time)


def checked_text(text: Any, role: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"the {role} must be some text, not {text!r}")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"the {role} has {len(text)} characters; the limit is {LONGEST_TEXT}")
    return str(text)
