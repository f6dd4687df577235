"""Answer a question. Times, counts and order come from `find`; the rest from the relevant windows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vqa.features.plan import Window
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid, spread
from vqa.results import Answer, Moment, Span
from vqa.tasks import find, wording
from vqa.tasks.activity import lively_windows
from vqa.tasks.questions import Kind, Request, read_question
from vqa.tasks.summarize import stretches

MAX_WINDOWS = 6
MAX_KEYFRAMES = 4
MAX_TOKENS = 64
MAX_HISTORY = 4  # Turns: a model this small is only distracted by older ones.


@dataclass(frozen=True)
class Inquiry:
    """One question about some windows of a video."""

    hybrid: Hybrid
    features: VideoFeatures
    windows: Sequence[Window]
    question: str
    choices: Sequence[str] = ()
    history: Sequence[Answer] = ()
    on_text: Callable[[str], None] | None = None

    def answer(self) -> Answer:
        request = read_question(self.question, self.history)
        answer = (
            self._by_order(request) or self._by_search(request) or self._by_reading(self._relevant(request))
        )
        if self.on_text:
            self.on_text(answer.text)
        return answer

    def _by_search(self, request: Request) -> Answer | None:
        if request.kind not in (Kind.WHEN, Kind.HOW_OFTEN, Kind.HOW_LONG, Kind.WHETHER) or not request.topic:
            return None
        whole = Span(self.windows[0].start, self.windows[-1].end)
        if request.kind == Kind.HOW_LONG and re.fullmatch(
            r"(the|this) (video|clip|footage)( last)?", request.topic
        ):
            found = [whole]
        else:
            # Choices that offer no "never" say that it does happen, so the best candidate will do.
            assumed = request.kind in (Kind.WHEN, Kind.HOW_LONG) and self.choices
            curve = find.score(self.hybrid, self.features, self.windows, request.topic)
            moments = curve.moments() or (curve.moments(0)[:1] if assumed else [])
            found = sorted(
                (Span(moment.start, moment.end) for moment in moments), key=lambda span: span.start
            )
        text = (
            wording.pick(request.kind, found, whole, self.choices)
            if self.choices
            else wording.say(request.kind, found)
        )
        return None if text is None else Answer(self.question, text, found)

    def _by_order(self, request: Request) -> Answer | None:
        options = self.choices or request.alternatives
        if request.kind not in (Kind.FIRST, Kind.LAST) or not options:
            return None
        best = {option: self._best(option) for option in sorted(options)}
        present = [option for option in best if best[option].score >= self.hybrid.config.threshold]
        if not present and not self.choices:
            return Answer(self.question, "Neither was found in the video.", [])
        sign = 1 if request.kind == Kind.FIRST else -1
        # With two choices the question itself says that both happen.
        candidates = present if present and (len(best) > 2 or not self.choices) else list(best)
        chosen = min(candidates, key=lambda option: (sign * best[option].middle, -best[option].score))
        return Answer(self.question, chosen, wording.joined([best[option] for option in candidates]))

    def _by_reading(self, windows: Sequence[Window]) -> Answer:
        language = self.hybrid.language
        shown = spread(lively_windows(windows) or windows, MAX_WINDOWS)
        prefix = self.hybrid.prefix(self.features, shown, MAX_KEYFRAMES)
        question = language.prompts.question(self.question, self.choices, self.history[-MAX_HISTORY:])
        if self.choices:
            text = language.choose(prefix, question, self.choices)
        else:
            (text,) = language.generate(
                [prefix], question, MAX_TOKENS, on_text=self._stream if self.on_text else None
            )
            text = wording.without_times(text)
        return Answer(self.question, text, wording.joined(shown))

    def _stream(self, text: str) -> None:
        if self.on_text:
            self.on_text(wording.without_times(text))

    def _relevant(self, request: Request) -> Sequence[Window]:
        if request.kind in (Kind.FIRST, Kind.LAST):
            return self._edge(self.windows, 0 if request.kind == Kind.FIRST else -1)
        if not request.topic or len(self.windows) == 1:
            return self.windows
        best = self._best(request.topic)
        if request.kind == Kind.AFTER and (later := [w for w in self.windows if w.start >= best.end]):
            return self._edge(later, 0)
        if request.kind == Kind.BEFORE and (earlier := [w for w in self.windows if w.end <= best.start]):
            return self._edge(earlier, -1)
        return [window for window in self.windows if window.overlap(best) > 0]

    def _edge(self, windows: Sequence[Window], end: int) -> Sequence[Window]:
        """Return the first or last activity among `windows`."""
        runs = stretches(self.hybrid, self.features, windows)
        return runs[end] if runs else [windows[end]]

    def _best(self, query: str) -> Moment:
        return find.score(self.hybrid, self.features, self.windows, query).moments(0)[0]
