"""Answer a question. Times, counts and order come from `find`; the rest from the relevant windows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from vqa.curve import Curve
from vqa.features.plan import Window
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid, Sight, keyframe_times, spread
from vqa.results import Answer, Detail, Span, joined
from vqa.tasks import caption as captions
from vqa.tasks import choices as matching
from vqa.tasks import clues, find, order, wording
from vqa.tasks.activity import lively_windows, with_fewer_keyframes
from vqa.tasks.chapters import outline
from vqa.tasks.questions import (
    Kind,
    Request,
    asks_for_action,
    asks_for_direction,
    asks_for_looks,
    asks_what_is_shown,
    presumed_thing,
    read_question,
)
from vqa.tasks.shortlist import Effort, is_long
from vqa.tasks.summarize import LONGEST, eventful, find_events, stretches

MAX_WINDOWS = 6
MAX_KEYFRAMES = 4
MAX_TOKENS = 64
MAX_HISTORY = 4  # Turns: a model this small is only distracted by older ones.
TRUST = 0.2  # In the LoRA's choice, against `find`'s clues: on held-out clips it is too sure of itself.
PLAINLY_ABSENT = -2.0  # Log odds that a keyframe shows a thing.

_Reply = tuple[str, Sequence[Span]]  # The text, and its evidence.


def ask(
    hybrid: Hybrid,
    features: VideoFeatures,
    span: Span,
    question: str,
    choices: Sequence[str],
    history: Sequence[Answer],
    on_text: Callable[[str], None] | None,
    exhaustive: bool = False,
) -> Answer:
    text, evidence = _Inquiry(
        hybrid, features, features.windows(span), question, choices, history, on_text, exhaustive
    ).reply()
    if on_text:
        on_text(text)
    return Answer(question, text, joined(evidence))


@dataclass(frozen=True)
class _Inquiry:
    """One question about some windows. Each way to answer gives None for a question that it cannot settle."""

    hybrid: Hybrid
    features: VideoFeatures
    windows: Sequence[Window]
    question: str
    choices: Sequence[str]
    history: Sequence[Answer]
    on_text: Callable[[str], None] | None
    exhaustive: bool

    def reply(self) -> _Reply:
        request = read_question(self.question, self.history)
        ways = {
            **dict.fromkeys((Kind.WHEN, Kind.HOW_OFTEN, Kind.HOW_LONG, Kind.WHETHER), self._by_search),
            **dict.fromkeys((Kind.FIRST, Kind.LAST), self._first_or_last),
            **dict.fromkeys((Kind.BEFORE, Kind.AFTER), self._before_or_after),
            Kind.WHETHER_IN_ORDER: self._whether_in_order,
            Kind.WHETHER_THROUGHOUT: self._whether_throughout,
            Kind.WHETHER_NOT: self._whether_not,
            Kind.ORDER: self._order,
        }
        kind = Kind.ORDER if order.are_orders(self.choices) else request.kind
        special = ways[kind](request) if kind in ways else None
        # Questions with no topic all share one prefix, which is worth more than a skipped encoder.
        looks_only = bool(request.topic) and asks_for_looks(self.question)
        if special:
            return special
        windows = self._relevant(request.topic)
        return self._denial(windows) or self._read(windows, looks_only)

    def _denial(self, windows: Sequence[Window]) -> _Reply | None:
        """Say so if the question takes a thing for granted that is plainly not there."""
        thing = presumed_thing(self.question)
        if self.choices or not thing:
            return None
        shown = spread(lively_windows(windows) or windows, MAX_WINDOWS)
        pictures = self.features.keyframes(keyframe_times(shown, MAX_KEYFRAMES))
        absent = max(clues.appearance(self.hybrid, pictures, f"a {thing}")) < PLAINLY_ABSENT
        return (f"No {thing} was found in the video.", []) if absent else None

    def _by_search(self, request: Request) -> _Reply | None:
        if not request.topic:
            return self._report(request.kind, [self._whole]) if request.kind == Kind.HOW_LONG else None
        curve = self._score(request.topic)
        # Choices that offer no "never" say that it does happen, so the best candidate will do.
        assumed = self.choices and request.kind != Kind.WHETHER and not matching.denial(self.choices)
        guess = curve.moments(0)[:1] if assumed and request.kind != Kind.HOW_OFTEN else []
        return self._report(request.kind, joined(curve.moments() or guess))

    def _report(self, kind: Kind, found: Sequence[Span]) -> _Reply | None:
        text = (
            matching.pick(kind, found, self._whole, self.choices)
            if self.choices
            else wording.say(kind, found)
        )
        return None if text is None else (text, found)

    def _first_or_last(self, request: Request) -> _Reply:
        first = request.kind == Kind.FIRST
        options = sorted(self.choices or request.alternatives)
        if not options:
            return self._read(self._edge(self.windows, 0 if first else -1))
        curves = {option: self._score(f"{option} {request.topic}".strip()) for option in options}
        found = {option: curve.moments() for option, curve in curves.items() if curve.moments()}
        if self.choices and len(options) == 2:
            # The question itself says that both happen.
            pair = max(
                options, options[::-1], key=lambda pair: order.fit_in_order([curves[one] for one in pair])
            )
            return pair[0 if first else 1], [curve.moments(0)[0] for curve in curves.values()]
        if self.choices and not found:
            found = {option: curve.moments(0)[:1] for option, curve in curves.items()}
        if not found:
            return wording.NOT_FOUND, []
        sign = 1 if first else -1
        # Options often share weaker hits, so each is placed by its best one.
        chosen = min(found, key=lambda option: (sign * found[option][0].middle, -found[option][0].score))
        return chosen, [moments[0] for moments in found.values()]

    def _whether_in_order(self, request: Request) -> _Reply | None:
        earlier, later = (self._score(query).moments()[:1] for query in request.alternatives)
        in_order = earlier and later and earlier[0].middle < later[0].middle
        return self._report(Kind.WHETHER, joined(earlier + later) if in_order else [])

    def _whether_throughout(self, request: Request) -> _Reply | None:
        if not request.topic:
            return None
        found = joined(self._score(request.topic).moments())
        if sum(span.duration for span in found) > matching.THROUGHOUT * self._whole.duration:
            return self._report(Kind.WHETHER, found)
        if found and not self.choices:
            return f"No, only {wording.listed(found)}.", found
        return self._report(Kind.WHETHER, [])

    def _whether_not(self, request: Request) -> _Reply | None:
        """A bare yes or no to "Does it never stop?" could mean either, so the reply says what was found."""
        if self.choices or not request.topic:
            return None
        found = joined(self._score(request.topic).moments())
        where = f"was found {wording.listed(found)}" if found else "was not found"
        return f'"{request.topic.capitalize()}" {where}.', found

    def _order(self, request: Request) -> _Reply | None:
        if not self.choices:
            events = (
                outline(self.hybrid, self.features, self.windows, Detail.CHAPTERS).events
                if is_long(self._whole.duration) and not self.exhaustive
                else list(find_events(self.hybrid, self.features, self.windows))
            )
            return wording.in_order(events), events
        steps = {choice: order.steps_of(choice) for choice in sorted(self.choices)}
        if min(map(len, steps.values())) < 2:
            return None
        curves = {step: self._score(step) for step in sorted(set().union(*steps.values()))}
        chosen = max(steps, key=lambda choice: order.fit_in_order([curves[step] for step in steps[choice]]))
        return chosen, [curves[step].moments(0)[0] for step in steps[chosen]]

    def _before_or_after(self, request: Request) -> _Reply | None:
        if not request.topic:
            return None
        curve = self._score(request.topic)
        best = curve.moments(0)[0]
        if not (curve.moments() or self.choices):
            return wording.NOT_FOUND, []
        if request.kind == Kind.AFTER:
            return self._read(
                self._edge([w for w in self.windows if w.start >= best.end] or self.windows[-1:], 0)
            )
        return self._read(
            self._edge([w for w in self.windows if w.end <= best.start] or self.windows[:1], -1)
        )

    def _relevant(self, topic: str) -> Sequence[Window]:
        # Picking the scene needs no sharp edges, so it makes do with fewer keyframes.
        rough = with_fewer_keyframes(self.windows) if len(self.windows) > MAX_WINDOWS else self.windows
        if not topic or len(rough) == 1:
            return rough
        # A shortlist judges few keyframes anyway, and the gists of all are at hand.
        scene = self._best(self.windows if is_long(self._whole.duration) else rough, topic)
        if not (asks_for_direction(self.question) and any(window.movement.two_way for window in scene)):
            return scene
        # Where two things pass each other, the one asked about is best judged while it moves alone.
        closer = self._best([w for w in self.windows if scene[0].start <= w.start < scene[-1].end], topic)
        return [w for w in closer if w.movement.direction and not w.movement.two_way] or closer

    def _best(self, windows: Sequence[Window], topic: str) -> list[Window]:
        effort = Effort(self.exhaustive, top=1, edges=False)
        best = find.score(self.hybrid, self.features, windows, topic, effort).moments(0)[0]
        return [window for window in windows if window.overlap(best) > 0]

    def _read(self, windows: Sequence[Window], looks_only: bool = False) -> _Reply:
        """Let the language model answer from what these windows show."""
        language = self.hybrid.language
        shown = spread(lively_windows(windows) or windows, MAX_WINDOWS)
        if not self.choices and asks_for_action(self.question) and len(shown) <= captions.MAX_WINDOWS:
            return captions.caption(self.hybrid, self.features, windows, self.windows), shown
        prefix = self.hybrid.prefix(
            self.features, shown, MAX_KEYFRAMES, Sight.MOVEMENT if looks_only else Sight.MOTION
        )
        question = language.prompts.question(self.question, self.choices, self.history[-MAX_HISTORY:])
        if self.choices:
            options = sorted(self.choices)
            votes = TRUST * np.array(language.log_chances(prefix, question, options))
            if not looks_only and asks_what_is_shown(self.question):
                votes += find.support(self.hybrid, self.features, with_fewer_keyframes(shown), options)
            return options[votes.argmax()], shown
        (text,) = language.generate([prefix], question, MAX_TOKENS, on_text=self._stream)
        return wording.without_times(text) or "That cannot be told from the video.", shown

    def _stream(self, text: str) -> None:
        if self.on_text:
            self.on_text(wording.without_times(text))

    def _edge(self, windows: Sequence[Window], end: int) -> Sequence[Window]:
        """Return the first or last activity among `windows`."""
        lively = eventful(windows)
        near = [window for window in lively if abs(window.start - lively[end].start) <= LONGEST]
        runs = stretches(self.hybrid, self.features, near)
        return runs[end] if runs else [windows[end]]

    def _score(self, query: str) -> Curve:
        return find.score(self.hybrid, self.features, self.windows, query, Effort(self.exhaustive))

    @property
    def _whole(self) -> Span:
        return Span(self.windows[0].start, self.windows[-1].end)
