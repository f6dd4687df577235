"""Compare shortlists with judging every keyframe. Each distinct keyframe is judged once, and remembered."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from torch.nn.functional import normalize

from benchmarks.library.ways import Way, ways
from vqa.hybrid import Hybrid
from vqa.media import open_footage
from vqa.results import Moment, Span
from vqa.tasks.find import Query
from vqa.tasks.shortlist import Effort, judge_likeliest
from vqa.tasks.sketch import Sketch


class Hour:
    """`verdicts` is a file of the stock model's, so it outlasts a change of adapter."""

    def __init__(self, hybrid: Hybrid, video: Path, verdicts: Path) -> None:
        self._hybrid, self._file = hybrid, verdicts
        self._verdicts = json.loads(verdicts.read_text()) if verdicts.exists() else {}
        features = hybrid.features(open_footage(video))
        self.sketch = sketch = Sketch.of(
            hybrid, features, features.windows(Span(0, features.footage.info.duration))
        )
        _, firsts, copies = np.unique(sketch.gists, axis=0, return_index=True, return_inverse=True)
        self._pictures = features.keyframes(sketch.times[firsts].tolist())
        self._picture_at = dict(zip(sketch.times.tolist(), copies.tolist(), strict=True))

    def compare(self, query: str, stretches: list[Span], event: Span | None) -> Iterator[dict[str, Any]]:
        """Yield the facts of each way, searching `stretches` as one body of footage."""
        asked, sketches = Query(self._hybrid, query), [self.sketch.during(span) for span in stretches]
        if query not in self._verdicts:
            self._verdicts[query] = asked.looks(self._pictures)
            self._file.write_text(json.dumps(self._verdicts))
        looks = self._verdicts[query]

        def search(way: Way, effort: Effort) -> tuple[list[Moment], int]:
            with patch("vqa.tasks.find.judge_likeliest", way):
                scored = asked.score(
                    sketches, lambda some: [looks[self._picture_at[t]] for _, t in some], effort
                )
            moments = [moment for curve in scored.curves if curve for moment in curve.moments()]
            return sorted(moments, key=lambda moment: -moment.score), scored.judged

        shown = [self._picture_at[time] for sketch in sketches for time in sketch.times.tolist()]
        results = {"exhaustive": search(judge_likeliest, Effort(exhaustive=True))}
        results |= {name: search(way, Effort()) for name, way in ways(self._likeness(query)[shown]).items()}
        for name, (found, judged) in results.items():
            kept = [any(map(moment.overlap, found)) for moment in results["exhaustive"][0]]
            top = {"top_hit": bool(found and found[0].overlap(event))} if event else {}
            yield {"way": name, "judged": judged, "kept": sum(kept), "of": len(kept), **top}

    def _likeness(self, query: str) -> np.ndarray:
        language = self._hybrid.language
        words = normalize(language.embed(language.prompts.text(f" {query}")).float().cpu(), dim=-1)
        tokens = normalize(torch.stack(self._pictures).float(), dim=-1)
        return (tokens @ words.T).amax(dim=1).mean(dim=1).numpy()
