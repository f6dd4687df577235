"""Rank the moments of every indexed video against a query."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from vqa.features.store import FeatureStore
from vqa.features.video import stored_keyframe
from vqa.hybrid import Hybrid
from vqa.library.catalog import Catalog, Record
from vqa.library.recording import NamePattern, Period, Recorded
from vqa.library.results import Gap, Hit, Search
from vqa.library.survey import survey
from vqa.media import open_footage
from vqa.results import Moment, Span
from vqa.runtime.progress import tracked
from vqa.tasks import find
from vqa.tasks.shortlist import Effort, is_long
from vqa.tasks.sketch import Sketch, model_name


@dataclass(frozen=True)
class _Video:
    path: Path
    record: Record
    recorded: Recorded | None
    span: Span  # The part that lies in the period.

    def hit(self, moment: Moment) -> Hit:
        recorded = self.recorded and self.recorded.after(moment.start)
        return Hit(moment.start, moment.end, moment.score, video=self.path, recorded=recorded)


def search(
    folder: Path,
    catalog: Catalog,
    hybrid: Hybrid,
    query: str,
    period: Period,
    pattern: NamePattern | None,
    effort: Effort,
) -> Search:
    """`folder` is the catalog's root or lies inside it."""
    videos, gaps = _searchable(folder, catalog, model_name(hybrid), period, pattern)
    seconds = sum(video.span.duration for video in videos)
    store = FeatureStore()
    searched: list[_Video] = []

    def sketches() -> Iterator[Sketch]:
        stored = catalog.sketches([video.record for video in videos])
        for video, content in zip(tracked(videos, "Reading the index"), stored, strict=True):
            if content is None:  # Another run has just replaced it.
                gaps.append(Gap(video.path, "being indexed"))
            else:
                searched.append(video)
                yield Sketch.from_bytes(content).during(video.span)

    def keyframe(place: int, time: float) -> torch.Tensor:
        """The file is opened only if its features have been lost."""
        video = searched[place]
        tokens = stored_keyframe(store, hybrid, hybrid.config.sampling, video.record.fingerprint, time)
        return (
            hybrid.features(open_footage(video.path), store).keyframes([time])[0]
            if tokens is None
            else tokens
        )

    asked = find.Query(hybrid, query)
    scored = asked.score(
        sketches(),
        lambda keyframes: asked.looks([keyframe(*one) for one in keyframes]),
        replace(effort, exhaustive=effort.exhaustive or not is_long(seconds) or not hybrid.sees),
    )
    hits = [
        video.hit(moment)
        for video, curve in zip(searched, scored.curves, strict=True)
        if curve
        for moment in curve.moments(effort.min_score)
    ]
    hits.sort(key=lambda hit: -hit.score)
    cut = effort.top if effort.top and (scored.stopped_early or len(hits) > effort.top) else None
    gaps.sort(key=lambda gap: gap.video)
    return Search(
        folder, query, period, hits[:cut], gaps, len(searched), seconds, scored.keyframes, scored.judged, cut
    )


def _searchable(
    folder: Path, catalog: Catalog, model: str, period: Period, pattern: NamePattern | None
) -> tuple[list[_Video], list[Gap]]:
    """Return the videos that are as they were indexed, and why each other one is left out."""
    part = folder.resolve().relative_to(catalog.root)
    found = survey(catalog.root, part, catalog.records())

    def shown(path: Path) -> Path:
        return folder.joinpath(*path.parts[len(part.parts) :])

    gaps = [
        *(Gap(shown(path), reason) for path, reason in found.blocked.items()),
        *(Gap(shown(path), "not indexed yet") for path in found.new),
        *(Gap(shown(path), "changed since it was indexed") for path in found.changed),
        *(Gap(shown(path), "indexed, but no longer there") for path in found.deleted),
    ]
    videos = []
    for path, record in found.known.items():
        video = shown(path)
        recorded = (pattern and pattern.read(path)) or record.recorded
        first, last = period.within(recorded) if recorded else (0.0, record.duration)
        span = Span(max(first, 0.0), min(last, record.duration))
        if record.error:
            gaps += record.gaps(video)
        elif period and not recorded:
            gaps.append(Gap(video, "no recording time, so it may or may not lie in the period"))
        elif span.duration > 0 and record.model != model:
            gaps.append(Gap(video, "indexed with another model or adapter; `vqa index` updates it"))
        elif span.duration > 0:
            videos.append(_Video(video, record, recorded, span))
            gaps += record.gaps(video)
    return videos, gaps
