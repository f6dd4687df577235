"""Grounding: does `find` give a query's spans, and nothing when it never happens?"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from vqa.eval.case import Case
from vqa.eval.meaning import Meaning
from vqa.eval.metrics.spans import IOU_THRESHOLDS, best_iou, iou, judgeable, summed_precision
from vqa.eval.prediction import Prediction, Request
from vqa.eval.statistics import Metric, Statistic, Tally
from vqa.labels import LabelledVideo
from vqa.results import Moment, Span, joined

# Both as in QVHighlights.
AP_THRESHOLDS = [percent / 100 for percent in range(50, 100, 5)]
AP_CANDIDATES = 10

FALSE_ALARMS = Metric("false alarms per hour", "lower", scale=3600)


def queries(labels: LabelledVideo) -> dict[Request, list[Span]]:
    """Return each query with its true spans: none, if it is absent."""
    spans: dict[Request, list[Span]] = defaultdict(list)
    for event in labels.events:
        if not event.is_point:
            spans[Request("find", event.label, id=event.id)].append(event)
    return spans | {Request("find", query): [] for query in labels.absent}


def requests(videos: Sequence[LabelledVideo]) -> list[list[Request]]:
    return [list(queries(labels)) for labels in videos]


def score(cases: Sequence[Case], meaning: Meaning) -> dict[Metric, Statistic]:
    tally = Tally(len(cases))
    asked = [
        (video, case.labels, truth, case.reply(request))
        for video, case in enumerate(cases)
        for request, truth in queries(case.labels).items()
    ]
    for video, labels, truth, reply in asked:
        if truth:
            _score_ranking(tally, video, judgeable(reply.moments, truth, labels), truth)
    if any(reply.accepted is not None or reply.unparsed is not None for *_, reply in asked):
        for video, labels, truth, reply in asked:
            _score_decision(tally, video, labels, truth, reply)
    return tally.statistics()


def _score_ranking(tally: Tally, video: int, ranked: list[Moment], truth: list[Span]) -> None:
    best = best_iou(ranked, truth)
    tally.add(video, Metric("mIoU", ranks=True), best)
    for threshold in IOU_THRESHOLDS:
        tally.add(video, Metric(f"R@1 at IoU {threshold}"), best >= threshold)
    precisions = _average_precisions(ranked, truth)
    tally.add(video, Metric("mAP"), precisions.mean())
    for threshold in (0.5, 0.75):
        tally.add(video, Metric(f"mAP at IoU {threshold}"), precisions[AP_THRESHOLDS.index(threshold)])


def _average_precisions(ranked: list[Moment], truth: list[Span]) -> np.ndarray:
    """Return AP at each threshold. In score order, a moment claims the free span that it fits best."""
    ranked = sorted(ranked[: max(AP_CANDIDATES, len(truth))], key=lambda moment: -moment.score)
    hits = np.zeros((len(AP_THRESHOLDS), len(ranked)))
    claimed: list[set[int]] = [set() for _ in AP_THRESHOLDS]
    for rank, moment in enumerate(ranked):
        fits = [(fit, index) for index, span in enumerate(truth) if (fit := iou(moment, span)) >= 0.5]
        for fit, index in sorted(fits, reverse=True):
            for row, threshold in enumerate(AP_THRESHOLDS):
                if fit >= threshold and not hits[row, rank] and index not in claimed[row]:
                    hits[row, rank] = 1
                    claimed[row].add(index)
    return summed_precision(hits, np.ones(len(ranked))) / len(truth)


def _score_decision(
    tally: Tally, video: int, labels: LabelledVideo, truth: list[Span], reply: Prediction
) -> None:
    accepted = reply.accepted or []
    if truth:
        tally.add(video, Metric("mIoU of accepted"), best_iou(judgeable(accepted, truth, labels), truth))
        tally.add(video, Metric("present wrongly refused", "lower"), not accepted)
        known = _reviewed_seconds(labels)
        alarms = [m for m in accepted if labels.is_reviewed(m) and not any(map(m.overlap, truth))]
    else:
        tally.add(video, Metric("absent rightly refused", ranks=True), reply.usable and not accepted)
        known, alarms = labels.duration or 0, accepted
    # Counting a failed reply's hours would lower the rate, and so reward failing.
    if known and reply.usable:
        tally.add(video, FALSE_ALARMS, len(alarms), known, count=1)


def _reviewed_seconds(labels: LabelledVideo) -> float:
    if labels.complete:
        return labels.duration or 0
    return sum(span.overlap(Span(0, labels.duration or span.end)) for span in joined(labels.reviewed))
