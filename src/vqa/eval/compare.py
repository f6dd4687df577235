"""Score every system on one set, with intervals."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from vqa.eval.case import Case, Replies
from vqa.eval.meaning import Meaning
from vqa.eval.prediction import Request
from vqa.eval.scores import Coverage, Difference, Figure, Row, SetScores
from vqa.eval.sets import LabelSet
from vqa.eval.statistics import Metric, Ratio, Statistic, divide, interval, resample
from vqa.eval.tasks import TASKS


@dataclass(frozen=True)
class Comparison:
    """A set's scores, and for the report each system's cases and its mean score (videos,) on each."""

    scores: SetScores
    cases: dict[str, list[Case]]
    by_video: dict[str, np.ndarray]


def compare(
    labelled: LabelSet, replies: Mapping[str, Mapping[Path, Replies]], meaning: Meaning, seed: int
) -> Comparison:
    cases = {
        system: [Case(labels, theirs.get(labels.video, {})) for labels in labelled.videos]
        for system, theirs in replies.items()
    }
    weights = resample([labels.video for labels in labelled.videos], seed)
    rows, coverage, notes = [], [], list(labelled.notes)
    ranking: dict[str, list[np.ndarray]] = {system: [] for system in cases}
    for task, requests in labelled.requests.items():
        statistics: dict[Metric, dict[str, Statistic]] = defaultdict(dict)
        for system, theirs in cases.items():
            if not _attempts(theirs, requests):
                notes.append(f"{system} gives no {task}.")
                continue
            coverage.append(_coverage(system, task, theirs, requests))
            for metric, statistic in TASKS[task].score(theirs, meaning).items():
                if statistic.counts.any():
                    statistics[metric][system] = statistic
                else:
                    statistics.setdefault(metric, {})  # Keeps its place, if another system has it.
                if metric.ranks and isinstance(statistic, Ratio):
                    ranking[system].append(divide(statistic.totals, statistic.sizes))
        rows += [_row(task, metric, found, weights) for metric, found in statistics.items() if found]
    notes += [note for one in coverage for note in _coverage_notes(one)]
    scores = SetScores(labelled.name, len(labelled.videos), labelled.missing, notes, rows, coverage)
    return Comparison(
        scores, cases, {system: _mean(parts, len(weights[0])) for system, parts in ranking.items()}
    )


def _mean(parts: list[np.ndarray], videos: int) -> np.ndarray:
    table = np.reshape(parts, (len(parts), videos))
    return divide(np.nansum(table, axis=0), np.isfinite(table).sum(axis=0))


def _attempts(cases: list[Case], requests: list[list[Request]]) -> bool:
    return any(
        request in case.replies and not case.replies[request].skipped
        for case, asked in zip(cases, requests, strict=True)
        for request in asked
    )


def _coverage(system: str, task: str, cases: list[Case], requests: list[list[Request]]) -> Coverage:
    replies = [case.reply(request) for case, asked in zip(cases, requests, strict=True) for request in asked]
    failures = [f"{Path(reply.video).name}: {reply.error}" for reply in replies if reply.error is not None]
    unparsed = sum(reply.unparsed is not None for reply in replies)
    return Coverage(system, task, len(replies), unparsed, len(failures), next(iter(failures), None))


def _coverage_notes(one: Coverage) -> list[str]:
    about, notes = f"{one.system}, {one.task}", []
    if one.unparsed:
        notes.append(f"{about}: {one.unparsed} of {one.requests} replies could not be parsed, and score 0.")
    if one.failed:
        notes.append(f"{about}: {one.failed} of {one.requests} failed, and score 0 ({one.first_failure}).")
    return notes


def _row(task: str, metric: Metric, statistics: dict[str, Statistic], weights: np.ndarray) -> Row:
    values = {system: statistic.at(weights) * metric.scale for system, statistic in statistics.items()}
    figures = {}
    for system, statistic in statistics.items():
        videos = int(np.count_nonzero(statistic.counts))
        spread = interval(values[system][1:], videos)
        figures[system] = Figure(float(values[system][0]), spread, int(statistic.counts.sum()), videos)
    differences = []
    for system, baseline in combinations(statistics, 2):
        gaps = values[system] - values[baseline]
        videos = min(figures[system].videos, figures[baseline].videos)
        differences.append(Difference(system, baseline, float(gaps[0]), interval(gaps[1:], videos), videos))
    return Row(task, metric.name, metric.better, figures, differences)
