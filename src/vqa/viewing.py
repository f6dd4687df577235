"""Run the tasks on one view of a video, bringing in taught events, counts and places."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

from vqa.curve import Curve
from vqa.errors import InputError, ModelError
from vqa.events.answers import TaughtInquiry
from vqa.events.counting import count_reply
from vqa.events.names import label_named
from vqa.events.senses import Senses, encoder_name
from vqa.events.spot import candidates, curve_of, tally
from vqa.events.taught import FOUND, Events, Taught, load_events
from vqa.events.wording import as_played
from vqa.hybrid import Hybrid
from vqa.media.view import View
from vqa.results import Answer, Event, Moment, Span, Timeline
from vqa.runtime.clock import format_span
from vqa.runtime.progress import tracked
from vqa.tasks import sketch
from vqa.tasks.ask import ask
from vqa.tasks.caption import caption
from vqa.tasks.chapters import outline
from vqa.tasks.count import repetitions
from vqa.tasks.find import score
from vqa.tasks.shortlist import Effort, is_long
from vqa.tasks.shots import shots
from vqa.tasks.stretch import named_stretch

GLANCE = 0.3  # Seconds that a question about an instant is shown.


class Viewing:
    """Spans come in on the view's clock, which keeps real time. Results go out on the player's."""

    def __init__(self, hybrid: Hybrid, view: View, events: Events | None) -> None:
        self._hybrid, self._view = hybrid, view
        self._features = hybrid.features(view)
        self._senses = senses = Senses(hybrid, view)
        self._taught = None if events is None else self._fitting(events)
        self._candidates = lru_cache(maxsize=4)(lambda taught, span: candidates(taught, senses, span))

    def encode(self) -> None:
        duration = self._view.info.duration
        if is_long(duration):
            sketch.encode(self._hybrid, self._features, "Encoding the video")
        else:
            sketch.encode_windows(self._hybrid, self._features, self._features.windows(Span(0.0, duration)))

    def answer(
        self,
        question: str,
        span: Span,
        choices: Sequence[str],
        history: Sequence[Answer],
        on_text: Callable[[str], None] | None,
        exhaustive: bool,
    ) -> Answer:
        """Try the taught events, then the count of repetitions, and then the language model."""
        view, whole = self._view, self._view.played(span)
        asked, played = named_stretch(question, whole)
        if not played.duration:
            known = format_span(whole.start, whole.end)
            raise InputError(f"{view.name}: the question names a time outside {known}")
        stretch, reply = view.real(played), None
        if self._taught:
            spotted = cache(partial(self.spot, stretch))
            inquiry = TaughtInquiry(
                self._taught.labels, spotted, played, view.slowdown, asked, choices, history
            )
            if not (reply := inquiry.reply()) and (narrowed := inquiry.narrowed()):
                asked, stretch = narrowed[0], view.real(narrowed[1]).at_least(GLANCE, span)
        scored = partial(self._curve, span=stretch, effort=Effort(exhaustive))
        if reply := reply or count_reply(asked, choices, history, self._senses, stretch, scored):
            answer = Answer(question, reply[0], [Span(each.start, each.end) for each in reply[1]])
        else:
            # In slow motion the growing text would hold times of the wrong clock.
            stream, on_text = (on_text, None) if view.slowdown == 1 else (None, on_text)
            real = ask(self._hybrid, self._features, stretch, asked, choices, history, stream, exhaustive)
            answer = replace(as_played(real, view.slowdown), question=question)
        if on_text:
            on_text(answer.text)
        return answer

    def find(self, query: str, span: Span, effort: Effort) -> list[Moment]:
        return self._placed(self._curve(query, span, effort).moments(effort.min_score))

    def score(self, query: str, span: Span, effort: Effort) -> Curve:
        curve = self._curve(query, span, effort)
        return replace(curve, windows=[self._view.played(window) for window in curve.windows])

    def spot(self, span: Span, events: Events | None = None, min_score: float | None = None) -> list[Event]:
        taught = self._taught if events is None else self._fitting(events)
        if taught is None:
            raise InputError(
                "there are no events to spot: pass what `teach` returned, or the file that it wrote"
            )
        least = FOUND if min_score is None else min_score
        return self._placed(
            [event for event in self._candidates(taught, span) if (event.score or 0) >= least]
        )

    def count(self, span: Span) -> list[Moment]:
        flow = self._senses.flow()
        return self._placed(
            [each for shot in shots(flow, span) for each in repetitions(flow, shot.span, presumed=True)]
        )

    def timeline(self, span: Span, detail: str, on_event: Callable[[Event], None] | None) -> Timeline:
        """Put the taught events among the captioned ones, and tell `on_event` of both in time order."""
        spotted = self.spot(span) if self._taught else []
        waiting, events = deque(spotted), []

        def tell(until: float, *captioned: Event) -> None:
            earlier = [waiting.popleft() for _ in range(sum(event.start < until for event in waiting))]
            for event in (*earlier, *captioned):
                events.append(event)
                if on_event:
                    on_event(event)

        def add(event: Event) -> None:
            placed = self._senses.placed(event)
            tell(placed.start, placed)

        told = outline(self._hybrid, self._features, self._features.windows(span), detail, add)
        tell(math.inf)
        summary = f"{told.summary} {tally(spotted)}" if self._taught else told.summary
        return Timeline(summary, events, [self._view.played(chapter) for chapter in told.chapters])

    def caption(self, span: Span) -> str:
        return caption(self._hybrid, self._features, self._features.windows(span))

    def _curve(self, query: str, span: Span, effort: Effort) -> Curve:
        if self._taught and (label := label_named(query, self._taught.labels)):
            return curve_of(query, [e for e in self._candidates(self._taught, span) if e.text == label], span)
        return score(self._hybrid, self._features, self._features.windows(span), query, effort)

    def _placed[Found: (Event, Moment)](self, found: list[Found]) -> list[Found]:
        return [self._senses.placed(each) for each in tracked(found, "Seeing where it happens")]

    def _fitting(self, events: Events) -> Taught:
        taught, encoder = load_events(events), encoder_name(self._hybrid)
        if taught.settings.encoder != encoder:
            source = "the events were" if isinstance(events, Taught) else f"{events} was"
            raise ModelError(f"{source} taught with {taught.settings.encoder}, not {encoder}; teach again")
        return taught
