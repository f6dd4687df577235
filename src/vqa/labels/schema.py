"""What is known about a video, whichever file it came from."""

from dataclasses import field
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator
from pydantic.dataclasses import dataclass

from vqa.results import Span
from vqa.runtime.clock import parse_time

_CONFIG = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


def _clock_time(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"{value} is not a time")
    if isinstance(value, str):
        return parse_time(value)
    return value


def _check_order(start: float | None, end: float | None) -> None:
    if start is not None and end is not None and end < start:
        raise ValueError(f"end {end} is before start {start}")


def _name_pair(value: Any) -> Any:
    if isinstance(value, list | tuple):
        if len(value) != 2:
            raise ValueError(f"a span is [start, end], not {value}")
        return {"start": _clock_time(value[0]), "end": _clock_time(value[1])}
    return value


def _checked_span(span: Span) -> Span:
    if span.start < 0:
        raise ValueError(f"start {span.start} is negative")
    _check_order(span.start, span.end)
    return span


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
# Spacing that nobody can see must not split one label into two.
Phrase = Annotated[Text, AfterValidator(lambda text: " ".join(text.split()))]
Seconds = Annotated[float, Field(ge=0), BeforeValidator(_clock_time)]
Stretch = Annotated[Span, BeforeValidator(_name_pair), AfterValidator(_checked_span)]


class _Record:
    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls: Any, given: Any) -> Any:
        """Let users keep fields of their own, but not lose labels to a misspelt one."""
        if not isinstance(given, dict):
            return given
        unused = [name for name in cls.__dataclass_fields__ if name not in given and name != "id"]
        for name in given.keys() - cls.__dataclass_fields__.keys():
            if meant := get_close_matches(name.lower(), unused, n=1, cutoff=0.85):
                raise ValueError(f"unknown field {name!r}; did you mean {meant[0]!r}?")
        return {name: value for name, value in given.items() if value not in (None, "")}


@dataclass(frozen=True, config=_CONFIG)
class LabelledEvent(Span, _Record):
    """Something that happens. Events of one label and `id` are the occurrences of one query."""

    start: Seconds
    end: Seconds
    label: Phrase
    id: str | None = None

    def __post_init__(self) -> None:
        _check_order(self.start, self.end)

    @property
    def is_point(self) -> bool:
        return self.start == self.end


@dataclass(frozen=True, config=_CONFIG)
class Question(_Record):
    """A question about the stretch from `start` to `end`, which the `evidence` spans answer."""

    question: Text
    answer: Text
    choices: list[Text] | None = None
    type: Phrase | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    evidence: list[Stretch] = field(default_factory=list)
    id: str | None = None
    answer_index: int | None = None  # Only matters where two choices have the same text.

    def __post_init__(self) -> None:
        _check_order(self.start, self.end)
        if self.choices is not None and self.answer not in self.choices:
            raise ValueError(f"the answer {self.answer!r} is not one of the choices {self.choices}")


@dataclass(frozen=True, config=_CONFIG)
class LabelledVideo(_Record):
    """One video's labels. `name` is the video as its file names it; `video` may not exist."""

    video: Path
    group: Phrase | None = None
    complete: bool = False
    reviewed: list[Stretch] = field(default_factory=list)
    events: list[LabelledEvent] = field(default_factory=list)
    absent: list[Phrase] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    captions: list[Text] = field(default_factory=list)
    duration: Annotated[float, Field(gt=0)] | None = None
    fps: Annotated[float, Field(gt=0)] | None = None
    name: str = ""

    def __post_init__(self) -> None:
        if both := {event.label for event in self.events}.intersection(self.absent):
            raise ValueError(f"{min(both)!r} is both an event and absent")

    def is_reviewed(self, span: Span) -> bool:
        """Say whether every event around `span` is labelled, so that no label means nothing happened."""
        return self.complete or any(known.start <= span.middle <= known.end for known in self.reviewed)

    @property
    def scene(self) -> str:
        """What keeps videos on one side of a split: their group, or else the file itself."""
        return self.group or str(self.video)
