"""What a system is asked about a video, and what it replied."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, model_validator

from vqa.results import Event, Moment, Span

Method = Literal["find", "summarize", "ask", "caption"]
_TELLING_FIELDS = {"moments": "find", "events": "summarize", "answer": "ask", "caption": "caption"}


@dataclass(frozen=True)
class Request:
    """One call of a viewer. `id` is a benchmark's name for it, which systems never see."""

    method: Method
    text: str = ""
    choices: tuple[str, ...] | None = None
    start: float | None = None
    end: float | None = None
    id: str | None = None


class Prediction(BaseModel):
    """One line of a predictions file: what the matching command prints with --json, and the video."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    video: str
    method: Method
    query: str = ""
    question: str = ""
    choices: tuple[str, ...] | None = None
    start: float | None = None
    end: float | None = None

    moments: list[Moment] = []
    accepted: list[Moment] | None = None  # None if the system has no way to say "it isn't there".
    summary: str = ""
    events: list[Event] = []
    answer: str = ""
    answer_index: int | None = None
    evidence: list[Span] = []
    caption: str = ""

    unparsed: str | None = None
    error: str | None = None
    skipped: bool = False
    seconds: float = 0.0
    digest: str = ""

    @model_validator(mode="before")
    @classmethod
    def _with_method(cls, given: Any) -> Any:
        if not isinstance(given, dict) or "method" in given:
            return given
        methods = [method for name, method in _TELLING_FIELDS.items() if name in given]
        if len(methods) != 1:
            raise ValueError(f"a prediction has exactly one of {', '.join(_TELLING_FIELDS)}")
        return {"accepted": given.get("moments"), **given, "method": methods[0]}

    @model_validator(mode="after")
    def _spans_in_order(self) -> Prediction:
        for span in (*self.moments, *(self.accepted or ()), *self.events, *self.evidence):
            if span.end < span.start:
                raise ValueError(f"end {span.end} is before start {span.start}")
        return self

    @classmethod
    def replying(cls, video: str, request: Request, **reply: Any) -> Prediction:
        text = {"question" if request.method == "ask" else "query": request.text}
        about = {"choices": request.choices, "start": request.start, "end": request.end}
        return cls.model_validate({"video": video, "method": request.method, **text, **about, **reply})

    @property
    def request(self) -> Request:
        return Request(self.method, self.query or self.question, self.choices, self.start, self.end)

    @property
    def usable(self) -> bool:
        return self.unparsed is None and self.error is None and not self.skipped
