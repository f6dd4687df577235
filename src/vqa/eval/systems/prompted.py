"""The four tasks, done by asking a language model and reading its text."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Protocol

from vqa.eval.system import Found, Unparsed
from vqa.eval.systems import prompts
from vqa.eval.systems.parse import parse_events, parse_spans, runs_past
from vqa.eval.systems.prompts import Prompt, Wording
from vqa.eval.systems.sampling import Sampled, stretch
from vqa.results import Answer, Moment, Span, Timeline, VideoInfo


class Witness(Protocol):
    """A model that has been shown a video's frames, or told about them."""

    def reply(self, prompt: Prompt) -> str: ...

    def choose(self, prompt: Prompt, marks: Sequence[str], choices: Sequence[str]) -> int:
        """Return the index of a choice, which `prompt` asks to be given by its mark."""
        ...


class PromptedViewer:
    """`show` makes a witness of the frames at some times. The whole video's is made once and kept."""

    def __init__(
        self, info: VideoInfo, sampling: Sampled, wording: Wording, show: Callable[[list[float]], Witness]
    ) -> None:
        self._info = info
        self._sampling = sampling
        self._wording = wording
        self._show = show
        self._times = sampling.times(info, Span(0.0, info.duration))

    @cached_property
    def _witness(self) -> Witness:
        return self._show(self._times)

    @cached_property
    def _caption(self) -> str:
        return self._witness.reply(prompts.CAPTION)

    def find(self, query: str) -> Found:
        # Asked apart, so that a model which doubts the event is still scored on its best guess at when.
        yes_or_no = ["Yes", "No"]
        present = self._witness.choose(self._wording.present.about(query), yes_or_no, yes_or_no) == 0
        reply = self._witness.reply(self._wording.when.about(query))
        try:
            spans = parse_spans(reply, self._info.duration, self._info.duration / len(self._times))
        except Unparsed:
            if present:
                raise
            spans = []
        ranked = [Moment(span.start, span.end, 1 / rank) for rank, span in enumerate(spans, start=1)]
        return Found(ranked, ranked if present else [])

    def summarize(self) -> Timeline:
        duration = self._info.duration
        prompt = replace(self._wording.timeline, is_done=lambda written: runs_past(written, duration))
        events = parse_events(self._witness.reply(prompt), duration)
        return Timeline(self._caption, events)

    def ask(
        self, question: str, choices: Sequence[str] | None, start: float | None, end: float | None
    ) -> Answer:
        asked = stretch(self._info.duration, start, end)
        times = self._sampling.times(self._info, asked)
        witness = self._witness if times == self._times else self._show(times)
        if not choices:
            return Answer(question, witness.reply(prompts.OPEN_QUESTION.about(question)), [asked])
        chosen = witness.choose(prompts.multiple_choice(question, choices), prompts.letters(choices), choices)
        return Answer(question, choices[chosen], [asked])

    def caption(self) -> str:
        return self._caption
