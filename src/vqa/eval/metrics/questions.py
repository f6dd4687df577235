"""Questions: does `ask` give the right answer, for the right reason?"""

from collections.abc import Sequence

from vqa.eval.case import Case
from vqa.eval.meaning import Meaning
from vqa.eval.metrics.spans import best_iou
from vqa.eval.prediction import Prediction, Request
from vqa.eval.statistics import Metric, Statistic, Tally
from vqa.eval.words import chosen, mentions, plain
from vqa.labels import LabelledVideo, Question
from vqa.results import Span

# NExT-GQA takes evidence as correct if this much of it lies inside a true span.
MIN_INSIDE = 0.5


def request_for(question: Question) -> Request:
    choices = tuple(question.choices) if question.choices else None
    return Request("ask", question.question, choices, question.start, question.end, question.id)


def requests(videos: Sequence[LabelledVideo]) -> list[list[Request]]:
    return [[request_for(question) for question in labels.questions] for labels in videos]


def is_right(question: Question, reply: Prediction) -> bool:
    if not question.choices:
        return mentions(reply.answer, question.answer)
    if question.answer_index is not None and reply.answer_index is not None:
        return question.answer_index == reply.answer_index
    return chosen(reply.answer, question.choices) == question.answer


def score(cases: Sequence[Case], meaning: Meaning) -> dict[Metric, Statistic]:
    tally = Tally(len(cases))
    for video, case in enumerate(cases):
        for question in case.labels.questions:
            reply = case.reply(request_for(question))
            right = is_right(question, reply)
            name = "choice accuracy" if question.choices else "open answer mentioned"
            tally.add(video, Metric(name, ranks=True), right)
            for kind in _kinds(question):
                tally.add(video, Metric(f"{name}: {kind}"), right)
            if not question.choices:
                tally.add(video, Metric("open answer exact"), plain(reply.answer) == plain(question.answer))
                tally.add(video, Metric("open answer words", "neither", scale=1), len(reply.answer.split()))
            if question.evidence:
                inside = _share_inside(reply.evidence, question.evidence)
                tally.add(video, Metric("right with correct evidence"), right and inside >= MIN_INSIDE)
                tally.add(video, Metric("evidence mIoP"), inside)
                tally.add(video, Metric("evidence mIoU"), best_iou(reply.evidence, question.evidence))
    return dict(sorted(tally.statistics().items(), key=lambda item: item[0].name))


def _kinds(question: Question) -> list[str]:
    """A type such as "causal/CW" counts under "causal" too."""
    parts = question.type.split("/") if question.type else []
    return ["/".join(parts[: depth + 1]) for depth in range(len(parts))]


def _share_inside(evidence: list[Span], truth: list[Span]) -> float:
    if not evidence:
        return 0.0
    first = evidence[0]
    if first.duration == 0:
        return float(any(span.start <= first.start <= span.end for span in truth))
    return round(max(first.overlap(span) for span in truth) / first.duration, 9)
