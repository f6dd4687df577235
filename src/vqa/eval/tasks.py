"""The tasks, by the names that `--task` takes."""

from collections.abc import Sequence
from typing import Protocol

from vqa.errors import InputError
from vqa.eval.case import Case
from vqa.eval.meaning import Meaning
from vqa.eval.metrics import captions, grounding, points, questions, timelines
from vqa.eval.prediction import Request
from vqa.eval.statistics import Metric, Statistic
from vqa.labels import LabelledVideo


class Task(Protocol):
    def requests(self, videos: Sequence[LabelledVideo]) -> list[list[Request]]:
        """Return what to ask about each video."""
        ...

    def score(self, cases: Sequence[Case], meaning: Meaning) -> dict[Metric, Statistic]: ...


TASKS: dict[str, Task] = {
    "grounding": grounding,
    "timelines": timelines,
    "questions": questions,
    "captions": captions,
    "points": points,
}


def pick_tasks(names: Sequence[str] | None) -> dict[str, Task]:
    for name in names or ():
        if name not in TASKS:
            raise InputError(f"unknown task {name!r}; choose from {', '.join(TASKS)}")
    return {name: task for name, task in TASKS.items() if not names or name in names}
