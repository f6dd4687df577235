"""What indexing and searching return. Paths start with the folder as it was given."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vqa.export.shapes import moments_json, span_json
from vqa.library.recording import Period, Recorded
from vqa.results import Moment, Span


@dataclass(frozen=True, kw_only=True)
class Hit(Moment):
    """A moment in one of a folder's videos. `recorded` is the clock time of its start, if known."""

    video: Path
    recorded: Recorded | None


@dataclass(frozen=True)
class Gap:
    """A file, or a `span` of one, that could not be read or was not searched."""

    video: Path
    reason: str
    span: Span | None = None


@dataclass(frozen=True)
class Search:
    """`moments` come best first. The language model `judged` some of the searched videos' `keyframes`."""

    folder: Path
    query: str
    period: Period
    moments: list[Hit]
    gaps: list[Gap]
    videos: int
    seconds: float
    keyframes: int
    judged: int
    top: int | None  # Set if the search stopped at so many moments, and there may be more.

    def limits(self) -> list[str]:
        """Say in words what narrowed the search."""
        bounds = {"from": self.period.since, "until": self.period.until}
        period = " ".join(f"{word} {time:%Y-%m-%d %H:%M:%S %z}" for word, time in bounds.items() if time)
        limits = {
            f"Only footage recorded {period} was searched.": period,
            f"The search stopped at the first {self.top}; there may be more.": self.top,
            f"All {self.keyframes} keyframes were ranked, and the likeliest {self.judged} judged closely; "
            "an exhaustive search may find more.": self.judged < self.keyframes,
        }
        return [limit for limit, applies in limits.items() if applies]


@dataclass(frozen=True)
class Estimate:
    """The work ahead. Each pair is for still footage and for busy footage."""

    videos: int
    done: int
    footage_seconds: float
    seconds: tuple[float, float]
    bytes: tuple[float, float]
    free_bytes: int


@dataclass(frozen=True)
class Indexed:
    """What one run did. A changed file is also among the `encoded`, if it could be read."""

    encoded: list[Path]
    unchanged: list[Path]
    changed: list[Path]
    moved: list[Path]
    deleted: list[Path]
    gaps: list[Gap]


def recorded_json(recorded: Recorded | None) -> dict[str, str]:
    if recorded is None:
        return {}
    return {"recorded": recorded.time.isoformat(timespec="milliseconds"), "recorded_from": recorded.source}


def gap_json(gap: Gap) -> dict[str, Any]:
    return {"video": str(gap.video), **(span_json(gap.span) if gap.span else {}), "reason": gap.reason}


def search_json(search: Search) -> dict[str, Any]:
    moments = zip(search.moments, moments_json(search.query, search.moments)["moments"], strict=True)
    return {
        "query": search.query,
        "moments": [
            {"video": str(hit.video), **shape, **recorded_json(hit.recorded)} for hit, shape in moments
        ],
        "not_searched": list(map(gap_json, search.gaps)),
        "keyframes": search.keyframes,
        "judged": search.judged,
    }


def indexed_json(indexed: Indexed) -> dict[str, Any]:
    counts = {name: len(paths) for name, paths in vars(indexed).items() if name != "gaps"}
    return counts | {"unreadable": list(map(gap_json, indexed.gaps))}
