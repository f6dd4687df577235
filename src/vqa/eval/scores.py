"""What an evaluation found. `results.json` is this, field for field."""

from dataclasses import dataclass
from typing import Any

from vqa.errors import InputError

# Five videos all favour one system by chance once in 16 times, which is more than 5%.
MIN_VIDEOS_FOR_A_VERDICT = 6


@dataclass(frozen=True)
class Figure:
    """A value with its 95% interval, from `n` queries, events or questions in `videos` videos."""

    value: float
    interval: tuple[float, float] | None
    n: int
    videos: int


@dataclass(frozen=True)
class Difference:
    """`system` minus `baseline`, with the 95% interval from resampling the same videos for both."""

    system: str
    baseline: str
    value: float
    interval: tuple[float, float] | None
    videos: int

    @property
    def is_clear(self) -> bool:
        if self.interval is None or self.videos < MIN_VIDEOS_FOR_A_VERDICT:
            return False
        return not self.interval[0] <= 0 <= self.interval[1]


@dataclass(frozen=True)
class Row:
    """One metric, for each system that has it."""

    task: str
    metric: str
    better: str
    figures: dict[str, Figure]
    differences: list[Difference]


@dataclass(frozen=True)
class Coverage:
    """How many of a task's requests one system left without a usable reply. Each of those scores 0."""

    system: str
    task: str
    requests: int
    unparsed: int
    failed: int
    first_failure: str | None


@dataclass(frozen=True)
class SetScores:
    """The scores on one labels file, or on all of them pooled."""

    name: str
    videos: int
    missing: list[str]
    notes: list[str]
    rows: list[Row]
    coverage: list[Coverage]


@dataclass(frozen=True)
class SystemRecord:
    """`seconds` is the time that these predictions took, in whichever run made them."""

    name: str
    settings: dict[str, Any]
    seconds: float


@dataclass(frozen=True)
class Results:
    """Each labels file's scores and, last if there are several, their pool."""

    sets: list[SetScores]
    systems: list[SystemRecord]
    settings: dict[str, Any]
    versions: dict[str, str]
    version: int = 1

    def figure(self, system: str, metric: str, set_name: str | None = None) -> Figure:
        """Look up one figure, over all the labels unless a set is named."""
        sets = {scores.name: scores for scores in self.sets}
        rows = _pick("set", sets, set_name or self.sets[-1].name).rows
        return _pick("system", _pick("metric", {row.metric: row for row in rows}, metric).figures, system)


def _pick(kind: str, known: dict[str, Any], name: str) -> Any:
    if name not in known:
        raise InputError(f"no {kind} {name!r} here; there are: {'; '.join(known)}")
    return known[name]
