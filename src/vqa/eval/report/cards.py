"""One video's truth and predictions, laid out on one time axis."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from vqa.eval.case import Case
from vqa.eval.glimpses import Glimpses
from vqa.eval.metrics.captions import CAPTION
from vqa.eval.metrics.grounding import queries
from vqa.eval.metrics.questions import is_right, request_for
from vqa.eval.metrics.timelines import SUMMARIZE
from vqa.eval.prediction import Prediction, Request
from vqa.labels import LabelledVideo
from vqa.results import Event, Span, lanes


@dataclass(frozen=True)
class Strip:
    """Events in as many lanes as keep them from overlapping. `kind` picks the colour."""

    name: str
    kind: str
    lanes: list[list[Event]]
    remark: str = ""


@dataclass(frozen=True)
class Said:
    """What the truth or a system says in words. `right` is None where there is no verdict."""

    name: str
    text: str
    right: bool | None = None


@dataclass(frozen=True)
class Card:
    name: str
    duration: float
    thumbnails: list[str]
    timelines: list[Strip]
    queries: list[tuple[str, list[Strip]]]
    texts: list[tuple[str, list[Said]]]


def make_card(cases: Mapping[str, Case], glimpses: Glimpses) -> Card:
    labels = next(iter(cases.values())).labels
    truth = [Event(event.start, event.end, event.label) for event in labels.events]
    timelines = [Strip("truth", "truth", _lanes(truth))] if truth or labels.complete else []
    for system, kind, reply in _replies(cases, SUMMARIZE):
        remark = _problem(reply) or ("" if reply.events else "no events")
        timelines.append(Strip(system, kind, _lanes(reply.events), remark))
    asked = queries(labels)
    for event in labels.events:
        if event.is_point:
            asked.setdefault(Request("find", event.label), []).append(event)
    found = [(request.text, _query_strips(cases, request, spans)) for request, spans in asked.items()]
    found = [(query, strips) for query, strips in found if len(strips) > 1]
    strips = timelines + [strip for _, some in found for strip in some]
    ends = [event.end for strip in strips for lane in strip.lanes for event in lane]
    duration = labels.duration or max([*ends, 1.0])
    return Card(
        labels.name,
        duration,
        glimpses.thumbnails(labels.video, duration),
        timelines,
        found,
        _texts(cases, labels),
    )


def _replies(cases: Mapping[str, Case], request: Request) -> list[tuple[str, str, Prediction]]:
    return [
        (system, "other" if index else "first", case.replies[request])
        for index, (system, case) in enumerate(cases.items())
        if request in case.replies and not case.replies[request].skipped
    ]


def _problem(reply: Prediction) -> str:
    if reply.unparsed is not None:
        return f"not parsed: {reply.unparsed[:300]}"
    return "" if reply.error is None else f"failed: {reply.error}"


def _query_strips(cases: Mapping[str, Case], request: Request, truth: list[Span]) -> list[Strip]:
    bars = [Event(span.start, span.end, "") for span in truth]
    strips = [Strip("truth", "truth", _lanes(bars), "" if truth else "never happens")]
    for system, kind, reply in _replies(cases, request):
        refused = reply.accepted == []
        moments = reply.accepted or reply.moments[: len(truth)]
        bars = [Event(moment.start, moment.end, f"{moment.score:.2f}") for moment in moments]
        remark = _problem(reply) or ("not found" if refused else "")
        strips.append(Strip(system, f"{kind} refused" if refused else kind, _lanes(bars), remark))
    return strips


def _texts(cases: Mapping[str, Case], labels: LabelledVideo) -> list[tuple[str, list[Said]]]:
    texts = []
    for question in labels.questions:
        said = [
            Said(system, _problem(reply) or reply.answer, is_right(question, reply))
            for system, _, reply in _replies(cases, request_for(question))
        ]
        stretch = "" if question.end is None else f" ({question.start or 0:g} to {question.end:g} s)"
        texts.append((question.question + stretch, [Said("truth", question.answer), *said]))
    if labels.captions:
        said = [
            Said(system, _problem(reply) or reply.caption) for system, _, reply in _replies(cases, CAPTION)
        ]
        texts.append(("Caption", [Said("truth", labels.captions[0]), *said]))
    return [(title, said) for title, said in texts if len(said) > 1]


def _lanes(events: list[Event]) -> list[list[Event]]:
    placed = list(zip(events, lanes(events), strict=True))
    placed.sort(key=lambda pair: (pair[1], pair[0].start))
    return [[event for event, _ in lane] for _, lane in groupby(placed, key=lambda pair: pair[1])]
