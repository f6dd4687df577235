"""Timelines: does `summarize` say the right things at the right times?"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import dok_array

from vqa.eval.case import Case
from vqa.eval.meaning import Meaning
from vqa.eval.metrics.spans import IOU_THRESHOLDS, iou
from vqa.eval.prediction import Prediction, Request
from vqa.eval.statistics import Metric, Statistic, Tally, divide
from vqa.eval.words import plain
from vqa.labels import LabelledEvent, LabelledVideo
from vqa.results import Event, Timeline

SUMMARIZE = Request("summarize")


def requests(videos: Sequence[LabelledVideo]) -> list[list[Request]]:
    return [[SUMMARIZE] if _has_timeline(labels) else [] for labels in videos]


def _has_timeline(labels: LabelledVideo) -> bool:
    """A benchmark's scattered queries are no timeline. A reviewed video in which nothing happens is one."""
    reviewed = labels.complete or bool(labels.reviewed)
    spans = [event for event in labels.events if not event.is_point]
    return any(reviewed or event.id is None for event in spans) or (reviewed and not labels.events)


def score(cases: Sequence[Case], meaning: Meaning) -> dict[Metric, Statistic]:
    tally = Tally(len(cases))
    written: list[list[Event]] = []
    for video, case in enumerate(cases):
        written.append([])
        if _has_timeline(case.labels):
            written[-1] = case.reply(SUMMARIZE).events
            _Comparison(written[-1], case.labels, meaning).add_to(tally, video)
    return {**tally.statistics(), Metric("one repeated label", "lower"): _CommonestText(written)}


def score_timeline(timeline: Timeline, labels: LabelledVideo) -> dict[str, float]:
    """Score one timeline, by the names and units of the table. What the labels cannot tell is left out."""
    reply = Prediction.replying(labels.name, SUMMARIZE, events=timeline.events)
    statistics = score([Case(labels, {SUMMARIZE: reply})], Meaning())
    return {
        metric.name: float(statistic.at(np.ones((1, 1)))[0] * metric.scale)
        for metric, statistic in statistics.items()
        if statistic.counts.any()
    }


class _Comparison:
    """One video's written events against its true ones. Matrices are (written, true)."""

    def __init__(self, events: list[Event], labels: LabelledVideo, meaning: Meaning) -> None:
        self.written = sorted(events, key=lambda event: event.start)
        self.true: list[LabelledEvent] = sorted(
            (event for event in labels.events if not event.is_point), key=lambda event: event.start
        )
        names = list(dict.fromkeys(event.label for event in labels.events))
        agreement = meaning.agreement([event.text for event in self.written], names + labels.absent)
        self.same = agreement[:, [names.index(event.label) for event in self.true]]
        self.means_a_label = agreement[:, : len(names)].any(axis=1)
        self.claims_absent = agreement[~self.means_a_label, len(names) :].any(axis=0)
        self.fit = np.array([[iou(a, b) for b in self.true] for a in self.written]).reshape(self.same.shape)
        self.written_known = np.array([labels.is_reviewed(event) for event in self.written], dtype=bool)
        self.true_known = np.array([labels.is_reviewed(event) for event in self.true], dtype=bool)

    def add_to(self, tally: Tally, video: int) -> None:
        written, true = int(self.written_known.sum()), int(self.true_known.sum())
        for threshold in IOU_THRESHOLDS:
            self._add_matches(tally, video, f"at IoU {threshold}", (self.fit >= threshold) & (self.same > 0))
        self._add_matches(tally, video, "at IoU 0.5, times only", self.fit >= 0.5)

        gains = self.fit * self.same
        known_gain = _ordered_gain(gains[self.written_known][:, self.true_known])
        tally.add(video, Metric("SODA"), 2 * known_gain / max(written + true, 1), bool(written + true))
        if self.true:
            tally.add(video, Metric("SODA recall", ranks=True), _ordered_gain(gains) / len(self.true))

        pairs = zip(*self._matched((self.fit > 0) & (self.same > 0)), strict=True)
        errors = [abs(self.written[row].start - self.true[column].start) for row, column in pairs]
        tally.add(video, Metric("onset error (s)", "lower", scale=1), sum(errors), len(errors))
        in_order = self._pairs_in_order()
        tally.add(video, Metric("order agreement"), sum(in_order), len(in_order))
        invented = (self.written_known & ~self.means_a_label).sum()
        tally.add(video, Metric("invented events", "lower"), invented, written)
        claims = self.claims_absent
        tally.add(video, Metric("absent things reported", "lower"), claims.sum(), claims.size)
        tally.add(video, Metric("events written per video", "neither", scale=1), len(self.written))

    def _add_matches(self, tally: Tally, video: int, suffix: str, allowed: np.ndarray) -> None:
        """Precision and F1 use reviewed time alone: elsewhere an unmatched event may well be true."""
        rows, columns = self._matched(allowed)
        right, found = self.written_known[rows].sum(), self.true_known[columns].sum()
        written, true = int(self.written_known.sum()), int(self.true_known.sum())
        tally.add(video, Metric(f"precision {suffix}"), right, written)
        tally.add(video, Metric(f"recall {suffix}"), len(columns), len(self.true))
        tally.add(video, Metric(f"F1 {suffix}"), right + found, written + true)

    def _matched(self, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pair as many events as possible one to one, and among such pairings fit best."""
        rows, columns = linear_sum_assignment(allowed * (len(self.true) + self.fit), maximize=True)
        kept = allowed[rows, columns]
        return rows[kept], columns[kept]

    def _pairs_in_order(self) -> list[bool]:
        """Compare first mentions, matched by meaning alone: matching by time would force the order."""
        firsts: dict[str, tuple[float, int]] = {}
        for column, event in enumerate(self.true):
            if (mentions := np.flatnonzero(self.same[:, column])).size:
                firsts.setdefault(event.label, (event.start, int(mentions[0])))
        return [one[1] < other[1] for one, other in combinations(firsts.values(), 2) if one[0] < other[0]]


def _ordered_gain(gains: np.ndarray) -> float:
    """Return the best total over one-to-one pairings that keep both orders, as SODA does."""
    best = np.zeros(gains.shape[1] + 1)
    for row in gains:
        best[1:] = np.maximum.accumulate(np.maximum(best[1:], best[:-1] + row))
    return float(best[-1])


class _CommonestText:
    """The share of all written events that have the most frequent text."""

    def __init__(self, timelines: list[list[Event]]) -> None:
        self.counts = np.array([len(events) for events in timelines])
        uses = Counter(
            (video, " ".join(plain(event.text))) for video, events in enumerate(timelines) for event in events
        )
        columns = {text: column for column, text in enumerate({text for _, text in uses})}
        table = dok_array((len(timelines), len(columns) + 1))
        for (video, text), count in uses.items():
            table[video, columns[text]] = count
        self._table = table.tocsr()

    def at(self, weights: np.ndarray) -> np.ndarray:
        return divide(np.array([(row @ self._table).max() for row in weights]), weights @ self.counts)
